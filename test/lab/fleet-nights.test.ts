// The bundle that `cdk synth` made, run night after night against a fleet. Each test goes on from the one before.
import { join } from 'node:path';
import { routeTopic } from '../../lambda/settings/deployment';
import { deployAuditor, type Deployment, type Json, PROJECT_ROOT, run, waitForEndpoints } from './support';
import type { Notification } from './support/aws/inbox';
import { metricsIn, WITHOUT_VPC_RULES } from './support/deployment';
import { QUARTER, type RolloutFleet, startRolloutFleet } from './support/rollout-fleet';

const [HALF, ALL] = [2 * QUARTER, 4 * QUARTER];
const CHECKOUT_CLUSTER = `prod-${String(HALF).padStart(2, '0')}`;
const ROUTES = [
  { name: 'chat', format: 'chat' as const, when: 'on-change' as const },
  { name: 'tickets', format: 'json' as const, when: 'on-change' as const },
  { name: 'sellers', owners: ['sellers'], when: 'on-change' as const },
  { name: 'observability', owners: ['observability'] },
  { name: 'pager', minSeverity: 'critical' as const },
];
const EVERYONE = ['main', ...ROUTES.map(({ name }) => name)];
const allBut = (...silent: string[]) => EVERYONE.filter((name) => !silent.includes(name));

let fleet: RolloutFleet;
let deployment: Deployment;
const inboxes = new Map<string, Deployment['inbox']>();
/** The findings that a program which follows the JSON route has a ticket open for. */
const openTickets = new Set<string>();
/** What earlier nights printed. */
const printed = { rolloutId: '', snooze: '', checkoutFix: '' };

beforeAll(async () => {
  fleet = await startRolloutFleet();
  deployment = await deployAuditor(fleet.aws, { grace: '0s', rules: WITHOUT_VPC_RULES, notify: { routes: ROUTES } });
  inboxes.set('main', deployment.inbox);
  for (const { name } of ROUTES) inboxes.set(name, await fleet.aws.subscribe(routeTopic(deployment.topicArn, name)));
});
afterAll(() => Promise.all([fleet.stop(), deployment.remove()]));

const idsOf = (entries: Json[] = []): string[] => entries.map(({ finding }) => finding.id);
const count = (text: string, part: string) => text.split(part).length - 1;
const lineOf = (text: string, start: string) => new RegExp(`${start} .*`).exec(text)?.[0] ?? `no line has ${start}`;
/** The objects of the problems that a message tells in full, in order. */
const toldIn = (text: string) => Array.from(text.matchAll(/^\*?HIGH\*? +(\S+)/gm), ([, object]) => object);

function moveTo(plane: keyof RolloutFleet['planes'], clusters: RolloutFleet['prod']) {
  for (const cluster of clusters) cluster.moveTo(fleet.planes[plane]);
}

async function play(event = deployment.eventAt(new Date().toISOString())) {
  const { result, error, logs } = await deployment.run(event);
  expect(error).toBeUndefined();
  const report = await deployment.report(result.runId);
  const told = new Map<string, Notification>();
  for (const [name, inbox] of inboxes) {
    const [message, ...repeats] = await inbox.take();
    expect(repeats).toEqual([]);
    if (message) told.set(name, message);
  }
  const textOf = (name: string) => told.get(name)?.message ?? '';
  const tickets: Json = JSON.parse(textOf('tickets') || '{}');

  // A ticket is opened and closed once, and none is left open or missing.
  for (const id of idsOf([...(tickets.resolved ?? []), ...(tickets.suppressed ?? [])]))
    expect(openTickets.delete(id)).toBe(true);
  for (const { finding, state } of tickets.problems ?? []) {
    expect(openTickets.has(finding.id)).toBe(state === 'ongoing');
    openTickets.add(finding.id);
  }
  expect(openTickets).toEqual(new Set(report.problems?.flatMap(({ findings }) => findings)));

  return {
    report,
    heard: [...told.keys()],
    subject: told.get('main')?.subject,
    subjectOf: (name: string) => told.get(name)?.subject,
    email: textOf('main'),
    textOf,
    chat: (JSON.parse(textOf('chat') || '{}').content?.description ?? '') as string,
    tickets,
    metrics: metricsIn(logs),
  };
}

