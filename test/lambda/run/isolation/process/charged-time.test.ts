import { setTimeout as sleep } from 'node:timers/promises';
import { chargedTime } from '../../../../../lambda/run/isolation/process/charged-time';

test('waiting for an answer is charged', async () => {
  const chargedMs = chargedTime();
  for (let waits = 0; waits < 5; waits++) await sleep(40);
  expect(chargedMs()).toBeGreaterThan(40);
});

test('time without the core is not', () => {
  const [chargedMs, cpuAtStart] = [chargedTime(), process.cpuUsage()];
  // To the process this is the same as being kept waiting: its turn goes on, and it computes nothing.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  const charged = chargedMs();
  const { user, system } = process.cpuUsage(cpuAtStart);
  expect(charged).toBeLessThanOrEqual((user + system) / 1000 + 1);
});
