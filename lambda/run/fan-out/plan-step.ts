import pLimit from 'p-limit';
import { wantedInputs } from '../../engine/enabled-rules';
import { newRunId } from '../../model/run-id';
import { loadLastResults } from '../../publish/previous-runs';
import { loadReport, withoutFindings } from '../../publish/load';
import { loadLatest } from '../../publish/load-latest';
import type { Latest } from '../../publish/latest';
import type { PlanEvent, PlannedRun } from '../../settings/deployment';
import { parseRunEvent } from '../../settings/run-event';
import { directScopeReader, isWorthSharing, scopeRequests, sharedScopes } from '../aws-inputs';
import { deadlineLeaving, type Invocation, logPlan, scheduledRunId } from '../invocation';
import { eksClustersOf, planRun, type Run, type RunPlan } from '../plan';
import { readWork, workKeys, writeWorkOnce } from '../work';

const STORE_RESERVE_MS = 60_000;
const SCOPES_AT_ONCE = 8;

/** Workers share no memory, so a VPC or region with several clusters is read here. Workers read the rest. */
async function storeSharedScopes(plan: RunPlan, invocation: Invocation, signal: AbortSignal): Promise<void> {
  const read = directScopeReader(invocation.session);
  const wanted = wantedInputs(invocation.settings);
  const requests = eksClustersOf(plan).flatMap((cluster) => scopeRequests(cluster, wanted));
  await pLimit(SCOPES_AT_ONCE).map(sharedScopes(requests), async ([key, [request]]) => {
    if (!request || signal.aborted) return;
    const inputs = await read(request, signal);
    if (isWorthSharing(inputs)) await invocation.store.put(workKeys.shared(plan.runId, key), JSON.stringify(inputs));
  });
}

async function makePlan(
  run: Omit<Run, 'startedAt'>,
  latest: Latest | undefined,
  invocation: Invocation,
): Promise<RunPlan> {
  const signal = deadlineLeaving(STORE_RESERVE_MS, invocation);
  const plan = await planRun({ ...run, startedAt: invocation.now().toISOString() }, invocation, { signal, latest });
  await storeSharedScopes(plan, invocation, signal);
  const key = workKeys.plan(run.runId);
  return (await writeWorkOnce(invocation.store, key, plan)) ? plan : ((await readWork(invocation.store, key)) ?? plan);
}

export async function planStep({ input, executionStartedAt }: PlanEvent, invocation: Invocation): Promise<PlannedRun> {
  const { store } = invocation;
  const event = parseRunEvent(input);
  const runId = scheduledRunId(event) ?? newRunId(executionStartedAt, 'execution');
  // Reading what the publish step will read refuses a store of a newer format before any work file is written.
  const { value: latest } = await loadLatest(store, invocation.now());
  await loadLastResults(store, latest?.clusters ?? [], withoutFindings);
  await loadReport(store, runId, withoutFindings);
  const plan =
    (await readWork<RunPlan>(store, workKeys.plan(runId))) ??
    (await makePlan({ runId, recheck: event.clusters }, latest, invocation));
  logPlan(invocation, plan);
  const itemsKey = workKeys.items(runId);
  await store.put(itemsKey, JSON.stringify(plan.clusters));
  return { runId, itemsKey };
}
