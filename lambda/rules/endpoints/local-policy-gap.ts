import { ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { type LocalGap, localGapOf } from '../../analysis/path/local-gaps';
import { hasSelector, isSelectorless } from '../../analysis/services/services';
import { lastEditOf } from '../../analysis/times';
import { livePodsOf } from '../../analysis/workloads/pods';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { setFieldSteps } from '../../fixes/managers';
import { plural } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  gap: (gap: number, nodes: number) =>
    `With internalTrafficPolicy: Local, a client reaches only Pods on its own Node. ${gap} of the ${plural(nodes, 'Node')} that run workloads ${gap === 1 ? 'has' : 'have'} no ready Pod of this Service, so requests from there are dropped.`,
});

const MOST_NAMED = 10;

function firstUnserved({ clientNodes, served }: LocalGap): string[] {
  const names: string[] = [];
  for (const node of clientNodes) if (!served.has(node) && names.push(node) === MOST_NAMED) break;
  return names;
}

export const localPolicyGap = defineRule({
  id: 'local-policy-gap',
  severity: 'low',
  summary: 'A Service routes only within a Node, and some Nodes have none of its Pods',
  link: 'endpoints',
  needs: ['services', 'pods'],
  uses: ENDPOINT_APIS,
  consults: ['nodes', ...WORKLOAD_INPUTS],
  confirm: ['pods', 'endpointSlices'],
  readsPodStatus: true,
  *check(cluster) {
    for (const service of cluster.services) {
      const gap = (hasSelector(service) || isSelectorless(service)) && localGapOf(cluster, service);
      if (!gap) continue;
      const isDaemon = hasSelector(service) && livePodsOf(cluster, service)[0]?.owner?.kind === 'DaemonSet';
      yield {
        object: service,
        message: says.gap(gap.size, gap.clientNodes.size),
        evidence: { 'Nodes without an endpoint': firstUnserved(gap) },
        fix: setFieldSteps(
          cluster.about,
          service,
          'Run its Pods on those Nodes too, minding their taints, or let traffic leave the Node.',
          '/spec/internalTrafficPolicy',
          'Cluster',
        ),
        since: lastEditOf(service),
        reachesBeyond: true,
        unless: isDaemon ? ['daemonSets', 'nodes'] : [],
      };
    }
  },
});
