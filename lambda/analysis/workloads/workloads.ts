import { ANNOTATIONS, type KubeObject, type Labels, type Pod, type Workload } from '../../inputs';
import { memoize, perLongList } from '../../model';
import type { Cluster } from '../cluster';
import type { SelectorService } from '../services/services';
import { indexByNamespace, type LabelIndex, labelsWithout } from './labels';
import { livePodsIn } from './pods';

export const WORKLOAD_INPUTS = [
  'deployments',
  'statefulSets',
  'daemonSets',
  'replicaSets',
  'replicationControllers',
  'jobs',
  'cronJobs',
] as const;
export type WorkloadInput = (typeof WORKLOAD_INPUTS)[number];

export const workloadsOf = memoize((cluster: Cluster<WorkloadInput>) =>
  WORKLOAD_INPUTS.flatMap((input) => cluster[input]),
);

export const workloadsIn = memoize((cluster: Cluster<WorkloadInput>) =>
  indexByNamespace(workloadsOf(cluster), (workload) => workload.template.labels),
);

export const isRevisionLabel = (key: string): boolean => /(template|revision)-hash$/.test(key);

export const isOrdinalLabel = (key: string): boolean =>
  key === 'statefulset.kubernetes.io/pod-name' || key === 'apps.kubernetes.io/pod-index';

const isJobLabel = (key: string): boolean =>
  /^(batch\.kubernetes\.io\/)?(job-name|controller-uid|job-completion-index)$/.test(key);

/** Kubernetes' controllers add these to Pods, so no template has them. */
export const isControllerLabel = (key: string): boolean =>
  isRevisionLabel(key) || isOrdinalLabel(key) || isJobLabel(key);

export const isRoleLabel = (key: string): boolean => /role|leader|master|primary|replica|active|standby/i.test(key);

/** The key or the value may name a role, as in `role=writer` and `operator=leader`. */
export const selectsRole = (selector: Labels, key: string): boolean =>
  isRoleLabel(key) || /^(leader|master|primary|active|follower|replica|standby)$/i.test(selector[key] ?? '');

const statefulSetsByName = memoize(
  ({ statefulSets }: Cluster<'statefulSets'>) =>
    new Map(statefulSets.map((set) => [`${set.namespace}/${set.name}`, set])),
);

/** The StatefulSet and ordinal of the one Pod that a selector names. */
export function ordinalOf(
  cluster: Cluster<WorkloadInput>,
  { namespace, selector }: SelectorService,
): { set: Workload; ordinal: number } | undefined {
  const [, setName = '', fromName] = /^(.+)-(\d+)$/.exec(selector['statefulset.kubernetes.io/pod-name'] ?? '') ?? [];
  const ordinal = fromName ?? selector['apps.kubernetes.io/pod-index'];
  if (ordinal === undefined) return undefined;
  const set = fromName
    ? statefulSetsByName(cluster).get(`${namespace}/${setName}`)
    : workloadsIn(cluster)(namespace)
        .select(labelsWithout(selector, isControllerLabel))
        .find(({ kind }) => kind === 'StatefulSet');
  return set && { set, ordinal: Number(ordinal) };
}

function templatesMatching(index: LabelIndex<Workload>, selector: Labels): readonly Workload[] {
  return Object.keys(selector).length > 0 ? index.select(selector) : [];
}

/** The workloads whose templates lack each of these keys, or give it this value. */
const allowing = perLongList((workloads: readonly Workload[], labels: [key: string, value?: string][]) =>
  workloads.filter(({ template }) => labels.every(([key, value]) => [undefined, value].includes(template.labels[key]))),
);

/** The workloads whose Pods the selector would take in, allowing for the labels that are set at run time. */
export function workloadsBehind(cluster: Cluster<WorkloadInput>, service: SelectorService): readonly Workload[] {
  const { namespace, selector } = service;
  const member = ordinalOf(cluster, service);
  if (member) return [member.set];
  const index = workloadsIn(cluster)(namespace);
  const exact = templatesMatching(index, selector);
  if (exact.length > 0) return exact;
  const runTimeKeys = Object.keys(selector).filter((key) => isControllerLabel(key) || selectsRole(selector, key));
  if (runTimeKeys.length === 0) return [];
  // All values that no template has give the same answer, so Services that differ only in those share it.
  const wanted = runTimeKeys.map((key): [string, string?] =>
    index.valuesOf(key).has(selector[key]) ? [key, selector[key]] : [key],
  );
  return allowing(
    templatesMatching(
      index,
      labelsWithout(selector, (key) => runTimeKeys.includes(key)),
    ),
    wanted,
  );
}

export const wantingPods = perLongList((workloads: readonly Workload[]) =>
  workloads.filter(({ wanted }) => wanted > 0),
);

/** Only `helm test` makes it, and Helm's own starter chart gives it the application's labels. */
export const isHelmTest = ({ annotations }: KubeObject): boolean =>
  annotations?.[ANNOTATIONS.helmHook]?.split(',').every((hook) => hook.trim().startsWith('test')) === true;

/** Each workload's template as if it were a Pod, beside the Pods that manifests define outright. */
export const standInsIn = memoize((cluster: Cluster<'pods' | WorkloadInput>) => {
  const workloads = workloadsOf(cluster).filter((workload) => !isHelmTest(workload));
  const pods = cluster.about.origin === 'manifests' ? cluster.pods.filter((pod) => !isHelmTest(pod)) : [];
  const standIns = workloads.map(({ kind, name, namespace, source, template }): Pod => ({
    kind,
    name,
    namespace,
    source,
    ...template,
    phase: 'Pending',
    ips: [],
    ready: false,
    restarts: 0,
  }));
  return indexByNamespace([...pods, ...standIns], (pod) => pod.labels);
});

/** The live Pods of a namespace. Among manifests, each workload's template stands in for its Pods. */
export const candidatesIn = (cluster: Cluster<'pods' | WorkloadInput>, namespace: string): LabelIndex<Pod> =>
  (cluster.about.origin === 'manifests' ? standInsIn : livePodsIn)(cluster)(namespace);

/** Among manifests, a template that gives only labels, as an operator's `podMetadata` does. */
export const lacksContainers = ({ containerCount }: Pod): boolean => containerCount === 0;

const withContainers = perLongList((pods: readonly Pod[]) => pods.filter((pod) => !lacksContainers(pod)));

export const withKnownPorts = ({ about }: Cluster, pods: readonly Pod[]): readonly Pod[] =>
  about.origin === 'manifests' ? withContainers(pods) : pods;
