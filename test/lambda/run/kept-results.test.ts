import { AwsSession, callerOf } from '../../../lambda/discover/session';
import { folderStore } from '../../../lambda/publish/folder-store';
import { readLatestReport } from '../../../lambda/publish/previous-runs';
import type { Store } from '../../../lambda/publish/store';
import { scheduledRunId } from '../../../lambda/run/invocation';
import { runNightly } from '../../../lambda/run/nightly';
import { workKeys } from '../../../lambda/run/work';
import { parseSettings } from '../../../lambda/settings';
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
async function tryOn(day: number, failing?: RegExp) {
  const sound = folderStore(folder());
  const fails = (key: string) => failing?.test(key) && Promise.reject(new Error('S3 is down'));
  const store: Store = { ...sound, putIf: (key, ...rest) => fails(key) || sound.putIf(key, ...rest) };
  const audited: string[] = [];
  const run = runNightly(event, {
    settings,
    store,
    session: new AwsSession(aws.own, callerOf(`arn:aws:iam::${ACCOUNT}:role/auditor`), settings.discovery),
    now: () => new Date(dateOf(day)),
    remainingMs: () => 900_000,
    log: { info: () => undefined, warn: () => undefined },
    isolation: {
      ...inProcess,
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

test('a damaged result is audited again', async () => {
  await tryOn(1, /^runs\//);
  await folderStore(folder()).put(workKeys.result(scheduledRunId(event) ?? '', identityOf('b').id), '{"id":');
  expect(await tryOn(1)).toEqual(['b']);
});

test('the report goes out though no result can be kept', async () => {
  await tryOn(1, /^work\//);
  expect((await readLatestReport(folderStore(folder())))?.clusters).toMatchObject(BOTH_COMPLETE);
});
