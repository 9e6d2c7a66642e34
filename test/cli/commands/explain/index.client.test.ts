import { svcaudit } from '../../../support/cli';
import { json, list } from '../../../support/files';
import { application, podOf } from '../../../support/generated/faults';
import {
  endpoints,
  type Json,
  kubernetesService,
  MIRRORED,
  node,
  object,
  pod,
  service,
  slice,
  warning,
} from '../../../support/objects';
import { snapshotOf } from '../../../support/rules';

const DNS_PORT = { name: 'dns', port: 53, protocol: 'UDP' };
const dns = (options: Json = {}) =>
  application('kube-system/kube-dns', {
    spec: { ports: [DNS_PORT] },
    pod: { ports: [], ...options },
    listed: { ports: [DNS_PORT], ...options },
  });
const kubeProxy = (nodeName: string, ready = true) =>
  pod(`kube-system/kube-proxy-${nodeName}`, { 'k8s-app': 'kube-proxy' }, { nodeName, ready, hostNetwork: true });
const readyNode = (name: string) => ({ ...node(name), status: { conditions: [{ type: 'Ready', status: 'True' }] } });
const namespaces = ['shop', 'front', 'kube-system'].map((name) =>
  object('Namespace', name, { metadata: { labels: { 'kubernetes.io/metadata.name': name } } }),
);
const policy = (id: string, spec: Json) => object('NetworkPolicy', id, { spec: { podSelector: {}, ...spec } });
const inNamespace = (name: string) => [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } }];
const TO_DNS = { to: inNamespace('kube-system'), ports: [{ port: 53, protocol: 'UDP' }] };

interface Scene {
  more?: Json[];
  client?: Json;
  cart?: Json;
  dnsPods?: Json;
  proxyReady?: boolean;
  without?: ['networkPolicies'];
}

async function explain({ more = [], client, cart, dnsPods, proxyReady, without }: Scene, ...args: string[]) {
  const objects = [
    ...namespaces,
    ...['worker-1', 'worker-2'].map(readyNode),
    kubeProxy('worker-1'),
    kubeProxy('worker-2', proxyReady),
    kubernetesService('10.96.0.1'),
    ...dns(dnsPods),
    ...application('shop/cart', cart),
    podOf('front/web', 'Deployment', { nodeName: 'worker-2', ...client }),
    ...more,
  ];
  const run = (...format: string[]) =>
    svcaudit(['explain', '--from', '-', '--service-cidr', '10.96.0.0/12', ...args, ...format], {
      stdin: json(snapshotOf(objects, { without })),
    });
  const { status, stdout, stderr } = await run();
  const { breaksAt, events } = JSON.parse((await run('--format', 'json')).stdout || '{}');
  return { status, stderr, breaksAt, events, text: stdout.replace(/\s+/g, ' ') };
}
const fromWeb = (scene: Scene, name = 'shop/cart') => explain(scene, name, '--client', 'front/web-0');

test('follows a request that arrives, from its resolver to the target port', async () => {
  const { status, text } = await fromWeb({});
  expect(status).toBe(0);
  expect(text).toMatch(/from front\/web-0 DNS ok .* must include the namespace: cart\.shop\. Network policy ok/);
  expect(text).toContain(
    "kube-proxy is ready on the client's Node worker-2. + Port http (80/TCP) goes to cart-0:8080.",
  );
  expect(text).toContain('The chain holds.');
});

