import { performance } from 'node:perf_hooks';

const cpuMs = ({ user, system } = process.cpuUsage()): number => (user + system) / 1000;

/**
 * A stopwatch for a process with one job. It counts the time in which the process computes or waits for an answer,
 * and leaves out the time in which it has work to do but other processes have the core.
 */
export function chargedTime(): () => number {
  const [loopAtStart, cpuAtStart] = [performance.eventLoopUtilization(), cpuMs()];
  return () => {
    const { idle, active } = performance.eventLoopUtilization(loopAtStart);
    // Other threads count towards the CPU time too, so with several cores it can be the greater.
    return idle + Math.min(active, cpuMs() - cpuAtStart);
  };
}
