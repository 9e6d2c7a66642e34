// The files of a scan that belong to no chart and no kustomization.
import type { Snapshot } from '../../inputs/snapshot';
import { InputError, listOf, plural, STDIN, type UncheckedFile, unique } from '../../model';
import { type FileOptions, snapshotOf } from '../files';
import type { ObjectGroup } from '../files/coverage';
import { firstMalformedOf, readSources, type SourceOptions, type SourcesRead } from '../files/read-sources';
import type { InputFile } from '../files/sources';

export interface PlainFiles extends SourcesRead {
  snapshot?: Snapshot;
  notes: string[];
}

const isDump = ({ form, hasLiveObjects, hasAppliedObjects, size }: ObjectGroup): boolean =>
  hasLiveObjects || (form !== 'documents' && (hasAppliedObjects || size === 0));

/** What a damaged dump lacks would look as if it were gone from the cluster, so none of it is judged. */
function withoutDump(read: SourcesRead, damaged: UncheckedFile): PlainFiles {
  const reason = `${damaged.path} cannot be read, and may be a part of the same dump`;
  const files = unique(read.contents.groups.map(({ file }) => file));
  const rest = files.map((path): UncheckedFile => ({ kind: 'file', path, reason }));
  return { ...read, unchecked: [...read.unchecked, ...rest], notes: [] };
}

/** A malformed file does not spoil the manifests around it, and in a repository neither does a dump. */
export async function readPlainFiles(
  paths: readonly string[],
  sources: readonly InputFile[],
  options: FileOptions & SourceOptions & { isRepository: boolean },
): Promise<PlainFiles> {
  const { isRepository } = options;
  const read = await readSources(sources, { ...options, setsAsideMalformed: true });
  const snapshot = snapshotOf(paths, read.contents, options.now());
  const { groups, objects } = read.contents;
  const dumps = new Set(groups.filter(isDump).map(({ file }) => file));
  const isMixed =
    isRepository &&
    !options.areManifests &&
    snapshot?.origin === 'files' &&
    objects.hasDraftWorkloads &&
    dumps.size > 0 &&
    groups.some(({ file }) => !dumps.has(file)) &&
    sources.every(({ file, found }) => found || !(dumps.has(file) || file === STDIN));
  if (!isMixed) {
    const malformed = firstMalformedOf(read);
    if (malformed && snapshot?.origin !== 'manifests') {
      if (!isRepository) throw new InputError(malformed.reason);
      return withoutDump(read, malformed);
    }
    const hasUnreadFiles = snapshot?.origin === 'manifests' && read.unchecked.length > 0;
    return { ...read, snapshot: hasUnreadFiles ? { ...snapshot, hasUnreadFiles } : snapshot, notes: [] };
  }
  const manifests = sources.filter(({ file }) => !dumps.has(file));
  const note = `Passed over ${plural(dumps.size, 'dump')} among the manifests, to be scanned apart: ${listOf([...dumps])}`;
  return { ...(await readPlainFiles(paths, manifests, { ...options, areManifests: true })), notes: [note] };
}
