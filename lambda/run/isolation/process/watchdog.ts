// A thread in each worker's process, which goes on while a rule holds the main thread.
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';

/** The file descriptor of the pipe from the watchdog to the run. */
export const WATCHDOG_PIPE = 3;

const MEASURE_EVERY_MS = 50;

// The write fails once the run has ended, however it ended. Only a signal lets a thread end its whole process.
const WATCHDOG = `
  const { writeSync } = process.getBuiltinModule('node:fs');
  setInterval(() => {
    const { user, system } = process.cpuUsage();
    const usage = { megabytes: process.memoryUsage.rss() / 2 ** 20, cpuMs: (user + system) / 1000 };
    try {
      writeSync(${WATCHDOG_PIPE}, JSON.stringify(usage) + '\\n');
    } catch {
      process.kill(process.pid, 'SIGKILL');
    }
  }, ${MEASURE_EVERY_MS});`;

/** Of the whole process, since it started. */
export interface Usage {
  megabytes: number;
  cpuMs: number;
}

export function startWatchdog(): void {
  new Worker(WATCHDOG, { eval: true, execArgv: [], env: {} }).unref();
}

export function followWatchdog(pipe: Readable, onUsage: (usage: Usage) => void): void {
  createInterface(pipe)
    .on('line', (line) => onUsage(JSON.parse(line) as Usage))
    // The pipe breaks only with the process, whose end is reported by itself.
    .on('error', () => undefined);
}
