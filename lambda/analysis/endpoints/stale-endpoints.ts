import type { Endpoint, Endpoints, EndpointSlice, Pod, Service } from '../../inputs';
import type { Cluster } from '../cluster';
import { hasSelector, type SelectorService } from '../services/services';
import { lastEditOf, latest } from '../times';
import { selects } from '../workloads/labels';
import { isFinished, lacksStatus, nodeNames, podNamed, podsByAddress } from '../workloads/pods';
import { countsAsReady, lacksNode } from './expected-endpoints';
import { lastWriteOf, MIRRORING_CONTROLLER, objectsIn, SLICE_CONTROLLER } from './listed-endpoints';
import { type EndpointInput, namesPod } from './missing-endpoints';
import { ENDPOINT_APIS, type EndpointApi } from './ports';

interface Staleness {
  /** A clause, such as "is gone". */
  why: string;
  since?: number;
  /** Even a working controller leaves this entry until the Pod is removed, since it ignores such a change. */
  lingers?: boolean;
}

export interface StaleEndpoint extends Staleness {
  endpoint: Endpoint;
  api: EndpointApi;
  object: Endpoints | EndpointSlice;
  /** Another live Pod that has the address now, and so gets the traffic. */
  presentHolder?: Pod;
}

export const onlyLingers = ({ lingers, presentHolder }: StaleEndpoint): boolean => lingers === true && !presentHolder;

function againstSelector(
  cluster: Cluster<EndpointInput>,
  service: SelectorService,
  api: EndpointApi,
  endpoint: Endpoint,
  pod: Pod,
): Staleness | undefined {
  if (!selects(service.selector, pod.labels)) return { why: 'is no longer selected', since: lastEditOf(service) };
  if (lacksStatus(pod)) return undefined;
  if (!pod.ips.includes(endpoint.address)) {
    return {
      why: pod.ips.length > 0 ? `is now at ${pod.ips.join(', ')}` : 'has no address now',
      since: pod.readyChangedAt,
    };
  }
  if (endpoint.ready && !countsAsReady(service, pod)) {
    return { why: pod.deletedAt ? 'is terminating' : 'is not ready', since: pod.deletedAt ?? pod.readyChangedAt };
  }
  const onLostNode = api === 'endpointSlices' && pod.node !== undefined && lacksNode(cluster, service, pod);
  // A drain leaves a DaemonSet's Pods behind, so every scale-down has this for a minute.
  const lingers = pod.owner?.kind === 'DaemonSet';
  return onLostNode ? { why: `is on the Node ${pod.node ?? ''}, which is gone`, lingers } : undefined;
}

function stalenessOf(
  cluster: Cluster<EndpointInput>,
  service: Service,
  api: EndpointApi,
  endpoint: Endpoint,
): Staleness | undefined {
  const { target } = endpoint;
  if (target?.kind === 'Node')
    return cluster.about.saw('nodes') && !nodeNames(cluster).has(target.name) ? { why: 'is gone' } : undefined;
  const namespace = target?.namespace ?? service.namespace;
  if (target?.kind !== 'Pod' || !cluster.about.saw('pods', namespace)) return undefined;

  const pod = podNamed(cluster, namespace, target.name);
  if (!pod) return { why: 'is gone' };
  if (!namesPod(endpoint, pod)) return { why: 'was replaced by another Pod of its name' };
  if (isFinished(pod)) {
    // Only a change of readiness wakes a controller. Where unready Pods are published, the entry hides that it was one.
    const mayHaveBeenUnready = !endpoint.ready || (hasSelector(service) && service.publishNotReady);
    return { why: 'has finished', since: pod.readyChangedAt, lingers: mayHaveBeenUnready };
  }
  // Whoever writes a selectorless Service's endpoints may choose any Pod, and any address of it.
  return hasSelector(service) ? againstSelector(cluster, service, api, endpoint, pod) : undefined;
}

/** Slices of other controllers are not judged here, nor are orphaned slices, which have a rule of their own. */
function isJudged(service: Service, object: Endpoints | EndpointSlice): boolean {
  if ('subsets' in object || object.managedBy === SLICE_CONTROLLER) return true;
  return !hasSelector(service) && (object.managedBy === undefined || object.managedBy === MIRRORING_CONTROLLER);
}

/** The endpoints of a Service that no longer stand for what they name. */
export function staleEndpoints(cluster: Cluster<EndpointInput>, service: Service): StaleEndpoint[] {
  const stale: StaleEndpoint[] = [];
  for (const api of ENDPOINT_APIS) {
    for (const object of objectsIn(cluster, service, api).filter((candidate) => isJudged(service, candidate))) {
      for (const endpoint of 'subsets' in object
        ? object.subsets.flatMap((subset) => subset.endpoints)
        : object.endpoints) {
        const staleness = stalenessOf(cluster, service, api, endpoint);
        if (!staleness) continue;
        const holder =
          endpoint.ready && endpoint.target?.kind === 'Pod' ? podsByAddress(cluster).get(endpoint.address) : undefined;
        const belongs = (pod: Pod): boolean =>
          namesPod(endpoint, pod) ||
          (hasSelector(service) && pod.namespace === service.namespace && selects(service.selector, pod.labels));
        // The object was right when it was written, so the fault is no older than that.
        const since = latest([staleness.since, lastWriteOf(object)]);
        stale.push({
          why: staleness.why,
          lingers: staleness.lingers,
          since,
          endpoint,
          api,
          object,
          presentHolder: holder?.find((pod) => !belongs(pod)),
        });
      }
    }
  }
  return stale;
}
