// What a reading lacks, in the words of a skip. Rules say what they need; this says why it is not there.
import { type About, type Cluster } from '../analysis/cluster';
import { makerReferenceOf } from '../analysis/workloads/pods';
import { describeInput, type InputName, isResourceInput, RESOURCES } from '../inputs';
import type { Snapshot } from '../inputs/snapshot';
import { groupBy, listOf, memoize, perLongList, unique } from '../model';
import { inputOf } from './cluster';

export const unavailable = (snapshot: Snapshot, inputs: readonly InputName[] = []): InputName[] =>
  inputs.filter((input) => inputOf(snapshot, input).state === 'unavailable');

/** The unavailable inputs that are worth telling of. Most clusters lack an optional API, so only a failure to read one is. */
export const missed = (snapshot: Snapshot, inputs: readonly InputName[] = []): InputName[] =>
  inputs.filter((name) => {
    const input = inputOf(snapshot, name);
    const isOptional = isResourceInput(name) && RESOURCES[name].optional === true;
    return input.state === 'unavailable' && !(isOptional && input.cause === 'not-collected');
  });

/** The namespaces that an input was read in, if that was not all of them. */
export function namespacesRead(snapshot: Snapshot, name: InputName): string[] | undefined {
  const input = inputOf(snapshot, name);
  return input.state === 'read' ? input.namespaces : undefined;
}

function whyLacking(snapshot: Snapshot, name: InputName): string {
  const input = inputOf(snapshot, name);
  if (input.state !== 'unavailable')
    return snapshot.origin === 'live' ? 'were read in only some namespaces' : 'the files hold for only some namespaces';
  const isLeftOut = snapshot.origin !== 'live' && input.cause === 'not-collected';
  return isLeftOut ? 'the files do not hold' : `could not be read: ${input.reason}`;
}

/** Such as "pods and nodes, which the files do not hold". */
export const describeLack = (snapshot: Snapshot, inputs: readonly InputName[]): string =>
  [...groupBy(inputs, (input) => whyLacking(snapshot, input))]
    .map(([why, alike]) => `${listOf(unique(alike.map(describeInput)), 4)}, which ${why}`)
    .join('; and ');

const isUnseenInSome = perLongList(
  (namespaces: readonly string[], name: InputName, about: About) =>
    namespaces.some((namespace) => !about.saw(name, namespace)),
  (name) => name,
);

const kindsThatMadePods = memoize(
  ({ pods }: Cluster<'pods'>) => new Set(pods.map((pod) => pod.owner && makerReferenceOf(pod).kind)),
);

/**
 * Whether the cluster may have objects of this input that the reading does not show. Files with no object of a kind are
 * taken to be of a cluster that has none, unless their own Pods name one as their owner.
 */
export function mayHide(
  snapshot: Snapshot,
  cluster: Cluster<'pods'>,
  name: InputName,
  namespaces: readonly string[],
): boolean {
  const input = inputOf(snapshot, name);
  if (input.state !== 'unavailable') return isUnseenInSome(namespaces, name, cluster.about);
  if (snapshot.origin === 'live' || input.cause !== 'not-collected') return true;
  return (
    isResourceInput(name) &&
    RESOURCES[name].scope === 'namespaced' &&
    kindsThatMadePods(cluster).has(RESOURCES[name].kind)
  );
}
