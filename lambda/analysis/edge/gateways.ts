import type { Gateway, GatewayRoute, Parent, Refusal } from '../../inputs';
import { groupBy, memoize, qualifiedName } from '../../model';
import type { Cluster } from '../cluster';
import { GATEWAY_ROUTE_INPUTS, type GatewayRouteInput } from '../services/routes';
import { lookAlikeFinder } from '../workloads/look-alikes';

export const gatewayRoutesOf = (cluster: Cluster<GatewayRouteInput>): GatewayRoute[] =>
  GATEWAY_ROUTE_INPUTS.flatMap((input) => cluster[input]);

const byName = memoize(
  ({ gateways }: Cluster<'gateways'>) => new Map(gateways.map((gateway) => [qualifiedName(gateway), gateway])),
);

export const findGateway = (cluster: Cluster<'gateways'>, parent: Parent): Gateway | undefined =>
  parent.kind === 'Gateway' ? byName(cluster).get(qualifiedName(parent)) : undefined;

export interface MissingGateway {
  /** One in the same namespace whose name is a slip away, or else the only one of that name elsewhere. */
  meant?: Gateway;
  hasNeighbours: boolean;
}

const groupsOf = memoize(({ gateways }: Cluster<'gateways'>) => ({
  byNamespace: groupBy(gateways, ({ namespace }) => namespace),
  namesakes: groupBy(gateways, ({ name }) => name),
}));
const lookAlikesAmong = memoize((gateways: Gateway[]) => lookAlikeFinder(gateways.map(({ name }) => name)));

/** Undefined if the parent is there, is of another kind, or is in a namespace whose Gateways were not read. */
export function missingGatewayOf(cluster: Cluster<'gateways'>, parent: Parent): MissingGateway | undefined {
  const { about } = cluster;
  const isKnown = about.origin === 'manifests' || about.saw('gateways', parent.namespace);
  if (parent.kind !== 'Gateway' || !isKnown || findGateway(cluster, parent)) return undefined;
  const neighbours = groupsOf(cluster).byNamespace.get(parent.namespace);
  const name = neighbours && lookAlikesAmong(neighbours)(parent.name)[0];
  const namesakes = groupsOf(cluster).namesakes.get(parent.name);
  const namesake = namesakes?.length === 1 ? namesakes[0] : undefined;
  return {
    meant: name ? findGateway(cluster, { ...parent, name }) : namesake,
    hasNeighbours: neighbours !== undefined,
  };
}

export const describeParent = (parent: Parent): string =>
  parent.name === ''
    ? 'its parent'
    : `${parent.listener === undefined ? '' : `the listener ${parent.listener} of `}the ${parent.kind} ${qualifiedName(parent)}`;

/** Such as `Accepted is False for NotAllowedByListeners: "..."`. */
export const describeRefusal = ({ type, reason, message }: Refusal): string =>
  `${type} is False${reason ? ` with the reason ${reason}` : ''}${message ? `: "${message}"` : '.'}`;
