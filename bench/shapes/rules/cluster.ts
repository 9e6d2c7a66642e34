// Shapes for the rules on ranges, Nodes and the control plane. Most tell of all that they find in one finding.
import { application, CLUSTER_FAULTS, labelsOf, RANGE } from '../../../test/support/generated/faults';
import { PROXY_FAULTS, proxyDaemonSet, proxyPod, readyNode } from '../../../test/support/generated/proxy-faults';
import {
  apiServer,
  configMap,
  kubernetesService,
  listing,
  pod,
  service,
  serviceCidr,
  staticPod,
  TERMINATING,
  workload,
} from '../../../test/support/objects';
import { address, applications, beside, each, few, once, type Shape, times } from '../shape';

const withFault = (size: number, spec: (nth: number) => object) =>
  each(size, (id, nth) => application(id, { spec: spec(nth) }));

/** Twenty addresses of each /24, so that each of `few` ranges holds some Services. */
const inBlocks = (nth: number) => ({ ips: [`10.128.${Math.floor(nth / 20)}.${(nth % 20) + 1}`] });

export const CLUSTER_SHAPES = {
  'api-endpoint-mismatch': beside(() => [
    ...(PROXY_FAULTS['api-endpoint-mismatch']?.(true) ?? []).filter(({ kind }) => kind === 'Pod'),
  ]),
  'apiserver-cert-san': {
    ...beside(() => []),
    saved: () => ({
      inputs: { certificate: { state: 'read', items: [{ dnsNames: ['kubernetes.default.svc'], addresses: [] }] } },
    }),
  },
  'cluster-asleep': {
    objects: (size) =>
      each(size, (id) => [
        workload('Deployment', id, labelsOf(id)),
        service(id, { selector: labelsOf(id) }),
        ...listing(id, []),
      ]),
    findings: once,
  },
  'cluster-dns-ip': beside(
    (size) => [configMap('kubelet-config', 'kubelet', { clusterDNS: times(few(size), (n) => address('10.97', n)) })],
    few,
  ),
  'endpoints-controller-off': {
    objects: (size) => [
      ...each(size, (id) => application(id)).filter(({ kind }) => kind !== 'Endpoints'),
      ...listing('shop/app-0', []).slice(0, 1),
      ...(CLUSTER_FAULTS['endpoints-controller-off']?.(true) ?? []),
    ],
    findings: once,
  },
  'kube-proxy-config': {
    objects: (size) => [
      proxyDaemonSet({ command: ['kube-proxy'] }),
      ...times(size, (nth) => [readyNode(`node-${nth}`, { hostname: `host-${nth}` }), proxyPod(`node-${nth}`)]),
      ...withFault(size, () => ({ type: 'NodePort', externalTrafficPolicy: 'Local' })),
    ],
    findings: once,
  },
  'kube-proxy-missing': {
    objects: (size) => [
      proxyDaemonSet(),
      ...times(size, (nth) => [
        readyNode(`node-${nth}`, { taints: [{ key: `team-${nth}`, effect: 'NoSchedule' }] }),
        pod(`shop/app-${nth}`, {}, { nodeName: `node-${nth}` }),
      ]),
    ],
    findings: once,
  },
  'kubernetes-service-ip': {
    objects: (size) => [kubernetesService('10.200.0.1'), ...withFault(size, (n) => ({ ips: [address('10.200', n)] }))],
    findings: once,
  },
  'node-port-capacity': {
    objects: (size) => [
      staticPod('kube-apiserver', [`--service-cluster-ip-range=${RANGE}`, `--service-node-port-range=20000+${size}`]),
      ...withFault(size, (nth) => ({
        type: 'NodePort',
        ports: [{ name: 'http', port: 80, targetPort: 8080, nodePort: 20_000 + nth }],
      })),
    ],
    findings: once,
  },
  'service-cidr-not-ready': {
    objects: (size) => [
      ...times(few(size), (nth) => serviceCidr(`old-${nth}`, [`10.128.${nth}.0/24`], { metadata: TERMINATING })),
      ...withFault(size, inBlocks),
    ],
    findings: few,
  },
  'service-feature-deprecated': {
    ...applications((_, nth) => ({ spec: { externalIPs: [address('198.18', nth)] } })),
    version: 'v1.36.0',
    findings: once,
  },
  'service-links-oversize': {
    objects(size) {
      const ports = times(Math.ceil(10_000 / size), (nth) => ({ name: `p${nth}`, port: nth + 1, targetPort: 8080 }));
      const listed = { ports: ports.map(({ name }) => ({ name, port: 8080 })) };
      return each(size, (id) => application(id, { spec: { ports }, listed }));
    },
    findings: once,
  },
  'service-range-capacity': {
    objects: (size) => [
      serviceCidr('kubernetes', ['10.96.0.0/28']),
      ...times(Math.ceil(size / 14), (nth) => serviceCidr(`more-${nth}`, [`10.128.${nth >> 3}.${(nth & 7) * 32}/28`])),
      ...times(12, (nth) =>
        application(`base/app-${nth}`, { spec: { ips: [`10.96.0.${nth < 8 ? nth + 2 : nth + 3}`] } }),
      ),
      ...withFault(size, (nth) => {
        const block = Math.floor(nth / 14);
        return { ips: [`10.128.${block >> 3}.${(block & 7) * 32 + (nth % 14) + 1}`] };
      }),
    ],
    findings: once,
  },
  'service-range-mismatch': beside(
    (size) => times(few(size), (nth) => apiServer(`10.32.${nth}.0/24`, `c-${nth}`)),
    few,
  ),
  'service-range-overlap': { ...applications((_, nth) => ({ pod: { ips: [address('10.99', nth)] } })), findings: once },
  'service-range-unusable': beside(
    (size) => times(few(size), (nth) => serviceCidr(`tiny-${nth}`, [`10.130.${nth}.0/32`])),
    few,
  ),
} satisfies Record<string, Shape>;
