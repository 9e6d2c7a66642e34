// Audits clusters in workers, so that one that runs out of memory or time, or crashes, fails alone.
import { type ClusterAudit, unreadCluster } from '../../model';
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

/** The deadline came before there was a result, while the cluster was being audited or while it waited. */
export type CutOff = 'running' | 'waiting';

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
  finish: (result: ClusterAudit | CutOff, cluster: PlannedCluster, position: number) => Result | Promise<Result>,
): Promise<Result[]> {
  const pool = new WorkerPool(fleet, isolation);

  async function audit(cluster: PlannedCluster, position: number): Promise<ClusterAudit | CutOff> {
    let [rank, needMb, status] = [position, clusters.length === 1 ? Infinity : SMALL_CLUSTER_MB, ''];
    const noteProgress = (latest: string): void => {
      status = latest;
      onProgress?.(cluster, status);
    };
    const supervisor = { signal: deadline, readSharedScope, onProgress: noteProgress };
    for (;;) {
      status = 'starting';
      const outcome = await pool.attempt({ cluster, supervisor, rank, needMb });
      if (!('cause' in outcome)) return outcome;
      if (outcome.cause === 'deadline') return 'waiting';
      if (deadline?.aborted) return 'running';
      if (outcome.cause === 'deferred') needMb = outcome.needMb;
      // Others may have taken its memory, or left its worker unsound. Its second try keeps none of them waiting.
      else if (outcome.cause === 'crash' && needMb < Infinity) [rank, needMb] = [clusters.length + position, Infinity];
      else return unreadCluster(cluster.identity, 'failed', explainDeath(outcome, status, fleet, isolation));
    }
  }

  try {
    return await Promise.all(
      clusters.map(async (cluster, position) => finish(await audit(cluster, position), cluster, position)),
    );
  } finally {
    await pool.close();
  }
}
