import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Focus } from '../../../../lambda/engine/focus';
import type { ClusterAudit } from '../../../../lambda/model';
import type { Death, Isolation, Supervisor } from '../../../../lambda/run/isolation/worker';
import { auditPlan } from '../../../../lambda/run/plan';
import type { RunContext } from '../../../../lambda/run/targets';
import { parseSettings } from '../../../../lambda/settings';
import { cluster } from '../../../support/audits';
import { discovered, identityOf } from '../../../support/aws-stubs';

/** A run with 1,000 MB for its workers, each of which does only what the test tells it to. */
async function start(
  names: string[],
  { concurrency = 8, deadline = new AbortController(), focus = undefined as Focus | undefined } = {},
) {
  const running = new Map<
    string,
    Supervisor & { end: (result: ClusterAudit | Death) => void; hold: (mb: number) => void }
  >();
  const workers = { started: 0, alive: new Set<object>() };
  const isolation: Isolation = {
    memoryMb: 1200,
    memoryRemedy: 'Add memory.',
    ownMegabytes: () => 80,
    startWorker(_fleet, onMeasured) {
      let [held, name] = [100, ''];
      const hold = (megabytes: number) => {
        held = megabytes;
        onMeasured();
      };
      workers.started++;
      workers.alive.add(hold);
      return {
        megabytes: () => held,
        async audit({ identity }, supervisor) {
          name = identity.name;
          const result = await new Promise<ClusterAudit | Death>((end) =>
            running.set(name, { ...supervisor, end, hold }),
          );
          running.delete(name);
          name = '';
          return result;
        },
        stop() {
          workers.alive.delete(hold);
          running.get(name)?.end({ cause: 'crash', detail: 'stopped' });
          return Promise.resolve();
        },
      };
    },
  };
  const clusters = names.map((name) => ({ ...discovered(), identity: identityOf(name) }));
  const plan = { runId: 'run', startedAt: '', clusters, unread: [], listed: [], gaps: [], filteredOut: [] };
  const fleet = {
    settings: parseSettings({ concurrency }),
    focus,
  } as RunContext;
  const audit = auditPlan(plan, fleet, { isolation, deadline: deadline.signal });
  await nextTurn();

  /** Acts in a cluster's worker, and gives the clusters that run after that. */
  async function act(name: string, action: (job: NonNullable<ReturnType<typeof running.get>>) => void) {
    const job = running.get(name);
    if (!job) throw new Error(`${name} is not running`);
    action(job);
    await nextTurn();
    return [...running.keys()].sort().join('');
  }
  const finish = (name: string) => act(name, ({ end }) => end(cluster(name, [], identityOf(name))));
  async function finishAll() {
    for (const name of running.keys()) await finish(name);
    return Object.fromEntries((await audit).clusters.map((each) => [each.name, each]));
  }
  return { act, finish, finishAll, workers, running };
}

const CRASH: Death = { cause: 'crash', detail: 'it ended on SIGSEGV' };
const COMPLETE = { status: 'complete' };

test('small clusters share a few workers, and none is left at the end', async () => {
  const { running, workers, finishAll } = await start(Array.from('abcdefghij'), { concurrency: 3 });
  expect(running.size).toBe(3);
  expect(Object.values(await finishAll())).toMatchObject(Array(10).fill(COMPLETE));
  expect(workers).toEqual({ started: 3, alive: new Set() });
});

test('memory admits fewer than the count would', async () => {
  const { running, finishAll } = await start(Array.from('abcdefgh'));
  expect(running.size).toBe(6);
  await finishAll();
});

test('a large cluster waits until there is room for it, and is not overtaken', async () => {
  const { act, finish, finishAll } = await start(Array.from('abcd'), { concurrency: 3 });
  expect(await act('a', ({ onEstimate }) => onEstimate?.(600))).toBe('abc');
  expect(await act('b', ({ onEstimate }) => onEstimate?.(600))).toBe('ac');
  expect(await finish('c')).toBe('a');
  expect(await finish('a')).toBe('bd');
  expect(Object.values(await finishAll())).toMatchObject(Array(4).fill(COMPLETE));
});

