// Reads an input for a few namespaces, with as much of the rest as is cheap to read and allowed.
import { type KubeObject, type ResourceInput, RESOURCES } from '../../inputs';
import type { Input } from '../../inputs/snapshot';
import { unique } from '../../model';
import { hasStatus } from './failures';
import { type InputRequest, readInput } from './read-input';

export interface NamespaceScope {
  namespaces: readonly string[];
  /** Reads the bulky kinds in all namespaces too, where that is allowed. */
  isThorough?: boolean;
}

/** These are most of a cluster, and matter only to their own namespace. Services and routes name each other across them. */
const BULKY_INPUTS: readonly ResourceInput[] = [
  'pods',
  'endpoints',
  'endpointSlices',
  'deployments',
  'statefulSets',
  'replicaSets',
  'replicationControllers',
  'jobs',
  'cronJobs',
  'networkPolicies',
  'serviceEvents',
];

/** Every request relies on the DNS and the kube-proxy that run here. */
const SYSTEM_NAMESPACE = 'kube-system';

/** A Role can grant its own Namespace object, though the kind belongs to the cluster. */
export const isReadableByNamespace = (input: ResourceInput): boolean =>
  RESOURCES[input].scope === 'namespaced' || input === 'namespaces';

export const inputWith = <Item>(items: Item[] | undefined): Input<Item> =>
  items ? { state: 'read', items } : { state: 'absent' };

/** Throws the refusal if none of the wanted namespaces may be read. */
async function readEach(request: InputRequest, wanted: readonly string[]): Promise<Input<KubeObject>> {
  const lists = new Map<string, KubeObject[]>();
  for (const namespace of unique([...wanted, SYSTEM_NAMESPACE])) {
    try {
      const items = await readInput({ ...request, namespaces: [namespace] });
      if (!items) return { state: 'absent' };
      lists.set(namespace, items);
    } catch (error) {
      if (!hasStatus(error, 403) || (lists.size === 0 && namespace === wanted.at(-1))) throw error;
    }
  }
  return { state: 'read', items: [...lists.values()].flat(), namespaces: [...lists.keys()].sort() };
}

export async function readInScope(request: InputRequest, scope: NamespaceScope): Promise<Input<KubeObject>> {
  if (scope.isThorough || !BULKY_INPUTS.includes(request.input)) {
    try {
      return inputWith(await readInput(request));
    } catch (error) {
      if (!hasStatus(error, 403) || !isReadableByNamespace(request.input)) throw error;
    }
  }
  return readEach(request, unique(scope.namespaces));
}
