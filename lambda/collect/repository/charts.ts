import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { parseYaml } from '../../model/yaml';
import { dig } from '../files/kinds';
import { inScratchFolder, type Programs, RenderError } from './programs';
import type { Rendered } from './read-rendered';
import { readSmallFile } from './small-files';

const CHART_FILE = 'Chart.yaml';
const CHART_PART = /^(templates|charts|crds|ci|(Chart|requirements)\.yaml|values.*\.(ya?ml|json))$/;
const RELEASE_NAME = /^[a-z\d]([a-z\d-]{0,51}[a-z\d])?$/;

/** Whether a file is a part of one of these charts, which only Helm can read. A subchart is a part of its parent. */
export function isPartOfChart(charts: ReadonlySet<string>, file: string): boolean {
  for (let part = file; part !== dirname(part); part = dirname(part)) {
    if (charts.has(dirname(part)) && CHART_PART.test(basename(part))) return true;
  }
  return false;
}

/** The folders of the charts among these files, without their subcharts. */
export function chartsAmong(files: readonly string[]): Set<string> {
  const all = new Set(files.filter((file) => basename(file) === CHART_FILE).map((file) => dirname(file)));
  return new Set([...all].filter((folder) => !isPartOfChart(all, folder)));
}

/** What is wrong with Chart.yaml is left for Helm to say. */
async function describe(folder: string): Promise<unknown> {
  try {
    return parseYaml((await readSmallFile(join(folder, CHART_FILE))) ?? '', { allowDuplicateKeys: true });
  } catch {
    return undefined;
  }
}

export const isLibrary = async (folder: string): Promise<boolean> => dig(await describe(folder), 'type') === 'library';

/** Helm starts a template's path with the chart's name. One from a packed subchart has no file of its own. */
function fileOfTemplate(folder: string, template = ''): string {
  const file = join(folder, ...template.split('/').slice(1));
  const isOwn = template.includes('/') && !relative(folder, file).startsWith(`..${sep}`) && existsSync(file);
  return isOwn ? file : join(folder, CHART_FILE);
}

/** Renders a chart with its default values, as a release that is named after it. */
export async function renderChart(folder: string, programs: Programs, namespace = 'default'): Promise<Rendered> {
  const helm = await programs.find('helm');
  if (!helm) throw new RenderError('helm is not on the PATH');
  const name = dig(await describe(folder), 'name');
  const release = typeof name === 'string' && RELEASE_NAME.test(name) ? name : 'release';
  // A schema may refer to a URL, which Helm would fetch.
  const args = ['template', release, resolve(folder), `--namespace=${namespace}`, '--skip-schema-validation'];
  const output = await inScratchFolder((scratch) => programs.output(helm, args, scratch)).catch((error: unknown) => {
    const missing = /missing in charts\/ directory: (.*)/.exec(String(error))?.[1];
    if (missing === undefined) throw error;
    throw new RenderError(`it lacks the charts that it depends on (${missing}). Run "helm dependency build" first`);
  });
  return { output, fileOf: (_, template) => fileOfTemplate(folder, template) };
}
