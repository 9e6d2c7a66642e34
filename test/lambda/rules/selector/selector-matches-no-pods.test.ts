import {
  HEADLESS,
  ingress,
  minutesAgo,
  object,
  ownedBy,
  pod,
  service,
  slice,
  TERMINATING,
  webhookConfiguration,
  workload,
} from '../../../support/objects';
import { ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('selector-matches-no-pods');
const selecting = (selector: object, rest = {}) => service('shop/cart', { selector, ...rest });
const cart = selecting({ app: 'cart' });
const POD_NAME = 'statefulset.kubernetes.io/pod-name';
const database = (replicas: number) => workload('StatefulSet', 'shop/db', { app: 'db' }, { replicas });
const member = (n: number, role: string) => pod(`shop/db-${n}`, { app: 'db', role, [POD_NAME]: `db-${n}` });
const readOnly = selecting({ db: 'orders', role: 'replica' });
const instance = (db: string, n: number, role?: string) =>
  pod(`shop/${db}-${n}`, { db, instance: `${db}-${n}`, ...(role && { role }) });
const done = pod('shop/c', { app: 'cart' }, { phase: 'Succeeded' });
const migration = workload('Job', 'shop/migrate', { app: 'cart' });
const front = ingress('shop/front', 'cart');
const HASH = 'rollouts-pod-template-hash';
const mesh = object('Namespace', 'shop', { metadata: { labels: { 'istio-injection': 'enabled' } } });

test.each([
  ['a look-alike value', { app: 'operater' }, { app: 'operator' }, '{"app":"operator"}'],
  ['swapped letters', { app: 'opreator' }, { app: 'operator' }, '{"app":"operator"}'],
  ['swapped letters in a short word', { app: 'wbe' }, { app: 'web' }, '{"app":"web"}'],
  ['a look-alike key', { componnt: 'web' }, { component: 'web' }, '{"component":"web"}'],
  ['another key for the name', { app: 'web' }, { 'app.kubernetes.io/name': 'web' }, '{"app.kubernetes.io/name":"web"}'],
  [
    'one key of another value',
    { app: 'web', version: 'v2' },
    { app: 'web', version: 'v1' },
    '{"app":"web","version":"v1"}',
  ],
  ['one key that the Pod lacks', { app: 'web', tier: 'front' }, { app: 'web' }, '{"app":"web"}'],
  [
    'a stale rollout hash',
    { app: 'web', 'rollouts-pod-template-hash': 'aaa111' },
    { app: 'web', 'rollouts-pod-template-hash': 'f5d7c9' },
    '{"app":"web"}',
  ],
])('names %s and corrects it', (_name, selector, labels, corrected) => {
  const finding = rule.finding([selecting(selector), pod('shop/near', labels)]);
  expect(finding.variant).toBe('nearMiss');
  expect(finding).toMatchObject({ severity: 'high', message: expect.stringContaining('Pod near ') });
  expect(finding.commands[0]).toContain(`"value":${corrected}`);
});

test.each([
  ['a Service that nothing seems to need', [cart], 'medium'],
  ['a matching Pod', [cart, pod('shop/c', { app: 'cart' })], 'quiet'],
  ['an unrelated Pod', [cart, pod('shop/c', { app: 'checkout' })], 'medium'],
  ['a numbered sibling', [selecting({ app: 'shard-1' }), pod('shop/c', { app: 'shard-2' })], 'medium'],
  ['a match in another namespace', [cart, pod('store/c', { app: 'cart' })], 'high'],
  [
    'one that a Service there selects',
    [cart, pod('store/c', { app: 'cart' }), service('store/cart', { selector: { app: 'cart' } })],
    'medium',
  ],
  ['a Deployment that wants Pods', [cart, workload('Deployment', 'shop/cart', { app: 'cart' })], 'high'],
  ['a look-alike template with no Pods', [cart, workload('Deployment', 'shop/cart', { app: 'carts' })], 'high'],
  ['a route', [cart, ingress('shop/front', 'cart')], 'high'],
  ['a load balancer', [selecting({ app: 'cart' }, { type: 'LoadBalancer' })], 'high'],
  [
    'a Deployment at zero behind a route',
    [cart, workload('Deployment', 'shop/cart', { app: 'cart' }, { replicas: 0 }), ingress('shop/front', 'cart')],
    'quiet',
  ],
  [
    'a Deployment at zero beside a look-alike',
    [cart, workload('Deployment', 'shop/cart', { app: 'cart' }, { replicas: 0 }), pod('shop/c', { app: 'carts' })],
    'quiet',
  ],
  ['a DaemonSet with no eligible Node', [cart, workload('DaemonSet', 'shop/cart', { app: 'cart' })], 'quiet'],
  ['a CronJob between runs', [cart, workload('CronJob', 'shop/cart', { app: 'cart' })], 'quiet'],
  ['a Pod that has done its work', [cart, pod('shop/c', { app: 'cart' }, { phase: 'Succeeded' })], 'quiet'],
  ['one behind a route', [cart, done, front], 'high'],
  [
    "one behind its operator's route",
    [selecting({ app: 'cart' }, { metadata: ownedBy('SparkApplication', 'cart') }), done, front],
    'quiet',
  ],
  ['a finished Job', [cart, migration], 'quiet'],
  ['a finished Job beside a typo', [cart, migration, pod('shop/c', { app: 'carts' })], 'high'],
  ['a finished Job behind a route', [cart, migration, front], 'high'],
  ['a CronJob behind a route', [cart, workload('CronJob', 'shop/cart', { app: 'cart' }), front], 'quiet'],
  [
    'a Pod on its way out',
    [cart, pod('shop/c', { app: 'cart' }, { metadata: { deletionTimestamp: minutesAgo(30) } })],
    'quiet',
  ],
  ['a Pod that is stuck so', [cart, pod('shop/c', { app: 'cart' }, { metadata: TERMINATING })], 'medium'],
  [
    'a stale hash whose ReplicaSet is kept at zero',
    [
      selecting({ app: 'web', [HASH]: 'aaa111' }),
      workload('ReplicaSet', 'shop/web-aaa111', { app: 'web', [HASH]: 'aaa111' }, { replicas: 0 }),
      pod('shop/w', { app: 'web', [HASH]: 'f5d7c9' }),
    ],
    'high',
  ],
  [
    'a lone database with a pooler',
    [readOnly, instance('orders', 1, 'primary'), pod('shop/p', { db: 'orders', pooler: 'rw' })],
    'quiet',
  ],
  [
    'a lone database beside a replicated one',
    [readOnly, instance('orders', 1, 'primary'), instance('users', 2, 'replica')],
    'quiet',
  ],
  ['a second instance that took no role', [readOnly, instance('orders', 1, 'primary'), instance('orders', 2)], 'high'],
  ['a Pod that failed', [cart, pod('shop/c', { app: 'cart' }, { phase: 'Failed' })], 'medium'],
  ["a lone database's read-only Service", [selecting({ app: 'db', role: 'replica' }), member(0, 'primary')], 'quiet'],
  [
    'a database with no primary',
    [selecting({ app: 'db', role: 'primary' }), database(1), member(0, 'replica')],
    'high',
  ],
  ['a database at zero', [selecting({ app: 'db', role: 'primary' }), database(0)], 'quiet'],
  ['a Pod beyond the replicas', [selecting({ [POD_NAME]: 'db-2' }), database(1), member(0, 'primary')], 'quiet'],
  ['a Pod within the replicas', [selecting({ [POD_NAME]: 'db-2' }), database(3), member(0, 'primary')], 'high'],
  [
    "a mesh's global Service",
    [selecting({ app: 'cart' }, { metadata: { annotations: { 'service.cilium.io/global': 'true' } } })],
    'quiet',
  ],
  ['a namespace in a mesh', [cart, mesh], 'low'],
  [
    'one where another application of its release runs',
    [selecting({ app: 'cart', release: 'shop' }), pod('shop/r', { app: 'reviews', release: 'shop' }), mesh],
    'low',
  ],
  ["another controller's slice", [cart, slice('shop/cart', ['10.9.9.9'], { managedBy: 'mesh.example.com' })], 'quiet'],
  ['a monitoring stub', [service('kube-system/etcd', { ...HEADLESS, selector: { component: 'etcd' } })], 'quiet'],
  ['an ExternalName', [selecting({ app: 'cart' }, { type: 'ExternalName' })], 'quiet'],
  ['a namespace being deleted', [cart, object('Namespace', 'shop', { metadata: TERMINATING })], 'quiet'],
])('judges %s', (_name, objects, verdict) => {
  expect(rule.verdict(objects)).toBe(verdict);
});

test.each(['pods', 'deployments'] as const)('is skipped, and raises nothing, when %s are refused', (input) => {
  expect(rule.verdict([cart], { without: [input] })).toBe('skipped');
});

test('never advises deleting a Service that a webhook calls', () => {
  expect(rule.finding([cart]).commands).toEqual(['kubectl -n shop delete service cart']);
  expect(rule.finding([cart, webhookConfiguration('policy', 'shop/cart')]).commands).toEqual([]);
});

test('nor one whose workload the files may just not hold', () => {
  expect(rule.finding([cart], { origin: 'files', without: ['deployments'] }).commands).toEqual([
    'kubectl -n shop get deployments,statefulsets -o wide',
  ]);
});

test("never points one release's traffic at another's", () => {
  const release = (name: string) => ({ app: 'pg', 'app.kubernetes.io/instance': name });
  expect(rule.finding([selecting(release('staging')), pod('shop/pg', release('prod'))]).commands).toEqual([]);
});

test('checks manifests against their templates', () => {
  const scene = { origin: 'manifests' as const, without: ['pods' as const] };
  const finding = rule.finding([cart, workload('Deployment', 'shop/cart', { app: 'carts' })], scene);
  expect(finding).toMatchObject({ severity: 'high', commands: [], steps: expect.stringContaining('spec.selector') });
  expect(rule.verdict([cart, workload('Deployment', 'shop/cart', { app: 'cart' })], scene)).toBe('quiet');
});

test("allows that manifests' Pods may be made by an operator", () => {
  const finding = rule.finding([cart], { origin: 'manifests' });
  expect(finding.variant).toBe('nothingAlike');
  expect(finding).toMatchObject({
    severity: 'low',
    message: expect.stringContaining('fine if an operator'),
  });
});

test('a Helm test does not stand in for the workload that a selector misses', () => {
  const probe = pod('shop/probe', { app: 'cart' }, { metadata: { annotations: { 'helm.sh/hook': 'test' } } });
  const objects = [cart, probe, workload('Deployment', 'shop/cart', { app: 'carts' })];
  expect(rule.verdict(objects, { origin: 'manifests' })).toBe('high');
});

test('knows a role by its value too', () => {
  const objects = [selecting({ app: 'db', operator: 'leader' }), database(2)];
  expect(rule.verdict(objects, { origin: 'manifests' })).toBe('quiet');
  expect(rule.finding([...objects, pod('shop/db-0', { app: 'db' }), pod('shop/db-1', { app: 'db' })])).toMatchObject({
    severity: 'high',
    commands: [],
    steps: expect.stringContaining('No Pod has taken the role operator=leader'),
  });
});

test('needs no more workloads than it has for a typo, or for a workload that wants such Pods', () => {
  const web = selecting({ app: 'storefront' });
  expect(rule.verdict([web], { without: ['statefulSets'] })).toBe('skipped');
  expect(rule.finding([web, pod('shop/near', { app: 'storefrnot' })], { without: ['statefulSets'] }).variant).toBe(
    'nearMiss',
  );
  const wanting = workload('Deployment', 'shop/web', { app: 'storefront' });
  expect(rule.finding([web, wanting], { without: ['statefulSets'] })).toMatchObject({
    variant: 'podsNotMade',
    related: [{ kind: 'Deployment', name: 'web' }],
  });
});
