import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AwsSession, callerOf } from '../../../../lambda/discover/session';
import { parseSettings } from '../../../../lambda/settings';
import { folderStore } from '../../../../lambda/publish/folder-store';
import { loadReport } from '../../../../lambda/publish/load';
import { auditStep } from '../../../../lambda/run/fan-out/audit-step';
import { planStep } from '../../../../lambda/run/fan-out/plan-step';
import { gatherResults, publishStep } from '../../../../lambda/run/fan-out/publish-step';
import { workKeys } from '../../../../lambda/run/work';
import { type Invocation, scheduledRunId } from '../../../../lambda/run/invocation';
import { parseRunEvent } from '../../../../lambda/settings/run-event';
import { ACCOUNT, described, discovered, fakeAws, identityOf } from '../../../support/aws-stubs';
import { cluster } from '../../../support/audits';
import { inProcess } from '../../../support/isolation';

const NIGHT = '2027-01-31T02:00:00Z';
let [names, folder] = [['prod'], ''];
let aws: Awaited<ReturnType<typeof fakeAws>>;
let invocation: Invocation;
let subjects: string[];

beforeEach(async () => {
  [names, folder, subjects] = [['prod'], mkdtempSync(join(tmpdir(), 'fan-out-')), []];
  aws = await fakeAws(({ url = '' }, response) =>
    response.end(JSON.stringify(url.includes('?') ? { clusters: names } : { cluster: described() })),
  );
  const settings = parseSettings({});
  invocation = {
    settings,
    session: new AwsSession(aws.own, callerOf(`arn:aws:iam::${ACCOUNT}:role/auditor`), settings.discovery),
    now: () => new Date(NIGHT),
    remainingMs: () => 900_000,
    isolation: inProcess,
    log: { info: () => undefined, warn: () => undefined },
    store: folderStore(folder),
    notifier: { send: ({ subject }) => Promise.resolve(void subjects.push(subject)) },
  };
});
afterEach(() => {
  aws.stop();
  rmSync(folder, { recursive: true });
});

const plan = (input = {}, executionStartedAt = NIGHT) => planStep({ input, executionStartedAt }, invocation);
const errorsIn = async (runId: string) =>
  (await gatherResults(invocation.store, runId)).clusters.map(({ error }) => error);

test('two executions of one schedule event share a plan and send one message', async () => {
  const first = await plan({ scheduledTime: NIGHT });
  names = ['prod', 'later'];
  const second = await plan({ scheduledTime: NIGHT }, '2027-01-31T02:00:09Z');
  expect(second).toEqual(first);
  expect(await errorsIn(first.runId)).toHaveLength(1);
  await publishStep(first, invocation);
  await publishStep(second, invocation);
  expect(subjects).toHaveLength(1);
});

test('an execution by hand is a new run, and its retried step is not', async () => {
  const { runId } = await plan();
  expect((await plan()).runId).toBe(runId);
  expect((await plan({}, '2027-01-31T02:00:00.001Z')).runId).not.toBe(runId);
  expect(scheduledRunId({ scheduledTime: NIGHT })).not.toBe(runId);
});

test('a schedule event with no time in it is refused', () => {
  expect(scheduledRunId(parseRunEvent(null))).toBeUndefined();
  expect(() => scheduledRunId({ scheduledTime: 'tonight' })).toThrow('"tonight", is not a time');
});

test.each([
  [{ Error: 'Runtime.OutOfMemory' }, 'out of memory'],
  [{ Error: 'Runtime.ExitError', Cause: 'Runtime exited with error: signal: killed' }, 'out of memory'],
  [{ Error: 'Sandbox.Timedout' }, 'out of time'],
  [{ Error: 'Lambda.TooManyRequestsException' }, 'kept throttling'],
  [{ Error: 'TypeError', Cause: 'hush' }, 'crashed while it audited this cluster (TypeError). See its log.'],
])(
  'a worker that ends with %j leaves a failed cluster, which a later word does not replace',
  async (failure, error) => {
    const { runId } = await plan();
    await auditStep({ runId, item: discovered(), failure }, invocation);
    await auditStep({ runId, item: discovered(), failure: { Error: 'Later' } }, invocation);
    expect(await errorsIn(runId)).toEqual([expect.stringContaining(error)]);
  },
);

const TIMED_OUT = 'Task timed out after 900.00 seconds';

test.each([
  {
    Error: 'Sandbox.Timedout',
    Cause: JSON.stringify({ errorType: 'Sandbox.Timedout', errorMessage: `RequestId: 28931c40 Error: ${TIMED_OUT}` }),
  },
  {
    Error: 'Lambda.Unknown',
    Cause: `The cause could not be determined because Lambda did not return an error type. Returned payload: {"errorMessage":"${NIGHT} 28931c40 ${TIMED_OUT}"}`,
  },
])('a worker that Lambda stops with $Error is published as a failed cluster', async (failure) => {
  const planned = await plan();
  await auditStep({ runId: planned.runId, item: discovered(), failure }, invocation);
  await publishStep(planned, invocation);
  expect((await loadReport(invocation.store, planned.runId)).value?.clusters).toMatchObject([
    { name: 'prod', status: 'failed', error: expect.stringContaining('ran out of time') },
  ]);
  expect(subjects).toEqual(['svcaudit: 1 cluster not read']);
});

test.each([
  [2, 'complete'],
  [Infinity, 'failed'],
])('a result whose reading fails %d times is %s', async (failures, status) => {
  const { runId } = await plan();
  const { store } = invocation;
  const key = workKeys.result(runId, identityOf('prod').id);
  await store.put(key, JSON.stringify(cluster('prod', [], identityOf('prod'))));
  let reads = 0;
  const get = (wanted: string) =>
    wanted === key && reads++ < failures ? Promise.reject(new Error('the answer was cut short')) : store.get(wanted);
  expect((await gatherResults({ ...store, get }, runId)).clusters).toMatchObject([{ status }]);
  expect(reads).toBe(3);
});

test('a result that is missing or damaged is a failed cluster, and the report goes out', async () => {
  names = ['cut', 'gone'];
  const planned = await plan();
  await invocation.store.put(workKeys.result(planned.runId, identityOf('cut').id), '{"id":');
  expect((await gatherResults(invocation.store, planned.runId)).clusters).toMatchObject([
    { name: 'cut', status: 'failed', error: expect.stringContaining('is damaged') },
    { name: 'gone', status: 'failed', error: expect.stringContaining('left no result') },
  ]);
  expect(await publishStep(planned, invocation)).toMatchObject({ notified: ['main'] });
});

test('without its plan, publishing fails and sends nothing', async () => {
  await expect(publishStep({ runId: 'none', itemsKey: '' }, invocation)).rejects.toThrow('plan.json, is missing');
  expect(subjects).toEqual([]);
});
