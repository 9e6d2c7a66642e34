// Whether a Node has something that turns a ClusterIP into an endpoint.
import type { Labels, Node, Pod, PodTemplate, Workload } from '../../inputs';
import { groupBy, memoize } from '../../model';
import type { Cluster } from '../cluster';
import { latest } from '../times';
import { type Exclusion, reasonNotToRunOn } from '../workloads/placement';
import { isFinished, isLive, lacksStatus } from '../workloads/pods';
import { hasRunAndIsUnready } from './dns-clients';

export const PROXY_INPUTS = ['nodes', 'pods', 'daemonSets'] as const;
export type ProxyInput = (typeof PROXY_INPUTS)[number];

export type Lack =
  | { cause: 'not-ready'; pod: Pod }
  | { cause: 'excluded'; daemonSet: Workload; exclusion: Exclusion }
  | { cause: 'no-pod'; daemonSet: Workload }
  | { cause: 'only-elsewhere'; sibling: Pod }
  | { cause: 'no-static-pod' | 'not-installed' };

/** `why` is a clause that stands by itself, such as "its kube-proxy Pod is not ready (CrashLoopBackOff)". */
export type NodeProxy =
  | { state: 'ready'; pod: Pod }
  | ({ state: 'lacking'; why: string; since?: number } & Lack)
  | { state: 'not-needed' | 'unknown'; why: string };

/** These agents always carry Pods' traffic to Services, whether or not kube-proxy runs beside them. */
const REPLACEMENTS = /^(cilium|cilium-agent|anetd|antrea-agent|ovnkube-node)$/;
/** These can be set to do so, and then their guides have kube-proxy's DaemonSet select other Nodes, or none. */
const OPTIONAL_REPLACEMENTS = /^(calico-node|calico-vpp-node|canal|kube-router|kube-ovn-cni|loxilb.*|kpng)$/;

const namesIn = (labels: Labels): (string | undefined)[] =>
  ['k8s-app', 'component', 'app', 'app.kubernetes.io/name'].map((key) => labels[key]);

const runsKubeProxy = (namespace: string, { hostNetwork, programs, labels }: PodTemplate): boolean =>
  (hostNetwork && programs?.kubeProxy !== undefined) ||
  (namespace === 'kube-system' && namesIn(labels).includes('kube-proxy'));

export const kubeProxyDaemonSets = memoize(({ daemonSets }: Cluster<'daemonSets'>) =>
  daemonSets.filter(({ namespace, template }) => runsKubeProxy(namespace, template)),
);

/** Where a trimmed dump names no owner, the Pod's name tells. */
const isMadeBy = (set: Workload, pod: Pod): boolean =>
  pod.owner
    ? pod.owner.kind === 'DaemonSet' && pod.owner.name === set.name
    : pod.name.replace(/-[^-]+$/, '') === set.name && runsKubeProxy(pod.namespace, pod);

export const daemonSetOfProxy = (cluster: Cluster<'daemonSets'>, pod: Pod): Workload | undefined =>
  kubeProxyDaemonSets(cluster).find((set) => set.namespace === pod.namespace && isMadeBy(set, pod));

export const kubeProxyPods = memoize((cluster: Cluster<'pods' | 'daemonSets'>) =>
  cluster.pods.filter((pod) => runsKubeProxy(pod.namespace, pod) || daemonSetOfProxy(cluster, pod) !== undefined),
);

const surveyOf = memoize((cluster: Cluster<ProxyInput>) => {
  const dnsPods = cluster.pods.filter((pod) => pod.labels['k8s-app'] === 'kube-dns' && isLive(pod));
  return {
    nodes: new Map(cluster.nodes.map((node) => [node.name, node])),
    proxies: groupBy(kubeProxyPods(cluster), (pod) => pod.node),
    agents: groupBy(
      cluster.pods.filter((pod) => (!pod.owner || pod.owner.kind === 'DaemonSet') && isLive(pod)),
      (pod) => pod.node,
    ),
    hasStaticProxies: kubeProxyPods(cluster).some(({ owner }) => owner?.kind === 'Node'),
    sibling: kubeProxyPods(cluster).find(isLive),
    isDnsDown: dnsPods.length > 0 && !dnsPods.some(({ ready }) => ready),
  };
});

function agentOn(cluster: Cluster<ProxyInput>, node: Node, known: RegExp): string | undefined {
  const pods = surveyOf(cluster).agents.get(node.name) ?? [];
  const sets = cluster.daemonSets.filter((set) => known.test(set.name) && !reasonNotToRunOn(set, node));
  const names = [...pods.flatMap((pod) => [pod.owner?.name, ...namesIn(pod.labels)]), ...sets.map(({ name }) => name)];
  return names.find((name) => known.test(name ?? ''));
}

