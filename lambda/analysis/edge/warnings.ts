// What load balancer and ingress controllers have said of an object.
import type { KubeObject, WarningEvent } from '../../inputs';
import { groupBy } from '../../model';
import type { About } from '../cluster';
import { warningsAmong } from '../services/services';
import { earliest } from '../times';

/** Kubernetes warns of a Service's endpoints, addresses and hints too, and so do policy engines and cert-manager. */
const OTHER_SUBJECTS = /Endpoint|Topology|ClusterIP|^Port|Policy|Admission$|Violation$|^BadConfig$/;
/** A controller may also warn of what it only advises against. GKE's name their failed step alone. */
const FAILURES = /fail|error|reject|invalid|conflict|unavailable|^Sync$|^Translate$/i;

const LEAST_REPEATS = 3;
const MINUTE = 60_000;
/** Controllers double the wait before each retry, up to 1,000 seconds. */
const LONGEST_RETRY = 17 * MINUTE;
/** After a burst, an event recorder lets one event through in this time. */
const RECORDER_PAUSE = 5 * MINUTE;

/** Newest first. */
export const controllerWarningsOf = (events: readonly WarningEvent[], object: KubeObject): WarningEvent[] =>
  warningsAmong(events, object).filter(({ reason }) => !OTHER_SUBJECTS.test(reason));

export interface RepeatedFailure {
  latest: WarningEvent;
  count: number;
  since?: number;
}

/**
 * A warning that has recurred, and whose next repeat is not overdue. Files do not tell when they were made, so there it
 * must have outlasted the burst of retries with which many load balancers start.
 */
export function repeatedFailureOf(
  { origin, now }: About,
  events: readonly WarningEvent[],
  object: KubeObject,
): RepeatedFailure | undefined {
  const failures = controllerWarningsOf(events, object).filter(({ reason }) => FAILURES.test(reason));
  // A message with a request's id in it makes a new event each time.
  for (const alike of groupBy(failures, ({ reason }) => reason).values()) {
    const [latest] = alike;
    const count = alike.reduce((sum, event) => sum + (event.count ?? 1), 0);
    if (!latest || count < LEAST_REPEATS) continue;
    const since = earliest(alike.map(({ firstSeenAt }) => firstSeenAt));
    const last = latest.lastSeenAt ?? now;
    const nextDueBy = last + Math.min(last - (since ?? last), LONGEST_RETRY) + RECORDER_PAUSE;
    const hasLasted = since === undefined || last - since >= RECORDER_PAUSE;
    if (origin === 'live' ? now <= nextDueBy : hasLasted) return { latest, count, since };
  }
  return undefined;
}
