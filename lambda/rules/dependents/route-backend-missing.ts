import type { Cluster } from '../../analysis/cluster';
import type {
  BackendInput,
  BrokenBackend,
  EmptySubset,
  NoService,
  NoSubset,
} from '../../analysis/edge/broken-backends';
import { brokenBackendsOf } from '../../analysis/edge/broken-backends';
import { isForIngressNginx } from '../../analysis/edge/ingress-classes';
import { MESH_INPUTS, meshSpansClusters } from '../../analysis/edge/mesh-hosts';
import { type WeighedLack, weighLack, withRemark } from '../../analysis/manifests';
import { fullNameOf } from '../../analysis/path/dns';
import { isMadeByController } from '../../analysis/services/bindings';
import { ROUTE_INPUTS, routesOf } from '../../analysis/services/routes';
import { describePort, serviceRef } from '../../analysis/services/services';
import { lastEditOf, latest } from '../../analysis/times';
import { formatLabels } from '../../analysis/workloads/labels';
import { brokenActionSteps, brokenBackendSteps, placeOf } from '../../fixes/routes';
import { actionAnnotation, type Ingress, type Route, type RouteBackend, type Service } from '../../inputs';
import { type FieldRef, listOf, qualifiedName } from '../../model';
import { defineRule, type Fault, type FaultMessage, variants } from '../rule';

const says = variants({
  noPort: (backend: RouteBackend, service: Service) =>
    `It sends traffic to ${backend.protocol === 'UDP' ? 'UDP ' : ''}port ${backend.port ?? ''} of the Service ${qualifiedName(service)}, which has only ${listOf(service.ports.map(describePort)) || 'no ports at all'}, so those requests fail.`,
  targetPort: (backend: RouteBackend, service: Service) =>
    `It names the port ${backend.port ?? ''} that the Service ${qualifiedName(service)} sends to, and not the Service's own. ingress-nginx accepts that, but with another controller those requests would fail.`,
  noService: (backend: RouteBackend, { alike, namesakesIn }: NoService) =>
    `It sends traffic to the Service ${qualifiedName(backend)}, which does not exist, so those requests fail.${alike ? ` There is one named ${alike}.` : namesakesIn.length > 0 ? ` There is one of that name in ${listOf(namesakesIn)}.` : ''}`,
  partialHost: ({ host = '' }: RouteBackend, service: Service) =>
    `It sends traffic to the host ${host}. Istio completes only a name without dots, so that is not the Service ${qualifiedName(service)}, and those requests fail.`,
  noSubset: ({ subset = '' }: RouteBackend, { service, alike }: NoSubset) =>
    `It sends traffic to the subset ${subset} of the Service ${qualifiedName(service)}, which no DestinationRule defines, so those requests fail.${alike ? ` There is one named ${alike}.` : ''}`,
  emptySubset: ({ subset: name = '' }: RouteBackend, { service, subset }: EmptySubset) =>
    `It sends traffic to the subset ${name} of the Service ${qualifiedName(service)}, but none of that Service's Pods has ${formatLabels(subset.labels)}, so those requests fail.`,
  noAction: (action: string) =>
    `It sends traffic to the ALB action ${action}, but the annotation ${actionAnnotation(action)} is missing or is not JSON, so those requests fail.`,
});

function messageOf({ backend, breakage }: BrokenBackend): FaultMessage {
  if (breakage.why === 'no-service') return says.noService(backend, breakage);
  if (breakage.why === 'no-subset') return says.noSubset(backend, breakage);
  if (breakage.why === 'empty-subset') return says.emptySubset(backend, breakage);
  return (breakage.why === 'no-port' ? says.noPort : says.partialHost)(backend, breakage.service);
}

