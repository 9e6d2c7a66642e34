import pLimit from 'p-limit';
import { type ClusterAudit, type ClusterIdentity, type FleetAudit, messageOf, unreadCluster } from '../../model';
import type { Store } from '../../publish/store';
import type { PlannedRun } from '../../settings/deployment';
import { type Invocation, type RunSummary, summarize } from '../invocation';
import { completePlan, type RunPlan } from '../plan';
import { publishRun, resumeRun } from '../publish';
import { readWork, workKeys } from '../work';

const RESULTS_AT_ONCE = 32;

const NO_RESULT =
  "The cluster's worker left no result: it crashed, ran out of memory or time, or never started. " +
  "See the state machine's execution and the worker's log.";

async function resultOf(store: Store, runId: string, identity: ClusterIdentity): Promise<ClusterAudit> {
  try {
    const result = await readWork<ClusterAudit | null>(store, workKeys.result(runId, identity.id));
    return result?.id === identity.id ? result : unreadCluster(identity, 'failed', NO_RESULT);
  } catch (error) {
    const cause = messageOf(error).replace(/\.$/, '');
    return unreadCluster(identity, 'failed', `The worker's result could not be read: ${cause}. Run the audit again.`);
  }
}

/** Every planned cluster is in the result, whatever became of its worker. */
export async function gatherResults(store: Store, runId: string): Promise<FleetAudit> {
  const key = workKeys.plan(runId);
  const plan = await readWork<RunPlan>(store, key);
  if (!plan) throw new Error(`The run's plan, ${store.locate(key)}, is missing. Start a new run.`);
  const audits = await pLimit(RESULTS_AT_ONCE).map(plan.clusters, ({ identity }) => resultOf(store, runId, identity));
  return completePlan(plan, audits);
}

export async function publishStep({ runId }: PlannedRun, invocation: Invocation): Promise<RunSummary> {
  const { settings, store } = invocation;
  const published =
    (await resumeRun(runId, settings, invocation)) ??
    (await publishRun(await gatherResults(store, runId), settings, invocation));
  return summarize(invocation, published);
}
