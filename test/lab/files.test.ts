import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readFiles } from '../../lambda/collect/files';
import { readCluster } from '../../lambda/collect/kubernetes';
import { httpsTransport } from '../../lambda/collect/kubernetes/https-transport';
import { type InputName, RESOURCE_INPUTS } from '../../lambda/inputs';
import { itemsOf, type Snapshot } from '../../lambda/inputs/snapshot';
import { coverage } from '../support/files';
import { type ControlPlane, scenarios, startControlPlane } from './support';

const now = () => new Date();
const KINDS = 'svc,pods,endpoints,endpointslices,deployments,nodes,servicecidrs';
const IN_A_DUMP = [
  'services',
  'pods',
  'deployments',
  'daemonSets',
  'replicaSets',
  'replicationControllers',
  'serviceEvents',
  'ingressEvents',
];

let plane: ControlPlane;
let live: Snapshot;

beforeAll(async () => {
  plane = await startControlPlane({ version: '1.34' });
  await scenarios.healthy(plane);
  await scenarios.endpointsStayEmpty(plane);
  // A controller may write a slice again at any time.
  await plane.stopControllers();
  const transport = httpsTransport({
    server: plane.url,
    ca: plane.ca,
    token: () => Promise.resolve(plane.tokens.admin),
  });
  live = await readCluster(transport, RESOURCE_INPUTS, { now, signal: AbortSignal.timeout(50_000) });
  transport.close();
});
afterAll(() => plane.stop());

let runs = 0;
/** Reads what a command wrote to OUT. */
async function collected(command: string) {
  const out = join(plane.dir, `out-${runs++}`);
  expect(await plane.shell(command.replaceAll('OUT', out))).toMatchObject({ status: 0 });
  return readFiles([out], { stdin: Readable.from([]), now });
}

function expectAsLive(snapshot: Snapshot, inputs: InputName[]) {
  // kubectl get leaves managedFields out.
  const comparable = (items: unknown) =>
    JSON.parse(
      JSON.stringify(items, (key, value: unknown) =>
        ['source', 'writers', 'changedAt'].includes(key) ? undefined : value,
      ),
    );
  for (const input of inputs) {
    expect(itemsOf(live, input)).not.toEqual([]);
    expect(comparable(itemsOf(snapshot, input))).toEqual(comparable(itemsOf(live, input)));
  }
}

test.each(['yaml', 'json', 'kyaml'])(
  'kubectl get -o %s, with its warnings, gives what a live reading gives',
  async (format) => {
    const { snapshot, notes } = await collected(`KUBECTL_KYAML=true kubectl get ${KINDS} -A -o ${format} > OUT 2>&1`);
    const inputs: InputName[] = [
      'services',
      'pods',
      'controlPlanePods',
      'endpoints',
      'endpointSlices',
      'deployments',
      'nodes',
      'serviceCidrs',
    ];
    expectAsLive(snapshot, inputs);
    expect(coverage({ snapshot })).toEqual(Object.fromEntries(inputs.map((input) => [input, 'all'])));
    expect(notes).toEqual([]);
  },
);

test('raw API lists do too, and kubectl version tells the version', async () => {
  const raw = ['services', 'pods'].map((resource) => `kubectl get --raw /api/v1/${resource}; `).join('');
  const { snapshot } = await collected(`(${raw} kubectl version) > OUT`);
  expectAsLive(snapshot, ['services', 'pods']);
  expect(snapshot.version).toBe(live.version);
});

test("the manual's command makes a dump that tells the version and the range", async () => {
  const [, command = ''] = /```sh\n([^]*?) > dump\.yaml/.exec(readFileSync('docs/files.md', 'utf8')) ?? [];
  const { snapshot } = await collected(`${command} > OUT`);
  expectAsLive(snapshot, ['services', 'pods', 'endpointSlices', 'serviceCidrs']);
  expect(snapshot.version).toBe(live.version);
});

test('a dump of one namespace covers that one', async () => {
  const read = await collected('kubectl get svc,pods -n shop -o yaml > OUT');
  expect(coverage(read)).toEqual({ services: ['shop'], pods: ['shop'] });
});

describe.each(['> OUT', '-o yaml > OUT', '--output-directory OUT', '-o yaml --output-directory OUT'])(
  'cluster-info dump %s',
  (output) => {
    const covering = (scope: unknown) => ({
      ...Object.fromEntries(IN_A_DUMP.map((input) => [input, scope])),
      nodes: 'all',
      controlPlanePods: 'all',
    });

    test('covers two namespaces, and has no endpoints', async () => {
      expect(coverage(await collected(`kubectl cluster-info dump ${output}`))).toEqual(
        covering(['default', 'kube-system']),
      );
    });

    test('covers all with -A', async () => {
      const read = await collected(`kubectl cluster-info dump -A ${output}`);
      expect(coverage(read)).toEqual(covering('all'));
      expectAsLive(read.snapshot, ['services', 'pods', 'controlPlanePods', 'deployments', 'nodes']);
    });
  },
);
