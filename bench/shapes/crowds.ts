// Shapes in which many objects bear on each of many others, so that careless code costs the product of the two.
import type { RuleId } from '../../lambda/rules';
import { application, podOf } from '../../test/support/generated/faults';
import {
  type Json,
  listing,
  MIRRORED,
  object,
  ownedBy,
  pod,
  service,
  slice,
  webhookConfiguration,
  workload,
} from '../../test/support/objects';
import { matching, policy, tcp } from '../../test/support/policies';
import { inVpc } from '../../test/support/vpc';
import { applications, each, largeService, once, replicas, type Shape, SHARED, times } from './shape';

const UNSCHEDULED = { ready: false, phase: 'Pending', ips: [], nodeName: undefined };

/** A Service with no endpoints. */
const empty = (id: string, spec: Json) => [service(id, spec), ...listing(id, [])];

const onOneSetOfPods = (pods: (size: number) => Json[], spec: Json = {}): Shape => ({
  objects: (size) => [...pods(size), ...each(size, (id) => empty(id, { selector: SHARED, ...spec }))],
});

function webhooksOnOneService(size: number, ready: boolean): Json[] {
  const pods = replicas(size, { ready });
  return [
    ...pods,
    ...largeService(pods, { ready }),
    ...times(size, (nth) => webhookConfiguration(`hook-${nth}`, 'shop/shop')),
  ];
}

export const CROWD_SHAPES: Record<string, Shape & { rule: RuleId }> = {
  'old-template-hashes': {
    rule: 'selector-matches-no-pods',
    objects: (size) =>
      each(size, (id, nth) => [
        workload('Deployment', id, SHARED),
        pod(`${id}-0`, { ...SHARED, 'pod-template-hash': `7d4b9${nth}` }),
        ...empty(id, { selector: { ...SHARED, 'pod-template-hash': `5c6f8${nth}` } }),
      ]),
  },
  'deleted-jobs': {
    rule: 'selector-matches-no-pods',
    objects: (size) =>
      each(size, (id, nth) => [
        workload('Job', id, { ...SHARED, 'job-name': `app-${nth}` }, { status: { active: 1 } }),
        pod(`${id}-0`, { ...SHARED, 'job-name': `app-${nth}` }, { metadata: ownedBy('Job', `app-${nth}`) }),
        ...empty(id, { selector: { ...SHARED, 'job-name': `app-${size + nth}` } }),
      ]),
  },
  'selectors-like-followers': {
    rule: 'selector-matches-no-pods',
    objects: (size) => [
      ...replicas(size * 4),
      ...each(size, (id, nth) => empty(id, { selector: { app: `reader-${nth}` } })),
    ],
  },
  'long-ignore-annotation': {
    rule: 'selector-matches-no-pods',
    objects: (size) => [
      object('Namespace', 'shop', { metadata: { annotations: { 'svcaudit.io/ignore': 'a*,'.repeat(83_000) } } }),
      ...each(size, (id) => application(id, { spec: { selector: { app: 'none' } }, listed: false })),
    ],
  },
  'webhooks-on-one-service': { rule: 'webhook-backend-down', objects: (size) => webhooksOnOneService(size, false) },
  'webhooks-on-one-unreachable-service': {
    rule: 'webhook-unreachable',
    objects: (size) => webhooksOnOneService(size, true),
    saved: () => inVpc(),
  },
  'one-cluster-ip': { rule: 'duplicate-cluster-ip', ...applications(() => ({ spec: { ips: ['10.96.1.1'] } })) },
  'one-cluster-ip-in-all-namespaces': {
    rule: 'endpoint-is-cluster-ip',
    objects: (size) =>
      times(size, (nth) => [
        service(`team-${nth}/app`, { ips: ['10.96.1.1'] }),
        ...listing(`team-${nth}/app`, ['10.96.1.1'], MIRRORED),
      ]),
  },
  'one-pod-ip': {
    rule: 'duplicate-pod-ip',
    ...applications((_, nth) => ({
      pod: { ips: ['10.244.1.1'] },
      spec: { metadata: { labels: { team: `team-${nth}` } } },
    })),
  },
  'one-service-all-stale': {
    rule: 'endpoints-stale',
    objects: (size) => [...replicas(size * 4), ...largeService(replicas(size * 4, {}, 'gone'))],
    findings: once,
  },
  'policies-with-absent-peers': {
    rule: 'network-policy-selects-nothing',
    objects: (size) =>
      each(size, (id, nth) => [
        ...application(id),
        policy(
          id,
          {},
          { ingress: [{ from: [{ podSelector: matching({ app: `gone-${nth}` }) }], ports: [tcp(8080)] }] },
        ),
      ]),
  },
  'empty-subsets-of-one-service': {
    rule: 'route-backend-missing',
    objects: (size) => [
      ...application('shop/shop'),
      ...each(size, (id, nth) => [
        ...application(id),
        object('DestinationRule', id, {
          spec: { host: 'shop', subsets: [{ name: `v${nth}`, labels: { version: `v${nth}` } }] },
        }),
        object('VirtualService', id, {
          spec: { http: [{ route: [{ destination: { host: 'shop', subset: `v${nth}` } }] }] },
        }),
      ]),
    ],
  },
  'services-on-unscheduled-pods': {
    rule: 'no-ready-endpoints',
    ...onOneSetOfPods((size) => replicas(size, UNSCHEDULED)),
  },
  'services-on-pods-without-the-port': {
    rule: 'target-port-unresolved',
    ...onOneSetOfPods((size) => replicas(size, UNSCHEDULED), { ports: [{ port: 80, targetPort: 'web' }] }),
  },
  'services-on-two-workloads': {
    rule: 'selector-too-broad',
    ...onOneSetOfPods((size) => [
      podOf('shop/shop', 'Deployment', UNSCHEDULED),
      ...replicas(size, { ...UNSCHEDULED, metadata: ownedBy('Job', 'batch') }, 'batch'),
    ]),
  },
  'selectorless-like-one-workload': {
    rule: 'selectorless-no-endpoints',
    objects: (size) => [
      ...replicas(size, { ports: [{ containerPort: 8080 }] }),
      ...each(size, (id) => [service(id, { metadata: { labels: SHARED } }), slice(id, [], MIRRORED)]),
    ],
  },
};