test.each<[string, Scene, string, string]>([
  ['a dnsPolicy that passes cluster DNS by', { client: { dnsPolicy: 'Default' } }, 'dns', "asks its Node's resolver"],
  ['the host network', { client: { hostNetwork: true } }, 'dns', 'It needs dnsPolicy ClusterFirstWithHostNet'],
  ['DNS Pods that are not ready', { dnsPods: { ready: false } }, 'dns', 'kube-system/kube-dns no-ready-endpoints'],
  [
    'egress rules that leave DNS out',
    { more: [policy('front/out', { policyTypes: ['Egress'], egress: [{ to: inNamespace('shop') }] })] },
    'dns',
    "Queries to the cluster's DNS are refused: the NetworkPolicy front/out allows only",
  ],
  [
    "an egress rule for the Service's port",
    {
      more: [
        policy('front/out', {
          policyTypes: ['Egress'],
          egress: [TO_DNS, { to: inNamespace('shop'), ports: [{ port: 80 }] }],
        }),
      ],
    },
    'policy',
    'out of web-0 to cart-0 on 8080/TCP are refused: the NetworkPolicy front/out opens only 80/TCP in egress[1], not 8080/TCP',
  ],
  [
    'an ingress rule for other clients',
    { more: [policy('shop/in', { ingress: [{ from: inNamespace('kube-system') }] })] },
    'policy',
    'in ingress[0], not front/web-0',
  ],
  ['a deny-all', { more: [policy('shop/closed', {})] }, 'policy', 'the NetworkPolicy shop/closed has no ingress rules'],
  [
    'a Node without a ready kube-proxy',
    { proxyReady: false },
    'proxy',
    "On the client's Node worker-2, the kube-proxy Pod is not ready",
  ],
  [
    'a Local policy',
    { cart: { spec: { internalTrafficPolicy: 'Local' } } },
    'proxy',
    "no ready endpoint is on the client's Node",
  ],
])('names what stops a client: %s', async (_, scene, link, words) => {
  const { status, breaksAt, text } = await fromWeb(scene);
  expect([status, breaksAt, text]).toEqual([1, link, expect.stringContaining(words)]);
});

test('one policy that admits the client is enough', async () => {
  const { status, text } = await fromWeb({
    more: [policy('shop/closed', {}), policy('shop/in', { ingress: [{ from: inNamespace('front') }] })],
  });
  expect([status, text]).toEqual([0, expect.stringContaining('allowed by ingress[0] of the NetworkPolicy shop/in')]);
});

test('a closed port beside an open one is no break', async () => {
  const ports = [
    { name: 'http', port: 8080 },
    { name: 'metrics', port: 9090 },
  ];
  const cart = { spec: { ports }, listed: { ports }, pod: { ports: [] } };
  const { breaksAt, text } = await fromWeb({
    cart,
    more: [policy('shop/in', { ingress: [{ ports: [{ port: 8080 }] }] })],
  });
  expect([breaksAt, text]).toEqual([
    undefined,
    expect.stringContaining('! Requests into cart-0 on 9090/TCP are refused'),
  ]);
});

test.each([
  ['192.0.2.0/24', undefined],
  ['198.51.100.0/24', 'policy'],
])('an address outside the cluster is judged by the block %s', async (cidr, link) => {
  const outside = [service('shop/db'), endpoints('shop/db', ['192.0.2.7']), slice('shop/db', ['192.0.2.7'], MIRRORED)];
  const out = policy('front/out', { policyTypes: ['Egress'], egress: [TO_DNS, { to: [{ ipBlock: { cidr } }] }] });
  expect((await fromWeb({ more: [...outside, out] }, 'shop/db')).breaksAt).toBe(link);
});

test("another Node's kube-proxy is no concern of the client", async () => {
  const busy = pod('front/other', {}, { nodeName: 'worker-2' });
  expect(
    (await fromWeb({ proxyReady: false, client: { nodeName: 'worker-1' }, more: [busy] })).breaksAt,
  ).toBeUndefined();
});

test('refused policies are not a pass, and change the exit status only for a client', async () => {
  const [alone, withClient] = [
    await explain({ without: ['networkPolicies'] }, 'shop/cart'),
    await fromWeb({ without: ['networkPolicies'] }),
  ];
  expect([alone.status, withClient.status]).toEqual([0, 3]);
  expect(alone.text).toContain('Not fully seen: Network policy.');
});

test("shows the Service's own warnings", async () => {
  const { events, text } = await explain(
    { more: [warning('shop/cart', 'Failed', 'it is odd'), warning('shop/other', 'Other', '')] },
    'shop/cart',
  );
  expect(events).toMatchObject([{ reason: 'Failed', message: 'it is odd' }]);
  expect(text).toMatch(/Warning events ! Failed, last at \S+: it is odd/);
});

test.each([
  ['web-0', '--client: there is no live Pod shop/web-0'],
  ['a/b/c', '"a/b/c" names no Pod'],
  ['front/web', '--client: there is no live Pod front/web; did you mean "web-0"?'],
])('--client %s is a wrong call', async (client, message) => {
  expect(await explain({}, 'shop/cart', '--client', client)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a client whose namespace the files lack is not said to be missing', async () => {
  const { stderr } = await svcaudit(['explain', 'shop/cart', '--from', '-', '--client', 'front/web-0'], {
    stdin: json(list(application('shop/cart'))),
  });
  expect(stderr).toContain('the Pods of front were not read');
});
