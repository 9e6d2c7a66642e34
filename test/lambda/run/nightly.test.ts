import { AwsSession, callerOf } from '../../../lambda/discover/session';
import { parseSettings } from '../../../lambda/settings';
import { folderStore } from '../../../lambda/publish/folder-store';
import { readLatestReport } from '../../../lambda/publish/previous-runs';
import { planStep } from '../../../lambda/run/fan-out/plan-step';
import { publishStep } from '../../../lambda/run/fan-out/publish-step';
import type { Invocation } from '../../../lambda/run/invocation';
import { runNightly } from '../../../lambda/run/nightly';
import { publishRun } from '../../../lambda/run/publish';
import { ACCOUNT, fakeAws } from '../../support/aws-stubs';
import { dateOf, night } from '../../support/audits';
import { useFolder } from '../../support/stores';
import { inProcess } from '../../support/isolation';

const folder = useFolder();
const [A, B, C, GONE] = ['200000000001', '200000000002', '200000000003', '200000000004'];

test.each<[string, (invocation: Invocation) => Promise<unknown>]>([
  ['the single function', (invocation) => runNightly({}, invocation)],
  [
    'a fan-out',
    async (invocation) =>
      publishStep(await planStep({ input: {}, executionStartedAt: dateOf(2) }, invocation), invocation),
  ],
])("%s starts with the accounts of the last run's gaps, and records the order for the next", async (_, run) => {
  const aws = await fakeAws((_request, response) => response.writeHead(403).end());
  const settings = parseSettings({ discovery: { accounts: [A, B, C] } });
  const store = folderStore(folder());
  const gaps = [C, GONE, B].map((account) => ({ account, error: 'The time ran out.' }));
  await publishRun(night(1, [], { gaps }), settings, { store });
  await run({
    settings,
    store,
    session: new AwsSession(aws.own, callerOf(`arn:aws:iam::${ACCOUNT}:role/auditor`), settings.discovery),
    now: () => new Date(dateOf(2)),
    remainingMs: () => 900_000,
    isolation: inProcess,
    log: { info: () => undefined, warn: () => undefined },
  }).finally(() => aws.stop());
  expect((await readLatestReport(store))?.gaps.map(({ account }) => account)).toEqual([C, B, A]);
});
