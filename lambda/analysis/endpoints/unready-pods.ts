import type { Pod } from '../../inputs';
import { perLongList } from '../../model';
import type { Cluster } from '../cluster';
import {
  drainingPodsOf,
  isCarriedWithoutLivePods,
  isListedByOthers,
  type PortAndFamily,
  requestsTo,
} from '../path/carried-traffic';
import { kubeProxyChoice, whyNotProxied } from '../path/kube-proxy-choice';
import type { SelectorService } from '../services/services';
import { isDown } from '../workloads/failing-pods';
import { lacksStatus, livePodsOf, readyAmong } from '../workloads/pods';
import { addressOf, countsAsReady, lacksNode } from './expected-endpoints';
import { isServedByOthers, slicesOf } from './listed-endpoints';
import { type EndpointApi, resolvePort } from './ports';

export interface UnreadyPods {
  pods: readonly Pod[];
  /** Terminating Pods that still take the traffic. */
  draining: Pod[];
  /** Set if the rest of the Service is served. */
  part?: PortAndFamily;
}

function isCarriedByOthers(cluster: Cluster<EndpointApi>, service: SelectorService): boolean {
  if (whyNotProxied(cluster.about, service)) return isServedByOthers(cluster, service);
  return requestsTo(service).some((request) =>
    kubeProxyChoice(cluster, service, request).destinations.some(isListedByOthers),
  );
}

const servingCount = perLongList(
  (pods: readonly Pod[], service: SelectorService) =>
    pods.filter((pod) => countsAsReady(service, pod) && (pod.ready || (pod.ips.length > 0 && !isDown(pod)))).length,
  ({ publishNotReady }) => publishNotReady,
);

const ableToServe = perLongList((pods: readonly Pod[], { port, family }: PortAndFamily, minor: number | undefined) =>
  pods.filter(
    (pod) =>
      addressOf(pod, family) !== undefined && resolvePort(pod, port, 'endpointSlices', minor ?? Infinity) !== undefined,
  ),
);

const someLackStatus = perLongList((pods: readonly Pod[]) => pods.some(lacksStatus));

/** The Pods that leave a Service, or one port or family of it, without a ready endpoint. */
export function unreadyPodsOf(
  cluster: Cluster<'pods' | EndpointApi>,
  service: SelectorService,
): UnreadyPods | undefined {
  const pods = livePodsOf(cluster, service);
  const serving = servingCount(pods, service);
  if (serving === pods.length || someLackStatus(pods)) return undefined;
  if (serving === 0 && !isCarriedByOthers(cluster, service))
    return { pods, draining: drainingPodsOf(cluster, service) };
  if (whyNotProxied(cluster.about, service)) return undefined;

  for (const part of requestsTo(service)) {
    const able = ableToServe(pods, part, cluster.about.minor);
    if (able.length > 0 && servingCount(able, service) === 0 && !isCarriedWithoutLivePods(cluster, service, part))
      return { pods: able, draining: [], part };
  }
  return undefined;
}

/** The Service's ready Pods, if the Node of each is gone and the slices have dropped them for that. */
export function strandedPodsOf(
  cluster: Cluster<'pods' | 'nodes' | EndpointApi>,
  service: SelectorService,
): readonly Pod[] {
  const pods = readyAmong(livePodsOf(cluster, service));
  if (pods.length === 0 || !pods.every((pod) => pod.node !== undefined && lacksNode(cluster, service, pod))) return [];
  const slices = slicesOf(cluster, service);
  const isDropped = slices.length > 0 && !slices.some(({ endpoints }) => endpoints.some(({ ready }) => ready));
  return isDropped && drainingPodsOf(cluster, service).length === 0 ? pods : [];
}
