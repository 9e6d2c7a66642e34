import type { Cluster } from '../../analysis/cluster';
import { isRunning, podId, podsByAddress } from '../../analysis/workloads/pods';
import { areOnOneNode, cheapestFirst, stalePodsAmong } from '../../analysis/workloads/shared-addresses';
import { lostNodeSteps, sharedAddressSteps } from '../../fixes/pod-addresses';
import type { Pod } from '../../inputs';
import { listOf, qualifiedName, unique } from '../../model';
import { stableId } from '../../model/stable-id';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  shared: (address: string, others: Pod[]) =>
    `It shares the address ${address} with ${listOf(others.map(qualifiedName))}, so traffic for one may reach the other.`,
  onLostNode: (address: string, others: Pod[], { node = '', ready }: Pod) =>
    `Its Node ${node} is lost, and it still shows the address ${address}, which ${listOf(others.map(qualifiedName))} now has.${ready ? ' It still counts as ready, so its traffic may go there.' : ''}`,
});

const witnessOf = (pods: Pod[]): string => stableId(pods.map(podId).sort());

/** `pods` is sorted from the newest to the oldest. */
function* faultsOf(cluster: Cluster<'nodes'>, address: string, pods: Pod[]): Iterable<Fault> {
  const stale = new Set(stalePodsAmong(cluster, pods));
  const holders = pods.filter((pod) => !stale.has(pod));
  const [cheapest] = cheapestFirst(holders);
  if (!cheapest) return;
  const fix = sharedAddressSteps(cluster, holders, cheapest);
  const shared = {
    evidence: { Pods: pods.slice(0, 12).map((each) => `${qualifiedName(each)} on ${each.node ?? 'no Node'}`) },
    since: pods[0]?.createdAt,
    witnesses: [witnessOf(pods)],
    namespaces: unique(pods.map(({ namespace }) => namespace)),
    // Kubernetes marks the Pods of a lost Node as not ready.
    unless: areOnOneNode(pods) || pods.every(({ ready }) => ready) ? [] : (['nodes'] as const),
  };
  for (const [position, pod] of pods.entries()) {
    const others = holders.slice(0, 5).filter((other) => other !== pod);
    const fault = { ...shared, object: pod, identity: `${address}/${position}`, related: others };
    if (stale.has(pod))
      yield {
        ...fault,
        severity: pod.ready ? undefined : 'medium',
        message: says.onLostNode(address, others, pod),
        fix: lostNodeSteps(cluster.about, pod),
      };
    else if (others.length > 0)
      yield {
        ...fault,
        message: says.shared(address, others),
        fix,
        causes: [{ rule: 'duplicate-pod-ip', object: cheapest }],
      };
  }
}

export const duplicatePodIp = defineRule({
  id: 'duplicate-pod-ip',
  severity: 'critical',
  summary: 'Two running Pods share an address',
  link: 'selector',
  needs: ['pods'],
  consults: ['nodes'],
  confirm: ['pods'],
  addressesOf: ['pods'],
  readsPodStatus: true,
  *check(cluster) {
    const reported = new Set<string>();
    for (const [address, holders] of podsByAddress(cluster)) {
      if (holders.length < 2) continue;
      const pods = holders.filter(isRunning).sort((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0));
      // Dual-stack Pods may share both of their addresses, which is one fault.
      if (pods.length < 2 || reported.has(witnessOf(pods))) continue;
      reported.add(witnessOf(pods));
      yield* faultsOf(cluster, address, pods);
    }
  },
});
