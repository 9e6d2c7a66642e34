// The whole of `svcaudit scan` on clusters in which a rule fires on everything, against healthy ones of as many objects.
import pLimit from 'p-limit';
import type { Report } from '../../lambda/model';
import { cachedMatcher } from '../../lambda/model/glob';
import { type Cost, count, measure, median, pathOf, say, table, targetTable } from '../measure';
import { type NamedShape, SHAPES } from './all';
import { serve } from './serve';
import { healthy, type Shape } from './shape';

const TARGET = { timesTheCpu: 2.5, megabytes: 512 };

/** The sizes of the healthy clusters, as multiples of the shapes' size. Between them, cost is taken to be linear. */
const HEALTHY_SIZES = [0, 0.4, 1, 2];

/** A scan that confirms its faults pauses for seconds. Its CPU time does not count that, and the other scan goes on. */
const SCANS_AT_ONCE = 2;

type Measured = Cost & { objects: number; findings: number };

async function scanOf(shape: Shape & { name: string; rule?: string }, size: number, rounds = 1): Promise<Measured> {
  const { objects, args, stop } = await serve(shape, size);
  const options = '--format json --fail-on never --grace 0s'.split(' ');
  const command = [process.execPath, pathOf('../dist/cli/svcaudit.js'), 'scan', ...args, ...options];
  let findings = 0;
  function check(stdout: string) {
    const { clusters } = JSON.parse(stdout) as Report;
    const all = clusters.flatMap((cluster) => cluster.findings);
    findings = all.length;
    const own = all.filter(({ rule }) => rule === shape.rule).length;
    const isAsMeant = shape.rule ? own >= (shape.findings?.(size) ?? size) : findings === 0;
    if (isAsMeant && clusters.every(({ status }) => status === 'complete')) return;
    const [{ status, error, skipped } = {}] = clusters;
    throw new Error(`${shape.name} gave ${JSON.stringify({ status, error, skipped, own, first: all[0]?.message })}.`);
  }
  try {
    const costs: Cost[] = [];
    while (costs.length < rounds) costs.push(await measure(command, check));
    return { ...median(costs), objects, findings };
  } finally {
    await stop();
  }
}

/** Gives the CPU time of a healthy cluster of any number of objects, read in the same way as these shapes. */
async function healthyCost(size: number, saved: Shape['saved']): Promise<(objects: number) => number> {
  const points = await pLimit(SCANS_AT_ONCE).map(HEALTHY_SIZES, (multiple) =>
    scanOf({ name: 'The healthy cluster', objects: healthy, saved }, Math.ceil(size * multiple) + 1, 3),
  );
  return (objects) => {
    const above = points.find((point) => point.objects >= objects);
    const below = points.findLast((point) => point.objects < objects);
    if (!above || !below) throw new Error(`No healthy cluster was measured with ${objects} objects.`);
    return below.cpu + ((above.cpu - below.cpu) * (objects - below.objects)) / (above.objects - below.objects);
  };
}

async function measureAll(chosen: NamedShape[], size: number, saved?: Shape['saved']) {
  if (chosen.length === 0) return [];
  say(`Healthy clusters, ${saved ? 'saved' : 'live'}`);
  const cpuIfHealthy = await healthyCost(size, saved);
  return pLimit(SCANS_AT_ONCE).map(chosen, async (shape) => {
    say(`Shape: ${shape.name}`);
    const cost = await scanOf(shape, size);
    return { ...cost, name: shape.name, ratio: cost.cpu / cpuIfHealthy(cost.objects) };
  });
}

/** `patterns` choose shapes by name. */
export async function shapes(scale: number, patterns = ['*']): Promise<string> {
  const size = 2 * Math.ceil(2500 * scale);
  const isChosen = cachedMatcher(patterns);
  const chosen = SHAPES.filter(({ name }) => isChosen(name));
  if (chosen.length === 0)
    throw new Error(`No shape has that name. There are: ${SHAPES.map(({ name }) => name).join(', ')}.`);
  const results = [
    ...(await measureAll(
      chosen.filter(({ saved }) => !saved),
      size,
    )),
    ...(await measureAll(
      chosen.filter(({ saved }) => saved),
      size,
      () => ({}),
    )),
  ].sort((a, b) => b.ratio - a.ratio);

  const costs = table(
    [`Shape, at ${count(size)}`, 'Objects', 'Findings', 'CPU, s', 'Times a healthy cluster', 'Peak memory, MB'],
    results.map(({ name, objects, findings, cpu, ratio, megabytes }) => [
      `\`${name}\``,
      count(objects),
      count(findings),
      cpu.toFixed(1),
      ratio.toFixed(1),
      count(megabytes),
    ]),
  );
  const worst = (key: 'ratio' | 'megabytes') => Math.max(...results.map((result) => result[key]));
  const targets = targetTable([
    ['Times the CPU of a healthy cluster, worst shape', worst('ratio'), TARGET.timesTheCpu],
    ['MB, worst shape', worst('megabytes'), TARGET.megabytes],
  ]);
  return `${costs}\n\n${targets}`;
}
