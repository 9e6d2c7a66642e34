import type { About } from '../analysis/cluster';
import { describeParent } from '../analysis/edge/gateways';
import { type Gateway, GATEWAY_GROUP, type GatewayRoute, type Parent, type Refusal } from '../inputs';
import { type FixStep, listOf, qualifiedName, unique } from '../model';
import { kubectl, kubectlOn } from './kubectl';
import { editSteps } from './managers';

/** Istio has a kind named Gateway too, so kubectl is told the group. */
const describeCommand = (about: About, object: Gateway | GatewayRoute): string =>
  kubectlOn(about, { ...object, kind: `${object.kind}.${GATEWAY_GROUP}` }, 'describe');

const MEND_IT = 'Mend what the condition names; the controller tries again by itself.';

function routeAdvice({ kind, namespace, backends }: GatewayRoute, parent: Parent, reason: string): string {
  const foreign = unique(backends.map((backend) => backend.namespace)).filter((other) => other !== namespace);
  const advice = new Map([
    [
      'RefNotPermitted',
      `Have the owners of ${listOf(foreign) || 'the namespace that it refers to'} create a ReferenceGrant there, from the kind ${kind} in ${namespace} to what it names.`,
    ],
    [
      'NotAllowedByListeners',
      `Have the owners of ${describeParent(parent)} admit the kind ${kind} from ${namespace} in allowedRoutes, or attach the route elsewhere.`,
    ],
    ['NoMatchingListenerHostname', `Give the route a host name that ${describeParent(parent)} serves.`],
    ['NoMatchingParent', 'Correct sectionName or port in spec.parentRefs to those of a listener that exists.'],
    ['BackendNotFound', 'Create the backend that is missing, or remove it from the route.'],
  ]);
  return advice.get(reason) ?? MEND_IT;
}

export const refusedRouteSteps = (
  about: About,
  route: GatewayRoute,
  parent: Parent,
  { reason }: Refusal,
): FixStep[] => [{ text: routeAdvice(route, parent, reason), command: describeCommand(about, route) }];

export const refusedGatewaySteps = (about: About, gateway: Gateway): FixStep[] => [
  { text: MEND_IT, command: describeCommand(about, gateway) },
];

export const unclaimedGatewaySteps = (about: About, { className }: Gateway): FixStep[] => [
  {
    text: `Check that the GatewayClass ${className} exists and is accepted, and that its controller runs.`,
    command: kubectl(about, undefined, 'get', 'gatewayclasses'),
  },
];

/** To attach a route opens it to a Gateway's clients, so a guess is not printed as a command. */
export function missingParentSteps(about: About, route: GatewayRoute, parent: Parent, meant?: Gateway): FixStep[] {
  const text = meant
    ? `If the Gateway ${qualifiedName(meant)} is the one meant, give its ${meant.name === parent.name ? 'namespace' : 'name'} in spec.parentRefs.`
    : `Create the Gateway ${qualifiedName(parent)}, or attach the route to another.`;
  return editSteps(about, route, { text, change: 'correct spec.parentRefs' });
}
