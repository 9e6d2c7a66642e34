import { type Pod, type Service, type Workload } from '../../inputs';
import { perLongList } from '../../model';
import type { Cluster } from '../cluster';
import { hasSelector } from '../services/services';
import { earliest, lastEditOf, latest } from '../times';
import { CRASH_LOOP_RESTARTS } from '../workloads/failing-pods';
import { departingPodsOf, livePodsOf, podId } from '../workloads/pods';
import { wantingPods, type WorkloadInput, workloadsBehind } from '../workloads/workloads';
import { lastWriteOf, objectsIn, revisionIn } from './listed-endpoints';
import { ENDPOINT_APIS, type EndpointApi } from './ports';

const HOUR_MS = 3_600_000;
/** A Pod's Ready condition is first set within this long of its start. A later change means that it was ready once. */
const FIRST_STATUS_MS = 30_000;

const startOf = (pod: Pod): number | undefined => earliest([pod.startedAt, pod.createdAt]);

/** The last restart of a crash loop does not tell when it began. A running Pod that restarts rarely is not in one. */
function isLooping(pod: Pod, now: number): boolean {
  const isDown = pod.trouble !== undefined && !pod.trouble.endsWith('NotReady');
  return pod.restarts >= CRASH_LOOP_RESTARTS && (isDown || pod.restarts * HOUR_MS > now - (startOf(pod) ?? 0));
}

function lastReadyAt(pod: Pod, now: number): number | undefined {
  const changedLater = (pod.readyChangedAt ?? 0) > (startOf(pod) ?? 0) + FIRST_STATUS_MS;
  return !pod.ready && changedLater && !isLooping(pod, now) ? pod.readyChangedAt : undefined;
}

const outageOfWorkloads = perLongList((all: readonly Workload[]) => {
  const workloads = wantingPods(all);
  // A Deployment remembers an outage through any number of restarts and replacement Pods.
  const unavailable = workloads.length > 0 && workloads.every(({ unavailableSince }) => unavailableSince !== undefined);
  const unavailableSince = unavailable ? latest(workloads.map((workload) => workload.unavailableSince)) : undefined;
  const lasting = unavailable ? [`unavailable since ${unavailableSince ?? 0}`] : [];
  return { unavailableSince, lasting, createdAt: latest(workloads.map((workload) => workload.createdAt)) };
});

const outageOfPods = perLongList((pods: readonly Pod[], now: number, lasting: string[]) => ({
  byPods: latest(pods.map((pod) => lastReadyAt(pod, now))) ?? earliest(pods.map(startOf)),
  witnesses: [...lasting, ...pods.map(podId)],
}));

const lastDeletionAmong = perLongList((pods: readonly Pod[]) => latest(pods.map((pod) => pod.deletedAt)));

/** Since when a Service has had no Pod to send to, and what would show a second reading that it is the same outage. */
export function outageOf(
  cluster: Cluster<'pods' | EndpointApi | WorkloadInput>,
  service: Service,
  pods: readonly Pod[] = hasSelector(service) ? livePodsOf(cluster, service) : [],
): { since?: number; witnesses: string[] } {
  const { unavailableSince, lasting, createdAt } = outageOfWorkloads(
    hasSelector(service) ? workloadsBehind(cluster, service) : [],
  );
  if (pods.length > 0) {
    const { byPods, witnesses } = outageOfPods(pods, cluster.about.now, lasting);
    return { since: latest([service.createdAt, earliest([byPods, unavailableSince])]), witnesses };
  }
  const emptiedAt = latest([
    ...ENDPOINT_APIS.flatMap((api) => objectsIn(cluster, service, api).map(lastWriteOf)),
    hasSelector(service) ? lastDeletionAmong(departingPodsOf(cluster, service)) : undefined,
    createdAt,
  ]);
  return {
    since: latest([lastEditOf(service), unavailableSince ?? emptiedAt]),
    witnesses: [...lasting, revisionIn(cluster, service, 'endpointSlices')],
  };
}