/** A lower severity, where something else may explain what the route names. */
function doubtAbout(cluster: Cluster<BackendInput>, { backend, breakage }: BrokenBackend): WeighedLack | undefined {
  const { about } = cluster;
  const { namespace, host } = backend;
  if (breakage.why === 'no-port' || breakage.why === 'partial-host') return undefined;
  const hasNearMiss = 'alike' in breakage && breakage.alike !== undefined;
  if (about.origin === 'manifests') {
    const hasOthers =
      breakage.why === 'no-service'
        ? breakage.hasNeighbours
        : breakage.why === 'empty-subset' || breakage.rule !== undefined;
    return weighLack(about, { namespace, hasOthers, hasNearMiss });
  }
  if (breakage.why === 'empty-subset' && breakage.hasWorkload)
    return { severity: 'low', excuse: 'A workload has those labels, and may be scaled to zero on purpose.' };
  // Istio also takes a rule from the client's namespace or from its own, which a team's Role does not show.
  const seesSomeRules = about.saw('destinationRules', namespace) && !about.saw('destinationRules');
  if (breakage.why === 'no-subset' && !breakage.rule && seesSomeRules)
    return { severity: 'low', excuse: 'That is fine if one in a namespace that was not read defines it.' };
  const mayBeRemote = host !== undefined && breakage.why !== 'no-subset' && !hasNearMiss && meshSpansClusters(cluster);
  return mayBeRemote
    ? { severity: 'low', excuse: 'That is fine if another cluster of the mesh serves it.' }
    : undefined;
}

const actionField = (action: string): FieldRef => ({
  path: `/metadata/annotations/${actionAnnotation(action).replaceAll('/', '~1')}`,
});

function fieldOf({ backend: { path, action, host }, breakage: { why } }: BrokenBackend): FieldRef {
  if (action !== undefined) return actionField(action);
  if (why === 'no-subset' || why === 'empty-subset') return { path: `${path}/subset` };
  return { path: `${path}/${why === 'no-port' ? 'port' : host === undefined ? 'name' : 'host'}` };
}

type Inputs = Cluster<BackendInput | 'ingressClasses'>;

const isIngress = (route: Route): route is Ingress => route.kind === 'Ingress';

function verdictOn(cluster: Inputs, route: Route, broken: BrokenBackend): Pick<Fault, 'severity' | 'message'> {
  const { backend, breakage } = broken;
  const namesTargetPort =
    breakage.why === 'no-port' && breakage.service.ports.some(({ targetPort }) => targetPort === backend.port);
  if (namesTargetPort && isIngress(route) && isForIngressNginx(cluster, route))
    return { severity: 'low', message: says.targetPort(backend, breakage.service) };
  const doubt = doubtAbout(cluster, broken);
  return { severity: doubt?.severity, message: withRemark(messageOf(broken), doubt) };
}

function faultOf(cluster: Inputs, route: Route, broken: BrokenBackend): Fault {
  const { target, backend, places, breakage } = broken;
  return {
    object: route,
    part: target,
    field: fieldOf(broken),
    ...verdictOn(cluster, route, broken),
    related: [serviceRef(backend)],
    evidence: { 'named at': places.map(placeOf) },
    fix: brokenBackendSteps(cluster.about, route, broken, fullNameOf(cluster, backend)),
    since: latest([route.createdAt, 'service' in breakage ? lastEditOf(breakage.service) : undefined]),
    namespaces: [route.namespace, backend.namespace],
    ...(backend.host !== undefined && { unless: ['serviceEntries', 'namespaces'] }),
    ...(breakage.why === 'no-subset' && { unless: ['serviceEntries', 'destinationRules'] }),
    ...(breakage.why === 'empty-subset' && { shownBy: ['destinationRules', 'pods'] }),
  };
}

export const routeBackendMissing = defineRule({
  id: 'route-backend-missing',
  severity: 'high',
  summary: 'A route or TargetGroupBinding names a Service, port or subset that does not exist',
  link: 'dependents',
  needs: ['services'],
  judges: ROUTE_INPUTS,
  consults: [...MESH_INPUTS, 'ingressClasses'],
  confirm: ['services', 'destinationRules'],
  onManifests: true,
  *check(cluster) {
    for (const route of routesOf(cluster).filter((each) => !each.deletedAt && !isMadeByController(each))) {
      for (const broken of brokenBackendsOf(cluster, route)) yield faultOf(cluster, route, broken);
    }
    for (const ingress of cluster.ingresses.filter(({ deletedAt }) => !deletedAt)) {
      for (const action of ingress.brokenActions ?? []) {
        yield {
          object: ingress,
          part: `action=${action}`,
          field: actionField(action),
          message: says.noAction(action),
          evidence: {},
          fix: brokenActionSteps(cluster.about, ingress, action),
        };
      }
    }
  },
});