test('a cluster that seems too large for all the memory is tried alone', async () => {
  const { act, finish, finishAll } = await start(Array.from('abc'), { concurrency: 2 });
  expect(await act('a', ({ onEstimate }) => onEstimate?.(5000))).toBe('b');
  expect(await finish('b')).toBe('a');
  expect(await finishAll()).toMatchObject({ a: COMPLETE, c: COMPLETE });
});

test('others give way to a cluster that grows, which fails only once it does not fit alone', async () => {
  const { act, finishAll } = await start(Array.from('abc'));
  await act('b', ({ onProgress }) => onProgress('reading pods'));
  await act('c', ({ hold }) => hold(120));
  expect(await act('b', ({ hold }) => hold(850))).toBe('bc');
  expect(await act('b', ({ hold }) => hold(1000))).toBe('b');
  expect(await act('b', ({ hold }) => hold(1001))).toBe('ac');
  const error = 'The audit ran out of memory while it was reading pods, with all 1200 MB to itself. Add memory.';
  expect(await finishAll()).toMatchObject({ a: COMPLETE, b: { status: 'failed', error }, c: COMPLETE });
});

test('idle workers give way before any cluster does, and a grown one is not reused', async () => {
  const { act, finish, finishAll, workers } = await start(Array.from('abc'));
  await act('c', ({ hold }) => hold(300));
  await Promise.all([finish('b'), finish('c')]);
  expect(workers.alive.size).toBe(2);
  expect(await act('a', ({ hold }) => hold(950))).toBe('a');
  expect(workers.alive.size).toBe(1);
  await finishAll();
});

test('a cluster that crashes is tried again last and alone, and fails if it crashes again', async () => {
  const { act, finish, finishAll, workers } = await start(Array.from('abcd'), { concurrency: 2 });
  expect(await act('a', ({ end }) => end(CRASH))).toBe('bc');
  expect(await act('b', ({ end }) => end(CRASH))).toBe('cd');
  expect(await finish('c')).toBe('d');
  expect(await finish('d')).toBe('a');
  expect(workers.alive.size).toBe(1);
  expect(await act('a', ({ end }) => end(CRASH))).toBe('b');
  expect(await finishAll()).toMatchObject({ a: { error: expect.stringContaining('SIGSEGV') }, b: COMPLETE });
});

test('a cluster that used up its time gets no more', async () => {
  const { act, finishAll } = await start(['a', 'b']);
  await act('a', ({ onProgress }) => onProgress('running the rule endpoints-stale'));
  expect(await act('a', ({ end }) => end({ cause: 'time' }))).toBe('b');
  expect((await finishAll()).a?.error).toMatch(/out of time \(2m\).* set rules.endpoints-stale to off/);
});

test('at the deadline, a cluster that waited for memory is unreached, and one that had the whole run is not', async () => {
  const deadline = new AbortController();
  const { act, finishAll } = await start(['a', 'b'], { deadline });
  await act('b', ({ onEstimate }) => onEstimate?.(900));
  deadline.abort();
  await act('a', ({ end }) => end({ cause: 'time' }));
  const { a, b } = await finishAll();
  expect([a?.error, b?.error]).toEqual(Array(2).fill(expect.stringContaining("the function's time limit")));
  expect([a?.unreached, b?.unreached]).toEqual([undefined, true]);
});

test.each([
  ['goes first in the next run', 'b', 'a', true],
  ['does not, if it was first in this one', 'a', 'b', undefined],
])('a cluster that got its memory late and was cut off %s', async (_name, late, early, unreached) => {
  const deadline = new AbortController();
  const { act, finish, finishAll } = await start(['a', 'b'], { deadline });
  await act(late, ({ onEstimate }) => onEstimate?.(900));
  expect(await finish(early)).toBe(late);
  deadline.abort();
  await act(late, ({ end }) => end({ cause: 'time' }));
  const result = (await finishAll())[late];
  expect([result?.status, result?.unreached]).toEqual(['failed', unreached]);
});

test('a cluster that is stopped still says which rules were asked for', async () => {
  const { act, finishAll } = await start(['a'], { focus: { rules: ['endpoints-stale'] } });
  await act('a', ({ end }) => end({ cause: 'memory' }));
  expect((await finishAll()).a).toMatchObject({ status: 'failed', focus: { rules: ['endpoints-stale'] } });
});
