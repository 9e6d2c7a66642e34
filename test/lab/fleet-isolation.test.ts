// The real bundles, with a rule that has been given a fault for clusters of certain names.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../lambda/model/report';
import { estimatingMemory, SMALL_CLUSTER_MB } from '../../lambda/run/isolation/memory-need';
import {
  deployAuditor,
  type Deployment,
  type LambdaFunction,
  PROJECT_ROOT,
  run,
  runLambda,
  tempDir,
  waitFor,
} from './support';
import { BROKEN, brokenIn, finishedIn, type FleetLab, startFleetLab } from './support/fleet';
import { targetOf } from './support/live';

const RULE = 'duplicate-cluster-ip';
const scratch = tempDir();
const marker = (name: string) => join(scratch.path, name);

const FAULTS = `{
  const fs = process.getBuiltinModule('node:fs'), { name } = arguments[0].about.object, held = [];
  // At this pace the test does not depend on how soon a busy machine lets the parent look.
  const hold = (megabyte) => held.push(megabyte) && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
  const marker = ${JSON.stringify(scratch.path)} + '/' + name, isFirstTry = !fs.existsSync(marker);
  fs.writeFileSync(marker, String(process.pid));
  while (name === 'fills-heap') hold(new Array(2 ** 17).fill(0.5));
  while (name === 'fills-buffers') hold(Buffer.alloc(2 ** 20, 1));
  while (name.startsWith('spins'));
  if (name === 'crashes' || (name === 'crashes-once' && isFirstTry)) process.exit(7);
}`;

/** A copy of a built folder, in which the rule begins with the faults. */
function withFaults(folder: string, name: string): string {
  const copy = join(scratch.path, name);
  cpSync(folder, copy, { recursive: true });
  for (const file of readdirSync(copy, { recursive: true, encoding: 'utf8' }).filter((each) => /\.m?js$/.test(each))) {
    const code = readFileSync(join(copy, file), 'utf8');
    writeFileSync(
      join(copy, file),
      code.replace(new RegExp(`id: "${RULE}",\\s+severity[^]*?\\*check\\(.*\\) \\{`), `$&${FAULTS}`),
    );
  }
  writeFileSync(join(copy, 'package.json'), '{ "type": "module" }');
  return copy;
}

let lab: FleetLab;
let deployment: Deployment;
let fn: LambdaFunction;
let command: string;
let clusters: Awaited<ReturnType<FleetLab['aws']['addCluster']>>[] = [];

beforeAll(async () => {
  lab = await startFleetLab();
  deployment = await deployAuditor(lab.aws, { concurrency: 2, grace: '0s', deploy: { memoryMb: 512 } });
  const [deployed = { dir: '' }] = Object.values(deployment.functions);
  fn = { ...deployed, dir: withFaults(deployed.dir, 'function') };
  command = join(withFaults(join(PROJECT_ROOT, 'dist/cli'), 'command'), 'svcaudit.js');
});
afterAll(() => Promise.all([lab.stop(), deployment.remove(), scratch.remove()]));

async function fleetOf(...names: string[]) {
  for (const cluster of clusters) await cluster.remove();
  clusters = [];
  for (const name of names) clusters.push(await lab.aws.addCluster({ name, controlPlane: lab.plane }));
}

