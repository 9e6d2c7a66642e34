// The run's side of a worker that is a child process. A thread would not do: Lambda's heap flag overrides its limit.
import { type ChildProcess, fork } from 'node:child_process';
import type { Readable } from 'node:stream';
import { type ClusterAudit, messageOf, millisecondsOf } from '../../../model';
import type { PlannedCluster, RunContext } from '../../targets';
import type { Death, Isolation, Supervisor, Worker } from '../worker';
import { errorFields, type FromWorker, type Question, type ToWorker } from './messages';
import { followWatchdog, type Usage, WATCHDOG_PIPE } from './watchdog';

/** The timeout ends the reading. This is for judging what was read by then, and for the start of the process. */
const OVERTIME_MS = 3000;
/** After the run's deadline, an audit has this long to hand in what it has. */
const WIND_UP_MS = 2000;
/** A process that hangs uses no CPU, so it is stopped once even a generous share of a slow core would have sufficed. */
const HANG = { afterMs: 60_000, timesItsShare: 4 };
const CHECK_EVERY_MS = 250;

/** A heap that grows faster than it is measured still ends before it takes the run with it. */
const heapLimitMb = (memoryMb: number): number => Math.max(Math.ceil(memoryMb * 0.9) - 192, 128);

/** V8 would otherwise let each heap grow to several times what is in use, as if it had the machine to itself. */
const heapFlags = (memoryMb: number): string[] => [
  `--max-old-space-size=${heapLimitMb(memoryMb)}`,
  '--max-semi-space-size=8',
  '--heap-growing-percent=30',
];

function describeEnd(status: number | null, signal: NodeJS.Signals | null): string {
  if (signal === 'SIGKILL') return 'it was killed, as happens when the machine runs out of memory';
  return signal ? `it ended on ${signal}` : `it ended with status ${String(status)}`;
}

interface Job {
  supervisor: Supervisor;
  settle: (result: ClusterAudit | Death) => void;
}

class ProcessWorker implements Worker {
  private readonly child: ChildProcess;
  private readonly closed: Promise<void>;
  private readonly questions = new Map<number, AbortController>();
  private usage: Usage = { megabytes: 0, cpuMs: 0 };
  private job: Job | undefined;
  private death: Death | undefined;

  constructor(
    { entry, memoryMb }: ProcessOptions,
    private readonly fleet: RunContext,
    onMeasured: () => void,
  ) {
    this.child = fork(entry, {
      execArgv: [...process.execArgv, ...heapFlags(memoryMb)],
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'ipc'],
      serialization: 'advanced',
    });
    this.child.on('message', (message: FromWorker) => this.receive(message));
    this.child.on('error', (error) => this.kill({ cause: 'crash', detail: messageOf(error) }));
    this.closed = new Promise((resolve) => {
      this.child.on('close', (status, signal) => {
        this.death ??= { cause: 'crash', detail: describeEnd(status, signal) };
        this.job?.settle(this.death);
        resolve();
      });
    });
    // Standard error is matched and never quoted, since it could hold anything.
    this.child.stderr?.on('data', (chunk: Buffer) => {
      if (chunk.includes('out of memory')) this.kill({ cause: 'memory' });
    });
    followWatchdog(this.child.stdio[WATCHDOG_PIPE] as Readable, (usage) => {
      this.usage = usage;
      onMeasured();
    });
    const { settings, focus, session } = fleet;
    this.send({ type: 'setup', settings, focus, caller: session.caller, region: session.own.region });
  }

  megabytes(): number {
    return this.usage.megabytes;
  }

  async audit(cluster: PlannedCluster, supervisor: Supervisor): Promise<ClusterAudit | Death> {
    // An end that came with or after the last result is not this cluster's doing.
    if (this.death) return { cause: 'crash', detail: 'its process had already ended' };
    const timer = this.keepTime(supervisor.signal);
    this.send({ type: 'audit', cluster, wantsEstimate: supervisor.onEstimate !== undefined });
    const result = await new Promise<ClusterAudit | Death>((settle) => (this.job = { supervisor, settle }));
    this.job = undefined;
    clearInterval(timer);
    for (const question of this.questions.values()) question.abort();
    return result;
  }

  stop(): Promise<void> {
    this.kill({ cause: 'crash', detail: 'stopped by the run' });
    return this.closed;
  }

  /** The process keeps to the timeout by itself, unless it never lets go of its thread. */
  private keepTime(deadline: AbortSignal | undefined): NodeJS.Timeout {
    const { timeout, concurrency } = this.fleet.settings;
    const allowedMs = millisecondsOf(timeout) + OVERTIME_MS;
    const [startedAt, cpuAtStart] = [performance.now(), this.usage.cpuMs];
    let lastChanceMs = HANG.afterMs + allowedMs * concurrency * HANG.timesItsShare;
    return setInterval(() => {
      const elapsedMs = performance.now() - startedAt;
      if (deadline?.aborted) {
        this.send({ type: 'deadline' });
        lastChanceMs = Math.min(lastChanceMs, elapsedMs + WIND_UP_MS);
      }
      const computedMs = Math.min(elapsedMs, this.usage.cpuMs - cpuAtStart);
      if (computedMs > allowedMs || elapsedMs > lastChanceMs) this.kill({ cause: 'time' });
    }, CHECK_EVERY_MS);
  }

  private kill(death: Death): void {
    this.death ??= death;
    this.child.kill('SIGKILL');
  }

  /** A message can fail only because the process has ended, which is reported by itself. */
  private send(message: ToWorker): void {
    this.child.send(message, () => undefined);
  }

  private receive(message: FromWorker): void {
    const { job } = this;
    if (message.type === 'uncaught') this.kill({ cause: 'crash', detail: message.message });
    else if (message.type === 'too-large') this.kill({ cause: 'memory' });
    else if (message.type === 'hurry') this.questions.get(message.id)?.abort();
    else if (message.type === 'question') void this.answer(message.id, message.question);
    else if (message.type === 'progress') job?.supervisor.onProgress(message.status);
    else if (message.type === 'estimate') job?.supervisor.onEstimate?.(message.megabytes);
    else job?.settle(JSON.parse(message.json) as ClusterAudit);
  }

  private async answer(id: number, question: Question): Promise<void> {
    const hurry = new AbortController();
    this.questions.set(id, hurry);
    try {
      const value = await (question.about === 'credentials'
        ? this.fleet.session.configFor(question).credentials()
        : this.job?.supervisor.readSharedScope(question.request, hurry.signal, question.known));
      this.send({ type: 'answer', id, value });
    } catch (error) {
      this.send({ type: 'answer', id, error: errorFields(error) });
    }
    this.questions.delete(id);
  }
}

interface ProcessOptions extends Pick<Isolation, 'memoryMb' | 'memoryRemedy'> {
  /** The build of handlers/audit-process.ts. */
  entry: URL;
}

/** Stands in for a process that the system refused to start, for want of memory or file descriptors. */
const unstarted = (error: unknown): Worker => ({
  megabytes: () => 0,
  audit: () => Promise.resolve({ cause: 'crash', detail: messageOf(error) }),
  stop: () => Promise.resolve(),
});

export const processIsolation = (options: ProcessOptions): Isolation => ({
  ...options,
  ownMegabytes: () => process.memoryUsage.rss() / 2 ** 20,
  startWorker(fleet, onMeasured) {
    try {
      return new ProcessWorker(options, fleet, onMeasured);
    } catch (error) {
      return unstarted(error);
    }
  },
});
