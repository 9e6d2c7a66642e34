import { outageOf } from '../../analysis/endpoints/outage';
import { strandedPodsOf, type UnreadyPods, unreadyPodsOf } from '../../analysis/endpoints/unready-pods';
import { awaitedPeerHost } from '../../analysis/endpoints/waiting-peers';
import { isSharedByMesh } from '../../analysis/network/mesh';
import { isOptionalFamily } from '../../analysis/path/carried-traffic';
import { clientObjectOf } from '../../analysis/path/dns-clients';
import { failsWithoutProxy } from '../../analysis/path/kube-proxy-pods';
import { dnsServiceOf, hasSelector, isMonitoringStub, type SelectorService } from '../../analysis/services/services';
import { commonestTroubleOf } from '../../analysis/workloads/failing-pods';
import { namesOf } from '../../analysis/workloads/pods';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { strandedPodSteps, unreadyPodSteps } from '../../fixes/unready-pods';
import type { Pod } from '../../inputs';
import { groupBy, listOf, perLongList, plural, type Severity, shortList, unique } from '../../model';
import { defineRule, type FaultMessage, variants } from '../rule';

const says = variants({
  noneReady: (pods: readonly Pod[]) =>
    `It selects ${plural(pods.length, 'Pod')} and none is ready, so it carries no traffic: ${listOf(troublesOf(pods))}.`,
  peersWaiting: (pods: readonly Pod[], host: string) =>
    `Its Pods look for each other at ${host}, which resolves only once one of them is ready, and none is: ${listOf(troublesOf(pods))}.`,
  onlyDraining: (pods: readonly Pod[], draining: readonly Pod[]) =>
    `Only ${listOf(namesOf(draining))}, terminating, still ${draining.length === 1 ? 'takes' : 'take'} its traffic, and no Pod is ready to take over: ${listOf(troublesOf(pods))}.`,
  noneReadyForPart: (pods: readonly Pod[], part: string) =>
    `No Pod that could serve ${part} is ready, so that carries no traffic: ${listOf(troublesOf(pods))}.`,
  nodesGone: (pods: readonly Pod[]) =>
    `It carries no traffic. The slices leave out ${listOf(namesOf(pods))}, still shown as ready, because the cluster has no Node ${listOf(unique(pods.flatMap(({ node }) => node ?? [])))}.`,
});

const TROUBLES: Record<string, string> = {
  CrashLoopBackOff: 'crashing in a loop',
  ImagePullBackOff: 'unable to pull an image',
  ErrImagePull: 'unable to pull an image',
  Unschedulable: 'without a Node that fits',
  CreateContainerConfigError: 'missing a ConfigMap or Secret',
  OOMKilled: 'out of memory',
  ContainersNotReady: 'failing a readiness probe',
  ReadinessGatesNotReady: 'waiting for a readiness gate',
};

function troubleOf({ trouble, phase }: Pod): string {
  if (trouble === undefined) return phase === 'Running' ? 'running but not ready' : phase.toLowerCase();
  return Object.hasOwn(TROUBLES, trouble) ? `${TROUBLES[trouble] ?? ''} (${trouble})` : `held up by ${trouble}`;
}

const troublesOf = perLongList((pods: readonly Pod[]): string[] =>
  [...groupBy(pods, troubleOf)].map(
    ([trouble, group]) => `${group.length === 1 ? `${group[0]?.name ?? ''} is` : `${group.length} are`} ${trouble}`,
  ),
);

function messageFor({ pods, draining, part }: UnreadyPods, peerHost: string | undefined): FaultMessage {
  if (peerHost) return says.peersWaiting(pods, peerHost);
  if (part) return says.noneReadyForPart(pods, `port ${part.port.port} over ${part.family}`);
  return draining.length > 0 ? says.onlyDraining(pods, draining) : says.noneReady(pods);
}

function severityOf(service: SelectorService, { draining, part }: UnreadyPods, isDns: boolean): Severity {
  if (isMonitoringStub(service) || isSharedByMesh(service)) return 'low';
  if (part) return isOptionalFamily(service, part.family) ? 'low' : 'high';
  return isDns && draining.length === 0 ? 'critical' : 'high';
}

export const noReadyEndpoints = defineRule({
  id: 'no-ready-endpoints',
  severity: 'high',
  summary: "None of a Service's Pods is ready",
  link: 'selector',
  explainsOutage: true,
  needs: ['services', 'pods'],
  uses: ['nodes', 'endpointSlices'],
  consults: [...WORKLOAD_INPUTS, 'endpoints'],
  confirm: ['pods', 'deployments'],
  quietWhileAsleep: true,
  readsPodStatus: true,
  *check(cluster) {
    const firstServiceOf = new Map<Pod, SelectorService>();
    const outages = cluster.services.filter(hasSelector).flatMap((service) => {
      const unready = unreadyPodsOf(cluster, service);
      const pod = unready?.pods[0];
      return unready && pod ? { service, unready, pod, peerHost: awaitedPeerHost(cluster, service, unready.pods) } : [];
    });
    // A Service through which the Pods wait for each other is the cause for all their other Services.
    outages.sort((a, b) => Number(b.peerHost !== undefined) - Number(a.peerHost !== undefined));
    for (const { service, unready, pod, peerHost } of outages) {
      const { pods } = unready;
      const isDns = service === dnsServiceOf(cluster);
      const sibling = firstServiceOf.get(pod) ?? service;
      firstServiceOf.set(pod, sibling);
      yield {
        object: service,
        severity: severityOf(service, unready, isDns),
        message: messageFor(unready, peerHost),
        signature: [peerHost ? 'peers' : commonestTroubleOf(pods), unready.part?.port.port],
        related: pods,
        evidence: {
          Pods: shortList(
            pods,
            (each) => `${each.name}: ${each.trouble ?? each.phase}, ${plural(each.restarts, 'restart')}`,
          ),
        },
        fix: unreadyPodSteps(cluster.about, service, pod, peerHost !== undefined),
        ...outageOf(cluster, service, pods),
        causes: [
          // DNS cannot start while nothing carries it to the API, or it is told a dead address for that.
          ...(isDns && pods.some((each) => failsWithoutProxy(cluster, each)) ? [{ rule: 'kube-proxy-missing' }] : []),
          ...(isDns
            ? (['api-endpoint-mismatch', 'kubernetes-service-ip', 'apiserver-cert-san'] as const).map((rule) => ({
                rule,
              }))
            : []),
          ...(unready.part ? [{ rule: 'target-port-unresolved', object: service }] : []),
          // A program that cannot resolve what it needs often waits for it, or exits.
          ...['service-reference-missing', 'host-network-dns'].map((rule) => ({
            rule,
            object: clientObjectOf(cluster, pod),
          })),
          { rule: 'no-ready-endpoints', object: sibling },
        ],
      };
    }
    for (const service of cluster.services.filter(hasSelector)) {
      const pods = strandedPodsOf(cluster, service);
      const [pod] = pods;
      if (!pod || unreadyPodsOf(cluster, service)) continue;
      const sibling = firstServiceOf.get(pod) ?? service;
      firstServiceOf.set(pod, sibling);
      yield {
        object: service,
        severity: severityOf(service, { pods, draining: [] }, service === dnsServiceOf(cluster)),
        message: says.nodesGone(pods),
        related: pods,
        evidence: { Pods: pods.slice(0, 12).map(({ name, node = '' }) => `${name}: on ${node}`) },
        fix: strandedPodSteps(cluster.about, pod),
        ...outageOf(cluster, service, []),
        causes: [{ rule: 'no-ready-endpoints', object: sibling }],
      };
    }
  },
});
