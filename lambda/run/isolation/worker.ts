// A worker audits one cluster at a time, apart from the run, so that the run survives whatever the cluster does to it.
import type { ClusterAudit } from '../../model';
import type { ScopeReader } from '../aws-inputs';
import type { PlannedCluster, RunContext } from '../targets';

/** What the run does for a worker during one audit. */
export interface Supervisor {
  /** The run's deadline. */
  signal?: AbortSignal;
  /** Reads a VPC or a region, which other clusters may share. */
  readSharedScope: ScopeReader;
  onProgress: (status: string) => void;
  /** Hears how much memory a large cluster will need. Without it, the cluster's size is not asked for. */
  onEstimate?: (megabytes: number) => void;
}

/** Why a worker ended without a result. A crash is any end that the cluster is not known to have caused by itself. */
export type Death = { cause: 'memory' | 'time' } | { cause: 'crash'; detail: string };

export interface Worker {
  /** The memory that it holds now. */
  megabytes: () => number;
  /** Never throws. After a death, the worker is of no further use. */
  audit: (cluster: PlannedCluster, supervisor: Supervisor) => Promise<ClusterAudit | Death>;
  /** Ends it at once, and settles when its memory is free. */
  stop: () => Promise<void>;
}

/** The way to run audits. It is passed in, like the clock and the store. */
export interface Isolation {
  /** The memory that the run and all its workers may hold between them. */
  memoryMb: number;
  /** How to get more, as a sentence. */
  memoryRemedy: string;
  /** The memory that the run itself holds now. */
  ownMegabytes: () => number;
  /** The worker calls `onMeasured` whenever its `megabytes` may have changed. */
  startWorker: (fleet: RunContext, onMeasured: () => void) => Worker;
}
