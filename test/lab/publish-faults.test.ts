// Publishing to moto, behind a front that fails.
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { CreateTopicCommand, SNSClient } from '@aws-sdk/client-sns';
import { randomUUID } from 'node:crypto';
import { identifyCaller, ownAwsConfig } from '../../lambda/discover/session';
import { parseSettings } from '../../lambda/settings';
import { s3Store } from '../../lambda/publish/s3-store';
import { snsNotifier } from '../../lambda/publish/sns';
import { publishRun } from '../../lambda/run/publish';
import { cluster, dateOf, fault, night } from '../support/audits';
import { svcaudit } from '../support/cli';
import { describeStore } from '../support/stores';
import { type Aws, errorReply, startAws } from './support';
import type { Interceptor } from './support/aws/front';

const BUCKET = 'reports';
const SUBJECT = 'svcaudit: 1 new high (shop/cart); 1 high still open';
const settings = parseSettings({ notify: { when: 'on-change' } });
const old = fault('shop/old');
const firstNight = night(1, [cluster('prod', [old])]);
const secondNight = night(2, [cluster('prod', [old, fault('shop/cart')])]);

let aws: Aws;
let topicArn: string;
let inbox: Awaited<ReturnType<Aws['subscribe']>>;

beforeAll(async () => {
  aws = await startAws();
  await new S3Client(aws.setupConfig()).send(new CreateBucketCommand({ Bucket: BUCKET }));
  topicArn = (await new SNSClient(aws.setupConfig()).send(new CreateTopicCommand({ Name: 'audits' }))).TopicArn ?? '';
  inbox = await aws.subscribe(topicArn);
});
afterAll(() => aws.stop());

const emptyStore = (maxAttempts = 1) =>
  s3Store(new S3Client({ ...aws.clientConfig(), maxAttempts }), BUCKET, `${randomUUID()}/`);

async function afterFirstNight(maxAttempts = 1) {
  const store = emptyStore(maxAttempts);
  await publishRun(firstNight, settings, { store });
  const notifier = snsNotifier(new SNSClient({ ...aws.clientConfig(), maxAttempts }), topicArn);
  return {
    publish: (audit = secondNight) => publishRun(audit, settings, { store, notifier }),
    read: async (key: string) => JSON.parse((await store.get(key))?.body.toString() ?? ''),
  };
}

/** Runs the work while the front spoils the nth call, and gives its outcome. */
async function spoiling(nth: number, spoil: Interceptor, work: () => Promise<unknown>) {
  let calls = 0;
  const undo = aws.intercept({}, (call, next) => (calls++ === nth ? spoil(call, next) : undefined));
  return work()
    .catch((error: unknown) => error)
    .finally(undo);
}

describeStore('S3', emptyStore);

const STEPS = [
  'ListObjectsV2',
  'GetObject latest.json',
  'GetObject report.json',
  'GetObject snoozes.json',
  'ListSubscriptionsByTopic',
  'GetObject report.json',
  'PutObject report.json',
  'PutObject report.html',
  'PutObject PROBLEM.html',
  'PutObject PROBLEM.html',
  'GetObject main.json',
  'Publish',
  'PutObject main.json',
  'GetObject latest.json',
  'PutObject latest.json',
];

const SNOOZES_STEP = STEPS.indexOf('GetObject snoozes.json');
const SUBSCRIBERS_STEP = STEPS.indexOf('ListSubscriptionsByTopic');

test('a run takes these steps, and moves latest last, on a condition', async () => {
  const { publish } = await afterFirstNight();
  const start = aws.calls.length;
  await publish();
  const calls = aws.calls.slice(start);
  // The pages of the two problems are written at once.
  const fileOf = ({ pathname }: URL) => (pathname.includes('/problems/') ? 'PROBLEM.html' : pathname.split('/').at(-1));
  expect(calls.map(({ action, url }) => `${action} ${fileOf(url)}`.trim())).toEqual(STEPS);
  expect(calls.at(-1)?.headers['if-match']).toMatch(/^".+"$/);
  expect(calls[STEPS.indexOf('PutObject report.html')]?.headers['content-type']).toBe('text/html; charset=utf-8');
  expect(await inbox.take()).toMatchObject([{ subject: SUBJECT, attributes: { verdict: 'high', new: '1' } }]);
});