test('a quiet night wakes nobody, and names the rules that are off', async () => {
  const { heard, subject, email, chat, tickets, metrics } = await play();
  expect(heard).toEqual(allBut('pager'));
  expect(subject).toBe(`svcaudit: no findings in ${ALL} clusters; 3 rules off`);
  for (const text of [email, chat, tickets.rulesOff]) expect(text).toContain('subnet-capacity');
  expect(metrics).toMatchObject({ Runs: 1, FleetMostlyUnread: 0, ClustersComplete: ALL });
});

test('a rollout breaks two dev clusters, which is one problem with its id, owner and link', async () => {
  moveTo('rolledOut', fleet.dev.slice(0, 2));
  const { report, heard, subject, email, chat, textOf } = await play();
  expect(heard).toEqual(allBut('sellers', 'pager'));
  expect(subject).toMatch(/^svcaudit: 1 new high \(monitoring\/collector\)/);
  expect(report.problems).toHaveLength(1);
  printed.rolloutId = report.problems?.[0]?.id ?? '';
  for (const text of [email, chat, textOf('observability')]) {
    expect(toldIn(text)).toEqual(['monitoring/collector']);
    expect(text).toMatch(/in 2 clusters, from the Argo CD application otel/i);
    expect(text).toMatch(/owner:? observability/i);
    expect(text).toContain(printed.rolloutId);
  }
  const linked = new URL(lineOf(email, 'Link:').slice('Link: '.length)).searchParams.get('prefix') ?? '';
  expect(await deployment.read(linked)).toContain('monitoring/collector');
});

test('it spreads to half the fleet, checkout breaks in production, and a quarter is unreachable', async () => {
  moveTo('rolledOut', [...fleet.dev.slice(0, QUARTER), ...fleet.prod.slice(0, QUARTER)]);
  moveTo('checkout', fleet.prod.slice(-1));
  const unreachable = fleet.dev.slice(QUARTER);
  for (const cluster of unreachable) cluster.cutOff();
  const { heard, subject, subjectOf, email, chat, tickets, textOf, metrics } = await play();
  expect(heard).toEqual(EVERYONE);
  expect(subject).toMatch(/^svcaudit: 1 new high \(shop\/checkout\), 1 spreading high; \d+ clusters not read/);

  printed.checkoutFix = lineOf(email, 'kubectl');
  expect(printed.checkoutFix).toContain(`cluster/${CHECKOUT_CLUSTER} -n shop patch service checkout`);
  for (const text of [email, chat]) {
    expect(toldIn(text)).toEqual(['shop/checkout', 'monitoring/collector']);
    expect(text).toContain(printed.checkoutFix);
    expect(text).toContain(`n ${HALF} clusters (${QUARTER} prod), from the Argo CD application otel`);
    expect(text).toContain(`spread from 2 to ${HALF} clusters`);
    expect(text).toContain('Clusters: prod-01, ');
    expect(text).toContain(printed.rolloutId);
    expect([count(text, 'Fix: '), count(text, 'could not be read'), count(text, 'NAT gateway')]).toEqual([2, 1, 1]);
  }
  for (const { name } of unreachable) expect(email).toContain(name);
  // Two screens of 40 lines, each of 100 columns.
  const rows = email.split('\n').reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 100)), 0);
  expect(rows).toBeLessThanOrEqual(80);

  expect(toldIn(textOf('sellers'))).toEqual(['shop/checkout']);
  expect(toldIn(textOf('observability'))).toEqual(['monitoring/collector']);
  for (const team of ['sellers', 'observability']) {
    expect(count(textOf(team), `- ${QUARTER} clusters were not read`)).toBe(1);
    expect(textOf(team)).not.toContain('NAT gateway');
  }
  expect([subjectOf('pager'), toldIn(textOf('pager'))]).toEqual([expect.stringContaining('clusters not read'), []]);
  expect([tickets.problems.length, tickets.uncheckedClusters.length]).toEqual([HALF + 1, QUARTER]);
  expect(metrics).toMatchObject({ FleetMostlyUnread: 0, ClustersFailed: QUARTER });
});

test('production is rolled back, and the problem says how far it has shrunk', async () => {
  moveTo('healthy', [...fleet.dev.slice(QUARTER), ...fleet.prod.slice(0, QUARTER)]);
  const { heard, subject, email, chat, tickets, textOf } = await play();
  expect(heard).toEqual(allBut('pager'));
  expect(subject).toMatch(/none new.*1 partly resolved/);
  for (const text of [email, chat, textOf('observability')])
    expect(text).toContain(`down from ${HALF} to ${QUARTER} clusters`);
  expect(toldIn(email)).toEqual(['shop/checkout', 'monitoring/collector']);
  expect(email).toContain('Read again: ');
  expect(tickets.resolved).toHaveLength(QUARTER);
  printed.snooze = lineOf(email, `svcaudit snooze ${printed.rolloutId}`);
});

