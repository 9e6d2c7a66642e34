import { ANNOTATIONS, type Endpoint, type EndpointPort, type Pod } from '../../inputs';
import { groupBy, memoize } from '../../model';
import type { Cluster } from '../cluster';
import { hasSelector, type SelectorService } from '../services/services';
import { addressedAmong, livePodsOf, readyAmong } from '../workloads/pods';
import { type ExpectedEndpoint, expectedEndpoints } from './expected-endpoints';
import { endpointsOf, groupsIn } from './listed-endpoints';
import { ENDPOINT_APIS, type EndpointApi } from './ports';

export const ENDPOINT_INPUTS = ['services', 'pods', 'nodes', 'endpoints', 'endpointSlices'] as const;
export type EndpointInput = (typeof ENDPOINT_INPUTS)[number];

export interface MissingEndpoint {
  pod: Pod;
  api: EndpointApi;
  how: 'absent' | 'marked unready' | 'without a port';
}

interface ListedEndpoint {
  endpoint: Endpoint;
  ports: EndpointPort[];
}

/** By UID, since a StatefulSet reuses names. An endpoint that names nothing is matched by its address alone. */
export function namesPod({ target }: Endpoint, pod: Pod): boolean {
  if (!target) return true;
  return target.uid && pod.uid ? target.uid === pod.uid : target.name === pod.name;
}

/** The first minor version in which a cluster may do without the Endpoints controller. */
export const ENDPOINTS_OPTIONAL_FROM = 33;

/** That controller never ran if no Service with a selector has an Endpoints object. */
const keepsEndpoints = memoize(
  (cluster: Cluster<EndpointInput>) =>
    (cluster.about.minor ?? Infinity) < ENDPOINTS_OPTIONAL_FROM ||
    cluster.services.some((service) => hasSelector(service) && endpointsOf(cluster, service)),
);

function isJudged(cluster: Cluster<EndpointInput>, service: SelectorService, api: EndpointApi): boolean {
  if (!cluster.about.saw(api, service.namespace)) return false;
  if (api === 'endpointSlices') return true;
  return (
    keepsEndpoints(cluster) && endpointsOf(cluster, service)?.annotations?.[ANNOTATIONS.overCapacity] === undefined
  );
}

const samePort = (a: EndpointPort, b: EndpointPort): boolean =>
  a.name === b.name && a.protocol === b.protocol && a.port === b.port;

function shortfall({ pod, ports }: ExpectedEndpoint, atAddress: ListedEndpoint[]): MissingEndpoint['how'] | undefined {
  const isReady = ({ endpoint }: ListedEndpoint): boolean => endpoint.ready && namesPod(endpoint, pod);
  if (!atAddress.some(isReady))
    return atAddress.some(({ endpoint }) => namesPod(endpoint, pod)) ? 'marked unready' : 'absent';
  const hasAllPorts = ports.every((port) =>
    atAddress.some((listing) => isReady(listing) && listing.ports.some((listed) => samePort(listed, port))),
  );
  return hasAllPorts ? undefined : 'without a port';
}

/** The Pods that ought to take a Service's traffic, and are not listed so. */
export function missingEndpoints(cluster: Cluster<EndpointInput>, service: SelectorService): MissingEndpoint[] {
  const missing: MissingEndpoint[] = [];
  const pods = livePodsOf(cluster, service);
  if ((service.publishNotReady ? addressedAmong : readyAmong)(pods).length === 0) return missing;
  for (const api of ENDPOINT_APIS) {
    if (!isJudged(cluster, service, api)) continue;
    const listings: ListedEndpoint[] = [];
    for (const { endpoints, ports } of groupsIn(cluster, service, api)) {
      for (const endpoint of endpoints) listings.push({ endpoint, ports });
    }
    const byAddress = groupBy(listings, ({ endpoint }) => endpoint.address);
    for (const expected of expectedEndpoints(cluster, service, api)) {
      const owed = expected.ready && expected.pod.deletedAt === undefined;
      const how = owed ? shortfall(expected, byAddress.get(expected.address) ?? []) : undefined;
      if (how) missing.push({ pod: expected.pod, api, how });
    }
  }
  return missing;
}
