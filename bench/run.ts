// npm run bench -- [--scale 0.1] [--shape GLOB] [NAME...]
import { cpus, loadavg, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import '../test/support/offline';
import { largeFleet, smallFleet } from './fleet';
import { growth } from './growth';
import { publish } from './publish';
import { scan } from './scan';
import { shapes } from './shapes';

/** Each gives its results as Markdown. At scale 1 it has the size that the docs state. */
const BENCHMARKS: Record<string, (scale: number) => Promise<string>> = {
  scan,
  growth,
  shapes: (scale) => shapes(scale, values.shape),
  publish,
  'large-fleet': largeFleet,
  'small-fleet': smallFleet,
};

const { values, positionals } = parseArgs({
  options: { scale: { type: 'string', default: '1' }, shape: { type: 'string', multiple: true } },
  allowPositionals: true,
});
const scale = Number(values.scale);
const known = Object.keys(BENCHMARKS);
if (!(scale > 0 && scale <= 1) || positionals.some((name) => !known.includes(name))) {
  console.error(`Usage: npm run bench -- [--scale FRACTION] [--shape GLOB] [${known.join('] [')}]`);
  process.exit(2);
}

const machine = `${cpus().length} cores (${cpus()[0]?.model.trim()}), ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`${machine}, Node.js ${process.versions.node}, load average ${loadavg()[0]?.toFixed(1)} at the start.\n`);
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (positionals.length === 0 || positionals.includes(name)) console.log(`${await benchmark(scale)}\n`);
}
