// Files or folders that define one object differently, such as prod/ and staging/, are never applied together.
import { dirname, resolve, sep } from 'node:path';
import type { KubeObject, ResourceInput, Service, Workload } from '../../inputs';
import { RESOURCE_INPUTS } from '../../inputs';
import { itemsOf, type Snapshot } from '../../inputs/snapshot';
import { groupBy, memoize, type ObjectRef, qualifiedName } from '../../model';
import type { StoredItem } from '../files/item-store';

/** Applications that are applied together often each bring their own copy of these. */
const SHARED: readonly ResourceInput[] = ['namespaces', 'crds'];

interface Definition extends StoredItem {
  key: string;
  /** Equal for copies that do not differ. */
  text: string;
  file: string;
  steps: string[];
}

/** What is applied together, and the files that it takes in whole. */
interface Choice {
  definitions: Definition[];
  files: string[];
}

export const keyOf = (item: ObjectRef): string => `${item.kind} ${qualifiedName(item)}`;

/** The file that defines each object, by its key. */
export const filesOf = memoize((snapshot: Snapshot) => {
  const objects = RESOURCE_INPUTS.flatMap((input): KubeObject[] => itemsOf(snapshot, input));
  return new Map(objects.map((object) => [keyOf(object), object.source?.file]));
});

function definitionOf({ input, item }: StoredItem): Definition {
  const file = item.source?.file ?? '';
  const text = JSON.stringify({ ...item, source: undefined });
  return { input, item, key: `${input} ${keyOf(item)}`, text, file, steps: resolve(file).split(sep) };
}

export const wordsOf = (name: string): string[] => name.replace(/\.\w+$/, '').split(/[^\p{L}\d]+/u);
const isService = ({ input }: Definition): boolean => input === 'services';
const makesPods = ({ input, item }: Definition): boolean => input === 'pods' || 'template' in item;

function selects({ selector }: KubeObject & Pick<Service, 'selector'>, maker: KubeObject & Partial<Workload>): boolean {
  const { labels } = maker.template ?? maker;
  return selector !== undefined && Object.entries(selector).every(([key, value]) => labels[key] === value);
}

/** A copy that only replaces a Service is judged with the workloads beside the original, and the other way round. */
function borrowed(rival: readonly Definition[], clash: Definition, own: readonly Definition[]): Definition[] {
  const isCounterpart = isService(clash) ? makesPods : makesPods(clash) ? isService : undefined;
  if (!isCounterpart || own.some(isCounterpart)) return [];
  const pairs = (other: Definition): boolean => selects(other.item, clash.item) || selects(clash.item, other.item);
  return rival.filter((other) => isCounterpart(other) && dirname(other.file) === dirname(clash.file) && pairs(other));
}

/** Of what lies in one file or folder, the most that can be applied together with the file of `home`. */
function choose(within: Definition[], depth: number, home: Definition, judged: ReadonlySet<string>): Choice {
  const [first] = within;
  if (!first || first.steps.length === depth) return { definitions: within, files: first ? [first.file] : [] };

  // Beside a/prod, b/prod is a better choice than b/staging.
  const homeWords = new Set(home.steps.flatMap(wordsOf));
  const branches = [...groupBy(within, ({ steps }) => steps[depth] ?? '')].map(([name, inside]) => {
    const likeness = wordsOf(name).filter((word) => homeWords.has(word)).length;
    const isNew = inside.some(({ file }) => !judged.has(file));
    return { inside, rank: inside.includes(home) ? Number.MAX_SAFE_INTEGER : 2 * likeness + Number(isNew) };
  });

  const taken = new Map<string, Definition>();
  const files: string[][] = [];
  const rivals: [Definition[], Definition][] = [];
  const take = (definitions: Definition[]): void => {
    for (const definition of definitions) if (!taken.has(definition.key)) taken.set(definition.key, definition);
  };
  for (const { inside } of branches.sort((a, b) => b.rank - a.rank)) {
    const choice = choose(inside, depth + 1, home, judged);
    const clash = choice.definitions.find(({ key, text }) => (taken.get(key)?.text ?? text) !== text);
    if (clash) rivals.push([choice.definitions, clash]);
    else {
      take(choice.definitions);
      files.push(choice.files);
    }
  }
  for (const [rival, clash] of rivals) take(borrowed(rival, clash, [...taken.values()]));
  return { definitions: [...taken.values()], files: files.flat() };
}

function narrowedTo(snapshot: Snapshot, definitions: readonly Definition[]): Snapshot {
  const byInput = groupBy(
    definitions.toSorted((a, b) => (a.key < b.key ? -1 : 1)),
    ({ input }) => input as string,
  );
  const inputs = Object.entries(snapshot.inputs).map(([name, input]) => {
    const isSplit = input.state === 'read' && RESOURCE_INPUTS.some((each) => each === name && !SHARED.includes(each));
    return [name, isSplit ? { ...input, items: byInput.get(name)?.map(({ item }) => item) ?? [] } : input] as const;
  });
  return { ...snapshot, inputs: Object.fromEntries(inputs) };
}

/**
 * Splits manifests into as few sets as it takes for every file to be in one, with no two differing copies in any.
 * `displaced` are the copies that the Snapshot does not hold.
 */
export function splitByCopies(snapshot: Snapshot, displaced: readonly StoredItem[]): Snapshot[] {
  const held = RESOURCE_INPUTS.flatMap((input) => itemsOf(snapshot, input).map((item) => ({ input, item })));
  const all = [...held, ...displaced].filter(({ input }) => !SHARED.includes(input)).map(definitionOf);
  const copies = [...groupBy(all, ({ key }) => key).values()];
  if (copies.every((same) => same.every(({ text }) => text === same[0]?.text))) return [snapshot];

  const judged = new Set<string>();
  return all.flatMap((home) => {
    if (judged.has(home.file)) return [];
    const { definitions, files } = choose(all, 0, home, judged);
    for (const file of files) judged.add(file);
    return narrowedTo(snapshot, definitions);
  });
}
