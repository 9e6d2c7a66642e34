import { z } from 'zod';
import { KINDS, type KubeObject, type RawObject, type ResourceInput, RESOURCES } from '../../inputs';
import type { ServerInput } from '../../inputs/declaration';
import { ClusterError } from '../../model';
import type { ApiClient } from './client';
import { apiRoot, servedVersion } from './discovery';
import { badResponse, hasStatus } from './failures';
import type { ItemPool } from './item-pool';
import { getJson } from './json';
import { listAll } from './list';

/** Past this, one list of the whole cluster is lighter on the server than one for each namespace. */
const MAX_NAMESPACE_LISTS = 20;

export interface InputRequest {
  client: ApiClient;
  /** The API server's. */
  version?: string;
  input: ResourceInput;
  /** Only for a kind that is listed in all namespaces, and for Namespaces themselves. */
  namespaces?: readonly string[];
  ownerKeys?: readonly string[];
  pool?: ItemPool;
  onPage: (objects: number) => void;
}

function project({ input, ownerKeys, pool }: InputRequest, raw: RawObject | null): KubeObject | undefined {
  try {
    if (!raw?.metadata?.name) throw badResponse('the answer holds an object with no name');
    const item = KINDS[input].project(raw, ownerKeys);
    return item && pool ? pool.add(input, item) : item;
  } catch (error) {
    // A projection throws a plain Error with a message for the reader. A TypeError's message would not help them.
    const isForeseen = error instanceof ClusterError || (error instanceof Error && error.name === 'Error');
    throw badResponse(isForeseen ? error.message : 'the answer holds a malformed object', error);
  }
}

function pathOf(input: ResourceInput, version: string, namespace?: string): string {
  const { group, resource, scope } = RESOURCES[input];
  const within = scope === 'kube-system' ? scope : namespace;
  return `${apiRoot(group, version)}${within ? `/namespaces/${encodeURIComponent(within)}` : ''}/${resource}`;
}

async function readNamed(request: InputRequest, names: readonly string[]): Promise<KubeObject[] | undefined> {
  const { client, input } = request;
  const object = z.looseObject({ kind: z.literal(RESOURCES[input].kind) });
  const found: RawObject[] = [];
  const failures: unknown[] = [];
  for (const name of names) {
    try {
      found.push((await getJson(client, `${pathOf(input, 'v1')}/${name}`, object)) as RawObject);
    } catch (error) {
      if (!hasStatus(error, 404)) failures.push(error);
    }
  }
  const items = found.flatMap((raw) => project(request, raw) ?? []);
  // The names are alternatives, so one that answers the question is enough.
  if (items.length === 0 && failures.length > 0) throw failures[0];
  return found.length > 0 ? items : undefined;
}

async function readList(request: InputRequest, version: string): Promise<KubeObject[]> {
  const { client, input, namespaces, ownerKeys, onPage } = request;
  const wanted = namespaces && new Set(namespaces);
  const keep = (raw: RawObject | null): KubeObject | undefined =>
    !wanted || wanted.has(raw?.metadata?.namespace ?? '') ? project(request, raw) : undefined;
  const lists: KubeObject[][] = [];
  for (const namespace of wanted && wanted.size <= MAX_NAMESPACE_LISTS ? wanted : [undefined]) {
    const path = pathOf(input, version, namespace);
    lists.push(await listAll(client, { input, path, ownerKeys, onPage, project: keep }));
  }
  return lists.flat();
}

/** When discovery fails, the server's version and the answers to the list tell whether the API is served. */
async function readUndiscovered(request: InputRequest): Promise<KubeObject[] | undefined> {
  const { builtInFrom = NaN, versions = ['v1'] } = RESOURCES[request.input];
  // Both comparisons are false if the kind is not built in, or the server's version is unknown.
  const minor = Number(/^v1\.(\d+)/.exec(request.version ?? '')?.[1]);
  if (minor < builtInFrom) return undefined;
  for (const version of versions) {
    try {
      return await readList(request, version);
    } catch (error) {
      if (!hasStatus(error, 404) || minor >= builtInFrom) throw error;
    }
  }
  return undefined;
}

export async function readServerInput(client: ApiClient, input: ServerInput): Promise<unknown[] | undefined> {
  try {
    const text = input.url && (await client.get(input.url, 'text/plain', String));
    const item = input.project({ certificate: client.certificate, text });
    return item === undefined ? undefined : [item];
  } catch (error) {
    // A proxy before the server may answer so to a path that it does not pass on.
    if (hasStatus(error, 400, 404, 405, 406)) return undefined;
    throw error;
  }
}

/** The input's items, or nothing if the cluster has no such thing. Throws if it cannot tell. */
export async function readInput(request: InputRequest): Promise<KubeObject[] | undefined> {
  const resource = RESOURCES[request.input];
  if (resource.names) return readNamed(request, resource.names);
  if (request.input === 'namespaces' && request.namespaces) return (await readNamed(request, request.namespaces)) ?? [];
  if (!resource.optional) return readList(request, resource.versions?.[0] ?? 'v1');
  return servedVersion(request.client, resource).then(
    (version) => (version === undefined ? undefined : readList(request, version)),
    () => readUndiscovered(request),
  );
}
