import { AwsSession, callerOf } from '../../../lambda/discover/session';
import { folderStore } from '../../../lambda/publish/folder-store';
import { readLatestReport } from '../../../lambda/publish/previous-runs';
import { planStep } from '../../../lambda/run/fan-out/plan-step';
import { publishStep } from '../../../lambda/run/fan-out/publish-step';
import { type Invocation, scheduledRunId } from '../../../lambda/run/invocation';
import { runNightly } from '../../../lambda/run/nightly';
import { parseSettings } from '../../../lambda/settings';
import { dateOf } from '../../support/audits';
import { ACCOUNT, fakeAws } from '../../support/aws-stubs';
import { useFolder } from '../../support/stores';
import { inProcess } from '../../support/isolation';

const folder = useFolder();
let aws: Awaited<ReturnType<typeof fakeAws>>;
let fleet: Record<string, string[]>;
let calls: string[];
let day: number;

beforeEach(async () => {
  [fleet, day] = [{ 'eu-west-1': ['eu-1', 'eu-2', 'old'], 'us-east-1': ['us-1'] }, 0];
  aws = await fakeAws(({ url = '', headers }, response) => {
    const region = headers.authorization?.split('/')[2] ?? '';
    const name = url.split('/')[2];
    calls.push(name ?? region);
    if (!fleet[region]) response.writeHead(403).end();
    else response.end(JSON.stringify(name ? { cluster: { status: 'CREATING' } } : { clusters: fleet[region] }));
  });
});
afterEach(() => aws.stop());

const settings = parseSettings({
  discovery: { regions: ['eu-west-1', 'us-east-1'], exclude: { names: ['old'] } },
});

describe.each<[string, (input: unknown, invocation: Invocation) => Promise<unknown>]>([
  ['the single function', runNightly],
  [
    'a fan-out',
    async (input, invocation) =>
      publishStep(await planStep({ input, executionStartedAt: dateOf(day) }, invocation), invocation),
  ],
])('%s', (_, start) => {
  async function run(event: unknown) {
    [calls, day] = [[], day + 1];
    const store = folderStore(folder());
    await start(event, {
      settings,
      store,
      session: new AwsSession(aws.own, callerOf(`arn:aws:iam::${ACCOUNT}:role/auditor`), settings.discovery),
      now: () => new Date(dateOf(day)),
      remainingMs: () => 900_000,
      isolation: inProcess,
      log: { info: () => undefined, warn: () => undefined },
    });
    const clusters = (await readLatestReport(store))?.clusters ?? [];
    return clusters.map(({ name, status, keptFrom }) => (keptFrom ? `(${name})` : `${name} ${status}`));
  }
  beforeEach(() => run({}));

  test('looks for a known cluster only where it is, and for a new one everywhere', async () => {
    expect(await run({ clusters: ['eu-2'] })).toEqual(['eu-2 not-audited', '(eu-1)', '(us-1)']);
    expect(calls).toEqual(['eu-west-1', 'eu-2']);
    fleet['us-east-1'] = ['us-1', 'us-2', 'us-3'];
    await run({ clusters: ['us-2'] });
    expect(calls.sort()).toEqual(['eu-west-1', 'us-2', 'us-east-1']);
    await run({ clusters: [`arn:aws:eks:us-east-1:${ACCOUNT}:cluster/us-3`] });
    expect(calls).toEqual(['us-east-1', 'us-3']);
  });

  test('says that a known cluster was deleted, or that its place could not be listed', async () => {
    fleet = { 'eu-west-1': [] };
    expect(await run({ clusters: ['eu-1', 'us-*'] })).toEqual(['eu-1 left', 'us-1 failed', '(eu-2)']);
  });

  test.each<[unknown, string]>([
    [{ clusters: ['eu-1', 'us-11'] }, 'no cluster matches "us-11"; did you mean "us-1"?'],
    [{ clusters: ['old'] }, 'old is outside the accounts, regions or filters of this run'],
    [{ clusters: [`arn:aws:eks:eu-west-1:999999999999:cluster/eu-1`] }, 'no cluster matches'],
    [{ Clusters: ['eu-1'] }, 'did you mean "clusters"?'],
  ])('refuses %j, and writes nothing', async (event, message) => {
    const store = folderStore(folder());
    const contents = () => Promise.all([store.list('runs/'), store.list('work/'), store.get('latest.json')]);
    const before = await contents();
    await expect(run(event)).rejects.toThrow(message);
    expect(await contents()).toEqual(before);
  });
});

test('a scheduled recheck is not taken for a second delivery of the night', () => {
  const scheduledTime = dateOf(1);
  expect(scheduledRunId({ scheduledTime, clusters: ['eu-1'] })).not.toBe(scheduledRunId({ scheduledTime }));
});
