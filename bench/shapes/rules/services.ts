// Shapes for the rules that judge one Service, workload or policy at a time.
import { application, podOf } from '../../../test/support/generated/faults';
import { readyNode } from '../../../test/support/generated/proxy-faults';
import { alias, client } from '../../../test/support/names';
import { endpoints, listing, pod, service, TERMINATING } from '../../../test/support/objects';
import { address, applications, each, everywhere, few, once, type Shape, times } from '../shape';

const GENERATED = [
  'api-host-override',
  'apiservice-backend-down',
  'endpoint-is-cluster-ip',
  'endpoint-port-mismatch',
  'endpoint-slice-orphaned',
  'endpoints-missing-pod',
  'endpoints-mostly-unready',
  'endpoints-not-mirrored',
  'endpoints-stale',
  'endpoints-unusable',
  'external-name-is-ip',
  'host-network-dns',
  'ip-family-mismatch',
  'load-balancer-pending',
  'network-policy-blocks-dns',
  'network-policy-blocks-service',
  'network-policy-selects-nothing',
  'no-ready-endpoints',
  'route-backend-missing',
  'route-not-accepted',
  'ingress-pending',

  'monitor-target-missing',
  'selector-matches-no-pods',
  'selectorless-no-endpoints',
  'service-not-proxied',
  'statefulset-service-name',
  'target-port-mismatch',
  'target-port-unresolved',
  'topology-routing-inactive',
  'unready-pods-published',
  'webhook-backend-down',
] as const;

const TRUNCATED = { metadata: { annotations: { 'endpoints.kubernetes.io/over-capacity': 'truncated' } } };

/** A name that is one letter from the Service's. */
const mistyped = (nth: number) => `appp-${nth}.shop.svc.cluster.local`;

export const SERVICE_SHAPES = {
  ...(Object.fromEntries(GENERATED.map((rule) => [rule, everywhere(rule)])) as Record<
    (typeof GENERATED)[number],
    Shape
  >),
  'cluster-ip-out-of-range': applications((_, nth) => ({ spec: { ips: [address('10.200', nth)] } })),
  'duplicate-cluster-ip': applications((_, nth) => ({ spec: { ips: [address('10.98', nth >> 1)] } })),
  'duplicate-pod-ip': applications((_, nth) => ({ pod: { ips: [address('10.245', nth >> 1)] } })),
  'external-ip-conflict': applications(() => ({ spec: { externalIPs: ['198.51.100.1'] } })),
  'endpoint-controller-stalled': { ...applications(() => ({ listed: false })), findings: once },
  'endpoints-truncated': {
    objects: (size) => each(size, (id) => [...application(id), endpoints(id, [], TRUNCATED)]),
  },
  'external-name-unresolvable': {
    objects: (size) => each(size, (id, nth) => [...application(id), alias(`shop/alias-${nth}`, mistyped(nth))]),
  },
  'service-reference-missing': {
    objects: (size) => each(size, (id, nth) => [...application(id), client(`shop/client-${nth}`, mistyped(nth))]),
  },
  'kubernetes-env-shadowed': { objects: (size) => times(size, (nth) => application(`team-${nth}/kubernetes`)) },
  // A held deletion, since whether a warning is recent would depend on the day on which this runs.
  'load-balancer-failing': applications(() => ({
    spec: { type: 'LoadBalancer', metadata: { ...TERMINATING, finalizers: ['service.k8s.aws/resources'] } },
  })),
  'local-policy-gap': {
    objects: (size) => [
      ...times(few(size), (nth) => [
        readyNode(`node-${nth}`),
        pod(`shop/client-${nth}`, {}, { nodeName: `node-${nth}` }),
      ]),
      ...each(size, (id) => application(id, { spec: { internalTrafficPolicy: 'Local' } })).map((one) => {
        if (one.kind === 'EndpointSlice') one.endpoints[0].nodeName = 'worker-1';
        return one;
      }),
    ],
  },
  'selector-too-broad': {
    objects: (size) =>
      each(size, (id, nth) => {
        const pods = [podOf(id), pod(`${id}-worker`, { app: `app-${nth}` })];
        return [...pods, service(id, { selector: { app: `app-${nth}` } }), ...listing(id, pods)];
      }),
  },
  'sibling-differs': {
    objects: () => [alias('shop/shop', 'example.com')],
    siblings: (size) => each(size, (id) => alias(id, 'example.com')),
  },
} satisfies Record<string, Shape>;
