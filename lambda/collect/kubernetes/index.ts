// An API server → a Snapshot.
import pLimit from 'p-limit';
import type { InputName, KubeObject, ResourceInput } from '../../inputs';
import { isServerInput, RESOURCE_INPUTS, RESOURCES, SERVER_INPUTS } from '../../inputs';
import { type Input, type Inputs, itemsOf, type Reread, type Snapshot, SNAPSHOT_EDITION } from '../../inputs/snapshot';
import { ClusterError, groupBy, messageOf, namespaceOf, plural, type Transport } from '../../model';
import { ApiClient } from './client';
import { serverVersion } from './discovery';
import { ItemPool } from './item-pool';
import { LISTS_AT_ONCE } from './limits';
import { inputWith, type NamespaceScope, readInScope } from './namespace-scope';
import { readInput, readServerInput } from './read-input';

export interface ReadOptions {
  now: () => Date;
  /** When it fires, what has been read stands and the rest is unavailable. */
  signal: AbortSignal;
  /** The annotations to keep, since they may name an owner. */
  ownerKeys?: readonly string[];
  onProgress?: (status: string) => void;
  /** Without it, the whole cluster is read. */
  scope?: NamespaceScope;
}

interface Part {
  input: ResourceInput;
  namespaces?: string[];
  scope?: NamespaceScope;
}

interface Outcome<Item> {
  result: Input<Item>;
  error?: unknown;
}

async function outcomeOf<Item>(reading: Promise<Input<Item>>): Promise<Outcome<Item>> {
  try {
    return { result: await reading };
  } catch (error) {
    const cause = error instanceof ClusterError && error.kind === 'forbidden' ? 'forbidden' : 'error';
    return { error, result: { state: 'unavailable', cause, reason: messageOf(error) } };
  }
}

function readParts(
  client: ApiClient,
  version: string | undefined,
  parts: readonly Part[],
  { ownerKeys, onProgress }: ReadOptions,
  pool = new ItemPool(),
): Promise<(Part & Outcome<KubeObject>)[]> {
  let objects = 0;
  return pLimit(LISTS_AT_ONCE).map(parts, async (part) => {
    const onPage = (count: number): void => {
      objects += count;
      onProgress?.(`reading ${RESOURCES[part.input].resource}, ${plural(objects, 'object')} so far`);
    };
    const request = { client, version, ownerKeys, pool, onPage, ...part };
    const reading = part.scope ? readInScope(request, part.scope) : readInput(request).then(inputWith);
    return { ...part, ...(await outcomeOf(reading)) };
  });
}

/** Reads those of the inputs that an API server has. Throws a ClusterError if it can read none, or not a scope's Services. */
export async function readCluster(
  transport: Transport,
  wanted: readonly InputName[],
  options: ReadOptions,
): Promise<Snapshot> {
  const client = new ApiClient(transport, options);
  options.onProgress?.('connecting');
  const version = await serverVersion(client);
  const { scope } = options;
  const parts = RESOURCE_INPUTS.filter((input) => wanted.includes(input)).map((input) => ({ input, scope }));
  const outcomes = await readParts(client, version, parts, options);
  const failure = outcomes.find(({ result }) => result.state === 'unavailable');
  if (failure && !outcomes.some(({ result }) => result.state === 'read')) throw failure.error;
  const services = outcomes.find(({ input }) => input === 'services');
  if (scope && services?.result.state === 'unavailable') throw services.error;

  const inputs: Inputs = Object.fromEntries(outcomes.map(({ input, result }) => [input, result]));
  for (const input of wanted.filter(isServerInput)) {
    const { result } = await outcomeOf(readServerInput(client, SERVER_INPUTS[input]).then(inputWith));
    Object.assign(inputs, { [input]: result });
  }
  const capturedAt = options.now().toISOString();
  return {
    kind: 'SvcauditSnapshot',
    schemaVersion: 1,
    edition: SNAPSHOT_EDITION,
    origin: 'live',
    capturedAt,
    version,
    ownerKeys: options.ownerKeys,
    ...(scope && { readFor: [...scope.namespaces] }),
    inputs,
  };
}

/** One part for each input that was read before, over all the namespaces that are asked for. */
function partsToReread(snapshot: Snapshot, rereads: readonly Reread[]): Part[] {
  const byInput = groupBy(rereads, ({ input }) => input);
  return RESOURCE_INPUTS.flatMap((input) => {
    const asked = byInput.get(input);
    const before = snapshot.inputs[input];
    if (!asked || before?.state !== 'read') return [];
    if (before.namespaces) return { input, namespaces: before.namespaces };
    const isWhole = RESOURCES[input].scope !== 'namespaced' || asked.some(({ namespaces }) => !namespaces?.length);
    return { input, namespaces: isWhole ? undefined : asked.flatMap(({ namespaces }) => namespaces ?? []) };
  });
}

/** A new Snapshot with those parts read again. An input that now fails becomes unavailable as a whole. */
export async function rereadCluster(
  transport: Transport,
  snapshot: Snapshot,
  rereads: readonly Reread[],
  options: ReadOptions,
): Promise<Snapshot> {
  const parts = partsToReread(snapshot, rereads);
  const pool = new ItemPool(parts.flatMap(({ input }): KubeObject[] => itemsOf(snapshot, input)));
  const outcomes = await readParts(new ApiClient(transport, options), snapshot.version, parts, options, pool);
  const replaced = outcomes.map(({ input, namespaces, result }): [ResourceInput, Input<KubeObject>] => {
    if (!namespaces || result.state !== 'read') return [input, result];
    const fresh = new Set<string | undefined>(namespaces);
    const before: KubeObject[] = itemsOf(snapshot, input);
    const items = before.filter((object) => !fresh.has(namespaceOf(object))).concat(result.items);
    return [input, { ...snapshot.inputs[input], state: 'read', items }];
  });
  const inputs = { ...snapshot.inputs, ...Object.fromEntries(replaced) };
  return { ...snapshot, capturedAt: options.now().toISOString(), inputs };
}
