// The publish step on a large fleet: a first night, and a second on which a tenth of the findings have changed.
// A fifth of that fleet is then published with few settings, and with many.
import { createHash } from 'node:crypto';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { INPUT_NAMES } from '../lambda/inputs';
import type { AuditFinding } from '../lambda/model/audit';
import type { TrendPoint } from '../lambda/model/report';
import { RULES } from '../lambda/rules';
import { workKeys } from '../lambda/run/work';
import { bundle, ROOT } from '../scripts/build/bundle';
import { tempDir } from '../test/lab/support';
import { cluster, night } from '../test/support/audits';
import { COST_COLUMNS, costCells, count, measure, say, table, targetTable } from './measure';

const BUILT = '.lab/bench';
const FINDINGS_EACH = 20;
const CHANGED_EACH = 2;
const COVERAGE = { rules: RULES.map(({ id }) => id), inputs: [...INPUT_NAMES] };

const hash = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 20);

const FORMATS = ['text', 'json', 'chat'];

const TEN_ROUTES = Array.from({ length: 10 }, (_, team) => ({
  name: `team-${team}`,
  format: FORMATS[team % FORMATS.length],
  ...(team % 2 ? { tags: { team: `team-${team}` } } : { namespaces: [`team-${team}-*`] }),
}));

/** Half choose a hundredth of the clusters, and half a 160th of the namespaces. */
const MANY_ROUTES = Array.from({ length: 200 }, (_, nth) => ({
  name: `route-${nth}`,
  format: FORMATS[nth % FORMATS.length],
  when: 'always',
  ...(nth < 100
    ? { tags: { unit: `unit-${nth}` } }
    : { namespaces: [`team-${nth % 10}-${Math.floor(nth / 10) - 10}*`] }),
}));

const MANY_SUPPRESSIONS = Array.from({ length: 300 }, (_, nth) => ({
  reason: 'Known',
  ...[{ cluster: `*-${nth}`, rule: 'selector-*' }, { namespace: `sandbox-${nth}-*` }, { tags: { unit: `*-${nth}` } }][
    nth % 3
  ],
}));

interface Variant {
  name: string;
  settings: { notify: { routes: object[] }; suppress?: object[] };
}

const USUAL: Variant = { name: '10 routes', settings: { notify: { routes: TEN_ROUTES } } };
const LONG_SETTINGS: Variant[] = [
  { name: '300 `suppress` entries', settings: { ...USUAL.settings, suppress: MANY_SUPPRESSIONS } },
  { name: '200 routes', settings: { notify: { routes: MANY_ROUTES } } },
];

function finding(clusterName: string, index: number): AuditFinding {
  const id = hash(`${clusterName} ${index}`);
  const [namespace, name] = [`team-${index % 10}-${id.slice(0, 4)}`, `checkout-${id.slice(4, 12)}`];
  const kubectl = `kubectl --context ${clusterName} -n ${namespace}`;
  const pods = [1, 2, 3].map((pod) => `${name}-7d4b9c-${hash(`${id} ${pod}`).slice(0, 5)}`);
  return {
    id,
    rule: 'target-port-unresolved',
    severity: (['high', 'medium', 'medium', 'low'] as const)[index % 4] ?? 'low',
    object: { kind: 'Service', namespace, name },
    message: `The Service sends port 80 to a port named "http", which none of its 3 Pods has, so it has no endpoints. ${name}-7d4b9c-x2k4f has: web (8080/TCP) and metrics (9090/TCP).`,
    variant: 'noPodHasIt',
    related: pods.map((pod) => ({ kind: 'Pod', namespace, name: pod })),
    restsOn: ['services', 'pods', 'endpointSlices', 'endpoints'].map((input) => `${input}/${namespace}`),
    evidence: {
      selector: `app.kubernetes.io/name=${name},app.kubernetes.io/instance=${namespace}`,
      pods,
      ports: ['web (8080/TCP)', 'metrics (9090/TCP)'],
    },
    fix: [
      {
        text: `Helm's release ${namespace}/${name} manages the Service: change spec.ports[0].targetPort in its chart, or the next upgrade undoes the fix.`,
      },
      {
        text: 'Send the port to the name that the Pods have.',
        command: `${kubectl} patch service ${name} --type json -p '[{"op":"replace","path":"/spec/ports/0/targetPort","value":"web"}]'`,
      },
    ],
  };
}

