// Faults that a generated cluster may have. Each gives its objects both with the fault and mended.
import {
  apiServer,
  configMap,
  endpoints,
  ingress,
  type Json,
  listing,
  MIRRORED,
  object,
  ownedBy,
  pod,
  service,
  serviceCidr,
  slice,
  staticPod,
  TERMINATING,
  webhookConfiguration,
  workload,
} from '../objects';
import { edgeFaults } from './edge-faults';
import { NAME_FAULTS } from './name-faults';
import { policyFaults } from './policy-faults';
import { POD_FAULTS } from './pod-faults';
import { TRAFFIC_FAULTS } from './traffic-faults';
import { PROXY_FAULTS } from './proxy-faults';

/** `id` is a Service's "namespace/name", and `nth` tells it from every other. */
export type Scene = (id: string, isBroken: boolean, nth: number) => Json[];

export const RANGE = '10.96.0.0/12';
const HTTP = [{ name: 'http', containerPort: 8080 }];
const nameOf = (id: string) => id.replace(/.*\//, '');
export const labelsOf = (id: string) => ({ app: nameOf(id) });

export function podOf(id: string, kind = 'Deployment', options: Json = {}) {
  const isDeployment = kind === 'Deployment';
  const labels = { ...labelsOf(id), ...(isDeployment && { 'pod-template-hash': 'abc' }) };
  const metadata = isDeployment ? ownedBy('ReplicaSet', `${nameOf(id)}-abc`) : ownedBy(kind, nameOf(id));
  return pod(`${id}-0`, labels, { ports: HTTP, metadata, ...options });
}

/** A workload, its Pod, and a Service that lists the Pod. */
export function application(
  id: string,
  { kind = 'Deployment', spec = {}, pod: ofPod = {}, listed = {}, container = {} }: Json = {},
) {
  const made = podOf(id, kind, ofPod);
  return [
    workload(kind, id, labelsOf(id), { ports: HTTP, ...container }),
    made,
    service(id, { selector: labelsOf(id), ...spec }),
    ...listing(id, listed === false ? [] : [made], listed || {}),
  ];
}

const handWritten = (id: string, address: string, options: Json = {}) => [
  service(id),
  endpoints(id, [address], options),
  slice(id, [address], { ...MIRRORED, ...options }),
];

const brokenBy =
  (options: (id: string, nth: number) => Json): Scene =>
  (id, isBroken, nth) =>
    application(id, isBroken ? options(id, nth) : {});

/** By the rule that finds each. */
export const APPLICATION_FAULTS: Record<string, Scene> = {
  ...TRAFFIC_FAULTS,
  ...POD_FAULTS,
  'selector-matches-no-pods': brokenBy((id) => ({ spec: { selector: { app: `x${nameOf(id)}` } }, listed: false })),
  'selectorless-no-endpoints': brokenBy(() => ({ spec: { selector: undefined }, listed: false })),
  'target-port-unresolved': brokenBy(() => ({
    spec: { ports: [{ name: 'http', port: 80, targetPort: 'web' }] },
    listed: { ports: [] },
  })),
  'no-ready-endpoints': brokenBy(() => ({ pod: { ready: false }, listed: { ready: false } })),
  'endpoints-missing-pod': brokenBy(() => ({ listed: false })),
  'ip-family-mismatch': brokenBy(() => ({ spec: { ips: ['None'], ipFamilies: ['IPv6'] }, listed: false })),
  'cluster-ip-out-of-range': brokenBy((_, nth) => ({ spec: { ips: [`10.200.0.${nth}`] } })),
  'load-balancer-pending': brokenBy(() => ({ spec: { type: 'LoadBalancer' } })),
  'api-host-override': brokenBy(() => ({
    container: { env: [{ name: 'KUBERNETES_SERVICE_HOST', value: '10.97.0.1' }] },
  })),
  'endpoints-stale': (id, isBroken) => [
    ...application(id),
    ...(isBroken ? [slice(id, [pod(`${id}-gone`)], { suffix: 'old' })] : []),
  ],
  'endpoint-slice-orphaned': (id, isBroken) => [
    ...application(id),
    ...(isBroken ? [slice(id, ['192.0.2.7'], { ...MIRRORED, suffix: 'old' })] : []),
  ],
  'endpoint-port-mismatch': (id, isBroken) =>
    handWritten(id, '192.0.2.7', isBroken ? { ports: [{ name: 'other', port: 80 }] } : {}),
  'endpoint-is-cluster-ip': (id, isBroken) => handWritten(id, isBroken ? '10.96.0.1' : '192.0.2.7'),
  'endpoints-not-mirrored': (id, isBroken) => handWritten(id, '192.0.2.7').slice(0, isBroken ? 2 : 3),
  'external-name-is-ip': (id, isBroken) => [
    service(id, { type: 'ExternalName', externalName: isBroken ? '192.0.2.7' : 'db.example.com' }),
  ],
  'route-backend-missing': (id, isBroken) => [...application(id), ingress(id, isBroken ? 'nothing' : nameOf(id))],
  'webhook-backend-down': (id, isBroken) => [
    ...application(id, isBroken ? { pod: { ready: false }, listed: { ready: false } } : {}),
    webhookConfiguration(nameOf(id), id),
  ],
  'apiservice-backend-down': (id, isBroken) => [
    ...application(id),
    object('APIService', `v1.${nameOf(id)}`, {
      spec: { service: { namespace: id.split('/')[0], name: nameOf(id), port: 80 } },
      status: { conditions: [{ type: 'Available', status: isBroken ? 'False' : 'True' }] },
    }),
  ],
  ...policyFaults(application),
  ...edgeFaults(application),
  // These reach into another namespace.
  ...NAME_FAULTS,
  'duplicate-cluster-ip': (id, isBroken, nth) => [
    ...application(id, { spec: { ips: [`10.98.0.${nth}`] } }),
    ...application(`base/twin-${nth}`, { spec: { ips: [`10.98.${isBroken ? 0 : 1}.${nth}`] } }),
  ],
  'duplicate-pod-ip': (id, isBroken, nth) => [
    ...application(id, { pod: { ips: [`10.245.0.${nth}`] } }),
    ...application(`base/twin-${nth}`, { pod: { ips: [`10.245.${isBroken ? 0 : 1}.${nth}`] } }),
  ],
  'external-ip-conflict': (id, isBroken, nth) => [
    ...application(id, { spec: { externalIPs: [`198.51.100.${nth}`] } }),
    ...application(`base/twin-${nth}`, { spec: { externalIPs: isBroken ? [`198.51.100.${nth}`] : [] } }),
  ],
};

/** A cluster has each of these at most once, and has their objects even when it lacks the fault. */
export const CLUSTER_FAULTS: Record<string, (isBroken: boolean) => Json[]> = {
  'service-range-mismatch': (isBroken) => [
    apiServer(RANGE),
    staticPod('kube-controller-manager', [
      '--allocate-node-cidrs',
      `--service-cluster-ip-range=${isBroken ? '10.32.0.0/16' : RANGE}`,
    ]),
  ],
  // It replaces the controller manager above.
  'endpoints-controller-off': (isBroken) =>
    isBroken
      ? [
          staticPod('kube-controller-manager', [
            '--allocate-node-cidrs',
            `--service-cluster-ip-range=${RANGE}`,
            '--controllers=*,-endpoints-controller',
          ]),
        ]
      : [],
  'cluster-dns-ip': (isBroken) => [
    configMap('kubelet-config', 'kubelet', { clusterDNS: [isBroken ? '10.96.0.53' : '10.96.0.10'] }),
  ],
  'service-cidr-not-ready': (isBroken) => [
    serviceCidr('kubernetes', [RANGE]),
    serviceCidr('more', ['10.128.0.0/16']),
    ...(isBroken ? [serviceCidr('stuck', ['10.129.0.0/16'], { metadata: TERMINATING })] : []),
  ],
  ...PROXY_FAULTS,
};
