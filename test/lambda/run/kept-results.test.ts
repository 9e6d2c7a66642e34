import { AwsSession, callerOf } from '../../../lambda/discover/session';
import { folderStore } from '../../../lambda/publish/folder-store';
import { readLatestReport } from '../../../lambda/publish/previous-runs';
import type { Store } from '../../../lambda/publish/store';
import { scheduledRunId } from '../../../lambda/run/invocation';
import { keptWorkId } from '../../../lambda/run/kept-results';
import { runNightly } from '../../../lambda/run/nightly';
import { workKeys } from '../../../lambda/run/work';
import { parseSettings, type Settings } from '../../../lambda/settings';
import { cluster, dateOf } from '../../support/audits';
import { ACCOUNT, described, fakeAws, identityOf } from '../../support/aws-stubs';
import { inProcess } from '../../support/isolation';
import { useFolder } from '../../support/stores';

const folder = useFolder();
const event = { scheduledTime: dateOf(1) };
const settings = parseSettings({});
let aws: Awaited<ReturnType<typeof fakeAws>>;

beforeAll(async () => {
  aws = await fakeAws(({ url = '' }, response) =>
    response.end(JSON.stringify(url.includes('?') ? { clusters: ['a', 'b'] } : { cluster: described() })),
  );
});
afterAll(() => aws.stop());

/** One try, on that day, with a store that fails for these keys. Gives the clusters that it audited. */
async function tryOn(day: number, failing?: RegExp, changes: { settings?: Settings; memoryMb?: number } = {}) {
  const sound = folderStore(folder());
  const fails = (key: string) => failing?.test(key) && Promise.reject(new Error('S3 is down'));
  const store: Store = { ...sound, putIf: (key, ...rest) => fails(key) || sound.putIf(key, ...rest) };
  const audited: string[] = [];
  const run = runNightly(event, {
    settings: changes.settings ?? settings,
    store,
    session: new AwsSession(aws.own, callerOf(`arn:aws:iam::${ACCOUNT}:role/auditor`), settings.discovery),
    now: () => new Date(dateOf(day)),
    remainingMs: () => 900_000,
    log: { info: () => undefined, warn: () => undefined },
    isolation: {
      ...inProcess,
      memoryMb: changes.memoryMb ?? inProcess.memoryMb,
      startWorker: (...args) => ({
        ...inProcess.startWorker(...args),
        audit({ identity }) {
          audited.push(identity.name);
          return Promise.resolve(cluster(identity.name, [], identity));
        },
      }),
    },
  });
  await (failing?.test('runs/') ? expect(run).rejects.toThrow('S3 is down') : run);
  return audited;
}

const BOTH_COMPLETE = [{ status: 'complete' }, { status: 'complete' }];

test('a retry audits nothing twice, and its report is as old as its oldest result', async () => {
  expect(await tryOn(1, /^runs\//)).toEqual(['a', 'b']);
  expect(await tryOn(2)).toEqual([]);
  const report = await readLatestReport(folderStore(folder()));
  expect(report?.clusters).toMatchObject(BOTH_COMPLETE);
  expect(Date.parse(report?.startedAt ?? '')).toBe(Date.parse(dateOf(1)));
});

test.each([
  ['other settings', { settings: parseSettings({ allowIgnoreAnnotation: false }) }, ['a', 'b']],
  ['more memory', { memoryMb: 8192 }, ['a', 'b']],
  ['a cluster excluded', { settings: parseSettings({ discovery: { exclude: { names: ['a'] } } }) }, ['b']],
])('a retry with %s starts afresh', async (_name, changes, audited) => {
  await tryOn(1, /^runs\//);
  expect(await tryOn(1, undefined, changes)).toEqual(audited);
  expect((await readLatestReport(folderStore(folder())))?.clusters.map(({ name }) => name)).toEqual(audited);
});

test('a damaged result is audited again', async () => {
  await tryOn(1, /^runs\//);
  const workId = keptWorkId(scheduledRunId(event) ?? '', { settings, isolation: inProcess });
  await folderStore(folder()).put(workKeys.result(workId, identityOf('b').id), '{"id":');
  expect(await tryOn(1)).toEqual(['b']);
});

test('the report goes out though no result can be kept', async () => {
  await tryOn(1, /^work\//);
  expect((await readLatestReport(folderStore(folder())))?.clusters).toMatchObject(BOTH_COMPLETE);
});
