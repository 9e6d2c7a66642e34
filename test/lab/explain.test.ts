import type { Explanation } from '../../lambda/explain';
import { svcaudit } from '../support/cli';
import { type ControlPlane, pod, ref, scenarios, startControlPlane, waitFor } from './support';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane({ version: '1.31' });
  await scenarios.healthy(plane);
  await scenarios.endpointsStayEmpty(plane);
  const labels = { 'k8s-app': 'kube-proxy' };
  await plane.api.createAll([
    pod('kube-system/kube-proxy-1', { labels, ips: ['192.168.10.11'], spec: { hostNetwork: true } }),
    pod('kube-system/kube-proxy-2', { labels, node: 'control-1', ips: ['192.168.10.2'], spec: { hostNetwork: true } }),
  ]);
});
afterAll(() => plane.stop());

async function explained(name: string, ...source: string[]) {
  const { status, stdout } = await svcaudit(['explain', name, '--format', 'json', ...source]);
  return { status, ...(JSON.parse(stdout) as Explanation) };
}
const live = (name: string) => explained(name, '--kubeconfig', plane.kubeconfig());

test.each([
  'default/kubernetes',
  'kube-system/kube-dns',
  'shop/cart',
  'apps/idle',
  'apps/partner',
  'apps/database',
  'apps/outside',
])('every link of %s holds', async (name) => {
  const { status, chain } = await live(name);
  expect(chain.filter((link) => link.status !== 'ok')).toEqual([]);
  expect([status, chain.length]).toEqual([0, 11]);
});

test('a policy as the API server stores it stops one client, and admits another', async () => {
  const from = [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'kube-system' } } }];
  const policy = { ...ref('NetworkPolicy', 'shop/system-only'), spec: { podSelector: {}, ingress: [{ from }] } };
  await plane.api.create(policy);
  const asClient = (client: string) => explained('shop/cart', '--kubeconfig', plane.kubeconfig(), '--client', client);
  const [stopped, admitted] = [await asClient('monitoring/operator-1'), await asClient('kube-system/coredns-1')];
  await plane.api.delete(policy);
  expect([stopped.status, stopped.breaksAt, admitted.status]).toEqual([1, 'policy', 0]);
  expect(JSON.stringify(stopped.chain)).toMatch(/NetworkPolicy shop\/system-only allows only .* in ingress\[0\]/);
});

test.each([
  ['monitoring/typo', 'selector'],
  ['monitoring/wrong-port', 'ports'],
  ['monitoring/no-selector', 'endpoints'],
])('%s breaks at its %s, however young the fault', async (name, link) => {
  expect((await live(name)).breaksAt).toBe(link);
});

test('Pods are listed in all namespaces only for a selector that may be meant for Pods elsewhere', async () => {
  const countLists = async () => {
    const metrics = await plane.kubectl(['get', '--raw', '/metrics']);
    return Number(
      /^apiserver_request_total\{code="200".*resource="pods",scope="cluster".*verb="LIST".*\} (\d+)/m.exec(
        metrics,
      )?.[1] ?? 0,
    );
  };
  const before = await countLists();
  for (const name of ['shop/cart', 'monitoring/typo', 'apps/idle']) await live(name);
  expect(await countLists()).toBe(before);

  const [stray, astray] = [pod('apps/stray-0', { labels: { strayed: 'yes' } }), ref('Service', 'shop/astray')];
  await plane.api.createAll([stray, { ...astray, spec: { selector: { strayed: 'yes' }, ports: [{ port: 80 }] } }]);
  const { status, chain } = await live('shop/astray');
  await plane.api.delete(astray);
  expect([status, JSON.stringify(chain)]).toEqual([1, expect.stringContaining('apps/stray-0')]);
  await waitFor('the list to be counted', async () => (await countLists()) > before);
});

test('a saved snapshot is explained as the live cluster is', async () => {
  const file = `${plane.dir}/snapshot.json`;
  await svcaudit(['snapshot', file, '--kubeconfig', plane.kubeconfig()]);
  expect(await explained('monitoring/wrong-port', '--from', file)).toEqual(await live('monitoring/wrong-port'));
});

test('what may not be read is neither a break nor a pass', async () => {
  const asAuditor = ['--kubeconfig', plane.kubeconfig({ token: plane.tokens.auditor })];
  expect(await svcaudit(['explain', 'shop/cart', ...asAuditor])).toMatchObject({ status: 3, stdout: '' });
  await plane.kubectl(['create', 'clusterrole', 'services', '--verb=list', '--resource=services']);
  await plane.kubectl(['create', 'clusterrolebinding', 'services', '--clusterrole=services', '--group=svcaudit']);
  await waitFor('the binding', () => plane.clientFor(plane.tokens.auditor).list('Service'));
  const { status, breaksAt, chain } = await explained('monitoring/typo', ...asAuditor);
  expect([status, breaksAt]).toEqual([3, undefined]);
  expect(chain.find(({ name }) => name === 'selector')?.status).toBe('unknown');
});

test('the address that Pods should get is the one that default/kubernetes comes back with', async () => {
  await scenarios.rangeChanged(plane);
  const { status, breaksAt, variables } = await live('default/kubernetes');
  const variable = variables.find(({ name }) => name === 'KUBERNETES_PORT_443_TCP_ADDR');
  expect([status, breaksAt, variable?.value]).toEqual([1, 'clusterIp', '10.96.0.1']);

  const api = ref('Service', 'default/kubernetes');
  await plane.api.delete(api);
  const back = await waitFor('default/kubernetes', () => plane.api.get(api));
  expect(variable?.shouldBe).toBe(back.spec.clusterIP);
});
