import type { Route, RouteBackend, Service, ServicePort } from '../../inputs';
import { groupByEach, memoize, qualifiedName, unique } from '../../model';
import type { Cluster } from '../cluster';
import { BINDING_INPUTS } from './bindings';

export const GATEWAY_ROUTE_INPUTS = ['httpRoutes', 'grpcRoutes', 'tlsRoutes', 'tcpRoutes', 'udpRoutes'] as const;
export type GatewayRouteInput = (typeof GATEWAY_ROUTE_INPUTS)[number];

export const ROUTE_INPUTS = ['ingresses', ...GATEWAY_ROUTE_INPUTS, 'virtualServices', ...BINDING_INPUTS] as const;
export type RouteInput = (typeof ROUTE_INPUTS)[number];

export const WEBHOOK_INPUTS = ['validatingWebhooks', 'mutatingWebhooks', 'crds'] as const;
export type WebhookInput = (typeof WEBHOOK_INPUTS)[number];

export const routesOf = (cluster: Cluster<RouteInput>): Route[] =>
  ROUTE_INPUTS.flatMap((input): readonly Route[] => cluster[input]);

export const DEPENDENT_INPUTS = [...ROUTE_INPUTS, ...WEBHOOK_INPUTS, 'apiServices'] as const;
export type DependentInput = (typeof DEPENDENT_INPUTS)[number];

const routesByBackend = memoize((cluster: Cluster<RouteInput>) =>
  groupByEach(routesOf(cluster), (route) => unique(route.backends.filter(({ idle }) => !idle).map(qualifiedName))),
);

/** The routes that send traffic to a Service. */
export const routesTo = (cluster: Cluster<RouteInput>, service: Service): Route[] =>
  routesByBackend(cluster).get(qualifiedName(service)) ?? [];

const namedByDependents = memoize((cluster: Cluster<DependentInput>) => {
  const callers = [
    ...WEBHOOK_INPUTS.flatMap((input) => cluster[input]).flatMap(({ webhooks }) => webhooks),
    ...cluster.apiServices,
  ];
  const backends = [...callers.map(({ backend }) => backend), ...routesOf(cluster).flatMap((route) => route.backends)];
  return new Set(backends.map(qualifiedName));
});

/** Whether a load balancer, a route, a webhook or an aggregated API is known to rely on a Service. */
export const hasDependents = (cluster: Cluster<DependentInput>, service: Service): boolean =>
  service.type === 'LoadBalancer' || namedByDependents(cluster).has(qualifiedName(service));

export const speaks = (port: ServicePort, protocol = 'TCP'): boolean =>
  protocol === 'any' || port.protocol === protocol;

/** The Service's port that a route or a webhook names. */
export const portNamedBy = ({ port, protocol }: RouteBackend, service: Service): ServicePort | undefined =>
  service.ports.find(
    (candidate) => speaks(candidate, protocol) && (candidate.port === port || candidate.name === port),
  );
