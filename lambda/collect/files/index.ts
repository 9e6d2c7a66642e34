import { basename, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import type { Snapshot } from '../../inputs/snapshot';
import { type ClusterIdentity, InputError, listOf, STDIN } from '../../model';
import { assemble } from './assemble';
import type { Contents } from './contents';
import { notesOf, notesOnOwners, notesOnReplaced, unknownKindsOf } from './notes';
import { FileProblem } from './problem';
import { readSources } from './read-sources';
import { findSources } from './sources';

export interface FileOptions {
  stdin: Readable;
  now: () => Date;
  /** The annotations to keep, since they may name an owner. */
  ownerKeys?: readonly string[];
  /** For objects that name none, as with kubectl's -n. */
  namespace?: string;
  onProgress?: (status: string) => void;
}

export interface FileCluster {
  identity: ClusterIdentity;
  snapshot: Snapshot;
  /** Remarks for standard error. */
  notes: string[];
}

/** Unless the files name their cluster, all dumps are of one, so that history outlives a change of file name. */
export function identityOf(paths: readonly string[], { cluster, context, inputs }: Snapshot): ClusterIdentity {
  if (cluster) return cluster;
  const eks = inputs.eks?.state === 'read' ? inputs.eks.items[0] : undefined;
  const [, , , region, account] = eks?.arn?.split(':') ?? [];
  if (eks) return { id: eks.arn ?? eks.name, name: eks.name, account, region };
  const names = paths.map((path) => (path === '-' ? 'stdin' : basename(resolve(path))));
  return { id: context ?? 'files', name: context ?? listOf(names, 1) };
}

const placeOf = (paths: readonly string[]): string => listOf(paths.map((path) => (path === '-' ? STDIN : path)));

/** The Snapshot that the files were, or that they add up to. Undefined if they hold nothing that a rule reads. */
export function snapshotOf(paths: readonly string[], contents: Contents, now: Date): Snapshot | undefined {
  let snapshot: Snapshot;
  try {
    snapshot = assemble(contents, now);
  } catch (error) {
    throw error instanceof FileProblem ? new InputError(`${placeOf(paths)}: ${error.message}`) : error;
  }
  if (Object.keys(snapshot.inputs).length === 0) return contents.saved?.snapshot;
  if (!contents.saved) return snapshot;
  throw new InputError(`${contents.saved.file}: a snapshot is a whole cluster, so give it without other dumps`);
}

export function nothingToCheck(paths: readonly string[], contents: Contents, more = ''): InputError {
  const found = contents.unknownKinds.size > 0 ? `, only ${unknownKindsOf(contents)}` : '';
  return new InputError(
    `${placeOf(paths)}: no object of a kind that svcaudit checks${found}; start with kubectl get services -A -o yaml${more}`,
  );
}

/** Reads all of the paths as one cluster, and renders nothing. `-` is standard input. */
export async function readFiles(paths: readonly string[], options: FileOptions): Promise<FileCluster> {
  const { sources, others } = await findSources(paths, options.stdin);
  const read = await readSources(sources, options);
  const snapshot = snapshotOf(paths, read.contents, options.now());
  if (!snapshot)
    throw nothingToCheck(paths, read.contents, read.unchecked.length > 0 ? ', or render the templates' : '');
  const notes = [
    ...notesOf(read, others),
    ...notesOnReplaced([...read.contents.objects.store.replaced]),
    ...read.unchecked.map(({ path, reason }) => `Passed over ${path}: ${reason}`),
    ...notesOnOwners(snapshot, options.ownerKeys ?? []),
  ];
  return { identity: identityOf(paths, snapshot), snapshot, notes };
}
