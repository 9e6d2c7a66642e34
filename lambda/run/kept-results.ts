// Lets a retry of the single function go on from where the last try ended.
import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import { untilAborted } from '../aws/errors';
import { type ClusterAudit, messageOf } from '../model';
import type { Invocation } from './invocation';
import type { RunPlan } from './plan';
import { readWork, workKeys, writeWorkOnce } from './work';

const AT_ONCE = 32;
/** A slow store must not take the time that is set aside for publishing. */
const PATIENCE_MS = 15_000;

export interface KeptWork {
  plan: RunPlan;
  /** The results of earlier tries. */
  finished: ClusterAudit[];
  keep: (audit: ClusterAudit) => void;
  /** Settles when the results are stored, or the store has had its time. */
  flush: () => Promise<void>;
}

/** A try takes up only work that was done under the same settings, and with as much memory. */
export function keptWorkId(runId: string, { settings, isolation }: Pick<Invocation, 'settings' | 'isolation'>): string {
  const terms = JSON.stringify([settings, isolation.memoryMb]);
  return `${runId}/${createHash('sha256').update(terms).digest('hex').slice(0, 12)}`;
}

/** Stores the plan, or takes up the one that an earlier try stored. Trouble with the store is only a warning. */
export async function keptWork(
  runId: string,
  makePlan: () => Promise<RunPlan>,
  invocation: Invocation,
): Promise<KeptWork> {
  const { store, log } = invocation;
  const workId = keptWorkId(runId, invocation);
  const warn = (error: unknown): undefined => {
    log.warn('Could not use the work files, so a retry repeats some work', { runId, error: messageOf(error) });
  };
  const briefly = <Result>(work: () => Promise<Result>): Promise<Result | undefined> =>
    untilAborted(AbortSignal.timeout(PATIENCE_MS), work).catch(warn);
  const limit = pLimit(AT_ONCE);
  const writes: Promise<unknown>[] = [];
  const write = (key: string, value: unknown): void =>
    void writes.push(limit(() => writeWorkOnce(store, key, value)).catch(warn));

  const earlier = await briefly(() => readWork<RunPlan>(store, workKeys.plan(workId)));
  const plan = earlier ?? (await makePlan());
  if (!earlier) write(workKeys.plan(workId), plan);

  const found: ClusterAudit[] = [];
  await briefly(() =>
    pLimit(AT_ONCE).map(earlier?.clusters ?? [], async ({ identity: { id } }) => {
      const result = await readWork<ClusterAudit | null>(store, workKeys.result(workId, id)).catch(warn);
      if (result?.id === id) found.push(result);
    }),
  );
  return {
    plan,
    finished: [...found],
    keep: (audit) => write(workKeys.result(workId, audit.id), audit),
    async flush() {
      await briefly(() => Promise.all(writes));
      limit.clearQueue();
    },
  };
}