const lostAnswer: Interceptor = async (_, next) => {
  await next();
  throw new Error('Reset');
};

describe.each<[string, Interceptor]>([
  ['a refusal', (call) => errorReply(call, 'AccessDenied', 403)],
  ['an answer that is lost', lostAnswer],
  ['a login page', () => ({ headers: { 'content-type': 'text/html' }, body: '<html><body>Sign in</body></html>' })],
])('%s', (_, spoil) => {
  test('at the snoozes is only a warning', async () => {
    const { publish } = await afterFirstNight();
    expect(await spoiling(SNOOZES_STEP, spoil, publish)).toMatchObject({
      report: { warnings: [expect.stringMatching(/snoozes\.json.*Nothing is snoozed/)] },
    });
    expect(await inbox.take()).toHaveLength(1);
  });

  test('at the subscribers is only a warning', async () => {
    const { publish } = await afterFirstNight();
    expect(await spoiling(SUBSCRIBERS_STEP, spoil, publish)).toMatchObject({
      report: { warnings: [expect.stringMatching(/^Could not check who gets .*sns:ListSubscriptionsByTopic/)] },
    });
    expect(await inbox.take()).toHaveLength(1);
  });

  test.each(
    STEPS.map((step, nth) => [step, nth] as const).filter(
      ([, nth]) => nth !== SNOOZES_STEP && nth !== SUBSCRIBERS_STEP,
    ),
  )('at %s (step %i) fails the run, and a retry loses nothing', async (step, nth) => {
    const { publish, read } = await afterFirstNight();
    expect(await spoiling(nth, spoil, publish)).toMatchObject({
      name: 'PublishError',
      message: expect.stringContaining(step === 'Publish' ? `Could not notify ${topicArn}` : `s3://${BUCKET}/`),
    });
    const hasMoved = step.endsWith('.html') || (spoil === lostAnswer && nth === STEPS.length - 1);
    expect((await read('latest.json')).startedAt).toBe(dateOf(hasMoved ? 2 : 1));

    await publish();
    const latest = await read('latest.json');
    expect(latest.trend).toMatchObject([{ startedAt: dateOf(1) }, { startedAt: dateOf(2) }]);
    expect(await read(latest.report)).toMatchObject({
      warnings: [],
      clusters: [{ findings: [{ firstSeen: dateOf(1) }, { state: 'new' }] }],
    });
    const repeatsAt = spoil === lostAnswer ? 'Publish' : 'PutObject main.json';
    const subjects = (await inbox.take()).map(({ subject }) => subject);
    expect(subjects).toEqual(Array(step === repeatsAt ? 2 : 1).fill(SUBJECT));
  });
});

test.each(STEPS.map((step, nth) => [step, nth] as const))(
  'a passing fault at %s (step %i) is retried',
  async (step, nth) => {
    const { publish, read } = await afterFirstNight(3);
    // A conditional write whose answer is lost meets its own result when it is tried again.
    const spoil: Interceptor = step.startsWith('Put')
      ? lostAnswer
      : (call) => errorReply(call, 'ServiceUnavailable', 503);
    expect(await spoiling(nth, spoil, publish)).toMatchObject({ notified: ['main'] });
    expect((await read('latest.json')).trend).toHaveLength(2);
    expect(await inbox.take()).toHaveLength(1);
  },
);

test('a 409 on latest is tried again', async () => {
  const { publish, read } = await afterFirstNight();
  await spoiling(STEPS.length - 1, (call) => errorReply(call, 'ConditionalRequestConflict', 409), publish);
  expect([(await read('latest.json')).startedAt, (await inbox.take()).length]).toEqual([dateOf(2), 1]);
});

test('a run that is overtaken just before it moves latest leaves the newer one there', async () => {
  const { publish, read } = await afterFirstNight();
  await spoiling(STEPS.length - 1, () => publish(night(3, [cluster('prod')])).then(() => undefined), publish);
  expect(await read('latest.json')).toMatchObject({
    startedAt: dateOf(3),
    clusters: [{ startedAt: dateOf(3) }],
    trend: [{}, {}, {}],
  });
  expect(await inbox.take()).toHaveLength(2);
});

