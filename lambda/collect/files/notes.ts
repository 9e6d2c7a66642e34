import type { Snapshot } from '../../inputs/snapshot';
import { listOf, plural } from '../../model';
import type { Contents, Tally } from './contents';
import type { Replacement } from './item-store';
import type { SourcesRead } from './read-sources';

const MOST_REPLACED = 10;

export function unknownKindsOf({ unknownKinds }: Contents): string {
  const mostFirst = [...unknownKinds].sort(([, a], [, b]) => b - a);
  const counted = mostFirst.map(([kind, count]) => `${kind} (${count})`);
  return listOf(counted, 5);
}

/** What was passed over, so that nobody takes it for checked. `unopened` are the files that are not named as YAML or JSON. */
export function notesOf({ contents, otherFiles, emptyFiles }: SourcesRead, unopened: readonly string[]): string[] {
  const others = { count: otherFiles.count + unopened.length, first: unopened[0] ?? otherFiles.first };
  const passedOver = ({ count, first }: Omit<Tally, 'add'>, one: string, what: string): string | false =>
    count > 0 && `Passed over ${plural(count, one)} ${what}${count === 1 ? ':' : ', the first at'} ${first}`;
  const unknown = [...contents.unknownKinds.values()].reduce((sum, count) => sum + count, 0);
  const { misnamed } = contents;
  const withTwoUids = [...contents.objects.store.withTwoUids];
  return [
    emptyFiles.length > 0 &&
      `Passed over ${plural(emptyFiles.length, 'empty file')}, such as a kubectl that fails leaves behind: ${listOf(emptyFiles, 5)}`,
    unknown > 0 && `Passed over ${plural(unknown, 'object')} that no rule reads: ${unknownKindsOf(contents)}`,
    passedOver(others, 'file', 'with no Kubernetes YAML or JSON'),
    passedOver(contents.foreignDocuments, 'document', 'with no kind'),
    passedOver(contents.strayLines, 'line', 'of other text'),
    misnamed.count > 0 &&
      `Kubernetes would refuse the name or namespace of ${plural(misnamed.count, 'object')}, the first at ${misnamed.first}`,
    withTwoUids.length > 0 &&
      `The files may be of different clusters or times: they have two UIDs for ${listOf(withTwoUids)}. The newer copy counts`,
  ].filter((note) => note !== false);
}

export function notesOnReplaced(replaced: readonly (readonly [string, Replacement])[]): string[] {
  const listed = replaced
    .slice(0, MOST_REPLACED)
    .map(
      ([object, { earlier, later }]) =>
        `${object} is at ${earlier} and differently at ${later}. Only the latter counts`,
    );
  const unlisted = replaced.length - listed.length;
  return unlisted > 0 ? [...listed, `The same goes for ${plural(unlisted, 'more object')}`] : listed;
}

/** A saved snapshot has only the annotations that the settings named when it was taken. */
export function notesOnOwners({ ownerKeys: kept }: Snapshot, wanted: readonly string[]): string[] {
  const lacking = kept ? wanted.filter((key) => !kept.includes(key)) : [];
  if (lacking.length === 0) return [];
  return [
    `The snapshot was taken without ${listOf(lacking)} in owners.keys, so it has such labels but no such annotations. ` +
      'Take it again with these settings.',
  ];
}
