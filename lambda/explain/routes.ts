// How traffic from outside reaches each route that leads to a Service.
import { describeParent, describeRefusal, findGateway, missingGatewayOf } from '../analysis/edge/gateways';
import { classOf } from '../analysis/edge/ingress-classes';
import { controllerWarningsOf } from '../analysis/edge/warnings';
import { GATEWAY_ROUTE_INPUTS, ROUTE_INPUTS, routesTo } from '../analysis/services/routes';
import type { Gateway, GatewayRoute, Ingress, KubeObject, Parent, Route, Service, VirtualService } from '../inputs';
import { describeInput } from '../inputs';
import { listOf, qualifiedName, unique } from '../model';
import { type Fact, fact, type WholeCluster, worstFirst } from './link';

const labelOf = (object: KubeObject): string => `${object.kind} ${qualifiedName(object)}`;

function leadingTo<Kind extends Route>(cluster: WholeCluster, service: Service, routes: readonly Kind[]): Kind[] {
  const leading = new Set(routesTo(cluster, service));
  return routes.filter((route) => leading.has(route));
}

const gatewayRoutesTo = (cluster: WholeCluster, service: Service): GatewayRoute[] =>
  GATEWAY_ROUTE_INPUTS.flatMap((input) => leadingTo(cluster, service, cluster[input]));

export const gatewaysBefore = (cluster: WholeCluster, service: Service): Gateway[] =>
  gatewayRoutesTo(cluster, service).flatMap(({ parents = [] }) =>
    parents.flatMap((parent) => findGateway(cluster, parent) ?? []),
  );

function ingressFacts(cluster: WholeCluster, ingress: Ingress): Fact[] {
  const { loadBalancer } = ingress;
  if (!loadBalancer) return [fact('unknown', `This snapshot does not hold the address of ${labelOf(ingress)}.`)];
  const own = classOf(cluster, ingress);
  const className = own ? `${own.name} (${own.controller})` : ingress.className;
  const subject = `${labelOf(ingress)}${className ? `, of the class ${className},` : ''}`;
  const [warning] = controllerWarningsOf(cluster.ingressEvents, ingress);
  const lack = cluster.about.origin === 'manifests' ? 'gets its address once it is applied' : 'has no address';
  return [
    loadBalancer.length > 0
      ? fact('ok', `${subject} is at ${listOf(loadBalancer)}.`)
      : fact('info', `${subject} ${lack}.`),
    ...(warning ? [fact('doubtful', `Its latest warning is ${warning.reason}: "${warning.message}"`)] : []),
  ];
}

function parentFact(cluster: WholeCluster, route: GatewayRoute, parent: Parent): Fact {
  const attaches = `${labelOf(route)} attaches to ${describeParent(parent)}`;
  if (missingGatewayOf(cluster, parent)) {
    return cluster.about.origin === 'manifests'
      ? fact('info', `${attaches}, which the manifests do not hold.`)
      : fact('wrong', `${attaches}, which does not exist.`);
  }
  const verdict = route.verdicts?.find((each) => describeParent(each.parent) === describeParent(parent));
  if (!verdict) return fact('info', `${attaches}. No controller has reported on it as it is now.`);
  if (!verdict.refusal) return fact('ok', `${attaches}, which accepts it.`);
  // A reference that is not resolved may be to another Service.
  return fact(
    verdict.refusal.type === 'ResolvedRefs' ? 'doubtful' : 'wrong',
    `${attaches}. ${describeRefusal(verdict.refusal)}`,
  );
}

function gatewayRouteFacts(cluster: WholeCluster, route: GatewayRoute): Fact[] {
  if (!route.parents) return [fact('unknown', `This snapshot does not hold the parents of ${labelOf(route)}.`)];
  if (route.parents.length === 0) return [fact('info', `${labelOf(route)} names no parent.`)];
  return route.parents.map((parent) => parentFact(cluster, route, parent));
}

function gatewayFact(gateway: Gateway): Fact {
  const { className, refusal, addresses } = gateway;
  const subject = `${labelOf(gateway)}, of the class ${className},`;
  if (refusal) return fact('wrong', `${subject} is not served. ${describeRefusal(refusal)}`);
  return addresses.length > 0
    ? fact('ok', `${subject} is at ${listOf(addresses)}.`)
    : fact('info', `${subject} has no address.`);
}

function virtualServiceFact(service: Service, route: VirtualService): Fact {
  const own = route.backends.filter((backend) => !backend.idle && qualifiedName(backend) === qualifiedName(service));
  const subsets = unique(own.flatMap(({ subset }) => subset ?? []));
  const sources = (route.gateways.length > 0 ? route.gateways : ['mesh']).map((name) =>
    name === 'mesh' ? "the mesh's clients" : `Istio's Gateway ${name}`,
  );
  const target = subsets.length > 0 ? `its subset${subsets.length > 1 ? 's' : ''} ${listOf(subsets)}` : 'it';
  return fact('info', `${labelOf(route)} sends the requests of ${listOf(sources)} to ${target}.`);
}

function unreadFacts({ about }: WholeCluster, service: Service): Fact[] {
  // Most clusters have none of these APIs, so files without them lack nothing.
  const wanted = about.origin === 'live' ? [...ROUTE_INPUTS, 'gateways' as const] : (['ingresses'] as const);
  const unread = wanted.filter((input) => !about.saw(input, service.namespace));
  return unread.length > 0 ? [fact('unknown', `Not read: ${listOf(unread.map(describeInput), 7)}.`)] : [];
}

export const routeFacts = (cluster: WholeCluster, service: Service): Fact[] => [
  ...unreadFacts(cluster, service),
  ...leadingTo(cluster, service, cluster.ingresses).flatMap((ingress) => ingressFacts(cluster, ingress)),
  ...worstFirst(gatewayRoutesTo(cluster, service).flatMap((route) => gatewayRouteFacts(cluster, route))),
  ...unique(gatewaysBefore(cluster, service)).map(gatewayFact),
  ...leadingTo(cluster, service, cluster.virtualServices).map((route) => virtualServiceFact(service, route)),
];
