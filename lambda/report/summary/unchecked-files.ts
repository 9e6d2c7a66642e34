// The charts, kustomizations and files of a repository that could not be judged.
import { type ClusterReport, groupBy, listOf, plural, type UncheckedFile } from '../../model';
import { sentence } from './alike-errors';
import type { Unchecked } from './unchecked-entry';

const NAMED = 100;

/** Such as "2 charts and 1 file not checked". */
export function uncheckedFilesClause(files: readonly UncheckedFile[]): string {
  const counts = [...groupBy(files, ({ kind }) => kind)].map(([kind, some]) => plural(some.length, kind));
  return `${listOf(counts)} not checked`;
}

export function ofUncheckedFiles(cluster: ClusterReport): Unchecked[] {
  const alike = groupBy(cluster.uncheckedFiles ?? [], ({ kind, reason }) => `${kind} ${reason}`);
  return [...alike.values()].flatMap((files) => {
    const [first] = files;
    if (!first) return [];
    const paths = files.map(({ path }) => path);
    return {
      kind: first.byChoice ? 'off' : 'unread',
      title: `The ${first.kind}${files.length > 1 ? 's' : ''} ${listOf(paths, NAMED)}`,
      detail: `The cause: ${sentence(first.reason)}`,
      clusters: [cluster],
    };
  });
}
