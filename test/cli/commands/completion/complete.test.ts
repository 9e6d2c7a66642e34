import { svcaudit } from '../../../support/cli';

test.each([
  ['s', 'scan snooze snapshot :4'],
  ['access g', 'grant :4'],
  ['--context prod exp', 'explain :4'],
  ['--kubec', '--kubeconfig :4'],
  ['scan --all', '--allow-empty --all-namespaces --all-contexts :4'],
  ['scan -o y', 'yaml :4'],
  ['scan --fail-on=n', 'never :4'],
  ['scan --rule a,no-re', 'a,no-ready-endpoints :4'],
  ['rules no-re', 'no-ready-endpoints :4'],
  ['completion ', 'bash zsh fish :4'],
  ['scan ', ':0'],
  ['explain cart -f ', ':0'],
  ['scan --context ', ':4'],
])('"%s" is completed by %s', async (line, answer) => {
  const { status, stdout } = await svcaudit(['__complete', ...line.split(' ')]);
  expect([status, stdout.trim().split('\n').join(' ')]).toEqual([0, answer]);
});

test('a shell that is not known is a wrong call', async () => {
  expect(await svcaudit(['completion', 'csh'])).toMatchObject({ status: 2, stdout: '' });
});
