import { parse } from 'yaml';
import packageJson from '../../../package.json' with { type: 'json' };
import { svcaudit } from '../../support/cli';
import { pod, service } from '../../support/objects';

const stdin = JSON.stringify({
  kind: 'List',
  items: ['shop', 'ledger'].flatMap((team) => [
    service(`${team}/web`, { selector: { app: 'wbe' } }),
    pod(`${team}/web-0`, { app: 'web' }),
  ]),
});
const typed = (line: string) => svcaudit(line.split(' '), { stdin });

test.each([
  'scan - -n shop -o json',
  'scan -f - -nshop -ojson',
  'scan -f=- -n=shop -o=json -R',
  'scan --filename=- --namespace=shop --output=yaml --recursive=true -A=false',
  'scan -Rf- -n ledger -n shop -o wide --format json',
  '-n shop --context=prod -oyaml scan -',
])('%s', async (line) => {
  const { clusters } = parse((await typed(line)).stdout);
  expect(clusters[0].findings).toMatchObject([{ object: { namespace: 'shop', name: 'web' } }]);
});

test('-A outranks -n, and -o wide is text', async () => {
  expect((await typed('scan - -A -n shop -o wide')).stdout).toMatch(/^HIGH +ledger\/web/m);
});

test('a value is never taken for a flag or a command', async () => {
  expect(parse((await typed('--context rules scan - -ojson')).stdout).clusters[0].name).toBe('rules');
  expect(parse((await typed('scan - --context -A=false -ojson')).stdout).clusters[0].name).toBe('-A=false');
});

test('connection flags before a command that needs no cluster do no harm', async () => {
  expect(await typed('--context prod -n shop version')).toMatchObject({
    status: 0,
    stdout: `${packageJson.version}\n`,
  });
  expect(parse((await typed('-o yaml version --client')).stdout)).toEqual({ version: packageJson.version });
});

test.each([
  ['--context prod fleet', "unknown option '--context'"],
  ['scan - -o name', '--output: "name" is not known'],
  ['scan - -n a,b', '"a,b" is not the name of one namespace'],
  ['scan - --as jane', 'leave out --as'],
  ['scan --as=', '--as: it must not be empty'],
  ['explain web -f - --as jane', "cannot be used with option '--as <user>'"],
  ['access -n shop -o terraform', 'only as yaml'],
])('%s is a wrong call', async (line, message) => {
  expect(await typed(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
