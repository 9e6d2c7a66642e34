// The endpoints that a Service has, as opposed to those that it ought to have.
import { ANNOTATIONS, type EndpointGroup, type Endpoints, type EndpointSlice, type Service } from '../../inputs';
import { memoize } from '../../model';
import { stableId } from '../../model/stable-id';
import type { Cluster } from '../cluster';
import { indexByName } from '../name-index';
import { latest } from '../times';
import type { EndpointApi } from './ports';

export const SLICE_CONTROLLER = 'endpointslice-controller.k8s.io';
export const MIRRORING_CONTROLLER = 'endpointslicemirroring-controller.k8s.io';

/** What Cilium lists for a Service whose traffic it takes itself. */
const PLACEHOLDER = '192.192.192.192';

const slicesByService = memoize(({ endpointSlices }: Cluster<'endpointSlices'>) =>
  indexByName(endpointSlices, ({ service }) => service),
);
const endpointsByName = memoize(({ endpoints }: Cluster<'endpoints'>) => indexByName(endpoints, ({ name }) => name));

export const slicesOf = (cluster: Cluster<'endpointSlices'>, service: Service): EndpointSlice[] =>
  slicesByService(cluster)(service) ?? [];

export const endpointsOf = (cluster: Cluster<'endpoints'>, service: Service): Endpoints | undefined =>
  endpointsByName(cluster)(service)?.at(-1);

export const groupsIn = (cluster: Cluster<EndpointApi>, service: Service, api: EndpointApi): EndpointGroup[] =>
  api === 'endpoints' ? (endpointsOf(cluster, service)?.subsets ?? []) : slicesOf(cluster, service);

export const hasEndpoints = (group: EndpointGroup): boolean => group.endpoints.length > 0;

/** What kube-proxy routes to: the slices, or the Endpoints where the slices were not read. */
export const routedGroupsOf = (cluster: Cluster<EndpointApi>, service: Service): EndpointGroup[] =>
  groupsIn(
    cluster,
    service,
    cluster.about.saw('endpointSlices', service.namespace) ? 'endpointSlices' : 'endpoints',
  ).filter(hasEndpoints);

export const isSlice = (group: EndpointGroup): group is EndpointSlice => 'addressType' in group;

/** Neither of Kubernetes' own controllers writes it, but a person or another program. */
export const isForeign = ({ managedBy }: EndpointSlice): boolean =>
  managedBy !== SLICE_CONTROLLER && managedBy !== MIRRORING_CONTROLLER;

/** Somebody else gives it endpoints, whatever its own selector finds. Rules of their own judge whether those work. */
export const isServedByOthers = (cluster: Cluster<'endpointSlices'>, service: Service): boolean =>
  slicesOf(cluster, service).some((slice) => isForeign(slice) && hasEndpoints(slice));

export interface HandWritten {
  group: EndpointGroup;
  /** Where to mend it. */
  object: Endpoints | EndpointSlice;
}

/** The endpoints that Kubernetes did not work out from a selector. A `managed-by` label proves nothing: people set it too. */
export function handWrittenGroupsOf(cluster: Cluster<EndpointApi>, service: Service): HandWritten[] {
  const endpoints = service.selector ? undefined : endpointsOf(cluster, service);
  // A mirrored slice only repeats the Endpoints.
  const slices = slicesOf(cluster, service).filter(
    (slice) => isForeign(slice) || (slice.managedBy === MIRRORING_CONTROLLER && !service.selector && !endpoints),
  );
  return [
    ...(endpoints?.subsets.map((group) => ({ group, object: endpoints })) ?? []),
    ...slices.map((slice) => ({ group: slice, object: slice })),
  ].filter(({ group }) => group.endpoints.some(({ address }) => address !== PLACEHOLDER));
}

/** An operator that owns a Service may leave a port unserved on purpose, and would undo any edit. */
export const isOperated = (cluster: Cluster<'endpoints'>, service: Service): boolean =>
  (service.owner ?? endpointsOf(cluster, service)?.owner) !== undefined;

/** When the object was last written, as near as it tells. */
export const lastWriteOf = (object: Endpoints | EndpointSlice): number | undefined =>
  object.changedAt ??
  latest([object.createdAt, Date.parse(object.annotations?.[ANNOTATIONS.lastChange] ?? '') || undefined]);

export function objectsIn(
  cluster: Cluster<EndpointApi>,
  service: Service,
  api: EndpointApi,
): (Endpoints | EndpointSlice)[] {
  return (api === 'endpoints' ? endpointsByName : slicesByService)(cluster)(service) ?? [];
}

/** Differs between two readings if a controller wrote the Service's endpoints between them. */
export function revisionIn(cluster: Cluster<EndpointApi>, service: Service, api: EndpointApi): string {
  const revisions = objectsIn(cluster, service, api).map((object) =>
    [object.name, 'generation' in object ? object.generation : '', lastWriteOf(object)].join(':'),
  );
  // Each wrong endpoint's witness holds this, and a Service may have hundreds of slices.
  return revisions.length > 1 ? stableId(revisions.sort()) : revisions.join();
}
