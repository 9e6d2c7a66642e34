// What the single Lambda and the steps of a fan-out have in common.
import type { Logger } from '@aws-lambda-powertools/logger';
import { type ClusterAudit, InputError } from '../model';
import { newRunId } from '../model/run-id';
import { verdictOf } from '../report/summary/verdict';
import type { RunEvent } from '../settings/deployment';
import type { Isolation } from './isolation/worker';
import type { RunPlan } from './plan';
import type { Destinations, Published } from './publish';
import type { RunContext } from './targets';

export interface Invocation extends RunContext, Omit<Destinations, 'now'> {
  remainingMs: () => number;
  isolation: Isolation;
  log: Pick<Logger, 'info' | 'warn'>;
}

/** Every delivery of one firing of the schedule has the same id. A run started by hand has none yet. */
export function scheduledRunId({ scheduledTime: time, clusters = [] }: RunEvent): string | undefined {
  if (time === undefined) return undefined;
  if (Number.isNaN(Date.parse(time))) {
    throw new InputError(`The event's scheduledTime, ${JSON.stringify(time)}, is not a time. To run by hand, send {}.`);
  }
  // A recheck that is scheduled for the same moment as the nightly run is another run.
  return newRunId(time, ['schedule', ...clusters].join(' '));
}

/** Fires when `reserveMs` of the function's time is left, or a third of what it has now if that is less. */
export function deadlineLeaving(reserveMs: number, { remainingMs }: Invocation): AbortSignal {
  const remaining = Math.max(remainingMs(), 0);
  return AbortSignal.timeout(Math.floor(remaining - Math.min(reserveMs, remaining / 3)));
}

export function logPlan({ log }: Invocation, { runId, clusters, unread, listed, gaps }: RunPlan): void {
  log.info('Planned the run', { runId, clusters: clusters.length + unread.length, places: listed.length });
  for (const gap of gaps) log.warn('Could not list clusters', { runId, ...gap });
  for (const { id, status, error } of unread) log.warn('Cannot audit a cluster', { runId, cluster: id, status, error });
}

export function logAudit({ log }: Invocation, runId: string, { id, status, error, findings }: ClusterAudit): void {
  const facts = { runId, cluster: id, status, findings: findings.length, error };
  log[status === 'complete' ? 'info' : 'warn']('Finished a cluster', facts);
}

/** A function's reply: what someone who ran it by hand wants to know. */
export interface RunSummary {
  runId: string;
  verdict: string;
  report: string;
  notified: string[];
  emailed?: number;
  /** The report's, if it has any. One may say that the email will not arrive. */
  warnings?: string[];
}

export function summarize({ log }: Invocation, { report, location, notified, emailed }: Published): RunSummary {
  const summary = { runId: report.runId, verdict: verdictOf(report).headline, report: location, notified, emailed };
  log.info('Published the run', summary);
  for (const warning of report.warnings) log.warn(warning, { runId: report.runId });
  return { ...summary, ...(report.warnings.length > 0 && { warnings: report.warnings }) };
}
