// Reads AWS inputs scope by scope, so that the clusters of one VPC or region can share what was read.
import { readAwsInputs } from '../collect/aws';
import type { DiscoveredCluster } from '../discover';
import type { AwsSession } from '../discover/session';
import { followedBy, type InputName } from '../inputs';
import { AWS_INPUT_NAMES, AWS_INPUTS, type AwsInputName } from '../inputs/aws';
import type { AwsScope } from '../inputs/aws/define';
import type { Inputs } from '../inputs/snapshot';
import { groupBy, millisecondsOf } from '../model';
import type { Settings } from '../settings';
import type { AwsReader } from './reread-aws';

/** The inputs to read in one of the scopes around a cluster. */
export interface ScopeRequest {
  cluster: DiscoveredCluster;
  scope: AwsScope;
  names: AwsInputName[];
}

/** Never throws: what it cannot read is an unavailable input. `known` holds the inputs that these follow. */
export type ScopeReader = (request: ScopeRequest, signal: AbortSignal, known?: Inputs) => Promise<Inputs>;

/** The widest scope comes first, since a cluster's input may be read from the items of any other. */
const SCOPES = ['region', 'vpc', 'cluster'] as const;

export const scopeRequests = (cluster: DiscoveredCluster, wanted: readonly InputName[]): ScopeRequest[] =>
  SCOPES.flatMap((scope) => {
    const names = AWS_INPUT_NAMES.filter((name) => AWS_INPUTS[name].scope === scope && wanted.includes(name));
    return names.length > 0 ? { cluster, scope, names } : [];
  });

/** The same for all requests that can share a result. Accounts never share, since each sees its own part of a VPC. */
export function sharingKey({ cluster: { identity, eks }, scope }: Omit<ScopeRequest, 'names'>): string | undefined {
  const place = `${identity.account}-${identity.region}`;
  return { region: `regions/${place}`, vpc: eks.vpcId && `vpcs/${place}-${eks.vpcId}`, cluster: undefined }[scope];
}

/** Groups the requests by `sharingKey`, and leaves out those that share with no other. */
export function sharedScopes<Request extends Omit<ScopeRequest, 'names'>>(requests: Request[]): [string, Request[]][] {
  const groups = groupBy(requests, (request) => sharingKey(request) ?? '');
  return [...groups].filter(([key, sharers]) => key !== '' && sharers.length > 1);
}

export const directScopeReader =
  (session: AwsSession): ScopeReader =>
  ({ cluster, names }, signal, known) =>
    readAwsInputs(session.configFor(cluster.identity), cluster.eks, names, signal, known);

/**
 * Reads the scopes around a cluster in turn. Its own inputs can take a call for each of thousands of objects, so each
 * reading of them gets half of the time that is left. The rest is for confirming what the rules find.
 */
export function awsReaderOf(
  cluster: DiscoveredCluster,
  readScope: ScopeReader,
  { timeout }: Settings,
  chargedMs = () => performance.now(),
): AwsReader {
  const endsAt = chargedMs() + millisecondsOf(timeout);
  return async (wanted, signal, ofCluster = {}) => {
    const inputs: Inputs = {};
    for (const request of scopeRequests(cluster, wanted)) {
      const followed = request.names.flatMap(followedBy);
      const known = Object.entries({ ...ofCluster, ...inputs }).filter(([name]) =>
        followed.includes(name as InputName),
      );
      const halfTime = new AbortController();
      const timer =
        request.scope === 'cluster' && Object.keys(ofCluster).length > 0
          ? setTimeout(() => halfTime.abort(), Math.max(0, endsAt - chargedMs()) / 2)
          : undefined;
      Object.assign(
        inputs,
        await readScope(request, AbortSignal.any([signal, halfTime.signal]), Object.fromEntries(known)),
      );
      clearTimeout(timer);
    }
    return inputs;
  };
}

/** A refusal would come again, but after a timeout or a throttled call the next cluster should try for itself. */
export const isWorthSharing = (inputs: Inputs): boolean =>
  Object.values(inputs).every((input) => input.state !== 'unavailable' || input.cause !== 'error');

/** Reads a VPC or a region for the first of its clusters, and keeps the result until the last has had it. */
export function onceEachScope(read: ScopeReader, clusters: readonly DiscoveredCluster[]): ScopeReader {
  const shared = new Map<string | undefined, { left: number; inputs?: Promise<Inputs> }>();
  const requests = clusters.flatMap((cluster) => SCOPES.map((scope) => ({ cluster, scope })));
  for (const [key, sharers] of sharedScopes(requests)) shared.set(key, { left: sharers.length });

  return async (request, signal, known) => {
    const entry = shared.get(sharingKey(request));
    if (!entry) return read(request, signal, known);
    if (--entry.left === 0) shared.delete(sharingKey(request));
    const earlier = entry.inputs && (await entry.inputs);
    return earlier && isWorthSharing(earlier) ? earlier : (entry.inputs = read(request, signal, known));
  };
}
