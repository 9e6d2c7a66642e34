// Objects that, between them, set every field that a projection reads.
import { ANNOTATIONS } from '../../../lambda/inputs';
import type { ControlPlane } from './control-plane';
import { type Json, type KubeObject, ref } from './kube-client';
import { container, namespace, node, pod, service } from './objects';

/** It stands wherever a Snapshot must keep nothing. */
export const SECRET = 'hunter2';

const at = (day: number) => `2025-01-${day}T08:00:00Z`;
const labels = { app: 'rich', 'app.kubernetes.io/name': 'rich', empty: '' };
const annotations = {
  ...Object.fromEntries(Object.values(ANNOTATIONS).map((key) => [key, `${key} é 日本`])),
  // An API server wants these two to agree.
  [ANNOTATIONS.topologyHints]: 'Auto',
  [ANNOTATIONS.topologyMode]: 'Auto',
  'example.com/password': SECRET,
};
const ownerReferences = [
  { apiVersion: 'v1', kind: 'ConfigMap', name: 'first', uid: 'uid-1' },
  { apiVersion: 'example.com/v1', kind: 'Operator', name: 'controlling', uid: 'uid-2', controller: true },
];

const env = [
  { name: 'PASSWORD', value: SECRET },
  { name: 'KUBERNETES_SERVICE_HOST', value: '10.96.0.1' },
];
const httpGet = { port: 'dns', host: 'other.example' };
/** Each probe has one handler, so it takes a container for each handler in each place. */
const probing = [
  { httpGet },
  { httpGet: { port: 'dns' } },
  { tcpSocket: { port: 81, host: 'other.example' } },
  { tcpSocket: { port: 82 } },
  { grpc: { port: 83 } },
].map((handler, at) => ({
  name: `probing-${at}`,
  livenessProbe: handler,
  readinessProbe: handler,
  ports: [{ name: 'dns', containerPort: 90 + at }],
}));
const program = {
  env,
  command: ['kube-proxy', '--cluster-cidr=10.244.0.0/16'],
  args: [SECRET, '--bind=127.0.0.1:80', 'db.rich.svc:5432'],
};
const placement = {
  nodeSelector: { disk: 'ssd' },
  tolerations: [{ key: 'team', operator: 'Equal', value: 'rich', effect: 'NoSchedule' }],
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [
          { matchExpressions: [{ key: 'pool', operator: 'In', values: ['a'] }] },
          { matchFields: [{ key: 'metadata.name', operator: 'NotIn', values: ['node-b'] }] },
        ],
      },
    },
  },
};
const podSpec = {
  dnsPolicy: 'None',
  dnsConfig: { nameservers: ['192.0.2.53'], searches: ['corp.example'] },
  hostAliases: [{ ip: '192.0.2.1', hostnames: ['alias.rich.svc'] }],
  hostNetwork: true,
  enableServiceLinks: false,
  containers: [
    container({ ...program, ports: [{ name: 'dns', containerPort: 53, protocol: 'UDP' }] }),
    ...probing.map((each) => container(each)),
  ],
  initContainers: [
    container({ name: 'setup', ...program, ports: [{ name: 'setup', containerPort: 1000 }] }),
    container({ name: 'mesh', restartPolicy: 'Always', ports: [{ name: 'mesh', containerPort: 15001 }] }),
    ...probing.map((each, at) =>
      container({
        ...each,
        name: `side-${at}`,
        restartPolicy: 'Always',
        ports: [{ name: 'dns', containerPort: 100 + at }],
      }),
    ),
  ],
};
const template = { metadata: { labels }, spec: podSpec };
const jobSpec = { template: { ...template, spec: { ...podSpec, restartPolicy: 'Never' } } };
const selector = { matchLabels: { app: 'rich' } };
const condition = (type: string, status: string) => ({
  type,
  status,
  reason: `${type}Reason`,
  message: 'As set.',
  lastTransitionTime: at(11),
  lastProbeTime: at(12),
  lastUpdateTime: at(13),
  lastHeartbeatTime: at(14),
});
const unavailable = { replicas: 2, conditions: [condition('Progressing', 'True'), condition('Available', 'False')] };