function readOrNothing(file: string) {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

const pidIn = (name: string) => Number(readOrNothing(marker(name)));

const outcomesIn = (report: Report) =>
  Object.fromEntries(report.clusters.map((cluster) => [cluster.name, cluster.error ?? brokenIn(cluster)]));

const fleet = (args: string[]) =>
  run(process.execPath, [command, 'fleet', '--format', 'json', '--grace', '0s', ...args], {
    env: { ...process.env, ...lab.aws.env },
  });

test('in the function, a cluster that fills the memory or crashes fails alone, and the report goes out', async () => {
  await fleetOf('crashes', 'crashes-once', 'fills-buffers', 'fills-heap', 'healthy');
  const { result, error } = await runLambda(lab.aws, fn);
  expect(error).toBeUndefined();
  const outOfMemory = expect.stringMatching(
    `ran out of memory while it was running the rule ${RULE}.* Raise deploy.memoryMb`,
  );
  expect(outcomesIn(await deployment.report(result.runId))).toEqual({
    crashes: expect.stringMatching(`crashed while it was running the rule ${RULE}.*status 7`),
    'crashes-once': BROKEN,
    'fills-buffers': outOfMemory,
    'fills-heap': outOfMemory,
    healthy: BROKEN,
  });
  expect(await deployment.inbox.take()).toMatchObject([{ message: expect.stringContaining('ran out of memory') }]);
});

test('a retry of the function audits only the clusters that its first try did not finish', async () => {
  await fleetOf('early', 'spins-at-first');
  const event = deployment.eventAt(new Date().toISOString());
  // The first try's runtime ends as soon as a result is stored, as if Lambda had lost it.
  const undo = lab.aws.intercept({ service: 's3' }, async ({ url }, next) => {
    const reply = await next();
    if (!url.pathname.includes('/results/')) return reply;
    const worker = await waitFor('the rule to spin', () => pidIn('spins-at-first'));
    process.kill(Number(/PPid:\s*(\d+)/.exec(readFileSync(`/proc/${worker}/status`, 'utf8'))?.[1]), 'SIGKILL');
    return reply;
  });
  const first = await runLambda(lab.aws, fn, event).finally(undo);
  expect(first.error?.errorType).toBe('Runtime.ExitError');

  const second = await deployment.run(event);
  expect(finishedIn(second.logs)).toEqual(['spins-at-first']);
  expect(outcomesIn(await deployment.report(second.result.runId))).toMatchObject({
    early: BROKEN,
    'spins-at-first': BROKEN,
  });
});

test('a rule that spins is stopped and named, and the command still prints its report', async () => {
  await fleetOf('healthy', 'spins');
  const { status, stdout } = await fleet(['--timeout', '10s', '--fail-on', 'never']);
  const { spins, healthy } = outcomesIn(JSON.parse(stdout));
  expect(spins).toMatch(
    new RegExp(`ran out of time \\(10s\\) while it was running the rule ${RULE}.* set rules.${RULE} to off`),
  );
  expect({ status, healthy }).toEqual({ status: 3, healthy: BROKEN });
});

test('a worker that spins ends with a command that is killed', async () => {
  await fleetOf('spins-orphaned');
  // The shell stays, since the lab would otherwise end the whole process group with it.
  const script = '"$@" & echo $! >"$0"; while [ ! -e "$0.done" ]; do sleep 0.1; done';
  const shell = run('/bin/sh', ['-c', script, marker('parent'), process.execPath, command, 'fleet'], {
    env: { ...process.env, ...lab.aws.env },
  });
  try {
    const worker = await waitFor('the rule to spin', () => pidIn('spins-orphaned'));
    const isAlive = () => /State:\s*[^Z\s]/.test(readOrNothing(`/proc/${worker}/status`));
    expect(isAlive()).toBe(true);
    process.kill(await waitFor('its id', () => pidIn('parent')), 'SIGKILL');
    await waitFor('the worker to end', () => !isAlive());
  } finally {
    writeFileSync(marker('parent.done'), '');
    await shell;
  }
});

test("a real API server's counts give the estimate of memory, once a list has a second page", async () => {
  const target = await targetOf(lab.plane.kubeconfig({ token: lab.plane.tokens.auditor }));
  const estimates: number[] = [];
  const transport = await estimatingMemory(
    target,
    () => new Date(),
    (megabytes) => estimates.push(megabytes),
  ).connect();
  await transport.get({ path: '/api/v1/services?continue=x', accept: '*/*', signal: AbortSignal.timeout(60_000) });
  const estimate = await waitFor('the estimate', () => estimates[0]).finally(() => transport.close());
  expect(estimate).toBeGreaterThan(SMALL_CLUSTER_MB);
  expect(estimate).toBeLessThan(SMALL_CLUSTER_MB + 1);
});
