import type { Cluster } from '../../analysis/cluster';
import { groupsIn, hasEndpoints, objectsIn } from '../../analysis/endpoints/listed-endpoints';
import { outageOf } from '../../analysis/endpoints/outage';
import { ENDPOINT_APIS, type EndpointApi } from '../../analysis/endpoints/ports';
import { type WeighedLack, weighLack, withRemark } from '../../analysis/manifests';
import { isSharedByMesh } from '../../analysis/network/mesh';
import { ROUTE_INPUTS, routesTo } from '../../analysis/services/routes';
import { isKubernetesService, isMonitoringStub, isSelectorless } from '../../analysis/services/services';
import { isAutoModeDnsStub, isKubeDns } from '../../analysis/workloads/auto-mode';
import { type IntendedPods, intendedPodsOf } from '../../analysis/workloads/intended-pods';
import { namesOf } from '../../analysis/workloads/pods';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { noSelectorSteps } from '../../fixes/no-selector';
import type { Service } from '../../inputs';
import { memoize, type ObjectRef } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  owned: ({ kind, name }: ObjectRef) => `${NO_SELECTOR} ${kind} ${name} owns it, and may fill it when it needs to.`,
  forgottenSelector: ({ pods, why }: IntendedPods) =>
    `${NO_SELECTOR} ${pods[0]?.kind ?? ''} ${pods[0]?.name ?? ''} looks meant for it: ${why}.`,
  empty: () => NO_SELECTOR,
});

const NO_SELECTOR =
  'It has no selector, so Kubernetes never adds Pods to it, however often they are recreated, and nothing else has given it an endpoint.';

/** Applications such as Patroni write their own endpoints, and their charts often bring an empty object for that. */
function weighLackOfEndpoints(cluster: Cluster<EndpointApi>, service: Service, intended?: IntendedPods): WeighedLack {
  const isPrepared = ENDPOINT_APIS.some((api) => objectsIn(cluster, service, api).length > 0);
  const { namespace } = service;
  const hasOthers = !isPrepared && (intended?.areNamesakes === true || namespacesWithEndpoints(cluster).has(namespace));
  return weighLack(cluster.about, { namespace, hasOthers, hasNearMiss: false }, 'its endpoints');
}

const namespacesWithEndpoints = memoize(
  ({ endpoints, endpointSlices }: Cluster<EndpointApi>) =>
    new Set([...endpoints, ...endpointSlices].map(({ namespace }) => namespace)),
);

export const selectorlessNoEndpoints = defineRule({
  id: 'selectorless-no-endpoints',
  severity: 'medium',
  summary: 'A Service has neither a selector nor an endpoint',
  link: 'endpoints',
  explainsOutage: true,
  needs: ['services'],
  judges: ENDPOINT_APIS,
  consults: ['pods', 'nodes', ...WORKLOAD_INPUTS, ...ROUTE_INPUTS],
  confirm: ENDPOINT_APIS,
  onManifests: true,
  *check(cluster) {
    const { about } = cluster;
    for (const service of cluster.services) {
      if (!isSelectorless(service) || service.ports.length === 0 || isSharedByMesh(service)) continue;
      if (ENDPOINT_APIS.some((api) => groupsIn(cluster, service, api).some(hasEndpoints))) continue;
      if (isMonitoringStub(service) && routesTo(cluster, service).length === 0) continue;
      if (isAutoModeDnsStub(cluster, service)) continue;
      const intended = service.owner || isKubernetesService(service) ? undefined : intendedPodsOf(cluster, service);
      // Either kind may have been written by hand. Pods of its name and port make up for one that was not read.
      const isManifests = about.origin === 'manifests';
      const unseen = isManifests ? [] : ENDPOINT_APIS.filter((api) => !about.saw(api, service.namespace));
      if (unseen.length > (intended?.areNamesakes ? 1 : 0)) {
        yield {
          lacks: unseen,
          to: 'tell whether a Service without a selector has endpoints',
          namespace: service.namespace,
        };
        continue;
      }
      const lack = isManifests ? weighLackOfEndpoints(cluster, service, intended) : undefined;
      const message = service.owner
        ? says.owned(service.owner)
        : intended
          ? says.forgottenSelector(intended)
          : says.empty();
      yield {
        object: service,
        field: { path: '/spec' },
        severity: service.owner ? 'low' : lack?.severity,
        message: withRemark(message, lack),
        related: intended && intended.pods,
        evidence: { 'Pods that look meant for it': intended && namesOf(intended.pods.slice(0, 5)) },
        fix: noSelectorSteps(about, service, intended),
        ...outageOf(cluster, service),
        unless: isKubeDns(service) ? [...ENDPOINT_APIS, 'nodes'] : ENDPOINT_APIS,
      };
    }
  },
});