const object = (kind: string, id: string, fields: object): KubeObject => ({ ...ref(kind, id), ...fields });

const workloads = [
  ...['Deployment', 'StatefulSet', 'ReplicaSet'].flatMap((kind) => [
    object(kind, 'rich/wanted', { spec: { replicas: 3, selector, template }, status: unavailable }),
    object(kind, 'rich/asleep', { spec: { replicas: 0, selector, template } }),
  ]),
  object('StatefulSet', 'rich/named', {
    spec: { selector, template, serviceName: 'headless', ordinals: { start: 5 } },
  }),
  object('ReplicationController', 'rich/wanted', { spec: { replicas: 3, template }, status: unavailable }),
  object('DaemonSet', 'rich/agent', {
    spec: { selector, template: { ...template, spec: { ...podSpec, ...placement } } },
    status: { desiredNumberScheduled: 7, currentNumberScheduled: 5, numberMisscheduled: 1, numberReady: 4 },
  }),
  object('Job', 'rich/job', { spec: jobSpec, status: { active: 1, failed: 2, startTime: at(10) } }),
  object('CronJob', 'rich/nightly', { spec: { schedule: '0 2 * * *', jobTemplate: { spec: jobSpec } } }),
];

const stuck = (name: string, restartCount: number, state: object) => ({
  name,
  restartCount,
  state,
  image: 'app',
  ready: false,
});
const notReady = (name: string, status: object) =>
  object('Pod', `rich/${name}`, { spec: podSpec, status: { conditions: [condition('Ready', 'False')], ...status } });

const pods = [
  pod('rich/ready', { ips: ['10.244.0.5', 'fd00:244::5'], since: at(15) }),
  notReady('crashing', {
    startTime: at(10),
    initContainerStatuses: [stuck('setup', 1, { terminated: { reason: 'Completed', exitCode: 0 } })],
    containerStatuses: [stuck('app', 300, { waiting: { reason: 'CrashLoopBackOff' } })],
  }),
  notReady('killed', { containerStatuses: [stuck('app', 0, { terminated: { reason: 'OOMKilled', exitCode: 137 } })] }),
  notReady('pulling', { initContainerStatuses: [stuck('setup', 0, { waiting: { reason: 'ErrImagePull' } })] }),
  notReady('evicted', { phase: 'Failed', reason: 'Evicted' }),
  notReady('unscheduled', { conditions: [condition('PodScheduled', 'False')] }),
  notReady('unready', {}),
  pod('kube-system/kube-apiserver-one', {
    spec: {
      hostNetwork: true,
      containers: [
        container({
          image: 'registry.example/kube-apiserver:v1.31.4',
          command: ['kube-apiserver', '--service-cluster-ip-range=10.96.0.0/12', `--token=${SECRET}`],
          args: ['--service-node-port-range', '20000-21000'],
        }),
      ],
    },
  }),
  pod('kube-system/manager', {
    spec: { hostNetwork: true, containers: [container({ name: 'kube-controller-manager' })] },
  }),
];

const services = [
  {
    ...service('rich/balanced', {
      selector: labels,
      ports: [
        { name: 'named', port: 80, targetPort: 'http' },
        { name: 'numbered', port: 53, targetPort: 5353, protocol: 'UDP' },
      ],
      spec: {
        type: 'LoadBalancer',
        loadBalancerClass: 'example.com/balancer',
        ipFamilyPolicy: 'RequireDualStack',
        externalIPs: ['198.51.100.7'],
        externalTrafficPolicy: 'Local',
        internalTrafficPolicy: 'Local',
        publishNotReadyAddresses: true,
        trafficDistribution: 'PreferClose',
      },
    }),
    status: { loadBalancer: { ingress: [{ ip: '198.51.100.8' }, { hostname: 'balancer.example' }] } },
  },
  service('rich/headless', { clusterIP: 'None' }),
  service('rich/alias', { spec: { type: 'ExternalName', externalName: 'partner.example' } }),
];

