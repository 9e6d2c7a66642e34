// A dump does not say which command made it. How its objects are grouped shows which namespaces it covers.
import { basename, dirname } from 'node:path';
import type { ResourceInput } from '../../inputs';
import { groupBy } from '../../model';

/** Objects that one command collected: a list, or all the documents of a file that stand in no list. */
export class ObjectGroup {
  form: 'documents' | 'list' | 'typed list' = 'documents';
  size = 0;
  readonly inputs = new Set<ResourceInput>();
  readonly namespaces = new Set<string>();
  hasStaticPods = false;
  hasApiService = false;
  hasLiveObjects = false;
  hasAppliedObjects = false;

  constructor(readonly file: string) {}
}

export type Scope = 'all' | ReadonlySet<string>;

/** Every cluster has these namespaces and nobody asks for them by name, so they show that all were listed. */
const QUIET_NAMESPACES = ['kube-public', 'kube-node-lease'];
const MUST_GATHER = /^(.*(?:^|[\\/])namespaces[\\/]([^\\/]+))[\\/]/;

/** Nodes that were not picked by name: those of a list, of a dump that has Pods too, or of a must-gather. */
export const listsAllNodes = ({ form, file, inputs }: ObjectGroup): boolean =>
  inputs.has('nodes') && (form !== 'documents' || inputs.has('pods') || file.includes('cluster-scoped-resources'));

function union(scopes: readonly Scope[]): Scope {
  return scopes.every((scope) => scope !== 'all') ? new Set(scopes.flatMap((scope) => [...scope])) : 'all';
}

/** kubectl lists one namespace or all of them, so objects of two namespaces mean all. */
const scopeOf = (group: ObjectGroup): Scope => (group.namespaces.size > 1 ? 'all' : group.namespaces);

const isEmpty = (scope: Scope): boolean => scope !== 'all' && scope.size === 0;

/** Static Pods are often fetched on their own, so alone they do not show that Pods were listed. */
const inputsOf = ({ inputs, hasStaticPods }: ObjectGroup): ResourceInput[] =>
  hasStaticPods && inputs.has('services') ? [...inputs, 'pods'] : [...inputs];

/** Files of one object each are either a dump that was split up, or objects that were fetched by name. */
function withSplitDumpJoined(groups: readonly ObjectGroup[]): readonly ObjectGroup[] {
  const isSplit = groups.every(({ form, size }) => form === 'documents' && size === 1);
  if (!isSplit || !groups.some((group) => group.hasApiService)) return groups;
  const joined = new ObjectGroup('');
  for (const group of groups) {
    for (const input of group.inputs) joined.inputs.add(input);
    for (const namespace of group.namespaces) joined.namespaces.add(namespace);
    joined.hasStaticPods ||= group.hasStaticPods;
  }
  return [joined];
}

/** Typed lists that were fetched for one namespace: those of a folder, or of a file until a kind comes again. */
function batchesOf(lists: readonly ObjectGroup[]): ObjectGroup[][] {
  const byFolder = groupBy(lists, ({ file }) => MUST_GATHER.exec(file)?.[1] ?? dirname(file));
  return [...byFolder.values()].flatMap((neighbours) => {
    const batches: ObjectGroup[][] = [];
    for (const list of neighbours) {
      const batch = batches.at(-1);
      const repeats = batch?.some(
        ({ file, inputs }) => file === list.file && [...inputs].some((input) => list.inputs.has(input)),
      );
      if (batch && !repeats) batch.push(list);
      else batches.push([list]);
    }
    return batches;
  });
}

/** The namespace that the folder of a must-gather or of `cluster-info dump --output-directory` is named for. */
function folderNamespace(batch: readonly ObjectGroup[]): string | undefined {
  const file = batch[0]?.file ?? '';
  const isDumpFolder = batch.some((list) => basename(list.file).startsWith('replication-controllers.'));
  return MUST_GATHER.exec(file)?.[2] ?? (isDumpFolder ? basename(dirname(file)) : undefined);
}

/** An empty list names no namespace, so it takes that of the lists beside it. */
function scopesOfEmptyLists(lists: readonly ObjectGroup[]): Map<ObjectGroup, Scope> {
  const scopes = new Map<ObjectGroup, Scope>();
  const quiet = [...QUIET_NAMESPACES];
  for (const batch of batchesOf(lists)) {
    let scope = union(batch.map(scopeOf));
    if (isEmpty(scope)) {
      // In the output of `cluster-info dump -A`, a batch of empty lists is one of the two namespaces that hold nothing.
      const isDumpOutput = batch.filter(({ file }) => file === batch[0]?.file).length > 5;
      const name = folderNamespace(batch) ?? (isDumpOutput ? quiet.pop() : undefined);
      scope = new Set(name === undefined ? [] : [name]);
    }
    for (const list of batch) if (list.size === 0) scopes.set(list, scope);
  }
  return scopes;
}

/**
 * For each input that the files hold, the namespaces in which they hold all of it.
 * `everyNamespace` is the cluster's own list of them, if the files have it.
 */
export function coverageOf(
  given: readonly ObjectGroup[],
  everyNamespace?: readonly string[],
): Map<ResourceInput, Scope> {
  const groups = withSplitDumpJoined(given);
  const ofEmptyLists = scopesOfEmptyLists(groups.filter((group) => group.form === 'typed list'));
  const claims = groups.flatMap((group) =>
    inputsOf(group).map((input) => ({ input, scope: ofEmptyLists.get(group) ?? scopeOf(group) })),
  );
  const anywhere = union(claims.map(({ scope }) => scope));
  const whole = everyNamespace ?? ['default', 'kube-system', ...QUIET_NAMESPACES];

  const coverage = new Map<ResourceInput, Scope>();
  for (const [input, ofInput] of groupBy(claims, (claim) => claim.input)) {
    const own = union(ofInput.map(({ scope }) => scope));
    const scope = isEmpty(own) ? anywhere : own;
    coverage.set(input, scope === 'all' || scope.size === 0 || whole.every((name) => scope.has(name)) ? 'all' : scope);
  }
  return coverage;
}
