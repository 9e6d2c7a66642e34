import type { Cluster } from '../../analysis/cluster';
import { outageOf } from '../../analysis/endpoints/outage';
import { ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { isForMetrics } from '../../analysis/path/target-port';
import { hasSelector, type SelectorService } from '../../analysis/services/services';
import { workloadOfPod } from '../../analysis/workloads/makers';
import { livePodsOf, namesOf, podId } from '../../analysis/workloads/pods';
import { WORKLOAD_INPUTS, type WorkloadInput } from '../../analysis/workloads/workloads';
import { setFieldSteps } from '../../fixes/managers';
import type { Pod } from '../../inputs';
import { listOf, memoize, plural } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  published: (unready: Pod[], ready: number) =>
    `It has publishNotReadyAddresses, so a share of its requests goes to ${listOf(namesOf(unready.slice(0, 3)))}${unready.length > 3 ? ' and others' : ''}, not ready, although ${plural(ready, 'Pod is', 'Pods are')} ready to take them.`,
});

const FOR_PEERS = /(^|-)(peers?|discovery|gossip|memberlist|raft|seeds?|headless|transport|ping)(-|$)/;

/** Members must find each other before they are ready, and monitoring wants the unready ones most of all. */
const isNotForClients = (cluster: Cluster<WorkloadInput>, service: SelectorService, pod: Pod): boolean =>
  FOR_PEERS.test(service.name) ||
  service.ports.every((port) => FOR_PEERS.test(port.name) || isForMetrics(port)) ||
  workloadOfPod(cluster, pod)?.naming?.serviceName === service.name;

const byReadiness = memoize((pods: readonly Pod[]) => ({
  ready: pods.filter(({ ready }) => ready).length,
  unready: pods
    .filter(({ ready, ips }) => !ready && ips.length > 0)
    .sort((a, b) => (a.readyChangedAt ?? 0) - (b.readyChangedAt ?? 0)),
}));

export const unreadyPodsPublished = defineRule({
  id: 'unready-pods-published',
  severity: 'medium',
  summary: 'A Service sends clients to Pods that are not ready',
  link: 'selector',
  needs: ['services', 'pods'],
  consults: [...WORKLOAD_INPUTS, ...ENDPOINT_APIS],
  needsEdition: 2,
  confirm: ['pods'],
  readsPodStatus: true,
  *check(cluster) {
    for (const service of cluster.services.filter(hasSelector)) {
      if (!service.publishNotReady || service.headless) continue;
      const { ready, unready } = byReadiness(livePodsOf(cluster, service));
      const [longest] = unready;
      if (!longest || ready === 0 || isNotForClients(cluster, service, longest)) continue;
      yield {
        object: service,
        message: says.published(unready, ready),
        related: unready,
        evidence: { 'Pods that are not ready': namesOf(unready.slice(0, 12)) },
        fix: setFieldSteps(
          cluster.about,
          service,
          'Publish only ready Pods. If the Pods need to find each other sooner, give them a headless Service for that.',
          '/spec/publishNotReadyAddresses',
          false,
          'Pods that are not ready can no longer be reached through this Service.',
        ),
        since: outageOf(cluster, service, [longest]).since,
        witnesses: [podId(longest)],
        unless: longest.owner?.kind === 'StatefulSet' ? ['statefulSets'] : [],
        causes: [{ rule: 'endpoints-mostly-unready', object: service }],
      };
    }
  },
});
