import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { deliver } from '../../cli/deliver';
import type { Io } from '../../cli/io';
import { type AuditOptions, FORMATS } from '../../cli/options';
import type { ClusterAudit, FleetAudit } from '../../lambda/model/audit';
import { parseSettings } from '../../lambda/settings';
import { cluster, failed, fault, night } from '../support/audits';
import { svcaudit } from '../support/cli';
import { useFolder } from '../support/stores';
import { inProcess } from '../support/isolation';

const folder = useFolder();

async function delivered(audit: FleetAudit, options: Partial<AuditOptions> = {}, isTTY = false) {
  const [stdout, stderr] = [Object.assign(new PassThrough(), { isTTY }), new PassThrough()];
  const io: Io = {
    stdin: Readable.from([]),
    stdout,
    stderr,
    env: {},
    now: () => new Date(),
    isolation: () => Promise.resolve(inProcess),
    exitCode: 0,
  };
  const error = await deliver(audit, parseSettings({}), { format: 'text', failOn: 'high', ...options }, io).catch(
    (cause: unknown) => cause,
  );
  return { status: io.exitCode, error, stdout: await text(stdout.end()), stderr: await text(stderr.end()) };
}

const high = cluster('a', [fault('shop/cart')]);
const partial = { status: 'partial' as const, skipped: [{ rule: 'subnet-capacity', reason: 'Refused.' }] };

test.each<[string, ClusterAudit[], AuditOptions['failOn'], number]>([
  ['a healthy cluster', [cluster('a')], 'low', 0],
  ['a finding at the threshold', [high], 'high', 1],
  ['a finding below it', [high], 'critical', 0],
  ['a finding, with never', [high], 'never', 0],
  ['a suppressed finding', [cluster('a', [fault('a/b', { suppressed: { reason: 'Known' } })])], 'low', 0],
  [
    'the consequence of a suppressed finding',
    [cluster('a', [fault('a/b', { suppressed: { reason: 'Known' } }), fault('a/c', { causedBy: 'a/b' })])],
    'high',
    1,
  ],
  ['a finding and a failed cluster', [high, failed('b')], 'high', 1],
  ['a failed cluster, with never', [high, failed('b')], 'never', 3],
  ['a partial cluster', [cluster('a', [], partial)], 'high', 3],
  ['files that lack a kind', [cluster('a', [], { ...partial, origin: 'files' })], 'high', 0],
  ['manifests', [cluster('a', [], { ...partial, origin: 'manifests' })], 'high', 0],
  ['a cluster that is being created', [cluster('a'), failed('b', { status: 'not-audited' })], 'high', 0],
  ['only such clusters', [failed('b', { status: 'not-audited' })], 'high', 3],
  ['no cluster', [], 'never', 3],
])('the exit status for %s', async (_, clusters, failOn, status) => {
  expect(await delivered(night(1, clusters), { failOn })).toMatchObject({ status, error: undefined });
});

test('a gap gives 3', async () => {
  expect((await delivered(night(1, [cluster('a')], { gaps: [{ error: 'Refused.' }] }))).status).toBe(3);
});

test('the rest of a stored fleet counts for nothing, and a carried-over finding does', async () => {
  const out = folder();
  await delivered(night(1, [high, failed('b')]), { out });
  expect(await delivered(night(2, [cluster('c')], { listed: [] }), { out })).toMatchObject({
    status: 0,
    stdout: expect.not.stringContaining('cart'),
  });
  expect(await delivered(night(3, [failed('a')], { listed: [] }), { out })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('unverified'),
  });
});

test.each(FORMATS)('--format %s prints the finding', async (format) => {
  expect(await delivered(night(1, [high]), { format })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('sends port 80'),
    stderr: '',
  });
});

test('--format json prints what --out stores, and the place goes to standard error', async () => {
  const audit = night(1, [high]);
  const { stdout, stderr } = await delivered(audit, { format: 'json', out: folder() });
  expect(stdout).toBe(readFileSync(join(folder(), 'runs', audit.runId, 'report.json'), 'utf8'));
  expect(stderr).toBe(`Report: ${join(folder(), 'runs', audit.runId, 'report.html')}\n`);
});

test('a result that cannot be stored is printed before the failure', async () => {
  const out = join(folder(), 'file');
  writeFileSync(out, '');
  const { stdout, error } = await delivered(night(1, [high]), { out });
  expect(stdout).toContain('shop/cart');
  expect(error).toMatchObject({ name: 'PublishError', message: expect.stringContaining(out) });
});

test.each([
  ['--out', 's3:/bucket'],
  ['--notify', 'audits'],
])('a mistyped %s is refused before anything is read', async (option, value) => {
  expect(await svcaudit(['scan', 'no-such-file', option, value])).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(`${option}: "${value}"`),
  });
});

test('only a terminal gets colour', async () => {
  const colours = await Promise.all(
    [true, false].map(async (isTTY) => (await delivered(night(1, [high]), {}, isTTY)).stdout.includes('\x1b[')),
  );
  expect(colours).toEqual([true, false]);
});