/** Leaves what the plan step and the workers would have, and gives the run's id. */
function storeResults(folder: string, number: number, clusters: number): string {
  const run = night(number, []);
  const write = (key: string, value: unknown) => {
    mkdirSync(dirname(join(folder, key)), { recursive: true });
    writeFileSync(join(folder, key), JSON.stringify(value));
  };
  const planned = Array.from({ length: clusters }, (_, index) => {
    const name = `cluster-${index}`;
    const findings = Array.from({ length: FINDINGS_EACH }, (_, offset) =>
      finding(name, number * CHANGED_EACH + offset),
    );
    const network = {
      service: [{ cidr: '172.20.0.0/16', used: 300, size: 65_534 }],
      pod: [],
      node: ['10.0.0.0/19'],
      vpc: ['10.0.0.0/16'],
      routes: ['10.8.0.0/16'],
    };
    const audit = cluster(name, findings, {
      account: `${111122220000 + (index % 500)}`,
      tags: { team: `team-${index % 10}`, unit: `unit-${index % 100}` },
      network,
      coverage: COVERAGE,
    });
    write(workKeys.result(run.runId, audit.id), audit);
    return { identity: { id: audit.id, name } };
  });
  write(workKeys.plan(run.runId), { ...run, unread: [], clusters: planned });
  return run.runId;
}

/** Publishes two nights, and gives the cost and the table's row of each. */
async function publishNights(clusters: number, { name, settings }: Variant) {
  const { path, remove } = tempDir();
  async function publishNight(number: number, resolved: number) {
    say(`Publishing: ${count(clusters)} clusters, ${name}, night ${number}`);
    const runId = storeResults(path, number, clusters);
    const command = [process.execPath, join(ROOT, BUILT, 'publish-step.js'), path, runId, JSON.stringify(settings)];
    let sizes: string[] = [];
    const cost = await measure(command, (stdout) => {
      const result = JSON.parse(stdout) as TrendPoint & { files: string[]; messages: number };
      const isWhole = result.high + result.medium + result.low === clusters * FINDINGS_EACH;
      const isTold = result.messages === settings.notify.routes.length + 1;
      if (!isWhole || !isTold || result.resolved !== resolved) throw new Error(`The publish step gave ${stdout}`);
      sizes = result.files.map((file) => count(statSync(file).size / 2 ** 20));
    });
    const fleet = [count(clusters), count(clusters * FINDINGS_EACH)];
    return { cost, row: [name, String(number), ...fleet, ...costCells(cost), ...sizes] };
  }
  try {
    return { first: await publishNight(1, 0), second: await publishNight(2, clusters * CHANGED_EACH) };
  } finally {
    await remove();
  }
}

export async function publish(scale: number): Promise<string> {
  await bundle(BUILT, {
    entryPoints: ['bench/publish-step.ts'],
    format: 'esm',
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  });
  const { first, second } = await publishNights(Math.ceil(5000 * scale), USUAL);
  const fifth = Math.ceil(1000 * scale);
  const usual = (await publishNights(fifth, USUAL)).second;
  const long = [];
  for (const variant of LONG_SETTINGS) long.push((await publishNights(fifth, variant)).second);

  const costs = table(
    ['Settings', 'Night', 'Clusters', 'Findings', ...COST_COLUMNS, 'report.json, MB', 'report.html, MB'],
    [first, second, usual, ...long].map(({ row }) => row),
  );
  const targets = targetTable([
    ['Seconds, with a previous run', second.cost.wall, 60],
    ['MB, with a previous run', second.cost.megabytes, 1000],
    ['Times the CPU with long settings', Math.max(...long.map(({ cost }) => cost.cpu)) / usual.cost.cpu, 2.5],
  ]);
  return `${costs}\n\n${targets}`;
}
