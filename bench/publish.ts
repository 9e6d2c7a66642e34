// The publish step on a large fleet: a first night, and a second on which a tenth of the findings have changed.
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
      tags: { team: `team-${index % 10}` },
      network,
      coverage: COVERAGE,
    });
    write(workKeys.result(run.runId, audit.id), audit);
    return { identity: { id: audit.id, name } };
  });
  write(workKeys.plan(run.runId), { ...run, unread: [], clusters: planned });
  return run.runId;
}

export async function publish(scale: number): Promise<string> {
  const clusters = Math.ceil(5000 * scale);
  const { path, remove } = tempDir();
  const rows: string[][] = [];

  async function publishNight(number: number, name: string, resolved: number) {
    say(`Publishing: ${name}`);
    const runId = storeResults(join(path, 'store'), number, clusters);
    let sizes: string[] = [];
    const cost = await measure(
      [process.execPath, join(ROOT, BUILT, 'publish-step.js'), join(path, 'store'), runId],
      (stdout) => {
        const result = JSON.parse(stdout) as TrendPoint & { files: string[]; messages: number };
        const isWhole = result.high + result.medium + result.low === clusters * FINDINGS_EACH && result.messages === 11;
        if (!isWhole || result.resolved !== resolved) throw new Error(`The publish step gave ${stdout}`);
        sizes = result.files.map((file) => count(statSync(file).size / 2 ** 20));
      },
    );
    rows.push([name, count(clusters), count(clusters * FINDINGS_EACH), ...costCells(cost), ...sizes]);
    return cost;
  }

  try {
    await bundle(BUILT, {
      entryPoints: ['bench/publish-step.ts'],
      format: 'esm',
      banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    });
    await publishNight(1, 'First night', 0);
    const { wall, megabytes } = await publishNight(2, 'Compared with the first', clusters * CHANGED_EACH);
    const costs = table(
      ['Publish', 'Clusters', 'Findings', ...COST_COLUMNS, 'report.json, MB', 'report.html, MB'],
      rows,
    );
    const targets = targetTable([
      ['Seconds, with a previous run', wall, 60],
      ['MB, with a previous run', megabytes, 1000],
    ]);
    return `${costs}\n\n${targets}`;
  } finally {
    await remove();
  }
}
