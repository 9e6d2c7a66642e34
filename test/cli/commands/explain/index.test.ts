import { svcaudit } from '../../../support/cli';
import { apiServer, pod, service } from '../../../support/objects';

const from = (name: string) => ['--from', `test/fixtures/cases/${name}.yaml`];
const fromStdin = (name: string, items: object[], terminal = false) =>
  svcaudit(['explain', name, '--from', '-'], { stdin: JSON.stringify({ kind: 'List', items }), terminal });

test('tells where KUBERNETES_PORT_443_TCP_ADDR comes from, and why it is wrong', async () => {
  const { status, stdout } = await svcaudit(['explain', 'default/kubernetes', ...from('range-changed-1.31')]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^ClusterIP +BROKEN +<-- the chain breaks here\n {2}x 10.0.0.1 is outside 10.1.0.0\/24/m);
  expect(stdout).toMatch(/KUBERNETES_PORT_443_TCP_ADDR=10.0.0.1 +from spec.clusterIP\n +should be 10.1.0.1\n/);
  expect(stdout).toContain('kubectl -n default delete service kubernetes');
  expect(stdout).not.toContain('\x1b');
});

test('the exit status follows --fail-on, and what files lack does not count', async () => {
  expect((await svcaudit(['explain', 'working/operator', ...from('endpoints-stay-empty')])).status).toBe(0);
  expect(
    (await svcaudit(['explain', 'monitoring/typo', ...from('endpoints-stay-empty'), '--fail-on', 'never'])).status,
  ).toBe(0);
  expect((await svcaudit(['explain', 'monitoring/typo', ...from('endpoints-stay-empty')])).status).toBe(1);
});

test('a missing default/kubernetes is a break, not a typing error', async () => {
  const { status, stdout } = await fromStdin('default/kubernetes', [
    apiServer('10.96.0.0/12'),
    service('kube-system/kube-dns'),
    service('shop/web'),
  ]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('x The Service does not exist.')]);
});

test.each([
  ['shop/cart/web', '"shop/cart/web" names no Service; give one as cart, svc/cart'],
  ['shop/carts', 'there is no Service shop/carts; did you mean "shop/cart"?'],
  ['default/cart', 'shop/cart'],
])('%s is a wrong call', async (name, message) => {
  const { status, stderr } = await svcaudit(['explain', name, ...from('endpoints-frozen')]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a namespace that the files lack is not said to have no such Service', async () => {
  expect((await fromStdin('other/web', [service('shop/web')])).stderr).toContain(
    'the files do not hold the Services of other; collect them with kubectl get',
  );
});

test("has colour on a terminal, and lets no cluster's text act on it", async () => {
  const trick = '\x1b]0;x\x07';
  const items = [
    service('shop/web', { selector: { app: trick }, ports: [{ name: trick, port: 80 }] }),
    pod(`shop/${trick}`, { app: trick }),
  ];
  const { stdout } = await fromStdin('shop/web', items, true);
  expect(stdout).toContain('\x1b[1m');
  expect(stdout).toContain('\\u001b]0;x');
  expect(stdout).not.toContain('\x1b]');
});

test('cuts a long list of Pods, with the bad ones kept', async () => {
  const pods = Array.from({ length: 40 }, (_, n) => pod(`shop/web-${n}`, { app: 'web' }, { ready: n < 39 }));
  const { stdout } = await fromStdin('shop/web', [service('shop/web', { selector: { app: 'web' } }), ...pods]);
  expect(stdout).toMatch(/web-39 is out[^]*and 26 more, which --format json lists/);
});
