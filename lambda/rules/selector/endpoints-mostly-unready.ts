import { outageOf } from '../../analysis/endpoints/outage';
import { ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { listOnce } from '../../analysis/lists';
import { dnsServiceOf, hasSelector, isMonitoringStub, type SelectorService } from '../../analysis/services/services';
import { type FailingMajority, failingMajorityOf, lastingTroubleOf } from '../../analysis/workloads/failing-pods';
import { livePodsOf, podId } from '../../analysis/workloads/pods';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { unreadyPodSteps } from '../../fixes/unready-pods';
import type { Pod } from '../../inputs';
import { perLongList, plural } from '../../model';
import { defineRule, variants } from '../rule';

const reasonOf = ({ trouble, phase }: Pod): string => trouble ?? phase;

const reasonsOf = perLongList((pods: readonly Pod[]) => listOnce(pods.map(reasonOf)));

const hasEndpoint = perLongList((pods: readonly Pod[], publishNotReady: boolean | undefined) =>
  pods.some(({ ready, ips }) => ready || (publishNotReady && ips.length > 0)),
);

const says = variants({
  mostlyFailing: ({ failing, total }: FailingMajority) =>
    `${failing.length} of its ${total} Pods are crashing or cannot start (${reasonsOf(failing)}), so it has lost most of its capacity.`,
});

export const endpointsMostlyUnready = defineRule({
  id: 'endpoints-mostly-unready',
  severity: 'medium',
  summary: "Most of a Service's Pods are crashing or cannot start",
  link: 'selector',
  needs: ['services', 'pods'],
  consults: [...WORKLOAD_INPUTS, ...ENDPOINT_APIS],
  confirm: ['pods'],
  quietWhileAsleep: true,
  readsPodStatus: true,
  *check(cluster) {
    const firstServiceOf = new Map<Pod, SelectorService>();
    for (const service of cluster.services.filter(hasSelector)) {
      const pods = livePodsOf(cluster, service);
      const majority = failingMajorityOf(pods);
      // A Service with no endpoint at all is left to no-ready-endpoints.
      if (!majority || !hasEndpoint(pods, service.publishNotReady)) continue;
      const { failing, deciding } = majority;
      const sibling = firstServiceOf.get(deciding) ?? service;
      firstServiceOf.set(deciding, sibling);
      yield {
        object: service,
        severity: service === dnsServiceOf(cluster) ? 'high' : isMonitoringStub(service) ? 'low' : undefined,
        message: says.mostlyFailing(majority),
        signature: [lastingTroubleOf(deciding)],
        related: failing,
        evidence: {
          Pods: failing.slice(0, 12).map((pod) => `${pod.name}: ${reasonOf(pod)}, ${plural(pod.restarts, 'restart')}`),
        },
        fix: unreadyPodSteps(cluster.about, service, deciding, false),
        since: outageOf(cluster, service, [deciding]).since,
        witnesses: [podId(deciding)],
        causes: [{ rule: 'endpoints-mostly-unready', object: sibling }],
      };
    }
  },
});
