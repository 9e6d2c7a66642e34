import type { About } from '../analysis/cluster';
import type { BrokenBackend, EmptySubset, NoService, NoSubset } from '../analysis/edge/broken-backends';
import { speaks } from '../analysis/services/routes';
import { formatLabels } from '../analysis/workloads/labels';
import { actionAnnotation, type Route, type RouteBackend, type Service } from '../inputs';
import { type FixStep, listOf, qualifiedName } from '../model';
import { fieldOf, kubectl, replacePatch } from './kubectl';
import { editSteps } from './managers';

/** Where a route names a backend, as people write it. */
export const placeOf = ({ path, action }: RouteBackend): string =>
  action === undefined ? fieldOf(path) : `the annotation ${actionAnnotation(action)}`;

/** Two API groups have TargetGroupBindings, so kubectl is told which is meant. */
const forKubectl = (route: Route & { group?: string }): Route =>
  route.group === undefined ? route : { ...route, kind: `${route.kind}.${route.group}` };

/** Sets one field in each place where the route names this backend. An ALB action is JSON in text, which no patch reaches. */
function correctionSteps(
  about: About,
  route: Route,
  places: readonly RouteBackend[],
  text: string,
  field: string,
  value: unknown,
): FixStep[] {
  if (places.some(({ action }) => action !== undefined)) {
    const where = listOf(places.map(placeOf));
    return editSteps(about, route, { text: `${text} It stands in ${where}.`, change: 'correct it there' });
  }
  const pointers = places.map(({ path }) => `${path}/${field}`);
  return editSteps(about, route, {
    text,
    change: `set ${listOf(pointers.map(fieldOf))} to ${JSON.stringify(value)}`,
    command: replacePatch(about, forKubectl(route), pointers, value),
  });
}

function portSteps(about: About, route: Route, { backend, places }: BrokenBackend, service: Service): FixStep[] {
  const ports = service.ports.filter((port) => speaks(port, backend.protocol));
  // Naming the Pods' port or the node port in place of the Service's is the usual slip.
  const meant =
    ports.find(({ targetPort, nodePort }) => targetPort === backend.port || nodePort === backend.port) ??
    (ports.length === 1 ? ports[0] : undefined);
  if (!meant) {
    const text = 'Name a port that the Service has, or add this one to it.';
    return editSteps(about, route, { text, change: `correct the port in ${placeOf(backend)}` });
  }
  const value = ['Ingress', 'VirtualService'].includes(route.kind) ? { number: meant.port } : meant.port;
  return correctionSteps(about, route, places, `Name port ${meant.port}.`, 'port', value);
}

/** How each kind reaches a Service in another namespace. It is a guess, so no command is printed. */
function namesakeAdvice({ kind }: Route, { name }: RouteBackend, namespace: string): string {
  if (kind === 'VirtualService') return `give its whole name, which starts with ${name}.${namespace}.svc`;
  if (kind.endsWith('Route')) return `give the backend that namespace, and allow the route with a ReferenceGrant there`;
  return `create the ${kind} there instead, since it can name only Services of its own namespace`;
}

function serviceSteps(about: About, route: Route, { backend, places }: BrokenBackend, lack: NoService): FixStep[] {
  const { alike, namesakesIn } = lack;
  if (alike) {
    const [field, value] = backend.host ? ['host', backend.host.replace(backend.name, alike)] : ['name', alike];
    return correctionSteps(about, route, places, `If ${alike} is the one meant, name it.`, field, value);
  }
  const [namespace] = namesakesIn;
  const text = namespace
    ? `If the Service in ${namespace} is the one meant, ${namesakeAdvice(route, backend, namespace)}. Otherwise create ${qualifiedName(backend)}.`
    : `Create the Service ${qualifiedName(backend)}, or remove the ${route.kind === 'TargetGroupBinding' ? 'binding' : 'rule that names it'}.`;
  return editSteps(about, route, { text, change: `correct ${placeOf(backend)}` });
}

function subsetSteps(about: About, route: Route, { backend, places }: BrokenBackend, lack: NoSubset): FixStep[] {
  const { rule, alike, service } = lack;
  if (alike) return correctionSteps(about, route, places, `If ${alike} is the one meant, name it.`, 'subset', alike);
  const where = rule
    ? `the DestinationRule ${qualifiedName(rule)}`
    : `a DestinationRule for the host ${service.name} in ${service.namespace}`;
  const text = `Define the subset ${backend.subset ?? ''} in ${where}, with the labels of its Pods. Or remove it from the destination, which then takes all of the Service's Pods.`;
  return editSteps(about, route, { text, change: `correct ${placeOf(backend)}.subset` });
}

function emptySubsetSteps(about: About, { service, subset: { rule, labels } }: EmptySubset): FixStep[] {
  const text = `Start Pods with ${formatLabels(labels)}, correct those labels in the DestinationRule ${qualifiedName(rule)}, or send the traffic to another subset.`;
  const selector = formatLabels(service.selector ?? {});
  const command = kubectl(about, service.namespace, 'get', 'pods', '-l', selector, '--show-labels');
  return [{ text, command: about.origin === 'manifests' ? undefined : command }];
}

/** `wholeName` is that of the backend's Service in cluster DNS. */
export function brokenBackendSteps(about: About, route: Route, broken: BrokenBackend, wholeName: string): FixStep[] {
  const { breakage, places } = broken;
  switch (breakage.why) {
    case 'no-service':
      return serviceSteps(about, route, broken, breakage);
    case 'no-port':
      return portSteps(about, route, broken, breakage.service);
    case 'partial-host':
      return correctionSteps(about, route, places, `Give the whole name, ${wholeName}.`, 'host', wholeName);
    case 'no-subset':
      return subsetSteps(about, route, broken, breakage);
    case 'empty-subset':
      return emptySubsetSteps(about, breakage);
  }
}

export const brokenActionSteps = (about: About, route: Route, action: string): FixStep[] =>
  editSteps(about, route, {
    text: `Write the action as JSON in the annotation ${actionAnnotation(action)}, or remove the rule that uses it.`,
    change: 'correct metadata.annotations',
  });