const placed = { nodeName: 'worker-1', targetRef: { kind: 'Pod', namespace: 'rich', name: 'ready', uid: 'uid-3' } };
const ports = [{ name: 'dns', port: 53, protocol: 'UDP' }];

const endpoints = [
  object('Endpoints', 'rich/headless', {
    subsets: [
      { ports, addresses: [{ ip: '10.244.0.5', ...placed }], notReadyAddresses: [{ ip: '10.244.0.6', ...placed }] },
    ],
  }),
  object('EndpointSlice', 'rich/headless-1', {
    addressType: 'IPv6',
    ports: [...ports, { name: 'any' }],
    endpoints: [
      { addresses: ['fd00:244::5'], conditions: { ready: true }, hints: { forZones: [{ name: 'a' }] }, ...placed },
      { addresses: ['fd00:244::6'], conditions: { ready: false, serving: true, terminating: true } },
      { addresses: ['fd00:244::7'] },
    ],
  }),
];

function server(distribution: string, ip: string): KubeObject {
  const args = ['server', '--service-cidr', '10.43.0.0/16', '--token', SECRET];
  const built = node(distribution, {
    ips: [ip],
    podCidrs: ['10.244.0.0/24', 'fd00:244::/64'],
    annotations: { [`${distribution}.io/node-args`]: JSON.stringify(args) },
  });
  const status = {
    conditions: [condition('Ready', 'True')],
    nodeInfo: { kubeletVersion: 'v1.31.4', kubeProxyVersion: 'v0' },
  };
  const addresses = [...built.status.addresses, { type: 'Hostname', address: 'host' }];
  const taints = [{ key: 'team', value: 'rich', effect: 'NoSchedule' }];
  return {
    ...built,
    spec: { ...built.spec, taints, providerID: 'aws:///us-east-1a/i-0a1b' },
    status: { ...built.status, ...status, addresses },
  };
}

const bothForms = { ...selector, matchExpressions: [{ key: 'tier', operator: 'In', values: ['web'] }] };
const peers = [
  { podSelector: bothForms, namespaceSelector: bothForms },
  { namespaceSelector: {} },
  { ipBlock: { cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] } },
];
const policyPorts = [{ port: 8000, endPort: 8100 }, { port: 'http' }, { protocol: 'UDP' }];
const policy: KubeObject = {
  ...ref('NetworkPolicy', 'rich/guard'),
  spec: {
    podSelector: bothForms,
    ingress: [{ from: peers, ports: policyPorts }, {}],
    egress: [{ to: peers, ports: policyPorts }],
  },
};

/** A CRD that takes any content. Its first version is stored. */
export function customResourceDefinition(
  kind: string,
  plural: string,
  group: string,
  versions: string[],
  spec: Json = {},
) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const definition = object('CustomResourceDefinition', `${plural}.${group}`, {
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: versions.map((name, index) => ({ name, schema, served: true, storage: index === 0 })),
      ...spec,
    },
  });
  definition.metadata.annotations = { 'api-approved.kubernetes.io': 'unapproved, for a test' };
  return definition;
}

const converted = customResourceDefinition('Widget', 'widgets', 'example.com', ['v1', 'v2'], {
  conversion: {
    strategy: 'Webhook',
    webhook: {
      conversionReviewVersions: ['v1'],
      clientConfig: { service: { namespace: 'rich', name: 'balanced', port: 80 } },
    },
  },
});
converted.spec.versions[0].served = false;

function decorated(plain: KubeObject): KubeObject {
  const { metadata } = plain;
  const marks = { ...annotations, ...metadata.annotations };
  return { ...plain, metadata: { ...metadata, labels, annotations: marks, ownerReferences } };
}

/** For a dual-stack control plane whose controllers are stopped. */
export async function createRichObjects({ api }: ControlPlane) {
  const nodes = [server('k3s', '192.168.10.2'), server('rke2', '192.168.10.3'), node('worker-1')];
  await api.createAll(
    [namespace('rich'), ...nodes, ...workloads, ...pods, ...services, ...endpoints, policy, converted].map(decorated),
  );
  await api.delete(ref('Pod', 'rich/ready'), { graceSeconds: 3600 });
}
