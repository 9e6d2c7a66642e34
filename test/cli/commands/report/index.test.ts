import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { FORMATS } from '../../../../cli/options';
import { cluster, fault } from '../../../support/audits';
import { svcaudit } from '../../../support/cli';
import { RELEASED, releasedJson } from '../../../support/released';
import { contentsOf, useStoredNights } from '../../../support/stored-nights';

const { folder, play, command } = useStoredNights();
const fleet = [cluster('prod', [fault('shop/cart')])];

test.each(FORMATS)('%s is what the run printed, and the store stays as it is', async (format) => {
  const dump = 'test/fixtures/cases/endpoints-stay-empty.yaml';
  const scan = await svcaudit(['scan', dump, '--grace', '0s', '--out', folder(), '--format', format]);
  const before = contentsOf(folder());
  const { status, stdout } = await svcaudit(['report', '--store', folder(), '--format', format]);
  if (format === 'json') expect(JSON.parse(stdout)).toEqual(JSON.parse(scan.stdout));
  else if (format === 'yaml') expect(parse(stdout)).toEqual(parse(scan.stdout));
  else if (format === 'html') expect(stdout).toMatch(/^<!doctype html>.*wrong-port/is);
  else expect(stdout).toBe(scan.stdout);
  expect([status, contentsOf(folder())]).toEqual([0, before]);
});

test.each(FORMATS)('a run of the first release prints as %s', async (format) => {
  const result = await svcaudit(['report', '--store', `${RELEASED}/store`, '--format', format]);
  expect(result).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining('kube-dns') });
});

test('--run takes the start of an id', async () => {
  const report = (run: string) =>
    svcaudit(['report', '--store', `${RELEASED}/store`, '--run', run, '--format', 'json']);
  expect(JSON.parse((await report('20260201')).stdout)).toMatchObject(
    releasedJson('store/runs/20260201T020000Z-9521ad/report.json'),
  );
  expect(await report('202602')).toMatchObject({ status: 2, stderr: expect.stringContaining('several ids') });
  expect(await report('../latest')).toMatchObject({ status: 2, stderr: expect.stringContaining('which has 2 runs') });
});

test('a damaged latest run is named, and the one before it is printed', async () => {
  const [first, second] = [await play(fleet), await play(fleet)];
  writeFileSync(join(folder(), 'runs', second.runId, 'report.json'), '{');
  const { status, stdout, stderr } = await command('report', '--format', 'json');
  expect([status, JSON.parse(stdout).runId]).toEqual([3, first.runId]);
  expect(stderr).toMatch(new RegExp(`${second.runId}.report.json is damaged.*this is ${first.runId}`, 's'));
  expect(await command('report', '--run', second.runId)).toMatchObject({ status: 2, stdout: '' });
});

test('without a sound latest.json, the newest run is printed', async () => {
  const [, second] = [await play(fleet), await play(fleet)];
  writeFileSync(join(folder(), 'latest.json'), '[]');
  expect(await command('report', '--format', 'json')).toMatchObject({
    status: 3,
    stdout: expect.stringContaining(`"runId": "${second.runId}"`),
    stderr: expect.stringContaining('latest.json is damaged'),
  });
});
