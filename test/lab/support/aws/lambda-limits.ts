// Holds a function to its memory, its time and its share of the CPU, from outside and over all its processes.
import { readFileSync } from 'node:fs';

const LOOK_EVERY_MS = 25;
const MB_FOR_ONE_CORE = 1769;
/** The kernel counts CPU time in hundredths of a second. */
const TICK_MS = 10;
/** How much unused CPU time a function may save up. */
const BURST_MS = 100;

export interface Limits {
  memoryMb: number;
  /** When the invocation's time ends. */
  deadline: () => number;
  /** Gives it only the CPU that its memory would buy. Tests go without, since it makes them wait. */
  throttle?: boolean;
}

export interface Usage {
  peakMb: number;
  cpuSeconds: number;
  exceeded?: 'memory' | 'time';
}

/** A process and all below it. One that ends meanwhile is left out. */
function processesUnder(pid: string): { pid: number; privateMb: number; sharedMb: number; cpuMs: number }[] {
  try {
    const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
    const [status, stat] = [read('status'), read('stat')];
    // The shell that ends them with the test is no part of the function, and must never be paused.
    if (stat.includes('(sh)')) return [];
    const megabytes = (field: string) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) / 1024;
    // These are the user and system time of the process, and of its children that have ended.
    const ticks = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 16);
    const cpuMs = ticks.reduce((sum, each) => sum + Number(each) * TICK_MS, 0);
    const children = read(`task/${pid}/children`).match(/\d+/g) ?? [];
    return [
      { pid: Number(pid), privateMb: megabytes('RssAnon'), sharedMb: megabytes('RssFile'), cpuMs },
      ...children.flatMap(processesUnder),
    ];
  } catch {
    return [];
  }
}

function signal(pid: number, name: NodeJS.Signals) {
  try {
    process.kill(pid, name);
  } catch {
    // It has just ended.
  }
}

/** Watches a runtime's process, and gives the function that ends the watch. */
export function enforceLimits(runtime: number, { memoryMb, deadline, throttle }: Limits): () => Usage {
  const usage: Usage = { peakMb: 0, cpuSeconds: 0 };
  let [creditMs, lastLook] = [BURST_MS, performance.now()];

  const timer = setInterval(() => {
    const processes = processesUnder(String(runtime));
    const signalAll = (name: NodeJS.Signals) => processes.forEach(({ pid }) => signal(pid, name));
    // All run the same program, whose pages are in memory once.
    const sharedMb = Math.max(0, ...processes.map((each) => each.sharedMb));
    const heldMb = processes.reduce((sum, { privateMb }) => sum + privateMb, sharedMb);
    const cpuMs = processes.reduce((sum, each) => sum + each.cpuMs, 0);
    const [spentMs, now] = [Math.max(cpuMs - usage.cpuSeconds * 1000, 0), performance.now()];
    creditMs = Math.min(creditMs + ((now - lastLook) * memoryMb) / MB_FOR_ONE_CORE - spentMs, BURST_MS);
    lastLook = now;
    usage.cpuSeconds += spentMs / 1000;
    usage.peakMb = Math.max(usage.peakMb, heldMb);

    if (heldMb > memoryMb) usage.exceeded ??= 'memory';
    if (Date.now() > deadline()) usage.exceeded ??= 'time';
    if (usage.exceeded) signalAll('SIGKILL');
    else if (throttle) signalAll(creditMs < 0 ? 'SIGSTOP' : 'SIGCONT');
  }, LOOK_EVERY_MS);

  return () => {
    clearInterval(timer);
    if (throttle) for (const { pid } of processesUnder(String(runtime))) signal(pid, 'SIGCONT');
    return usage;
  };
}
