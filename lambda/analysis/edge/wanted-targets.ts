// What the AWS Load Balancer Controller would register in a binding's target group.
import type { Node, Service, ServicePort, TargetGroupBinding } from '../../inputs';
import { groupBy, memoize, qualifiedName } from '../../model';
import type { Cluster } from '../cluster';
import { lastWriteOf, slicesOf } from '../endpoints/listed-endpoints';
import { earliest, latest } from '../times';
import { podNamed } from '../workloads/pods';

export type WantedInput = 'endpointSlices' | 'pods' | 'nodes';

/** A Pod or a Node that should take the load balancer's traffic. */
export interface Member {
  name: string;
  /** The targets that would stand for it. A dual-stack Pod has two, and needs only one. */
  keys: string[];
  readySince?: number;
}

export interface WantedTargets {
  readyPods: Member[];
  members: Member[];
  /** The members may include some that the controller rightly leaves out. */
  mayBeFewer: boolean;
  /** Whether a target belongs to this Service, ready or not. */
  owns: (key: string) => boolean;
  /** When a target may last have stopped belonging to it. */
  changedAt?: number;
}

export const targetKey = (id: string, port: number | undefined): string =>
  `${id.includes(':') ? `[${id}]` : id}:${port ?? ''}`;

const EXCLUDING_LABELS = [
  'node-role.kubernetes.io/master',
  'node.kubernetes.io/exclude-from-external-load-balancers',
  'alpha.service-controller.kubernetes.io/exclude-balancer',
];
const LEAVING_TAINTS = ['ToBeDeletedByClusterAutoscaler', 'karpenter.sh/disrupted'];

const takesTraffic = ({ ready, instanceId, labels, taints = [], deletedAt }: Node): boolean =>
  ready &&
  Boolean(instanceId) &&
  deletedAt === undefined &&
  !EXCLUDING_LABELS.some((label) => label in labels) &&
  !taints.some(({ key }) => LEAVING_TAINTS.includes(key));

const nodeIndex = memoize(({ nodes }: Cluster<'nodes'>) => ({
  instances: new Set(nodes.map(({ instanceId }) => instanceId)),
  takingTraffic: new Map(nodes.filter(takesTraffic).map((node) => [node.name, node])),
}));

function podTargets(
  cluster: Cluster<WantedInput>,
  service: Service,
  port: ServicePort,
): { all: Set<string>; ready: (Member & { node?: string })[] } {
  const endpoints = slicesOf(cluster, service).flatMap(({ ports, endpoints }) => {
    const number = ports.find(({ name }) => name === port.name)?.port;
    return number === undefined
      ? []
      : endpoints.map((endpoint) => ({ ...endpoint, key: targetKey(endpoint.address, number) }));
  });
  // The controller passes over an endpoint that is no Pod.
  const ofPods = endpoints.flatMap(({ ready, target, key, node }) =>
    ready && target?.kind === 'Pod'
      ? { name: target.name, namespace: target.namespace ?? service.namespace, key, node }
      : [],
  );
  const ready = [...groupBy(ofPods, qualifiedName).values()].flatMap((alike) =>
    alike.slice(0, 1).flatMap(({ namespace, name, node }) => {
      const pod = podNamed(cluster, namespace, name);
      // publishNotReadyAddresses calls every endpoint ready.
      return pod?.ready === false
        ? []
        : { name, node, keys: alike.map(({ key }) => key), readySince: pod?.readyChangedAt };
    }),
  );
  return { all: new Set(endpoints.map(({ key }) => key)), ready };
}

export function wantedTargets(
  cluster: Cluster<WantedInput>,
  { targetType, hasNodeSelector }: TargetGroupBinding,
  service: Service,
  port: ServicePort,
): WantedTargets {
  const { all, ready: readyPods } = podTargets(cluster, service, port);
  if (targetType !== 'instance') {
    const changedAt = latest(slicesOf(cluster, service).map(lastWriteOf));
    return { readyPods, members: readyPods, mayBeFewer: false, owns: (key) => all.has(key), changedAt };
  }
  const { instances, takingTraffic } = nodeIndex(cluster);
  const podsByNode = groupBy(readyPods, ({ node }) => node ?? '');
  // Under Local, a Node without a Pod fails its health check by design.
  const nodes = service.externalTrafficLocal
    ? [...podsByNode.keys()].flatMap((name) => takingTraffic.get(name) ?? [])
    : [...takingTraffic.values()];
  const members = nodes.map(({ name, instanceId = '', readyChangedAt }) => {
    const pods = (service.externalTrafficLocal && podsByNode.get(name)) || [];
    const readySince = latest([readyChangedAt, earliest(pods.map((pod) => pod.readySince))]);
    return { name, keys: [targetKey(instanceId, port.nodePort)], readySince };
  });
  return {
    readyPods,
    members: readyPods.length > 0 ? members : [],
    mayBeFewer: hasNodeSelector,
    owns: (key) => {
      const [instanceId, nodePort] = key.split(':');
      return instances.has(instanceId) && Number(nodePort) === port.nodePort;
    },
  };
}
