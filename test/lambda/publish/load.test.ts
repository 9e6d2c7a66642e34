import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AwsSession, callerOf } from '../../../lambda/discover/session';
import { folderStore } from '../../../lambda/publish/folder-store';
import { planStep } from '../../../lambda/run/fan-out/plan-step';
import { runNightly } from '../../../lambda/run/nightly';
import { publishRun, resumeRun } from '../../../lambda/run/publish';
import { parseSettings } from '../../../lambda/settings';
import { cluster, dateOf, night } from '../../support/audits';
import { ACCOUNT, fakeAws } from '../../support/aws-stubs';
import { svcaudit } from '../../support/cli';
import { useFolder } from '../../support/stores';
import { inProcess } from '../../support/isolation';

const folder = useFolder();
const settings = parseSettings({});
const REFUSAL = 'it has the newer format 2, and this release reads only format 1; upgrade svcaudit';
const first = night(1, [cluster('prod', [], { id: 'files:prod' }), cluster('eks')]);
const REPORT = `runs/${first.runId}/report.json`;

const path = (key: string) => join(folder(), key);
const read = (key: string) => JSON.parse(readFileSync(path(key), 'utf8'));
const change = (key: string, fields: object) =>
  writeFileSync(path(key), `${JSON.stringify({ ...read(key), ...fields }, null, 2)}\n`);
const upgrade = (key: string) => change(key, { schemaVersion: 2 });
const contents = () =>
  readdirSync(folder(), { recursive: true, withFileTypes: true }).map((entry) => {
    const name = join(entry.parentPath, entry.name);
    return [name, entry.isFile() && readFileSync(name, 'latin1')];
  });

beforeEach(() => publishRun(first, settings, { store: folderStore(folder()) }));

describe.each<[string, () => void]>([
  ['latest.json', () => upgrade('latest.json')],
  ['the last report', () => upgrade(REPORT)],
  [
    'the report that would stand in for latest.json',
    () => {
      upgrade(REPORT);
      rmSync(path('latest.json'));
    },
  ],
])('a newer format in %s', (_, prepare) => {
  let before: unknown;
  beforeEach(() => {
    prepare();
    before = contents();
  });

  test('is refused by scan, which still prints its result, and by plan', async () => {
    const scan = await svcaudit(['scan', 'examples/fleet/dump.yaml', '--context', 'prod', '--out', folder()]);
    expect(scan).toEqual({
      status: 4,
      stdout: expect.stringContaining('HIGH'),
      stderr: expect.stringContaining(REFUSAL),
    });
    const plan = await svcaudit(['plan', '--suggest', '/16', '--out', folder()]);
    expect(plan).toMatchObject({ status: 2, stderr: expect.stringContaining(REFUSAL) });
    expect(contents()).toEqual(before);
  });

  test('is refused by a fan-out, by the single function, and by a run that is delivered again', async () => {
    const aws = await fakeAws((_request, response) => response.writeHead(403).end());
    const invocation = {
      settings,
      store: folderStore(folder()),
      session: new AwsSession(aws.own, callerOf(`arn:aws:iam::${ACCOUNT}:role/auditor`), settings.discovery),
      now: () => new Date(dateOf(2)),
      remainingMs: () => 900_000,
      isolation: inProcess,
      log: { info: () => undefined, warn: () => undefined },
    };
    try {
      await expect(planStep({ input: {}, executionStartedAt: dateOf(2) }, invocation)).rejects.toThrow(REFUSAL);
      await expect(runNightly({}, invocation)).rejects.toThrow(REFUSAL);
      await expect(resumeRun(first.runId, settings, invocation)).rejects.toThrow(REFUSAL);
    } finally {
      aws.stop();
    }
    expect(contents()).toEqual(before);
  });
});

test('plan names the newer format of a report that it is given', async () => {
  upgrade(REPORT);
  expect(await svcaudit(['plan', '--suggest', '/16', '--from', path(REPORT)])).toMatchObject({
    status: 2,
    stderr: `svcaudit: ${path(REPORT)}: ${REFUSAL}\n`,
  });
});

test('fields that a later release added to latest.json are kept', async () => {
  const { clusters, trend } = read('latest.json');
  change('latest.json', { added: 1, clusters: [{ ...clusters[0], added: 2 }], trend: [{ ...trend[0], added: 3 }] });
  await publishRun(night(2, first.clusters), settings, { store: folderStore(folder()) });
  expect(read('latest.json')).toMatchObject({
    added: 1,
    clusters: [{ added: 2, startedAt: dateOf(2) }, {}],
    trend: [{ added: 3 }, {}],
  });
});
