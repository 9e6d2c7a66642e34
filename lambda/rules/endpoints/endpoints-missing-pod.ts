import { driftedServices } from '../../analysis/endpoints/drift';
import { apiServerReadsEndpointsOf, ENDPOINTS_API_INPUTS } from '../../analysis/endpoints/endpoints-api';
import type { MissingEndpoint } from '../../analysis/endpoints/missing-endpoints';
import { ENDPOINT_API_NAMES, ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { listOnce } from '../../analysis/lists';
import { namesOf } from '../../analysis/workloads/pods';
import { controllerManagerSteps, resyncStep } from '../../fixes/controllers';
import { groupBy, listOf, unique } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  inSlices: (items: MissingEndpoint[]) => `${describe(items)} kube-proxy sends no traffic there.`,
  inEndpointsOnly: (items: MissingEndpoint[]) =>
    `${describe(items)} kube-proxy is not affected, but whatever still reads Endpoints is.`,
  readByApiServer: (items: MissingEndpoint[]) =>
    `${describe(items)} kube-proxy is not affected, but this API server reads the Endpoints to call the Service.`,
});

const VERBS = {
  absent: 'absent from',
  'marked unready': 'marked unready in',
  'without a port': 'listed without the right port in',
};

function describe(items: readonly MissingEndpoint[]): string {
  const sentences = [...groupBy(items, ({ how }) => how)].map(([how, group]) => {
    const names = unique(namesOf(group.map(({ pod }) => pod)));
    return `${listOf(names)} ${names.length === 1 ? 'is' : 'are'} ready and selected, but ${VERBS[how]} ${listOnce(group.map(({ api }) => ENDPOINT_API_NAMES[api]))}.`;
  });
  return sentences.join(' ');
}

export const endpointsMissingPod = defineRule({
  id: 'endpoints-missing-pod',
  severity: 'high',
  summary: 'A ready Pod that a Service selects is not among its endpoints',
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
    for (const { service, missing } of driftedServices(cluster)) {
      const { items, since, witnesses } = missing;
      if (items.length === 0) continue;
      const inSlices = items.some(({ api }) => api === 'endpointSlices');
      const isRead = apiServerReadsEndpointsOf(cluster, service);
      const sparesTraffic = !inSlices && !isRead && cluster.about.saw('endpointSlices', service.namespace);
      yield {
        object: service,
        severity: sparesTraffic ? 'medium' : undefined,
        message: says[inSlices ? 'inSlices' : isRead ? 'readByApiServer' : 'inEndpointsOnly'](items),
        related: unique(items.map(({ pod }) => pod)),
        evidence: {
          Pods: items.map(
            ({ pod, how, api }) => `${pod.name} (${pod.ips.join(', ')}): ${VERBS[how]} ${ENDPOINT_API_NAMES[api]}`,
          ),
        },
        fix: [resyncStep(cluster.about, service), ...controllerManagerSteps(cluster.about)],
        since,
        witnesses,
        // A Pod whose Node is gone is rightly left out of the slices, though not of the Endpoints.
        unless: items.every(({ api, how }) => api === 'endpointSlices' && how === 'absent') ? ['nodes'] : [],
        causes: [{ rule: 'endpoint-controller-stalled' }, { rule: 'endpoints-stale', object: service }],
      };
    }
  },
});
