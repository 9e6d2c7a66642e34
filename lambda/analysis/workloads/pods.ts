import { NO_STATUS, type Pod } from '../../inputs';
import { groupBy, groupByEach, memoize, type ObjectRef, perLongList, qualifiedName, shortList } from '../../model';
import type { Cluster } from '../cluster';
import type { SelectorService } from '../services/services';
import { indexByNamespace } from './labels';

export const isFinished = ({ phase }: Pod): boolean => phase === 'Succeeded' || phase === 'Failed';

/** Neither finished nor terminating. */
export const isLive = (pod: Pod): boolean => !isFinished(pod) && pod.deletedAt === undefined;

/** It may be in any state, so that it is not ready and has no address proves nothing. */
export const lacksStatus = ({ phase }: Pod): boolean => phase === NO_STATUS;

export const isRunning = (pod: Pod): boolean => pod.phase === 'Running' && pod.deletedAt === undefined;

/** Of a Job or a CronJob, or standing in for one. */
export const isJob = ({ kind, owner }: Pod): boolean => [kind, owner?.kind].some((name) => name?.endsWith('Job'));

/** Tells a Pod from a later one of its name. */
export const podId = (pod: Pod): string => pod.uid ?? qualifiedName(pod);

const labelsOf = (pod: Pod): Pod['labels'] => pod.labels;

export const livePodsIn = memoize(({ pods }: Cluster<'pods'>) => indexByNamespace(pods.filter(isLive), labelsOf));
const departingPodsIn = memoize(({ pods }: Cluster<'pods'>) =>
  indexByNamespace(
    pods.filter((pod) => !isLive(pod)),
    labelsOf,
  ),
);

export const livePodsOf = (cluster: Cluster<'pods'>, { namespace, selector }: SelectorService): readonly Pod[] =>
  livePodsIn(cluster)(namespace).select(selector);

/** The selected Pods that are terminating or finished. */
export const departingPodsOf = (cluster: Cluster<'pods'>, { namespace, selector }: SelectorService): readonly Pod[] =>
  departingPodsIn(cluster)(namespace).select(selector);

export const readyAmong = perLongList((pods: readonly Pod[]) => pods.filter(({ ready }) => ready));

export const addressedAmong = perLongList((pods: readonly Pod[]) => pods.filter(({ ips }) => ips.length > 0));

const servingAmong = memoize((pods: readonly Pod[]) => pods.filter((pod) => pod.ready && !isFinished(pod)));

/** The selected Pods that are terminating and still pass their probes. kube-proxy falls back on them. */
export const lingeringPodsOf = (cluster: Cluster<'pods'>, service: SelectorService): readonly Pod[] =>
  servingAmong(departingPodsOf(cluster, service));

// In two steps, since joining a key for every endpoint costs more than the search.
const podsByName = memoize(({ pods }: Cluster<'pods'>) => {
  const groups = [...groupBy(pods, (pod) => pod.namespace)];
  return new Map(groups.map(([namespace, group]) => [namespace, new Map(group.map((pod) => [pod.name, pod]))]));
});

export const podNamed = (cluster: Cluster<'pods'>, namespace: string, name: string): Pod | undefined =>
  podsByName(cluster).get(namespace)?.get(name);

/** Live Pods by the addresses that are theirs alone, so not those on the host network. */
export const podsByAddress = memoize(({ pods }: Cluster<'pods'>) =>
  groupByEach(pods, (pod) => (isLive(pod) && !pod.hostNetwork ? pod.ips : [])),
);

export const nodeNames = memoize(({ nodes }: Cluster<'nodes'>) => new Set(nodes.map((node) => node.name)));

const runsNothing = memoize(
  ({ pods }: Cluster<'pods'>) => !pods.some((pod) => lacksStatus(pod) || (isRunning(pod) && pod.ips.length > 0)),
);

/** Scaled to no Nodes, so that no backend can be up and none is worth an alarm. */
export const isAsleep = (cluster: Cluster<'nodes' | 'pods'>): boolean =>
  cluster.about.saw('nodes') && cluster.nodes.length === 0 && runsNothing(cluster);

/** For a fault's `unless`: Nodes can show a cluster to be asleep only if no Pod runs. */
export const unlessAsleep = (cluster: Cluster<'pods'>): 'nodes'[] => (runsNothing(cluster) ? ['nodes'] : []);

/** The workload that made a Pod, or else the Pod itself. */
export function makerReferenceOf({ kind, name, namespace, owner, labels }: Pod): ObjectRef {
  if (!owner || owner.kind === 'Node') return { kind, namespace, name };
  if (owner.kind !== 'ReplicaSet') return { ...owner, namespace };
  for (const [label, parent] of [
    ['pod-template-hash', 'Deployment'],
    ['rollouts-pod-template-hash', 'Rollout'],
  ] as const) {
    const suffix = `-${labels[label] ?? ''}`;
    if (owner.name.endsWith(suffix)) return { kind: parent, namespace, name: owner.name.slice(0, -suffix.length) };
  }
  return { ...owner, namespace };
}

/** Such as "Deployment web". */
export function makerOf(pod: Pod): string {
  const { kind, name } = makerReferenceOf(pod);
  return `${kind} ${name}`;
}

export const namesOf = (objects: readonly { name: string }[]): string[] => objects.map(({ name }) => name);

/** For evidence about a list that many findings may share. */
export const someNamesOf = (objects: readonly { name: string }[]): string[] => shortList(objects, ({ name }) => name);
