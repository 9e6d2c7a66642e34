// API objects as a server would return them, with only what a test has to say spelled out.
export const NOW = new Date('2027-01-15T02:00:00Z');
export const minutesAgo = (minutes: number) => new Date(NOW.getTime() - minutes * 60_000).toISOString();
const LONG_AGO = minutesAgo(60 * 24 * 30);

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into objects of every kind
export type Json = Record<string, any>;

/** `id` is name, or namespace/name. */
export function object(kind: string, id: string, { metadata, ...body }: Json = {}): Json {
  const [name, namespace] = id.split('/').reverse();
  return {
    kind,
    metadata: { name, namespace, uid: `uid-${kind}-${id}`, creationTimestamp: LONG_AGO, ...metadata },
    ...body,
  };
}

let serial = 0;
const nextHost = () => `${100 + (Math.floor(++serial / 250) % 156)}.${(serial % 250) + 1}`;
const familyOf = (ip: string) => (ip.includes(':') ? 'IPv6' : 'IPv4');

export function service(id: string, { metadata, status, ips, ...spec }: Json = {}) {
  const clusterIPs = spec.type === 'ExternalName' ? undefined : (ips ?? [`10.96.${nextHost()}`]);
  const ports = [{ name: 'http', port: 80, targetPort: 8080 }];
  return object('Service', id, {
    metadata,
    status,
    spec: { clusterIPs, ipFamilies: clusterIPs?.map(familyOf), ports, ...spec },
  });
}

export const HEADLESS = { ips: ['None'] };

export function pod(
  id: string,
  labels: Json = {},
  { metadata, status, ips, ready = true, readyAt = LONG_AGO, phase = 'Running', ports, ...spec }: Json = {},
) {
  return object('Pod', id, {
    metadata: { labels, ...metadata },
    spec: { nodeName: 'worker-1', containers: [{ name: 'app', ports }], ...spec },
    status: {
      phase,
      podIPs: (ips ?? [`10.244.${nextHost()}`]).map((ip: string) => ({ ip })),
      conditions: [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: readyAt }],
      ...status,
    },
  });
}

export const ownedBy = (kind: string, name: string) => ({ ownerReferences: [{ kind, name, controller: true }] });
export const createdAt = (creationTimestamp: string) => ({ creationTimestamp });
export const TERMINATING = { deletionTimestamp: LONG_AGO };

export function node(name: string, { metadata, address = '192.168.0.11', ...spec }: Json = {}) {
  return object('Node', name, { metadata, spec, status: { addresses: [{ type: 'InternalIP', address }] } });
}

export function workload(
  kind: string,
  id: string,
  labels: Json,
  { metadata, status, replicas = 1, ...container }: Json = {},
) {
  const template = { metadata: { labels }, spec: { containers: [{ name: 'app', ...container }] } };
  return object(kind, id, {
    metadata,
    status,
    spec: kind === 'CronJob' ? { jobTemplate: { spec: { template } } } : { replicas, template },
  });
}

export function staticPod(component: string, flags: string[], nodeName = 'control-1') {
  const containers = [{ name: component, command: [component, ...flags] }];
  return pod(
    `kube-system/${component}-${nodeName}`,
    { tier: 'control-plane' },
    { containers, nodeName, hostNetwork: true, ips: ['192.168.0.2'] },
  );
}

export const apiServer = (range: string, nodeName?: string) =>
  staticPod('kube-apiserver', [`--service-cluster-ip-range=${range}`], nodeName);
export const serviceCidr = (name: string, cidrs: string[], rest: Json = {}) =>
  object('ServiceCIDR', name, { spec: { cidrs }, ...rest });
export const configMap = (name: string, key: string, content: Json) =>
  object('ConfigMap', `kube-system/${name}`, { data: { [key]: JSON.stringify(content) } });
export const kubernetesService = (...ips: string[]) =>
  service('default/kubernetes', { ips, ports: [{ name: 'https', port: 443 }] });
export const dnsService = (ip: string, id = 'kube-system/kube-dns') =>
  service(id, { ips: [ip], ports: [{ name: 'dns', port: 53, protocol: 'UDP' }] });

export function warning(serviceId: string, reason: string, message: string, lastTimestamp = minutesAgo(1)) {
  const involvedObject = { kind: 'Service', name: serviceId.split('/')[1] };
  return object('Event', `${serviceId}.${reason}.${lastTimestamp}`, {
    type: 'Warning',
    involvedObject,
    reason,
    message,
    lastTimestamp,
  });
}

const HTTP = [{ name: 'http', port: 8080 }];

/** A target is a Pod, a Node or a bare address. */
function addressOf(target: Json | string, family = 'IPv4') {
  if (typeof target === 'string') return { ip: target };
  const { name, namespace, uid } = target.metadata;
  const ips = target.status.podIPs?.map(({ ip }: Json) => ip) ?? [target.status.addresses[0].address];
  return {
    ip: ips.find((ip: string) => familyOf(ip) === family),
    targetRef: { kind: target.kind, name, namespace, uid },
  };
}

export function endpoints(id: string, targets: (Json | string)[], { metadata, ports = HTTP, ready = true }: Json = {}) {
  const subset = { [ready ? 'addresses' : 'notReadyAddresses']: targets.map((target) => addressOf(target)), ports };
  return object('Endpoints', id, { metadata, subsets: targets.length > 0 ? [subset] : [] });
}

export const MIRRORED = { managedBy: 'endpointslicemirroring-controller.k8s.io' };

export function slice(id: string, targets: (Json | string)[], options: Json = {}) {
  const {
    metadata,
    ports = HTTP,
    ready = true,
    family = 'IPv4',
    managedBy = 'endpointslice-controller.k8s.io',
    suffix = 'abcde',
  } = options;
  const labels = {
    'kubernetes.io/service-name': id.split('/')[1],
    ...(managedBy && { 'endpointslice.kubernetes.io/managed-by': managedBy }),
  };
  return object('EndpointSlice', `${id}-${suffix}`, {
    metadata: { labels, ...metadata },
    addressType: family,
    ports,
    endpoints: targets
      .map((target) => addressOf(target, family))
      .map(({ ip, targetRef }) => ({ addresses: [ip], conditions: { ready }, targetRef })),
  });
}

/** The Endpoints and the slice, in agreement. */
export const listing = (id: string, targets: (Json | string)[], options: Json = {}) => [
  endpoints(id, targets, options),
  slice(id, targets, options),
];

export function ingress(id: string, name: string, port: Json = { number: 80 }) {
  return object('Ingress', id, { spec: { rules: [{ http: { paths: [{ backend: { service: { name, port } } }] } }] } });
}

export function webhookConfiguration(name: string, serviceId: string, { port = 80, ...webhook }: Json = {}) {
  const [namespace, serviceName] = serviceId.split('/');
  const clientConfig = { service: { namespace, name: serviceName, port } };
  return object('ValidatingWebhookConfiguration', name, {
    webhooks: [{ name: 'check.example.com', clientConfig, rules: [{ resources: ['pods'] }], ...webhook }],
  });
}
