import type { Inputs } from '../../inputs/snapshot';
import { type ClusterAudit, unreadCluster } from '../../model';
import type { AuditEvent } from '../../settings/deployment';
import { directScopeReader, type ScopeReader, sharingKey } from '../aws-inputs';
import { deadlineLeaving, type Invocation, logAudit } from '../invocation';
import { auditIsolated } from '../isolation';
import type { PlannedCluster } from '../targets';
import { readWork, workKeys, writeWorkOnce } from '../work';

const STORE_RESERVE_MS = 15_000;

const OUT_OF_TIME =
  'The worker ran out of time while it audited this cluster. See its log, and raise deploy.memoryMb, which also gives it more CPU.';

/** Explains why a worker died. Step Functions' own text is matched and never quoted, since it could hold anything. */
function explainFailure(name = 'no reason given', cause = ''): string {
  const said = `${name} ${cause}`;
  if (/OutOfMemory|signal: (killed|abort)/.test(said)) {
    return 'The worker ran out of memory while it audited this cluster. Raise deploy.memoryMb.';
  }
  if (/Timedout|States\.Timeout|Task timed out/.test(said)) return OUT_OF_TIME;
  if (said.includes('TooManyRequests')) {
    return "Lambda kept throttling this cluster's worker. Lower deploy.fanOut.concurrency, or raise the account's quota.";
  }
  return `The worker crashed while it audited this cluster (${name}). See its log.`;
}

function storedScopeReader(runId: string, { store, session }: Invocation): ScopeReader {
  return async (request, signal, known) => {
    const key = sharingKey(request);
    const stored = key ? await readWork<Inputs>(store, workKeys.shared(runId, key)).catch(() => undefined) : undefined;
    return stored ?? directScopeReader(session)(request, signal, known);
  };
}

/** Audits one cluster and stores the result, unless a retry or a second delivery finds that done. */
export async function auditStep(event: AuditEvent<PlannedCluster>, invocation: Invocation): Promise<void> {
  const { runId, item, failure } = event;
  const { store, isolation } = invocation;
  const key = workKeys.result(runId, item.identity.id);
  if (await store.get(key)) return;

  async function record(result: ClusterAudit | string): Promise<void> {
    const audit = typeof result === 'string' ? unreadCluster(item.identity, 'failed', result) : result;
    await writeWorkOnce(store, key, audit);
    logAudit(invocation, runId, audit);
  }

  if (failure) return record(explainFailure(failure.Error, failure.Cause));
  const deadline = deadlineLeaving(STORE_RESERVE_MS, invocation);
  const options = { isolation, deadline, readSharedScope: storedScopeReader(runId, invocation) };
  await auditIsolated([item], invocation, options, ({ result }) => record(result ?? OUT_OF_TIME));
}