describe('the command line', () => {
  const DUMP = 'test/fixtures/cases/endpoints-stay-empty.yaml';
  const scan = (prefix: string) =>
    svcaudit(['scan', DUMP, '--grace', '0s', '--out', `s3://${BUCKET}/${prefix}`, '--notify', topicArn]);
  const env = { ...process.env };
  beforeAll(() => void Object.assign(process.env, aws.env));
  afterAll(() => void Object.assign(process.env, env));

  test('keeps history in S3, and notifies', async () => {
    await scan('kept');
    expect(await scan('kept')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('(none new)'),
      stderr: expect.stringContaining(`s3://${BUCKET}/kept/runs/`),
    });
    expect(await inbox.take()).toHaveLength(2);
  });

  const TERMS = ['--reason', 'Known', '--until', '2999-01-01'];
  const on = (prefix: string, ...args: string[]) => svcaudit([...args, '--store', `s3://${BUCKET}/${prefix}`]);
  const jsonFrom = async (prefix: string, ...args: string[]) =>
    JSON.parse((await on(prefix, ...args, '--format', 'json')).stdout);
  async function scanned(prefix: string) {
    const { status, stdout } = await svcaudit([
      'scan',
      DUMP,
      '--grace',
      '0s',
      '--format',
      'json',
      '--out',
      `s3://${BUCKET}/${prefix}`,
    ]);
    return { status, findings: JSON.parse(stdout).clusters[0].findings };
  }

  test('snoozes as the AWS caller, and the exit status follows', async () => {
    await scanned('baseline');
    await on('baseline', 'snooze', '--all', ...TERMS);
    const { status, findings } = await scanned('baseline');
    const { arn } = await identifyCaller(await ownAwsConfig());
    expect([status, findings[0].suppressed.by]).toEqual([0, arn]);
    await on('baseline', 'snooze', '--end', (await jsonFrom('baseline', 'snooze', '--list')).snoozes[0].id);
    expect((await scanned('baseline')).status).toBe(1);
  });

  test('keeps both snoozes when another is written between its read and its write', async () => {
    const [first, second] = (await scanned('rivals')).findings;
    let hasRival = false;
    const undo = aws.intercept({ action: 'PutObject' }, async () => {
      if (hasRival) return undefined;
      hasRival = true;
      await on('rivals', 'snooze', second.id, ...TERMS);
      return undefined;
    });
    await on('rivals', 'snooze', first.id, ...TERMS).finally(undo);
    expect((await jsonFrom('rivals', 'snooze', '--list')).snoozes).toMatchObject([
      { faults: [{ id: second.id }] },
      { faults: [{ id: first.id }] },
    ]);
  });

  test('makes one snooze although the answer to its write is lost', async () => {
    await scanned('lost');
    let writes = 0;
    const undo = aws.intercept({ action: 'PutObject' }, (call, next) =>
      writes++ === 0 ? lostAnswer(call, next) : undefined,
    );
    expect((await on('lost', 'snooze', '--all', ...TERMS).finally(undo)).stdout).toMatch(/^Snoozed/);
    expect((await jsonFrom('lost', 'snooze', '--list')).snoozes).toHaveLength(1);
  });

  test('names the right that a snooze lacks', async () => {
    await scanned('refused');
    const undo = aws.fail({ action: 'PutObject' }, { code: 'AccessDenied' });
    expect(await on('refused', 'snooze', '--all', ...TERMS).finally(undo)).toMatchObject({
      status: 4,
      stdout: '',
      stderr: expect.stringMatching(/snoozes\.json.*s3:PutObject/),
    });
  });

  test('prints a stored run and the history with reads alone', async () => {
    const { findings } = await scanned('read');
    const start = aws.calls.length;
    expect((await jsonFrom('read', 'report')).clusters[0].findings).toEqual(findings);
    expect((await jsonFrom('read', 'history')).episodes).toHaveLength(findings.length);
    expect(new Set(aws.calls.slice(start).map(({ action }) => action))).toEqual(
      new Set(['ListObjectsV2', 'GetObject']),
    );
  });

  test.each(['PutObject', 'Publish'])('prints the result and gives 4 if %s is refused', async (action) => {
    const undo = aws.fail({ action }, { code: 'AccessDenied' });
    expect(await scan(action).finally(undo)).toMatchObject({
      status: 4,
      stdout: expect.stringContaining('monitoring/wrong-port'),
      stderr: expect.stringMatching(/^svcaudit: Could not .*AccessDenied/),
    });
  });
});