test('a recheck after the printed fix resolves checkout, and no other team hears of it', async () => {
  await fleet.planes.checkout.shell(printed.checkoutFix, { context: fleet.prod.at(-1)?.arn });
  await waitForEndpoints(fleet.planes.checkout, 'shop/checkout', 1);
  const mistyped = await deployment.run({ cluster: [CHECKOUT_CLUSTER] });
  expect(mistyped.error).toMatchObject({
    errorType: 'InputError',
    errorMessage: expect.stringContaining('"clusters"?'),
  });

  const before = fleet.aws.calls.length;
  const { report, heard, subject, email, tickets, textOf, metrics } = await play({ clusters: [CHECKOUT_CLUSTER] });
  expect(fleet.aws.calls.slice(before).filter(({ action }) => action === 'DescribeCluster')).toHaveLength(1);
  expect(heard).toEqual(allBut('observability', 'pager'));
  expect(subject).toMatch(/^svcaudit: recheck of 1 cluster; .*1 resolved/);
  for (const text of [email, textOf('sellers')]) {
    expect(text).toMatch(/^[^=]*=+ RESOLVED =+\s+.*shop\/checkout/);
    expect(text).toContain(`Checked again: ${CHECKOUT_CLUSTER}`);
  }
  expect(tickets.resolved).toHaveLength(1);
  expect(report.clusters.filter(({ keptFrom }) => keptFrom === report.previousRunId)).toHaveLength(ALL - 1);
  expect(metrics).not.toHaveProperty('Runs');
});

test("the email's command snoozes the rollout, which closes its tickets and is news to nobody else", async () => {
  const script = `svcaudit() { "$NODE" "$CLI" "$@"; }\n${printed.snooze}`;
  const env = { ...fleet.aws.env, NODE: process.execPath, CLI: join(PROJECT_ROOT, 'dist/cli/svcaudit.js') };
  expect(await run('/bin/sh', ['-ec', script], { env })).toMatchObject({ status: 0 });

  const { report, heard, subject, email, tickets } = await play();
  expect(heard).toEqual(['main', 'tickets', 'observability']);
  expect(subject).not.toMatch(/high|resolved/);
  expect(email).toContain(`${QUARTER} findings are suppressed`);
  expect(tickets).toMatchObject({
    resolved: [],
    suppressed: Array(QUARTER).fill({ finding: { suppressed: { via: 'snooze', by: expect.any(String) } } }),
  });
  expect(report.warnings).toEqual([]);
});

test('the snoozed rollout reaches production again, and comes back', async () => {
  moveTo('rolledOut', fleet.prod.slice(0, 1));
  const { heard, subject, email, chat, textOf } = await play();
  expect(heard).toEqual(allBut('sellers', 'pager'));
  expect(subject).toMatch(/^svcaudit: 1 spreading high \(monitoring\/collector\)/);
  for (const text of [email, chat, textOf('observability')])
    expect(text).toContain('snoozed, but it spread to prod-01');
});

test('a blind night leads with that, resolves nothing, and gives the alarm its metric', async () => {
  for (const cluster of [...fleet.prod, ...fleet.dev]) cluster.cutOff();
  const { report, heard, subjectOf, email, tickets, metrics } = await play();
  expect(heard).toEqual(EVERYONE);
  for (const name of heard) expect(subjectOf(name)).toMatch(new RegExp(`^[^:]+: ${ALL} of ${ALL} clusters not read`));
  expect(email).toMatch(/^[^=]*=+ NOT CHECKED[^]*STILL OPEN[^]*unverified/);
  expect([count(email, 'NAT gateway'), tickets.resolved]).toEqual([1, []]);
  expect(metrics).toMatchObject({ Runs: 1, FleetMostlyUnread: 1, ClustersFailed: ALL });
  expect(report.trend.map(({ clusters, high }) => [clusters, high])).toEqual(
    [0, 2, HALF + 1, QUARTER + 1, 0, QUARTER + 1, QUARTER + 1].map((high) => [ALL, high]),
  );
});
