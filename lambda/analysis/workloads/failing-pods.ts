import type { Pod } from '../../inputs';
import { groupBy, memoize, perLongList } from '../../model';
import { isJob } from './pods';

const FEWEST_PODS = 3;

/** A Pod that runs and only fails its readiness probe or gate may be a standby, so it does not count. */
const isFailing = ({ ready, phase, trouble }: Pod): boolean =>
  !ready && (phase === 'Pending' || (trouble !== undefined && !trouble.endsWith('NotReady')));

/** Its only container is known not to run, so nothing answers at its address. */
export const isDown = (pod: Pod): boolean => pod.containerCount === 1 && pod.trouble !== undefined && isFailing(pod);

export interface FailingMajority {
  total: number;
  failing: Pod[];
  /** Counting from the oldest failing Pod, the one that makes them more than half. */
  deciding: Pod;
}

/** Defined if, of three or more Pods, over half are crashing or cannot start. */
export const failingMajorityOf = memoize((pods: readonly Pod[]): FailingMajority | undefined => {
  if (pods.length < FEWEST_PODS || !pods.some(isFailing)) return undefined;
  const servers = pods.filter((pod) => !isJob(pod));
  const failing = servers.filter(isFailing).sort((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0));
  const deciding = failing[Math.floor(servers.length / 2)];
  return deciding && servers.length >= FEWEST_PODS ? { total: servers.length, failing, deciding } : undefined;
});

const CRASHING = new Set(['CrashLoopBackOff', 'Error', 'OOMKilled', 'RunContainerError', 'StartError']);
/** Fewer restarts than this are not a crash loop. */
export const CRASH_LOOP_RESTARTS = 3;

/** Why a Pod is not ready, in a word that holds while the kubelet goes round between trying and backing off. */
export function lastingTroubleOf({ trouble, phase, restarts }: Pod): string {
  if (trouble === 'ErrImagePull') return 'ImagePullBackOff';
  const isBetweenCrashes = trouble === 'ContainersNotReady' && restarts >= CRASH_LOOP_RESTARTS;
  return isBetweenCrashes || CRASHING.has(trouble ?? '') ? 'CrashLoopBackOff' : (trouble ?? phase);
}

/** The lasting trouble of most of these Pods, so that one that is only just starting does not decide. */
export const commonestTroubleOf = perLongList((pods: readonly Pod[]): string | undefined => {
  const ranked = [...groupBy(pods, lastingTroubleOf)].sort(
    ([a, ofA], [b, ofB]) => ofB.length - ofA.length || a.localeCompare(b, 'en'),
  );
  return ranked[0]?.[0];
});
