import {
  ingress,
  type Json,
  listing,
  node,
  object,
  pod,
  service,
  webhookConfiguration,
  workload,
} from '../../../support/objects';
import {
  ciliumPolicy,
  inNamespace,
  matching,
  namespace,
  networkPlugin,
  policy,
  tcp,
  udp,
} from '../../../support/policies';
import { audit, ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('network-policy-blocks-service');
const WEB = { app: 'web' };
const HTTP = [{ name: 'web', containerPort: 8080 }];
const front = service('shop/web', { selector: WEB });
const app = (spec: Json = {}) => [namespace('shop'), front, pod('shop/web-0', WEB, { ports: HTTP, ...spec })];
const guard = (rules: Json[], name = 'guard') => policy(`shop/${name}`, WEB, { ingress: rules });
const wrongPort = guard([{ ports: [tcp(80)] }]);
const route = ingress('shop/door', 'web');

test.each([80, 'http'])("a rule lists the Service's port as %s", (port) => {
  const { variant, message, commands } = rule.finding([
    ...app(),
    guard([{ ports: [tcp(9090)] }, { ports: [tcp(port)] }]),
  ]);
  expect(variant).toBe('opensServicePort');
  expect(message).toContain(`8080/TCP, where the Service sends its port 80. The NetworkPolicy guard opens ${port}/TCP`);
  expect(commands).toEqual([
    `kubectl -n shop patch networkpolicy guard --type json -p '[{"op":"add","path":"/spec/ingress/1/ports/-","value":{"protocol":"TCP","port":8080}}]'`,
  ]);
});

test.each<[string, string, Json[]]>([
  ['high', 'something enforces policies', [networkPlugin([{ name: 'calico-node' }])]],
  ['medium', 'that is unknown', []],
  ['low', 'nothing does', [networkPlugin([{ name: 'kube-flannel' }])]],
  ['low', 'other kinds are in use', [networkPlugin([{ name: 'cilium-agent' }]), ciliumPolicy('shop/more')]],
])('it is %s where %s', (severity, _, more) => {
  expect(rule.verdict([...app(), wrongPort, ...more])).toBe(severity);
});

describe('a peer with a near miss', () => {
  const from = (peer: Json) => guard([{ from: [peer] }]);
  const elsewhere = [namespace('monitoring'), pod('monitoring/agent', { app: 'agent' })];

  test.each<[string, Json, string]>([
    [
      'a mistyped label',
      { podSelector: matching({ app: 'chekout' }) },
      'podSelector","value":{"matchLabels":{"app":"checkout"}}',
    ],
    ['a label that the namespace lacks', { namespaceSelector: matching({ name: 'monitoring' }) }, 'name":"monitoring"'],
    ['a mistyped namespace', { namespaceSelector: inNamespace('monitorng') }, 'name":"monitoring"'],
    ['a forgotten namespace', { podSelector: matching({ app: 'agent' }) }, '/from/0/namespaceSelector'],
  ])('%s', (_, peer, fix) => {
    const finding = rule.finding([...app(), ...elsewhere, pod('shop/checkout', { app: 'checkout' }), from(peer)]);
    expect(finding).toMatchObject({ variant: 'peerNearMiss', commands: [expect.stringContaining(fix)] });
    // Only a scan that reads the Pods of other namespaces can resolve a mistake about those.
    expect(finding.restsOn).toContain(fix.startsWith('podSelector') ? 'pods/shop' : 'pods');
  });

  test('is not a client of another copy of the application', () => {
    const copy = pod('monitoring/web', WEB);
    expect(rule.verdict([...app(), ...elsewhere, copy, from({ podSelector: matching({ app: 'agent' }) })])).toBe(
      'quiet',
    );
  });

  test('is not a client that is scaled to zero', () => {
    const clients = [
      pod('shop/a', { app: 'checkout' }),
      workload('Deployment', 'shop/b', { app: 'chekout' }, { replicas: 0 }),
    ];
    expect(rule.verdict([...app(), ...clients, from({ podSelector: matching({ app: 'chekout' }) })])).toBe('quiet');
  });

  test('is not judged without the labels of namespaces', () => {
    const objects = [...app(), ...elsewhere, from({ namespaceSelector: matching({ name: 'monitoring' }) })];
    expect(rule.verdict(objects, { without: ['namespaces'] })).toBe('skipped');
  });
});

test.each([route, webhookConfiguration('check', 'shop/web')])('a $kind depends on a port that is closed', (caller) => {
  const { variant, commands } = rule.finding([...app(), caller, guard([{ ports: [udp(8080)] }])]);
  expect(variant).toBe('callerShutOut');
  expect(commands[0]).toMatch(
    /"podSelector":{"matchLabels":{"app":"web"}}.*"port":8080.* \| kubectl -n shop create -f -$/,
  );
});

const apiService = (status: string) =>
  object('APIService', 'v1.web', {
    spec: { service: { namespace: 'shop', name: 'web', port: 80 } },
    status: { conditions: [{ type: 'Available', status }] },
  });

test('it is the cause of an aggregated API that does not answer', () => {
  const served = pod('shop/web-0', WEB, { ports: HTTP });
  const { findings } = audit([front, served, ...listing('shop/web', [served]), wrongPort, apiService('False')]);
  const [cause, effect] = ['network-policy-blocks-service', 'apiservice-backend-down'].map((id) =>
    findings.find(({ rule }) => rule === id),
  );
  expect(effect).toMatchObject({ causedBy: cause?.id ?? 'a finding' });
});

test.each<[string, Json[]]>([
  ['a plain deny-all', [...app(), guard([])]],
  ['host-network Pods', [...app({ hostNetwork: true }), wrongPort, route]],
  ['another policy that opens the port', [...app(), wrongPort, guard([{ ports: [tcp('web')] }], 'more')]],
  ['a range that holds the port', [...app(), guard([{ ports: [tcp(80), { port: 8000, endPort: 9000 }] }])]],
  [
    'a Pod that no policy selects',
    [
      ...app(),
      pod('shop/web-1', { ...WEB, open: 'yes' }),
      {
        ...wrongPort,
        spec: { ...wrongPort.spec, podSelector: { matchExpressions: [{ key: 'open', operator: 'DoesNotExist' }] } },
      },
    ],
  ],
  [
    "a rule for another port of the Pod, which has the Service's number",
    [...app({ ports: [...HTTP, { containerPort: 80 }] }), wrongPort],
  ],
  ["a mesh's tunnel", [...app(), route, guard([{ ports: [tcp(15008)] }])]],
  ['an aggregated API that answers', [...app(), guard([]), apiService('True')]],
  [
    'a webhook on the Node of the API server',
    [
      ...app(),
      guard([]),
      webhookConfiguration('check', 'shop/web'),
      node('worker-1', { metadata: { labels: { 'node-role.kubernetes.io/control-plane': '' } } }),
    ],
  ],
])('it is quiet for %s', (_, objects) => expect(rule.verdict(objects)).toBe('quiet'));

describe('in manifests', () => {
  const manifests = [front, workload('StatefulSet', 'shop/web', WEB, { ports: HTTP })];

  test('templates stand in for Pods', () => {
    expect(rule.finding([...manifests, wrongPort], { origin: 'manifests' }).steps).toContain(
      'add {"protocol":"TCP","port":8080} to spec.ingress[0].ports',
    );
  });

  test('a peer may be installed from elsewhere', () => {
    const fromProxy = guard([{ from: [{ podSelector: matching({ app: 'proxy' }) }] }]);
    expect(rule.verdict([...manifests, route, fromProxy], { origin: 'manifests' })).toBe('quiet');
  });
});
