// The whole of `svcaudit scan` on a real API server, beside three ways of merely listing what it reads.
import { join } from 'node:path';
import { kubernetesPrograms, startControlPlane } from '../test/lab/support';
import { output } from '../test/lab/support/processes';
import { etcdProgram } from '../test/lab/support/servers';
import { loadTable } from './load';
import {
  type Cost,
  COST_COLUMNS,
  costCells,
  count,
  measure,
  measureScan,
  median,
  pathOf,
  say,
  table,
  targetTable,
} from './measure';
import { fill, nodeCount, SERVICE_CIDR } from './objects';

const ROUNDS = 5;

export async function scan(scale: number): Promise<string> {
  const shape = { services: Math.ceil(5000 * scale), podsEach: 4 };
  const size = `${count(shape.services)} Services, ${count(shape.services * shape.podsEach)} Pods, ${nodeCount(shape)} Nodes`;
  const plane = await startControlPlane({ version: '1.34', serviceCidr: SERVICE_CIDR, controllerManager: false });
  try {
    say(`Creating ${size}`);
    await fill(plane, shape);
    const kubeconfig = plane.kubeconfig();
    const baseline = (name: string, ...args: string[]) =>
      measure([process.execPath, pathOf(`baselines/${name}.js`), ...args]);
    const rounds: Record<'ours' | 'typed' | 'bare', Cost[]> = { ours: [], typed: [], bare: [] };
    // In turns, so that a change in the machine's load falls on all of them.
    for (let round = 1; round <= ROUNDS; round++) {
      say(`Round ${round} of ${ROUNDS}`);
      rounds.bare.push(await baseline('bare-protobuf', plane.url, plane.tokens.admin, plane.ca));
      rounds.ours.push(await measureScan(kubeconfig, { services: shape.services, faults: 0 }));
      rounds.typed.push(await baseline('typed-client', kubeconfig));
    }
    say('kubectl');
    const get = ['get', 'services,endpoints,endpointslices,pods,nodes', '-A', '-o', 'json', '--kubeconfig', kubeconfig];
    const kubectl = await measure([join(await kubernetesPrograms(plane.version), 'kubectl'), ...get]);

    const [ours, typed] = [median(rounds.ours), median(rounds.typed)];
    const costs = table(
      [size, ...COST_COLUMNS],
      [
        ['`kubectl get -o json`', ...costCells(kubectl)],
        ['The official typed client, listing', ...costCells(typed)],
        ['`svcaudit scan`, the whole audit', ...costCells(ours)],
        ['A bare protobuf download', ...costCells(median(rounds.bare))],
      ],
    );
    const targets = targetTable([
      ['Wall time, against the typed client', ours.wall / typed.wall, 0.4],
      ['Peak memory, against the typed client', ours.megabytes / typed.megabytes, 0.25],
    ]);
    const [etcd = ''] = (await output(await etcdProgram(), ['--version'])).split('\n');
    return `${etcd}\n\n${costs}\n\n${targets}\n\n${await loadTable(plane)}`;
  } finally {
    await plane.stop();
  }
}
