import { type Json, pod, workload } from '../../../support/objects';
import { matching, namespace, policy } from '../../../support/policies';
import { ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('network-policy-selects-nothing');
const CHECKOUT = { app: 'checkout', component: 'api' };
const base = [namespace('shop'), pod('shop/checkout', CHECKOUT)];
const guard = (labels: Json, ...from: Json[]) => policy('shop/guard', labels, { ingress: [{ from }] });

test('a mistyped selector is medium, and the fix warns of what the policy will then refuse', () => {
  expect(rule.finding([...base, guard({ app: 'chekout' })])).toMatchObject({
    severity: 'medium',
    variant: 'nearMiss',
    fix: [{ command: expect.stringContaining('{"matchLabels":{"app":"checkout"}}'), interrupts: expect.any(String) }],
  });
});

test.each<[string, Json[]]>([
  ['another application', [guard({ app: 'mailer' })]],
  ['another role of the application', [guard({ ...CHECKOUT, component: 'worker' })]],
  ['Pods that opt in', [guard({ app: 'checkout', debug: 'true' })]],
  [
    'a look-alike that has its own policy',
    [guard({ app: 'checkouts' }), policy('shop/own', CHECKOUT, { ingress: [] })],
  ],
])('a policy for %s is low', (_, policies) => {
  expect(rule.finding([...base, ...policies])).toMatchObject({ severity: 'low', variant: 'noPods' });
});

test.each([
  ['pods/shop', { podSelector: matching({ app: 'mailer' }) }],
  ['pods', { namespaceSelector: matching({ team: 'x' }) }],
])('it takes a reading of %s to resolve the peer %j', (entry, peer) => {
  expect(rule.finding([...base, guard(CHECKOUT, peer)]).restsOn).toContain(entry);
});

test('peers that match nobody are one low finding', () => {
  const peers = [
    { podSelector: matching({ app: 'chekout' }) },
    { podSelector: {} },
    { namespaceSelector: matching({ team: 'x' }) },
  ];
  expect(rule.finding([...base, guard(CHECKOUT, ...peers)])).toMatchObject({
    severity: 'low',
    evidence: { peers: ['spec.ingress[0].from[0]', 'spec.ingress[0].from[2]'] },
    commands: [expect.stringContaining('/spec/ingress/0/from/0/podSelector')],
  });
});

test.each<[string, Json[]]>([
  [
    'a workload scaled to zero',
    [guard({ app: 'mailer' }), workload('Deployment', 'shop/mailer', { app: 'mailer' }, { replicas: 0 })],
  ],
  [
    'a CronJob as a peer',
    [
      guard(CHECKOUT, { podSelector: matching({ app: 'backup' }) }),
      workload('CronJob', 'shop/backup', { app: 'backup' }),
    ],
  ],
  [
    'a label that a controller adds',
    [
      guard({ app: 'db', 'apps.kubernetes.io/pod-index': '0' }),
      workload('StatefulSet', 'shop/db', { app: 'db' }, { replicas: 0 }),
    ],
  ],
  ['a deny-all in an empty namespace', [policy('empty/deny', {}, { ingress: [] })]],
])('it is quiet for %s', (_, objects) => expect(rule.verdict([...base, ...objects])).toBe('quiet'));

test('it does not judge without the workloads', () => {
  expect(rule.verdict([...base, guard({ app: 'mailer' })], { without: ['deployments'] })).toBe('skipped');
});

test('manifests say nothing of peers in other namespaces', () => {
  const objects = [
    workload('Deployment', 'shop/checkout', CHECKOUT),
    guard(CHECKOUT, { namespaceSelector: matching({ team: 'x' }) }),
  ];
  expect(rule.verdict(objects, { origin: 'manifests' })).toBe('quiet');
});
