// Admits clusters to workers by count and by memory, and keeps the workers within the memory that there is.
import type { ClusterAudit } from '../../model';
import type { PlannedCluster, RunContext } from '../targets';
import type { Death, Isolation, Supervisor, Worker } from './worker';

/** The rest is room for what workers take between two measurements. */
const USABLE_SHARE = 0.9;
/** V8 is slow to give memory back, so a worker that has grown past this is replaced. */
const REUSE_UNDER_MB = 200;

export interface Attempt {
  cluster: PlannedCluster;
  supervisor: Omit<Supervisor, 'onEstimate'>;
  /** Attempts start in the order of their ranks, and none overtakes one that waits for memory. */
  rank: number;
  /** Infinity gives it a new worker, and has it run alone. */
  needMb: number;
  onStart: () => void;
}

/** The run sent the cluster back to wait for this much memory. That is no fault of the cluster's. */
interface Deferral {
  cause: 'deferred';
  needMb: number;
}

export type Outcome = ClusterAudit | Death | Deferral | { cause: 'deadline' };

interface Running {
  worker: Worker;
  needMb: number;
  /** Set once the pool has stopped the worker. */
  stoppedAs?: Death | Deferral;
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const heldBy = ({ worker }: Running): number => worker.megabytes();
const reservedFor = (running: Running): number => Math.max(running.needMb, heldBy(running));

export class WorkerPool {
  private readonly waiting: (Attempt & { settle: (outcome: Outcome) => void })[] = [];
  private readonly running = new Set<Running>();
  private readonly idle: Worker[] = [];
  private readonly stopping = new Set<Promise<void>>();

  constructor(
    private readonly fleet: RunContext,
    private readonly isolation: Isolation,
  ) {}

  attempt(attempt: Attempt): Promise<Outcome> {
    return new Promise((settle) => {
      const position = this.waiting.findLastIndex(({ rank }) => rank <= attempt.rank) + 1;
      this.waiting.splice(position, 0, { ...attempt, settle });
      this.admit();
    });
  }

  /** Ends the idle workers, which are all that is left once every attempt has settled. */
  async close(): Promise<void> {
    await Promise.all([...this.stopping, ...this.idle.splice(0).map((worker) => worker.stop())]);
  }

  /** The memory that is left if each running attempt takes this much. */
  private roomBeside(takenBy: (running: Running) => number): number {
    const { memoryMb, ownMegabytes } = this.isolation;
    return memoryMb * USABLE_SHARE - ownMegabytes() - sum(this.unstopped().map(takenBy));
  }

  private unstopped(): Running[] {
    return [...this.running].filter(({ stoppedAs }) => !stoppedAs);
  }

  private retire(worker: Worker): void {
    const stopped: Promise<void> = worker.stop().then(() => void this.stopping.delete(stopped));
    this.stopping.add(stopped);
  }

  private keepIdleWithin(roomMb: number): void {
    while (sum(this.idle.map((worker) => worker.megabytes())) > roomMb) {
      const worker = this.idle.shift();
      if (!worker) return;
      this.retire(worker);
    }
  }

  private admit(): void {
    for (let [next] = this.waiting; next; [next] = this.waiting) {
      if (next.supervisor.signal?.aborted) next.settle({ cause: 'deadline' });
      else if (this.hasRoomFor(next)) void this.run(next, next.settle);
      else return;
      this.waiting.shift();
    }
  }

  /** A cluster that seems too large even for an empty pool still gets its try. */
  private hasRoomFor({ needMb }: Attempt): boolean {
    const { size } = this.running;
    if (size === 0) return true;
    // A stopped attempt is about to come back, and must not be overtaken.
    const isSettled = this.unstopped().length === size;
    return isSettled && size < this.fleet.settings.concurrency && needMb <= this.roomBeside(reservedFor);
  }

  private async run(
    { cluster, supervisor, needMb, onStart }: Attempt,
    settle: (outcome: Outcome) => void,
  ): Promise<void> {
    onStart();
    const reused = needMb === Infinity ? undefined : this.idle.pop();
    const worker = reused ?? this.isolation.startWorker(this.fleet, () => this.enforceMemory());
    const running: Running = { worker, needMb };
    this.running.add(running);
    this.keepIdleWithin(this.roomBeside(reservedFor));

    const onEstimate = needMb === Infinity ? undefined : (megabytes: number) => this.reserve(running, megabytes);
    const result = await worker.audit(cluster, { ...supervisor, onEstimate });
    const isDead = 'cause' in result;
    if (isDead || running.stoppedAs || worker.megabytes() > REUSE_UNDER_MB) await worker.stop();
    else this.idle.push(worker);
    this.running.delete(running);
    settle(isDead ? (running.stoppedAs ?? result) : result);
    // By then a deferred cluster has taken its place in the queue again.
    queueMicrotask(() => this.admit());
  }

  private reserve(running: Running, needMb: number): void {
    if (running.stoppedAs || needMb <= running.needMb) return;
    running.needMb = needMb;
    const isCrowded = this.unstopped().length > 1 && this.roomBeside(reservedFor) < 0;
    if (isCrowded) this.stop(running, { cause: 'deferred', needMb });
    else this.keepIdleWithin(this.roomBeside(reservedFor));
  }

  /** The smallest give way first, since they have least to lose. Only a cluster that does not fit alone is at fault. */
  private enforceMemory(): void {
    this.keepIdleWithin(this.roomBeside(heldBy));
    const bySize = this.unstopped().sort((a, b) => heldBy(a) - heldBy(b));
    for (const running of bySize) {
      if (this.roomBeside(heldBy) >= 0) return;
      // It was still growing, by an amount that nobody knows.
      const needMb = Math.max(running.needMb, 2 * heldBy(running));
      this.stop(running, running === bySize.at(-1) ? { cause: 'memory' } : { cause: 'deferred', needMb });
    }
  }

  private stop(running: Running, reason: Death | Deferral): void {
    running.stoppedAs = reason;
    this.retire(running.worker);
  }
}
