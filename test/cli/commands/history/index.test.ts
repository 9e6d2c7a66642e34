import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../../../lambda/model';
import { parseYaml } from '../../../../lambda/model/yaml';
import { cluster, dateOf, failed, fault } from '../../../support/audits';
import { svcaudit } from '../../../support/cli';
import { RELEASED } from '../../../support/released';
import { contentsOf, useStoredNights } from '../../../support/stored-nights';

const { folder, play, command } = useStoredNights();
const history = async (...args: string[]) => JSON.parse((await command('history', '--format', 'json', ...args)).stdout);
const fileOf = ({ runId }: Report) => join(folder(), 'runs', runId, 'report.json');

const DAY = 86_400;
const cart = fault('shop/cart', { problem: 'rollout', restsOn: ['services'] });
const [broken, healthy] = [[cluster('prod', [cart])], [cluster('prod')]];

async function playAll(...nights: (typeof broken)[]) {
  const reports = [];
  for (const clusters of nights) reports.push(await play(clusters));
  return reports as [Report, Report, Report, Report];
}

test('a fault that comes back has an episode for each time, with the time that its fix took', async () => {
  await playAll(broken, broken, healthy, broken, healthy, broken);
  expect(await history()).toMatchObject({
    episodes: [
      { state: 'fixed', firstSeen: dateOf(1), lastSeen: dateOf(2), endedAt: dateOf(3), secondsToFix: 2 * DAY },
      { state: 'fixed', firstSeen: dateOf(4), secondsToFix: DAY, cameBack: true },
      { state: 'open', firstSeen: dateOf(6), cameBack: true },
    ],
    fixTimes: [{ severity: 'high', fixed: 2, medianSeconds: 1.5 * DAY, longestSeconds: 2 * DAY }],
    runs: 6,
  });
  expect((await command('history')).stdout).toContain('Came back 2027-01-04, fixed 2027-01-05 after 1 day.');
});

test.each<[string, Parameters<typeof play>]>([
  ['unverified', [[failed('prod')]]],
  ['cluster-left', [[]]],
  ['rule-off', [healthy, { rules: { [cart.rule]: 'off' } }]],
  ['no-longer-audited', [[], {}, { filteredOut: [cluster('prod').id] }]],
])('%s is no fix', async (state, second) => {
  await play(broken);
  await play(...second);
  expect(await history()).toMatchObject({ episodes: [{ state, lastSeen: dateOf(1) }], fixTimes: [] });
});

test.each([
  [0, [healthy]],
  [2, [broken, healthy, broken]],
])('YAML has the fields of JSON, with %i episodes', async (count, nights) => {
  await playAll(...nights);
  const asJson = await history();
  expect(asJson.episodes).toHaveLength(count);
  expect(parseYaml((await command('history', '-o', 'yaml')).stdout)).toEqual(asJson);
});

test('a fix that was found after unread nights took at most that long', async () => {
  await playAll(broken, [failed('prod')], healthy);
  expect((await command('history')).stdout).toContain(
    'last seen 2027-01-01, found fixed 2027-01-03 after at most 2 days',
  );
});

test('a result that a later run only kept tells nothing new, unless its own run has expired', async () => {
  const first = await play([...broken, cluster('dev')]);
  await play([cluster('dev')], {}, { recheck: ['dev'] });
  const expected = [{ state: 'open', firstSeen: dateOf(1), lastSeen: dateOf(1) }];
  expect((await history()).episodes).toMatchObject(expected);
  rmSync(join(fileOf(first), '..'), { recursive: true });
  expect(await history()).toMatchObject({ episodes: expected, warnings: [] });
});

test('a fix that an unfinished run saw first counts once', async () => {
  await play(broken);
  const latest = readFileSync(join(folder(), 'latest.json'));
  await play(healthy);
  writeFileSync(join(folder(), 'latest.json'), latest);
  await play(healthy);
  expect((await history()).episodes).toMatchObject([{ state: 'fixed', endedAt: dateOf(2) }]);
});

test.each<[string, (file: string) => void]>([
  ['is damaged', (file) => writeFileSync(file, '{')],
  ['is missing', (file) => rmSync(join(file, '..'), { recursive: true })],
  ['was written by a newer release', (file) => writeFileSync(file, '{"schemaVersion": 2}')],
])('a report that %s is named, and what ended in it is not called fixed', async (trouble, spoil) => {
  const [, second] = await playAll(broken, healthy, broken);
  spoil(fileOf(second));
  const before = contentsOf(folder());
  expect(await command('history')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining(`${fileOf(second)} ${trouble}`),
  });
  expect(await history()).toMatchObject({
    episodes: [{ state: 'unknown' }, { state: 'open', firstSeen: dateOf(3) }],
    warnings: [expect.any(String)],
  });
  expect(contentsOf(folder())).toEqual(before);
});

test('it goes further back than the trend, and --since keeps what was open in that time', async () => {
  const old = [cluster('prod', [fault('shop/old')])];
  const [first] = await playAll(broken, ...Array(32).fill(old), healthy);
  expect(await history()).toMatchObject({ runs: 34, episodes: [{ id: cart.id }, { id: 'shop/old' }] });
  writeFileSync(fileOf(first), 'not read');
  expect(await history('--since', '2d')).toMatchObject({
    warnings: [],
    episodes: [{ firstSeen: dateOf(2), secondsToFix: 32 * DAY }],
  });
});

test('an id chooses a finding, or a problem in all its clusters', async () => {
  await play([cluster('a', [cart, fault('shop/till')]), cluster('b', [{ ...cart, id: 'shop/carts' }])]);
  expect((await history('roll')).episodes).toMatchObject([{ id: 'shop/cart' }, { id: 'shop/carts' }]);
  expect((await history('shop/cart')).episodes).toHaveLength(1);
  expect(await command('history', 'shop')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('several ids'),
  });
  expect(await command('history', 'nonesuch')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not the id'),
  });
});

test('CSV has a row for each episode, in which a name is never a formula', async () => {
  await playAll([cluster('=prod', [cart])], [cluster('=prod')]);
  const [header, row, end] = (await command('history', '--format', 'csv')).stdout.split('\r\n');
  expect([header?.split(',').length, end]).toEqual([row?.split(',').length, '']);
  expect(row).toMatch(/^"'=prod",.*"fixed",.*"86400"/);
});

test.each([
  [`${RELEASED}/store`, { fixed: 1, open: 6, unverified: 1 }],
  ['test/fixtures/store-v1', { fixed: 4, open: 3, unverified: 1 }],
])('%s opens whole', async (store, states) => {
  const { status, stdout } = await svcaudit(['history', '--store', store, '--format', 'json']);
  expect([status, JSON.parse(stdout).states]).toEqual([0, states]);
});

test.each(['history', 'report', 'snooze --list', 'snooze --end 3fa9'])('%s does not create a store', async (words) => {
  const store = join(folder(), 'typo');
  expect(await svcaudit([...words.split(' '), '--store', store])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no run is stored'),
  });
  expect(existsSync(store)).toBe(false);
});
