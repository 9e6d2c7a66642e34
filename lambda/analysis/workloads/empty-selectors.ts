import type { Route, Workload } from '../../inputs';
import type { Cluster } from '../cluster';
import { isServedByOthers } from '../endpoints/listed-endpoints';
import type { EndpointApi } from '../endpoints/ports';
import { type WeighedLack, weighLack } from '../manifests';
import { mayLiveInAnotherCluster } from '../network/mesh';
import { drainingPodsOf, isCarriedWithoutLivePods, requestsTo } from '../path/carried-traffic';
import { type DependentInput, hasDependents, routesTo } from '../services/routes';
import { isMonitoringStub, type SelectorService } from '../services/services';
import { reasonToBeEmpty } from './idle';
import { selects } from './labels';
import { NAME_KEYS, nearestMiss, type NearMiss } from './near-miss';
import { hasOwnService, type SelectionInput } from './selections';
import {
  candidatesIn,
  isRoleLabel,
  lacksContainers,
  wantingPods,
  type WorkloadInput,
  workloadsBehind,
} from './workloads';

/** A Service whose selector matches nothing, with what hints at the reason and at the cost. */
export interface EmptySelector {
  service: SelectorService;
  /** Pods that the selector nearly matches. */
  miss?: NearMiss;
  /** It wants Pods that the selector would match. */
  workload?: Workload;
  route?: Route;
  /** The nearest Pods differ from the selector only by a typo. */
  hasTypo: boolean;
  /** Its namespace is in a mesh, and nothing here looks meant for it. */
  mayBeRemote: boolean;
  /** kube-proxy still sends its traffic to Pods that are terminating. */
  isDraining: boolean;
  /** Those Pods take its traffic, or the addresses of a slice that is left over. */
  isCarried: boolean;
  /** Set among manifests, which need not be all that runs. */
  lack?: WeighedLack;
}

/** Templates of another role or application, or ones to which an operator adds labels, are no sign of a slip. */
function isAnotherPart(cluster: Cluster<SelectionInput>, service: SelectorService, miss: NearMiss): boolean {
  if (miss.kind !== 'one-key') return false;
  if (miss.values.includes(undefined)) return miss.pods.every(lacksContainers);
  if (miss.pods.some(({ name }) => name === service.name)) return false;
  const namesPart = NAME_KEYS.includes(miss.key) || isRoleLabel(miss.key) || /component|tier|service/i.test(miss.key);
  return namesPart || miss.pods.every((pod) => hasOwnService(cluster, pod, service));
}

/** Undefined if the selector matches, or if it is in order that it does not. */
export function emptySelectorOf(
  cluster: Cluster<'services' | 'pods' | 'nodes' | 'namespaces' | EndpointApi | WorkloadInput | DependentInput>,
  service: SelectorService,
): EmptySelector | undefined {
  if (candidatesIn(cluster, service.namespace).select(service.selector).length > 0) return undefined;
  if (isServedByOthers(cluster, service)) return undefined;
  const nearest = nearestMiss(cluster, service);
  if (reasonToBeEmpty(cluster, service, nearest)) return undefined;
  const [workload] = wantingPods(workloadsBehind(cluster, service));
  if (isMonitoringStub(service) && !workload && !hasDependents(cluster, service)) return undefined;

  // Where a workload makes just these labels, the selector is right and a resemblance is chance.
  const isManifests = cluster.about.origin === 'manifests';
  const isChance = workload && selects(service.selector, workload.template.labels);
  const miss = isChance || (isManifests && nearest && isAnotherPart(cluster, service, nearest)) ? undefined : nearest;
  const isOtherApplication = miss?.kind === 'one-key' && NAME_KEYS.includes(miss.key);
  const mayBeRemote = (!miss || isOtherApplication) && !workload && mayLiveInAnotherCluster(cluster, service);
  const [route] = routesTo(cluster, service);
  const isDraining = drainingPodsOf(cluster, service).length > 0;
  const isCarried = requestsTo(service).some((request) => isCarriedWithoutLivePods(cluster, service, request));
  const { namespace } = service;
  const hasOthers = candidatesIn(cluster, namespace).items.length > 0;
  const lack = isManifests
    ? weighLack(cluster.about, { namespace, hasOthers, hasNearMiss: miss !== undefined }, 'its Pods')
    : undefined;
  return {
    service,
    miss,
    workload,
    route,
    hasTypo: nearest?.kind === 'typo',
    mayBeRemote,
    isDraining,
    isCarried,
    lack,
  };
}
