import type { Pod, Workload } from '../../inputs';
import { perLongList } from '../../model';
import type { Cluster } from '../cluster';
import { isSharedByMesh } from '../network/mesh';
import { type DependentInput, hasDependents } from '../services/routes';
import type { SelectorService } from '../services/services';
import { isAutoModeDnsStub } from './auto-mode';
import { labelsWithout } from './labels';
import type { NearMiss } from './near-miss';
import { departingPodsOf, isFinished, livePodsIn } from './pods';
import { wantingPods, type WorkloadInput } from './workloads';
import {
  isControllerLabel,
  isOrdinalLabel,
  isRevisionLabel,
  isRoleLabel,
  ordinalOf,
  workloadsBehind,
  workloadsIn,
} from './workloads';

const FOLLOWER = /^(replica|slave|standby|secondary|follower|read|ro$|false$)/i;
const LEADER = /^(primary|master|leader|active|writer?|rw|true)$/i;

/** A Pod that has been terminating for this long is stuck, and not on its way out. */
const STUCK_AFTER_MS = 24 * 3_600_000;

type IdleInput = 'pods' | 'nodes' | WorkloadInput | DependentInput;

/** The instances of an application have the same label keys. Its poolers and backup hosts have others. */
const kindOfPod = ({ labels }: Pod): string =>
  Object.keys(labels)
    .filter((key) => !isRoleLabel(key))
    .sort()
    .join();

const hasLoneLeader = perLongList((pods: readonly Pod[], key: string): boolean => {
  const leader = pods.find(({ labels }) => LEADER.test(labels[key] ?? ''));
  return leader !== undefined && pods.every((pod) => pod === leader || kindOfPod(pod) !== kindOfPod(leader));
});

function followsLoneLeader(cluster: Cluster<'pods'>, { namespace, selector }: SelectorService): boolean {
  return Object.entries(selector).some(([key, role]) => {
    if (!FOLLOWER.test(role)) return false;
    const pods = livePodsIn(cluster)(namespace).select(labelsWithout(selector, (other) => other === key));
    return hasLoneLeader(pods, key);
  });
}

/** An application with one instance has no follower, so a Service for followers is rightly empty. */
function isVacantRole(cluster: Cluster<IdleInput>, service: SelectorService, miss: NearMiss | undefined): boolean {
  if (followsLoneLeader(cluster, service)) return true;
  if (miss?.kind !== 'one-key' || isControllerLabel(miss.key) || miss.pods.length > 1) return false;
  const role = service.selector[miss.key] ?? '';
  if (FOLLOWER.test(role) && isRoleLabel(miss.key)) return true;
  const { [miss.key]: _role, ...rest } = service.selector;
  const makers = workloadsIn(cluster)(service.namespace).select(rest);
  const setAtRunTime =
    miss.values[0] !== undefined && makers.length > 0 && makers.every(({ template }) => !(miss.key in template.labels));
  return setAtRunTime && !LEADER.test(role);
}

function reasonToLackMember({ name, wanted, naming }: Workload, ordinal: number): string | undefined {
  const first = naming?.firstOrdinal ?? 0;
  if (ordinal < first) return `StatefulSet ${name} numbers its Pods from ${first}`;
  return ordinal < first + wanted ? undefined : `StatefulSet ${name} is not scaled up that far`;
}

/** Of workloads that want no Pods, the first for which that is in order. */
const explainingWorkload = perLongList((workloads: readonly Workload[], isStillNeeded: boolean, hasTypo: boolean) =>
  workloads.find(({ kind }) => (kind === 'Job' ? !isStillNeeded : kind !== 'CronJob' || !hasTypo)),
);

const allEndedWell = perLongList((pods: readonly Pod[], isStillNeeded: boolean, now: number) =>
  pods.every((pod) =>
    isFinished(pod) ? pod.phase !== 'Failed' && !isStillNeeded : now - (pod.deletedAt ?? 0) < STUCK_AFTER_MS,
  ),
);

/** Why it is in order for a selector to match no live Pod, as a clause; undefined if nothing says that it is. */
export function reasonToBeEmpty(
  cluster: Cluster<IdleInput>,
  service: SelectorService,
  miss: NearMiss | undefined,
): string | undefined {
  if (isSharedByMesh(service)) return 'a mesh shares it between clusters';

  const member = ordinalOf(cluster, service);
  const workloads = workloadsBehind(cluster, service);
  if (cluster.about.origin === 'manifests' && workloads.length > 0)
    return 'the label that its workload lacks is set at run time';
  if (member) return reasonToLackMember(member.set, member.ordinal);
  if (isAutoModeDnsStub(cluster, service) && wantingPods(workloads).length === 0)
    return 'each Node of EKS Auto Mode answers DNS itself';

  // A migration often has the labels of the application. That it ended says nothing for a Service that is still needed.
  const isStillNeeded = miss?.kind === 'typo' || (hasDependents(cluster, service) && !service.owner);
  const hasStaleRevision = miss?.kind === 'one-key' && isRevisionLabel(miss.key);
  const idle =
    hasStaleRevision || wantingPods(workloads).length > 0
      ? undefined
      : explainingWorkload(workloads, isStillNeeded, miss?.kind === 'typo');
  if (idle) return `${idle.kind} ${idle.name} wants no Pods now`;

  if (isVacantRole(cluster, service, miss)) return 'its application has one instance, and so nobody in that role';
  const namesOnePod = miss?.kind !== 'namespace' && miss !== undefined && isOrdinalLabel(miss.key);
  if (namesOnePod && miss.kind === 'one-key' && !cluster.about.saw('statefulSets', service.namespace)) {
    return 'it names one Pod of a set that may not be scaled up that far';
  }
  if (workloads.length === 0 && miss?.kind !== 'typo') {
    const leaving = departingPodsOf(cluster, service);
    if (leaving.length > 0 && allEndedWell(leaving, isStillNeeded, cluster.about.now))
      return 'its Pods have finished or are being removed, and nothing wants more';
  }
  return undefined;
}
