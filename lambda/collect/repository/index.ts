// Reads what `scan` is given. A dump is one set of objects, and a repository has one for each thing that it deploys.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { KubeObject } from '../../inputs';
import type { Snapshot } from '../../inputs/snapshot';
import { type ClusterIdentity, listOf, plural, type UncheckedFile } from '../../model';
import { type FileOptions, identityOf, nothingToCheck } from '../files';
import { assemble } from '../files/assemble';
import { Contents } from '../files/contents';
import { notesOf, notesOnOwners, notesOnReplaced } from '../files/notes';
import { findSources, type InputFile } from '../files/sources';
import { chartsAmong, isPartOfChart } from './charts';
import { filesOf, keyOf, splitByCopies } from './copies';
import { type Kustomization, kustomizationsAmong, outermost, withBases } from './kustomizations';
import { readPlainFiles } from './plain-files';
import { Programs } from './programs';
import { type ObjectSet, type Outcome, renderAll } from './render';

export type { ObjectSet };

export interface RepositoryOptions extends FileOptions {
  exclude?: readonly string[];
  allowEmpty?: boolean;
  /** Without this nothing is rendered. The time is for each chart or kustomization. */
  render?: { env: NodeJS.ProcessEnv; timeoutMs: number };
}

export interface Repository {
  identity: ClusterIdentity;
  sets: ObjectSet[];
  unchecked: UncheckedFile[];
  /** Whether another file, which was read later, defines an object of this kind and name. */
  isRedefined: (object: KubeObject) => boolean;
  /** Remarks for standard error. */
  notes: string[];
}

/** A source archive has no .git, but keeps its .gitignore. */
const isCheckout = (folder: string): boolean => ['.git', '.gitignore'].some((name) => existsSync(join(folder, name)));

const ARCHIVE = /\.(tar|tar\.gz|tgz|zip)$/i;

/** A file that was named is read as it is, even if a chart or a kustomization has it too. */
function plainAmong(sources: InputFile[], charts: ReadonlySet<string>, kustomizations: Kustomization[]): InputFile[] {
  const used = kustomizations.flatMap(withBases).flatMap(({ files }) => files);
  const real = new Set(used.filter((file) => existsSync(file)).map((file) => realpathSync(file)));
  const isUsed = (file: string): boolean => real.size > 0 && existsSync(file) && real.has(realpathSync(file));
  return sources.filter(({ file, found }) => !found || !(isPartOfChart(charts, file) || isUsed(file)));
}

function redefinitionsIn(snapshots: readonly Snapshot[]): Repository['isRedefined'] {
  const manifests = snapshots.filter(({ origin }) => origin === 'manifests');
  const lastFiles = new Map(manifests.flatMap((snapshot) => [...filesOf(snapshot)]));
  return (object) => (lastFiles.get(keyOf(object)) ?? object.source?.file) !== object.source?.file;
}

function notesOnRendering(outcomes: readonly Outcome[]): string[] {
  const named = (some: Outcome[]): string => listOf(some.map(({ folder }) => folder));
  const rendered = outcomes.filter(({ set, unchecked }) => set && !unchecked);
  const parts = outcomes.filter(({ isPart }) => isPart);
  const empty = outcomes.filter(({ set, unchecked, isPart }) => !set && !unchecked && !isPart);
  return [
    rendered.length > 0 && `Rendered ${named(rendered)}`,
    empty.length > 0 && `Nothing that a rule reads is rendered by ${named(empty)}`,
    parts.length > 0 &&
      `Passed over ${plural(parts.length, 'library chart or unused component', 'library charts or unused components')}: ${named(parts)}`,
  ].filter((note) => note !== false);
}

export async function readRepository(paths: readonly string[], options: RepositoryOptions): Promise<Repository> {
  const { sources, others, excluded } = await findSources(paths, options.stdin, options.exclude);
  const found = [...sources.flatMap(({ file, found }) => (found ? file : [])), ...others];
  const charts = chartsAmong(found);
  const kustomizations = await kustomizationsAmong(found.filter((file) => !isPartOfChart(charts, file)));
  const folders = paths.filter((path) => path !== '-' && !sources.some(({ file }) => file === path));
  const isRendered = charts.size + kustomizations.length > 0;
  const isRepository = isRendered || folders.some(isCheckout);
  const read = await readPlainFiles(paths, plainAmong(sources, charts, kustomizations), { ...options, isRepository });
  const plain = read.snapshot;

  const { render } = options;
  const programs = render && isRendered ? await Programs.outside(folders, render.env, render.timeoutMs) : undefined;
  const outcomes = await renderAll(charts, outermost(kustomizations), { ...options, programs });
  const rendered = outcomes.flatMap(({ set }) => set ?? []);
  const unchecked = [...outcomes.flatMap((outcome) => outcome.unchecked ?? []), ...read.unchecked];
  if (!plain && rendered.length + unchecked.length === 0 && !options.allowEmpty) {
    const archives = others.filter((file) => ARCHIVE.test(file));
    const unpack = archives.length > 0 ? `, or unpack ${listOf(archives)}` : '';
    throw nothingToCheck(paths, read.contents, `${unpack}, or give --allow-empty`);
  }

  const { displaced, replaced } = read.contents.objects.store;
  const isSplit = plain?.origin === 'manifests';
  const empty = assemble(new Contents({ areManifests: true }), options.now());
  const snapshots = isSplit ? splitByCopies(plain, displaced) : [plain ?? (rendered.length > 0 ? [] : empty)].flat();
  return {
    identity: identityOf(paths, plain ?? empty),
    sets: [...snapshots.map((snapshot) => ({ snapshot })), ...rendered],
    unchecked,
    isRedefined: redefinitionsIn([...rendered.map(({ snapshot }) => snapshot), plain ?? empty]),
    notes: [
      ...notesOnRendering(outcomes),
      ...(excluded.length > 0 ? [`Left out by --exclude: ${listOf(excluded)}`] : []),
      ...read.notes,
      ...notesOf(read, others),
      ...notesOnReplaced([...replaced].filter(([, { isInOneFile }]) => isInOneFile || !isSplit)),
      ...notesOnOwners(plain ?? empty, options.ownerKeys ?? []),
    ],
  };
}
