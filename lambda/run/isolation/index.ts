// Audits clusters in workers, so that one that runs out of memory or time, or crashes, fails alone.
import type { ClusterAudit } from '../../model';
import { failedAudit } from '../audit-cluster';
import type { ScopeReader } from '../aws-inputs';
import type { PlannedCluster, RunContext } from '../targets';
import { SMALL_CLUSTER_MB } from './memory-need';
import { WorkerPool } from './pool';
import type { Death, Isolation } from './worker';

export interface IsolatedOptions {
  isolation: Isolation;
  readSharedScope: ScopeReader;
  /** When it fires, running audits stop reading, and no other starts. */
  deadline?: AbortSignal;
  onProgress?: (cluster: PlannedCluster, status: string) => void;
}

export interface Turn {
  /** There is none if the deadline came first. */
  result?: ClusterAudit;
  /** It was first in line, or it waited for no other cluster, so an earlier place would not have given it more time. */
  wasFull: boolean;
}

function explainDeath(death: Death, status: string, { settings }: RunContext, isolation: Isolation): string {
  const rule = /^running the rule (.+)/.exec(status)?.[1];
  const ofRule = rule ? ` To do without that rule, set rules.${rule} to off.` : '';
  switch (death.cause) {
    case 'memory':
      return `The audit ran out of memory while it was ${status}, with all ${isolation.memoryMb} MB to itself. ${isolation.memoryRemedy}${ofRule}`;
    case 'time':
      return `The audit ran out of time (${settings.timeout}) while it was ${status}, and was stopped. Raise the timeout setting.${ofRule}`;
    case 'crash':
      return `The audit crashed while it was ${status}, though it ran alone (${death.detail}). Run it again; if it lasts, report it as a fault of svcaudit's.${ofRule}`;
  }
}

/** Starts the clusters in the order given, and passes each result through `finish` as it comes. No worker outlives it. */
export async function auditIsolated<Result>(
  clusters: readonly PlannedCluster[],
  fleet: RunContext,
  { isolation, readSharedScope, deadline, onProgress }: IsolatedOptions,
  finish: (turn: Turn, cluster: PlannedCluster) => Result | Promise<Result>,
): Promise<Result[]> {
  const pool = new WorkerPool(fleet, isolation);
  let hasAnyEnded = false;

  async function audit(cluster: PlannedCluster, position: number): Promise<Turn> {
    let [rank, needMb, status] = [position, clusters.length === 1 ? Infinity : SMALL_CLUSTER_MB, ''];
    const noteProgress = (latest: string): void => {
      status = latest;
      onProgress?.(cluster, status);
    };
    const supervisor = { signal: deadline, readSharedScope, onProgress: noteProgress };
    let wasFull = false;
    const onStart = (): void => void (wasFull = position === 0 || !hasAnyEnded);
    for (;;) {
      status = 'starting';
      const outcome = await pool.attempt({ cluster, supervisor, rank, needMb, onStart });
      hasAnyEnded ||= !('cause' in outcome) || outcome.cause !== 'deferred';
      if (!('cause' in outcome)) return { result: outcome, wasFull };
      if (outcome.cause === 'deadline') return { wasFull: false };
      if (deadline?.aborted) return { wasFull };
      if (outcome.cause === 'deferred') needMb = outcome.needMb;
      // Others may have taken its memory, or left its worker unsound. Its second try keeps none of them waiting.
      else if (outcome.cause === 'crash' && needMb < Infinity) [rank, needMb] = [clusters.length + position, Infinity];
      else {
        const error = explainDeath(outcome, status, fleet, isolation);
        return { result: failedAudit(cluster.identity, error, fleet.focus), wasFull };
      }
    }
  }

  try {
    return await Promise.all(
      clusters.map(async (cluster, position) => finish(await audit(cluster, position), cluster)),
    );
  } finally {
    await pool.close();
  }
}
