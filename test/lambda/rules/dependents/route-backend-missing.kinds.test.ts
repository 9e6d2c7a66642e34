import { itemsOf } from '../../../../lambda/inputs/snapshot';
import { ingress, type Json, object, pod, service, workload } from '../../../support/objects';
import { audit, ruleUnderTest, snapshotOf } from '../../../support/rules';

const rule = ruleUnderTest('route-backend-missing');
const app = [service('shop/cart', { selector: { app: 'cart' } }), pod('shop/cart-1', { app: 'cart', version: 'v1' })];
const route = (kind: string, reference: Json) =>
  object(kind, 'shop/door', { spec: { rules: [{ backendRefs: [{ name: 'cart', port: 80, ...reference }] }] } });
const binding = (group: string, port: number | string) =>
  object('TargetGroupBinding', 'shop/door', {
    apiVersion: `${group}/v1`,
    spec: { serviceRef: { name: 'cart', port } },
  });
const action = (text: string) =>
  object('Ingress', 'shop/door', {
    metadata: { annotations: { 'alb.ingress.kubernetes.io/actions.split': text } },
    spec: ingress('shop/door', 'split', { name: 'use-annotation' }).spec,
  });
const forward = (ServiceName: string) =>
  action(JSON.stringify({ ForwardConfig: { TargetGroups: [{ ServiceName, ServicePort: '80', Weight: 0 }] } }));
const mesh = (host: string, subset?: string) =>
  object('VirtualService', 'shop/door', { spec: { http: [{ route: [{ destination: { host, subset } }] }] } });
const subset = (version: string, host = 'cart') =>
  object('DestinationRule', 'shop/cart', { spec: { host, subsets: [{ name: version, labels: { version } }] } });
const network = object('Namespace', 'istio-system', { metadata: { labels: { 'topology.istio.io/network': 'east' } } });

test.each([
  ['a TCPRoute', [route('TCPRoute', {})], 'quiet'],
  ['a TLSRoute to nothing', [route('TLSRoute', { name: 'gone' })], 'high'],
  ['a UDPRoute to a TCP port', [route('UDPRoute', {})], 'high'],
  ['weight 0', [route('HTTPRoute', { name: 'gone', weight: 0 })], 'quiet'],
  ['a binding', [binding('elbv2.k8s.aws', 'http')], 'quiet'],
  ["Auto Mode's binding to the Pods' port", [binding('eks.amazonaws.com', 8080)], 'high'],
  ['an action', [forward('cart')], 'quiet'],
  ['an action to nothing, at any weight', [forward('gone')], 'high'],
  ['an action that is not JSON', [action('{')], 'high'],
  ['a redirect', [action('{"type":"redirect"}')], 'quiet'],
  ['a whole host', [mesh('cart.shop.svc.cluster.local')], 'quiet'],
  ['a partial host', [mesh('cart.shop')], 'high'],
  ['an outside host', [mesh('example.com')], 'quiet'],
  ['a missing host', [mesh('gone')], 'high'],
  [
    "a ServiceEntry's host",
    [mesh('gone'), object('ServiceEntry', 'shop/far', { spec: { hosts: ['*.shop.svc.cluster.local'] } })],
    'quiet',
  ],
  ['a host that another cluster may have', [mesh('gone'), network], 'low'],
  ['a subset under a wildcard', [mesh('cart', 'v1'), subset('v1', '*.local')], 'quiet'],
  ['an undefined subset', [mesh('cart', 'v2'), subset('v1')], 'high'],
  ['a subset with no Pods', [mesh('cart', 'v2'), subset('v2')], 'high'],
  [
    'a subset scaled to zero',
    [
      mesh('cart', 'v2'),
      subset('v2'),
      workload('Deployment', 'shop/next', { app: 'cart', version: 'v2' }, { replicas: 0 }),
    ],
    'low',
  ],
])('judges %s', (_name, objects, verdict) => {
  expect(rule.verdict([...app, ...objects])).toBe(verdict);
});

test.each([
  ['may be defined in one that was not', [], 'low'],
  ["is still a fault beside the host's own rule", [subset('v1')], 'high'],
])('where one namespace was read, an undefined subset %s', (_name, rules, verdict) => {
  const items = itemsOf(snapshotOf(rules), 'destinationRules');
  const inputs = { destinationRules: { state: 'read' as const, items: [...items], namespaces: ['shop'] } };
  expect(rule.verdict([...app, mesh('cart', 'v2')], { inputs })).toBe(verdict);
});

test('names a namesake in another namespace', () => {
  expect(rule.finding([...app, ingress('edge/door', 'cart')]).message).toContain('one of that name in shop');
});

test('a role that refuses the new kinds leaves the cluster complete, and the old kinds judged', () => {
  const { status, findings, skipped } = audit([...app, ingress('shop/door', 'gone')], {
    without: ['virtualServices'],
    serviceCidr: '10.96.0.0/12',
  });
  expect(status).toBe('complete');
  expect(findings.map((finding) => finding.rule)).toContain('route-backend-missing');
  expect(skipped).toMatchObject([{ rule: 'route-backend-missing', partly: true, waiting: true }]);
});
