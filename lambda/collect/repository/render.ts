import { createReadStream } from 'node:fs';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Snapshot } from '../../inputs/snapshot';
import { InputError, type UncheckedFile, unique } from '../../model';
import { type FileOptions, snapshotOf } from '../files';
import { readSources } from '../files/read-sources';
import { isLibrary, renderChart } from './charts';
import { isComponent, type Kustomization, withBases } from './kustomizations';
import { changesNothingJudged, findKustomize, patchesOf, renderKustomization } from './kustomize';
import type { MadeFrom } from './locate';
import { type Programs, RenderError } from './programs';
import { readRendered, type Rendered } from './read-rendered';

const MOST_AT_ONCE = 4;

/** Objects that are applied together, and so are judged together. */
export interface ObjectSet extends MadeFrom {
  /** The folder of its chart or kustomization. Plain files have none. */
  folder?: string;
  snapshot: Snapshot;
}

export interface Outcome {
  folder: string;
  set?: ObjectSet;
  unchecked?: UncheckedFile;
  /** It is a library chart or a component, which renders nothing on its own. */
  isPart?: boolean;
}

interface RenderOptions extends FileOptions {
  /** Without them nothing is rendered. */
  programs?: Programs;
}

async function attempt(
  what: Pick<UncheckedFile, 'kind' | 'path'>,
  madeFrom: MadeFrom,
  render: (programs: Programs) => Promise<Rendered>,
  options: RenderOptions,
): Promise<Outcome> {
  const folder = what.path;
  if (!options.programs) return { folder, unchecked: { ...what, reason: '--no-render is set', byChoice: true } };
  options.onProgress?.(`Rendering ${folder}`);
  try {
    const snapshot = await readRendered(await render(options.programs), options);
    return { folder, set: snapshot && { ...madeFrom, folder, snapshot } };
  } catch (error) {
    if (!(error instanceof RenderError)) throw error;
    return { folder, unchecked: { ...what, reason: error.message } };
  }
}

async function ofChart(path: string, options: RenderOptions): Promise<Outcome> {
  if (await isLibrary(path)) return { folder: path, isPart: true };
  return attempt(
    { kind: 'chart', path },
    { isChart: true },
    (programs) => renderChart(path, programs, options.namespace),
    options,
  );
}

async function asWritten(root: Kustomization, options: RenderOptions): Promise<ObjectSet | undefined> {
  const files = unique(withBases(root).flatMap(({ resources }) => resources));
  const sources = files.map((file) => ({ file, found: false, open: () => createReadStream(file) }));
  try {
    const { contents } = await readSources(sources, { ...options, allowEmpty: true, areManifests: true });
    // Two bases may define one name, each for its own namespace.
    if (contents.objects.store.replaced.size > 0) return undefined;
    const snapshot = snapshotOf(files, contents, options.now());
    return snapshot && { folder: root.folder, snapshot };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

async function ofKustomization(root: Kustomization, options: RenderOptions): Promise<Outcome> {
  const { folder } = root;
  if (isComponent(root)) return { folder, isPart: true };
  const render = (programs: Programs): Promise<Rendered> => renderKustomization(root, programs);
  const outcome = await attempt({ kind: 'kustomization', path: folder }, { patches: patchesOf(root) }, render, options);
  const hasProgram = options.programs && (await findKustomize(options.programs));
  if (hasProgram || !outcome.unchecked || !(await changesNothingJudged(root))) return outcome;
  const set = await asWritten(root, options);
  const reason = `${outcome.unchecked.reason}${set ? ', so only its resources were checked, as they are written' : ''}`;
  return { folder, set, unchecked: { ...outcome.unchecked, reason } };
}

export function renderAll(
  charts: Iterable<string>,
  kustomizations: readonly Kustomization[],
  options: RenderOptions,
): Promise<Outcome[]> {
  const limit = pLimit(Math.min(MOST_AT_ONCE, availableParallelism()));
  return Promise.all([
    ...[...charts].map((folder) => limit(ofChart, folder, options)),
    ...kustomizations.map((root) => limit(ofKustomization, root, options)),
  ]);
}