function reasonToNeedNone(cluster: Cluster<ProxyInput>, node: Node): string | undefined {
  const { labels, kubeletVersion = '' } = node;
  const computeType = labels['eks.amazonaws.com/compute-type'];
  if (computeType === 'fargate') return 'Fargate proxies Services itself';
  if (computeType === 'auto') return 'EKS Auto Mode runs kube-proxy outside any Pod';
  if (labels['kubernetes.io/os'] === 'windows') return 'Windows runs kube-proxy as a service of the host';
  if (labels.type === 'virtual-kubelet' || labels.type === 'kwok') return 'it is a virtual Node';
  if (cluster.about.platform === 'k3s' || kubeletVersion.includes('+k3s')) return 'k3s has kube-proxy built in';
  const agent = agentOn(cluster, node, REPLACEMENTS);
  return agent && `${agent} does the work of kube-proxy`;
}

function notReady(pod: Pod): NodeProxy {
  const trouble = pod.deletedAt === undefined ? (pod.trouble ?? pod.phase) : 'Terminating';
  // kube-proxy has no readiness probe, so one that keeps crashing is ready for a moment at each start.
  const since = pod.deletedAt ?? (pod.restarts >= 3 ? pod.startedAt : pod.readyChangedAt) ?? pod.createdAt;
  return { state: 'lacking', cause: 'not-ready', pod, since, why: `the kube-proxy Pod is not ready (${trouble})` };
}

function withoutPod(cluster: Cluster<ProxyInput>, node: Node): NodeProxy {
  const { about } = cluster;
  const sets = kubeProxyDaemonSets(cluster);
  if (!about.saw('pods', sets[0]?.namespace ?? 'kube-system'))
    return { state: 'unknown', why: "kube-proxy's Pods were not read" };
  const lacking = { state: 'lacking', since: latest([node.createdAt, ...sets.map((set) => set.createdAt)]) } as const;
  const verdicts = sets.map((daemonSet) => ({ daemonSet, exclusion: reasonNotToRunOn(daemonSet, node) }));
  // Where there is a DaemonSet for each kind of Node, the one that selects this Node is meant for it.
  const { daemonSet, exclusion } =
    verdicts.find((each) => !each.exclusion) ??
    verdicts.find((each) => each.exclusion?.by === 'taint') ??
    verdicts[0] ??
    {};
  if (daemonSet && !exclusion)
    return { ...lacking, cause: 'no-pod', daemonSet, why: `the DaemonSet ${daemonSet.name} has no Pod there` };

  const { hasStaticProxies, sibling, isDnsDown } = surveyOf(cluster);
  const agent =
    exclusion?.by === 'taint' || hasStaticProxies ? undefined : agentOn(cluster, node, OPTIONAL_REPLACEMENTS);
  if (agent) return { state: 'not-needed', why: `${agent} can do the work of kube-proxy` };
  if (daemonSet && exclusion)
    return {
      ...lacking,
      cause: 'excluded',
      daemonSet,
      exclusion,
      why: `the DaemonSet ${daemonSet.name} ${exclusion.clause}`,
    };
  if (hasStaticProxies)
    return { ...lacking, cause: 'no-static-pod', why: "kube-proxy's static Pod, which other Nodes have, is not there" };
  // A dump of Nodes and Pods shows the gap, though not its reason.
  if (sibling && about.origin === 'files')
    return {
      ...lacking,
      cause: 'only-elsewhere',
      sibling,
      why: 'there is no kube-proxy Pod, though other Nodes have one',
    };
  if (!about.saw('daemonSets', 'kube-system')) return { state: 'unknown', why: 'the DaemonSets were not read' };
  // EKS and kubeadm install a DaemonSet. Cluster DNS cannot become ready unless something carries it to the API server.
  const isInstalledByDefault = about.platform === 'eks' || about.platform === 'kubeadm';
  return isInstalledByDefault && isDnsDown
    ? { ...lacking, cause: 'not-installed', why: 'kube-proxy is not installed, and cluster DNS is not ready' }
    : { state: 'unknown', why: 'no kube-proxy Pod is seen, and it may run outside any Pod' };
}

export function kubeProxyOn(cluster: Cluster<ProxyInput>, nodeName: string): NodeProxy {
  const { nodes, proxies } = surveyOf(cluster);
  const pods = proxies.get(nodeName) ?? [];
  const ready = pods.find((pod) => pod.ready && isLive(pod));
  if (ready) return { state: 'ready', pod: ready };
  if (pods.some(lacksStatus)) return { state: 'unknown', why: "the files lack the status of kube-proxy's Pod" };
  const node = nodes.get(nodeName);
  if (!node) return { state: 'unknown', why: 'what proxies Services is not known, since that Node was not read' };
  const why = reasonToNeedNone(cluster, node);
  if (why) return { state: 'not-needed', why };
  const pod = pods.find(isLive) ?? pods.find((each) => !isFinished(each)) ?? pods[0];
  return pod ? notReady(pod) : withoutPod(cluster, node);
}

/** Whether a Pod has run and is not ready, on a Node from which it can reach no Service. */
export const failsWithoutProxy = (cluster: Cluster<ProxyInput>, pod: Pod): boolean =>
  hasRunAndIsUnready(pod) && kubeProxyOn(cluster, pod.node ?? '').state === 'lacking';
