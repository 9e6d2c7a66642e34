import type { About, Cluster } from '../../analysis/cluster';
import { describeParent, describeRefusal, gatewayRoutesOf, missingGatewayOf } from '../../analysis/edge/gateways';
import { weighLack } from '../../analysis/manifests';
import { GATEWAY_ROUTE_INPUTS } from '../../analysis/services/routes';
import { findService, serviceRef } from '../../analysis/services/services';
import { latest } from '../../analysis/times';
import {
  missingParentSteps,
  refusedGatewaySteps,
  refusedRouteSteps,
  unclaimedGatewaySteps,
} from '../../fixes/gateways';
import type { Gateway, GatewayRoute, Parent, Refusal } from '../../inputs';
import { capitalized, qualifiedName } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  routeRefused: (parent: Parent, refusal: Refusal) =>
    `${capitalized(describeParent(parent))} does not serve it. ${describeRefusal(refusal)}`,
  unresolved: (parent: Parent, refusal: Refusal, isIdle: boolean) =>
    `${capitalized(describeParent(parent))} cannot use something that it refers to, ${isIdle ? 'though the missing Service has weight 0' : 'so those requests fail'}. ${describeRefusal(refusal)}`,
  noParent: (parent: Parent, meant?: Gateway, excuse?: string) =>
    `It attaches to the Gateway ${qualifiedName(parent)}, which does not exist, so no traffic comes that way.${meant ? ` There is a Gateway ${qualifiedName(meant)}.` : ''}${excuse ? ` ${excuse}` : ''}`,
  gatewayRefused: (refusal: Refusal) => `Its controller does not serve it. ${describeRefusal(refusal)}`,
  listenerRefused: (name: string, refusal: Refusal) =>
    `Its controller does not serve the listener ${name}. ${describeRefusal(refusal)}`,
  unclaimed: ({ className }: Gateway) => `No controller has taken it up for its class ${className}.`,
});

type Inputs = Cluster<'gateways' | 'services'>;

const conditionOf = (
  { type, reason, since }: Refusal,
  { createdAt }: Gateway | GatewayRoute,
): Pick<Fault, 'evidence' | 'signature' | 'since'> => ({
  evidence: { condition: type, reason: reason || undefined },
  signature: [type, reason],
  since: latest([since, createdAt]),
});

function* gatewayFaults(about: About, gateway: Gateway): Iterable<Fault> {
  const { refusal, refusedListeners, unclaimed, createdAt } = gateway;
  const refused = { object: gateway, fix: refusedGatewaySteps(about, gateway) };
  if (refusal) yield { ...refused, message: says.gatewayRefused(refusal), ...conditionOf(refusal, gateway) };
  else if (unclaimed) {
    const fix = unclaimedGatewaySteps(about, gateway);
    yield { object: gateway, severity: 'low', message: says.unclaimed(gateway), evidence: {}, fix, since: createdAt };
  }
  for (const { name, refusal: own } of refusedListeners) {
    // A Gateway that is not programmed has no listener that is.
    if (refusal && own.type === 'Programmed') continue;
    yield { ...refused, part: name, message: says.listenerRefused(name, own), ...conditionOf(own, gateway) };
  }
}

function* missingParents(cluster: Inputs, route: GatewayRoute): Iterable<Fault> {
  const { about } = cluster;
  for (const [index, parent] of (route.parents ?? []).entries()) {
    const missing = missingGatewayOf(cluster, parent);
    if (!missing) continue;
    const { meant, hasNeighbours: hasOthers } = missing;
    const lack = { namespace: parent.namespace, hasOthers, hasNearMiss: meant?.namespace === parent.namespace };
    const weight = about.origin === 'manifests' ? weighLack(about, lack) : undefined;
    yield {
      object: route,
      part: qualifiedName(parent),
      field: { path: `/spec/parentRefs/${index}/name` },
      severity: weight?.severity,
      message: says.noParent(parent, meant, weight?.excuse),
      evidence: {},
      fix: missingParentSteps(about, route, parent, meant),
      since: route.createdAt,
      namespaces: [route.namespace, parent.namespace],
      shownBy: ['gateways'],
    };
  }
}

function refusedRoute(cluster: Inputs, route: GatewayRoute, parent: Parent, refusal: Refusal): Fault {
  const fault = {
    object: route,
    part: `${qualifiedName(parent)}/${parent.listener ?? ''}`,
    fix: refusedRouteSteps(cluster.about, route, parent, refusal),
    ...conditionOf(refusal, route),
  };
  if (refusal.type !== 'ResolvedRefs')
    return {
      ...fault,
      message: says.routeRefused(parent, refusal),
      causes: [{ rule: 'route-not-accepted', object: parent }],
    };
  if (refusal.reason !== 'BackendNotFound') {
    const foreign = route.backends.filter(({ namespace }) => namespace !== route.namespace);
    return { ...fault, message: says.unresolved(parent, refusal, false), related: foreign.map(serviceRef) };
  }
  const missing = route.backends.filter((backend) => !findService(cluster, backend));
  const isIdle = missing.length > 0 && missing.every(({ idle }) => idle);
  return {
    ...fault,
    severity: isIdle ? 'low' : undefined,
    message: says.unresolved(parent, refusal, isIdle),
    causes: [{ rule: 'route-backend-missing', object: route }],
  };
}

export const routeNotAccepted = defineRule({
  id: 'route-not-accepted',
  severity: 'high',
  summary: 'A Gateway or its route is not accepted, resolved or programmed, or the Gateway is missing',
  link: 'edge',
  needs: [],
  judges: [...GATEWAY_ROUTE_INPUTS, 'gateways'],
  consults: ['services'],
  confirm: ['gateways'],
  needsEdition: 2,
  onManifests: true,
  quietWhileAsleep: true,
  *check(cluster) {
    // A manifest that was copied from a cluster may still hold its status.
    const hasStatus = cluster.about.origin !== 'manifests';
    for (const gateway of cluster.gateways.filter(({ deletedAt }) => hasStatus && !deletedAt))
      yield* gatewayFaults(cluster.about, gateway);
    for (const route of gatewayRoutesOf(cluster).filter(({ deletedAt }) => !deletedAt)) {
      yield* missingParents(cluster, route);
      for (const { parent, refusal } of route.verdicts ?? []) {
        const isJudged = hasStatus && parent.kind !== 'Service' && (!parent.name || !missingGatewayOf(cluster, parent));
        if (refusal && isJudged) yield refusedRoute(cluster, route, parent, refusal);
      }
    }
  },
});
