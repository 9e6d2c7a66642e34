import { setTimeout as sleep } from 'node:timers/promises';

export interface Clock {
  now: () => number;
  sleep: (milliseconds: number) => Promise<unknown>;
}

/** Gives a function that waits until each of some recipients has had a pause of `intervalMs` since its last turn. */
export function createPacer(
  intervalMs: number,
  clock: Clock = { now: () => performance.now(), sleep },
): (recipients: readonly string[]) => Promise<void> {
  const nextTurnAt = new Map<string, number>();
  return async (recipients) => {
    const wait = recipients.reduce((most, name) => Math.max(most, (nextTurnAt.get(name) ?? 0) - clock.now()), 0);
    if (wait > 0) await clock.sleep(wait);
    for (const name of recipients) nextTurnAt.set(name, clock.now() + intervalMs);
  };
}
