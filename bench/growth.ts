// `svcaudit scan` at Kubernetes' own limits and at a tenth of them, on replayed pages.
import type { ControlPlane } from '../test/lab/support';
import {
  type Cost,
  COST_COLUMNS,
  costCells,
  count,
  measure,
  measureScan,
  pathOf,
  say,
  table,
  targetTable,
} from './measure';
import { names, type Shape } from './objects';
import { startRecording, startReplay } from './replay';

const PODS_EACH = 15;

const LAYOUTS = {
  '50 Services a namespace': {},
  'one namespace': { oneNamespace: true },
  'one namespace, no selector matches': { oneNamespace: true, unmatched: true },
};

async function scanReplay(plane: ControlPlane, shape: Shape): Promise<Cost> {
  const replay = await startReplay(plane, shape);
  try {
    const expected = { services: shape.services, faults: shape.unmatched ? shape.services : 0 };
    await measureScan(replay.kubeconfig, expected);
    return await measureScan(replay.kubeconfig, expected);
  } finally {
    await replay.stop();
  }
}

async function explainReplay(plane: ControlPlane, shape: Shape): Promise<Cost> {
  const replay = await startReplay(plane, shape);
  try {
    const wanted = [`${names.namespace(0)}/${names.app(1)}`, '--kubeconfig', replay.kubeconfig];
    const command = [process.execPath, pathOf('../dist/cli/svcaudit.js'), 'explain', ...wanted];
    await measure(command);
    return await measure(command);
  } finally {
    await replay.stop();
  }
}

const row = (layout: string, services: number, cost: Cost) => [
  layout,
  count(services),
  count(services * PODS_EACH),
  ...costCells(cost),
];

export async function growth(scale: number): Promise<string> {
  const tenth = Math.ceil(1000 * scale);
  const results: { layout: string; small: Cost; large: Cost }[] = [];
  const explained: string[][] = [];
  for (const [layout, variation] of Object.entries(LAYOUTS)) {
    say(`Replaying: ${layout}`);
    const shape = { podsEach: PODS_EACH, ...variation };
    const plane = await startRecording(shape);
    try {
      const small = await scanReplay(plane, { ...shape, services: tenth });
      results.push({ layout, small, large: await scanReplay(plane, { ...shape, services: tenth * 10 }) });
      if (!('oneNamespace' in variation))
        explained.push(
          row('`explain` of one Service', tenth * 10, await explainReplay(plane, { ...shape, services: tenth * 10 })),
        );
    } finally {
      await plane.stop();
    }
  }

  const costs = table(
    ['Layout', 'Services', 'Pods', ...COST_COLUMNS],
    [
      ...results.flatMap(({ layout, small, large }) => [row(layout, tenth, small), row(layout, tenth * 10, large)]),
      ...explained,
    ],
  );
  const worst = (of: (result: (typeof results)[number]) => number) => Math.max(...results.map(of));
  const targets = targetTable([
    ['Seconds at the larger size, worst layout', worst(({ large }) => large.wall), 60],
    ['MB at the larger size, worst layout', worst(({ large }) => large.megabytes), 512],
    [
      'Times the time for ten times the objects, worst layout',
      worst(({ small, large }) => large.wall / small.wall),
      12,
    ],
  ]);
  return `${costs}\n\n${targets}`;
}
