// The second look at AWS. It asks only about the objects that the doubted faults concern.
import type { Suspect } from '../engine/judge';
import { followedBy, type InputName, isResourceInput, type KubeObject } from '../inputs';
import { AWS_INPUT_NAMES } from '../inputs/aws';
import { type Input, type Inputs, itemsOf, type Snapshot } from '../inputs/snapshot';
import { type ObjectRef, qualifiedName } from '../model';

/** Reads those of the wanted inputs that come from AWS. Some are read from the cluster's own, which are in `known`. */
export type AwsReader = (wanted: readonly InputName[], signal: AbortSignal, known?: Inputs) => Promise<Inputs>;

const keyOf = (object: ObjectRef): string => `${object.kind}/${qualifiedName(object)}`;

/** Fresh items replace the earlier ones that have the same `id`, and the other earlier ones stay. */
function merged(earlier: readonly object[], fresh: Input<object> | undefined): Input<object> | undefined {
  if (fresh?.state !== 'read') return fresh;
  const ids = new Set(fresh.items.map((item) => ('id' in item ? item.id : undefined)));
  return { state: 'read', items: [...earlier.filter((item) => 'id' in item && !ids.has(item.id)), ...fresh.items] };
}

export async function rereadAws(
  read: AwsReader | undefined,
  snapshot: Snapshot,
  doubted: readonly Suspect[],
  signal: AbortSignal,
): Promise<Snapshot> {
  const isAbout = ({ rule }: Suspect, name: InputName): boolean => rule.confirm?.includes(name) === true;
  const names = AWS_INPUT_NAMES.filter((name) => doubted.some((suspect) => isAbout(suspect, name)));
  if (!read || names.length === 0) return snapshot;

  const concerned = new Set(
    doubted
      .filter((suspect) => names.some((name) => isAbout(suspect, name)))
      .flatMap(({ fault }) => [fault.object, ...(fault.related ?? [])].map(keyOf)),
  );
  const known = { ...snapshot.inputs };
  for (const kind of names.flatMap(followedBy).filter(isResourceInput)) {
    const all: KubeObject[] = itemsOf(snapshot, kind);
    Object.assign(known, { [kind]: { state: 'read', items: all.filter((object) => concerned.has(keyOf(object))) } });
  }
  const fresh = await read(names, signal, known);
  const replaced = names.map((name) => [name, merged(itemsOf(snapshot, name), fresh[name])] as const);
  return { ...snapshot, inputs: { ...snapshot.inputs, ...Object.fromEntries(replaced) } };
}
