import { newRunId } from '../model/run-id';
import { loadLatest } from '../publish/load-latest';
import { lastTurns } from '../publish/latest';
import { mailingMs } from '../publish/mail';
import { parseRunEvent } from '../settings/run-event';
import type { Invocation, RunSummary } from './invocation';
import { deadlineLeaving, logAudit, logPlan, scheduledRunId, summarize } from './invocation';
import { keptWork } from './kept-results';
import { auditPlan, planRun, type RunPlan } from './plan';
import { publishRun, resumeRun } from './publish';

/** Publishing the largest fleet takes under a minute. */
const PUBLISH_RESERVE_MS = 90_000;

/** The whole job in one invocation. Near its time limit it stops auditing, and publishes what it has. */
export async function runNightly(input: unknown, invocation: Invocation): Promise<RunSummary> {
  const { settings, store, now, remainingMs, isolation, log } = invocation;
  const event = parseRunEvent(input);
  const scheduled = scheduledRunId(event);
  const resumed = scheduled && (await resumeRun(scheduled, settings, invocation));
  if (resumed) return summarize(invocation, resumed);

  const startedAt = now().toISOString();
  const runId = scheduled ?? newRunId(startedAt);
  const deadline = deadlineLeaving(PUBLISH_RESERVE_MS + mailingMs(settings.notify), invocation);
  // A region that stays silent must leave time for the clusters that were found.
  const signal = AbortSignal.timeout(Math.max(Math.floor(remainingMs() / 2), 0));
  const { value: latest } = await loadLatest(store, now());
  const makePlan = (): Promise<RunPlan> =>
    planRun({ runId, startedAt, recheck: event.clusters }, invocation, { signal, latest });
  // Only a scheduled run has the same id when it is retried.
  const kept = scheduled ? await keptWork(runId, makePlan, invocation) : undefined;
  const plan = kept?.plan ?? (await makePlan());
  logPlan(invocation, plan);
  if (kept?.finished.length) log.info('Going on from an earlier try', { runId, finished: kept.finished.length });

  const audit = await auditPlan(plan, invocation, {
    isolation,
    deadline,
    turns: lastTurns(latest),
    finished: kept?.finished,
    onAudited(cluster, isCutOff) {
      if (!isCutOff) kept?.keep(cluster);
      logAudit(invocation, runId, cluster);
    },
  });
  await kept?.flush();
  return summarize(invocation, await publishRun(audit, settings, invocation));
}
