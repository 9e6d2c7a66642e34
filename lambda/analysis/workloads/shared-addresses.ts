// Which of several Pods with one address has lost its right to it.
import type { Node, Pod } from '../../inputs';
import { groupBy, memoize, unique } from '../../model';
import type { Cluster } from '../cluster';

const nodesByName = memoize(({ nodes }: Cluster<'nodes'>) => new Map(nodes.map((node) => [node.name, node])));
const nodeOf = (cluster: Cluster<'nodes'>, pod: Pod): Node | undefined => nodesByName(cluster).get(pod.node ?? '');
const isOnReadyNode = (cluster: Cluster<'nodes'>, pod: Pod): boolean => nodeOf(cluster, pod)?.ready === true;

export const areOnOneNode = (pods: readonly Pod[]): boolean => pods.every(({ node }) => node === pods[0]?.node);

/** Nothing updates the status of a Pod on a lost Node, so it goes on showing an address that was given out again. */
export const stalePodsAmong = (cluster: Cluster<'nodes'>, pods: readonly Pod[]): Pod[] =>
  pods.some((pod) => isOnReadyNode(cluster, pod)) ? pods.filter((pod) => !isOnReadyNode(cluster, pod)) : [];

/** Whether every one of them is known to run, so that no lost Node can explain the shared address. */
export const surelyAllRun = (cluster: Cluster<'nodes'>, pods: readonly Pod[]): boolean =>
  areOnOneNode(pods) || pods.every((pod) => isOnReadyNode(cluster, pod));

/** A Pod range that two of their Nodes both give addresses from. */
export function sharedPodRange(cluster: Cluster<'nodes'>, pods: readonly Pod[]): string | undefined {
  const ranges = unique(pods.map((pod) => nodeOf(cluster, pod))).flatMap((node) => node?.podCidrs ?? []);
  return [...groupBy(ranges, String).values()].find((alike) => alike.length > 1)?.[0];
}

/** A Pod that nothing replaces is the worst to lose, then one that serves, then one with state. */
const costOfDeleting = ({ owner, ready }: Pod): number =>
  (owner ? 0 : 4) + (ready ? 2 : 0) + (owner?.kind === 'StatefulSet' ? 1 : 0);

export const cheapestFirst = (pods: readonly Pod[]): Pod[] =>
  pods.toSorted((a, b) => costOfDeleting(a) - costOfDeleting(b));
