import type { Cluster } from '../../analysis/cluster';
import { ENDPOINT_APIS, type EndpointApi } from '../../analysis/endpoints/ports';
import { withRemark } from '../../analysis/manifests';
import { backendField, backendProblem, type BackendProblem, weighBackend } from '../../analysis/services/backends';
import { serviceRef } from '../../analysis/services/services';
import { kubectlOn } from '../../fixes/kubectl';
import { editSteps } from '../../fixes/managers';
import { capitalized, qualifiedName } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  backendBroken: (reason: string, problem: BackendProblem) =>
    `It is not available (${reason}). ${capitalized(problem.text)}. ${EFFECT}`,
  wouldFail: (problem: BackendProblem) => `It would not be available: ${problem.text}. ${EFFECT}`,
  notAnswering: (reason: string) => `It is not available (${reason}). ${EFFECT}`,
});

const EFFECT = 'Its API fails, and namespaces cannot finish being deleted.';

/** Manifests have no status, so only the Service that an APIService names can show a fault. */
function* inManifests(
  cluster: Cluster<'apiServices' | 'services' | 'controlPlanePods' | EndpointApi>,
): Iterable<Fault> {
  for (const object of cluster.apiServices) {
    const { backend } = object;
    const problem = backendProblem(cluster, backend);
    if (!problem) continue;
    const lack = weighBackend(cluster, backend, problem);
    yield {
      object,
      field: backendField(backend, problem),
      severity: lack?.severity,
      message: withRemark(says.wouldFail(problem), lack),
      related: [serviceRef(backend)],
      evidence: { Service: qualifiedName(backend) },
      fix: editSteps(cluster.about, object, {
        text: 'Name a Service and a port that exist.',
        change: 'correct spec.service',
      }),
    };
  }
}

export const apiserviceBackendDown = defineRule({
  id: 'apiservice-backend-down',
  severity: 'high',
  summary: 'An aggregated API is not available',
  link: 'dependents',
  needs: ['apiServices'],
  consults: ['services', ...ENDPOINT_APIS, 'controlPlanePods'],
  quietWhileAsleep: true,
  onManifests: true,
  *check(cluster) {
    const { about } = cluster;
    if (about.origin === 'manifests') {
      yield* inManifests(cluster);
      return;
    }
    for (const apiService of cluster.apiServices) {
      const { available, backend } = apiService;
      if (available?.holds) continue;
      const problem = about.saw('services', backend.namespace) ? backendProblem(cluster, backend) : undefined;
      const isGone = problem?.kind === 'noService';
      const reason = available
        ? `${available.reason ?? 'no reason'}: "${available.message ?? ''}"`
        : 'it has never been checked';
      const mend = problem
        ? `Bring back what serves ${qualifiedName(backend)}.`
        : `Check that the control plane can reach the Pods behind ${qualifiedName(backend)}, and that they answer on that port.`;
      yield {
        object: apiService,
        message: problem ? says.backendBroken(reason, problem) : says.notAnswering(reason),
        signature: [problem?.kind, available?.reason],
        related: [serviceRef(backend)],
        evidence: { Service: qualifiedName(backend), reason: available?.reason },
        fix: isGone
          ? editSteps(about, apiService, {
              text: `Install again what served it in ${backend.namespace}. If that was removed on purpose, delete the APIService too.`,
              change: 'remove the APIService, or correct spec.service',
              command: kubectlOn(about, apiService, 'delete'),
              interrupts: 'Nothing that works now.',
            })
          : [{ text: mend, command: kubectlOn(about, serviceRef(backend), 'describe') }],
        since: available?.since ?? apiService.createdAt,
        evenAsleep: isGone,
        causes: [{ outageOf: backend }, { rule: 'webhook-unreachable', object: apiService }],
      };
    }
  },
});
