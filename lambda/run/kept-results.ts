// Lets a retry of the single function go on from where the last try ended.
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

/** Stores the plan, or takes up the one that an earlier try stored. Trouble with the store is only a warning. */
export async function keptWork(
  runId: string,
  makePlan: () => Promise<RunPlan>,
  { store, log }: Invocation,
): Promise<KeptWork> {
  const warn = (error: unknown): undefined =>
    void log.warn('Could not use the work files, so a retry repeats some work', { runId, error: messageOf(error) });
  const briefly = <Result>(work: () => Promise<Result>): Promise<Result | undefined> =>
    untilAborted(AbortSignal.timeout(PATIENCE_MS), work).catch(warn);
  const limit = pLimit(AT_ONCE);
  const writes: Promise<unknown>[] = [];
  const write = (key: string, value: unknown): void =>
    void writes.push(limit(() => writeWorkOnce(store, key, value)).catch(warn));

  const earlier = await briefly(() => readWork<RunPlan>(store, workKeys.plan(runId)));
  const plan = earlier ?? (await makePlan());
  if (!earlier) write(workKeys.plan(runId), plan);

  const found: ClusterAudit[] = [];
  await briefly(() =>
    pLimit(AT_ONCE).map(earlier?.clusters ?? [], async ({ identity: { id } }) => {
      const result = await readWork<ClusterAudit | null>(store, workKeys.result(runId, id)).catch(warn);
      if (result?.id === id) found.push(result);
    }),
  );
  return {
    plan,
    finished: [...found],
    keep: (audit) => write(workKeys.result(runId, audit.id), audit),
    async flush() {
      await briefly(() => Promise.all(writes));
      limit.clearQueue();
    },
  };
}
