import type { About } from '../../analysis/cluster';
import { driftedServices } from '../../analysis/endpoints/drift';
import { apiServerReadsEndpointsOf, ENDPOINTS_API_INPUTS } from '../../analysis/endpoints/endpoints-api';
import { ENDPOINT_API_NAMES, ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { onlyLingers, type StaleEndpoint } from '../../analysis/endpoints/stale-endpoints';
import { listOnce } from '../../analysis/lists';
import { hasSelector } from '../../analysis/services/services';
import { controllerManagerSteps, resyncStep } from '../../fixes/controllers';
import { kubectlOn } from '../../fixes/kubectl';
import { editSteps } from '../../fixes/managers';
import type { Service } from '../../inputs';
import { capitalized, type FixStep, type ObjectRef, qualifiedName, unique } from '../../model';
import { defineRule, type FaultMessage, variants } from '../rule';

const says = variants({
  misrouted: (listed: string, holder: ObjectRef, address: string) =>
    `${listed} Pod ${qualifiedName(holder)} has ${address} now, and gets traffic that is meant for this Service.`,
  lingering: (listed: string) => `${listed} Kubernetes leaves such an entry until the Pod is removed.`,
  inEndpointsOnly: (listed: string) => `${listed} kube-proxy is not affected, but whatever still reads Endpoints is.`,
  ready: (listed: string) => `${listed} Requests that are sent there fail.`,
  unready: (listed: string) => `${listed} It is marked unready, but nothing is keeping the list up to date.`,
});

const describe = ({ endpoint: { address, target }, why }: StaleEndpoint): string =>
  `${address} (${target?.kind ?? ''} ${target?.name ?? ''}, which ${why})`;

function messageFor(
  stale: readonly StaleEndpoint[],
  misrouted: StaleEndpoint | undefined,
  isUsed: boolean,
): FaultMessage {
  const apis = listOnce(stale.map(({ api }) => ENDPOINT_API_NAMES[api]));
  const listed = `${capitalized(apis)} still list ${listOnce(stale.map(describe), 2)}.`;
  if (misrouted?.presentHolder) return says.misrouted(listed, misrouted.presentHolder, misrouted.endpoint.address);
  if (stale.every(onlyLingers)) return says.lingering(listed);
  if (!isUsed) return says.inEndpointsOnly(listed);
  return stale.some(({ endpoint }) => endpoint.ready) ? says.ready(listed) : says.unready(listed);
}

function fixFor(about: About, service: Service, stale: readonly StaleEndpoint[], lingers: boolean): FixStep[] {
  if (hasSelector(service)) return [resyncStep(about, service), ...(lingers ? [] : controllerManagerSteps(about))];
  // A mirrored slice follows the Endpoints.
  const { object } = stale.find(({ api }) => api === 'endpoints') ?? stale[0] ?? { object: service };
  const addresses = listOnce(stale.map(({ endpoint }) => endpoint.address));
  return editSteps(about, object, {
    text: `With no selector, Kubernetes does not tend these endpoints. Check the controller that wrote them, or remove ${addresses} by hand.`,
    change: `remove ${addresses}`,
    command: kubectlOn(about, object, 'edit'),
  });
}

export const endpointsStale = defineRule({
  id: 'endpoints-stale',
  severity: 'high',
  summary: 'An endpoint names a Pod or Node that is gone, or that no longer serves',
  link: 'endpoints',
  explainsOutage: true,
  needs: ['services', 'pods'],
  judges: ENDPOINT_APIS,
  uses: ['nodes'],
  consults: ENDPOINTS_API_INPUTS,
  confirm: ['pods', 'nodes', ...ENDPOINT_APIS],
  awaitsController: true,
  addressesOf: ['pods'],
  readsPodStatus: true,
  *check(cluster) {
    for (const { service, stale } of driftedServices(cluster)) {
      const { items, since, witnesses } = stale;
      if (items.length === 0) continue;
      // Without a selector, the Endpoints are what the slices are made from.
      const endpointsMatter =
        !hasSelector(service) ||
        !cluster.about.saw('endpointSlices', service.namespace) ||
        apiServerReadsEndpointsOf(cluster, service);
      const used = items.filter(({ api }) => api === 'endpointSlices' || endpointsMatter);
      const misrouted = used.find(({ presentHolder }) => presentHolder);
      const onlyNodes =
        service.headless && !hasSelector(service) && items.every(({ endpoint }) => endpoint.target?.kind === 'Node');
      const lingers = items.every(onlyLingers);
      const podNamespaces = items.flatMap(({ endpoint, presentHolder }) =>
        [endpoint.target?.namespace ?? [], presentHolder?.namespace ?? []].flat(),
      );
      yield {
        object: service,
        severity: misrouted ? 'critical' : onlyNodes || lingers ? 'low' : used.length > 0 ? 'high' : 'medium',
        message: messageFor(items, misrouted, used.length > 0),
        related: unique(items.flatMap(({ object, presentHolder }) => [object, presentHolder ?? []].flat())),
        evidence: { endpoints: items.map((item) => `${item.object.kind} ${item.object.name}: ${describe(item)}`) },
        fix: fixFor(cluster.about, service, items, lingers),
        since,
        witnesses,
        namespaces: unique([
          service.namespace,
          ...podNamespaces.filter((namespace) => cluster.about.saw('services', namespace)),
        ]),
        causes: hasSelector(service)
          ? [{ rule: 'endpoint-controller-stalled' }]
          : [{ rule: 'endpoint-slice-orphaned', object: service }],
      };
    }
  },
});
