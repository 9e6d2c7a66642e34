import type { Cluster } from '../../analysis/cluster';
import type { NodeProxy, ProxyInput } from '../../analysis/path/kube-proxy-pods';
import { kubeProxyDaemonSets, kubeProxyOn, kubeProxyPods } from '../../analysis/path/kube-proxy-pods';
import { earliest } from '../../analysis/times';
import { lastingTroubleOf } from '../../analysis/workloads/failing-pods';
import { isLive, isRunning } from '../../analysis/workloads/pods';
import { startProxySteps } from '../../fixes/kube-proxy';
import type { Node, Pod } from '../../inputs';
import { groupBy, listOf, plural, unique } from '../../model';
import { defineRule, variants } from '../rule';

interface Gap {
  node: Node;
  proxy: Extract<NodeProxy, { state: 'lacking' }>;
  applications: Pod[];
}

const namesIn = (gaps: readonly Gap[]): string[] => gaps.map(({ node }) => node.name);

const reasonsFor = (gaps: readonly Gap[]): string =>
  [...groupBy(gaps, ({ proxy }) => proxy.why)]
    .slice(0, 3)
    .map(([why, alike]) => `On ${listOf(namesIn(alike))}, ${why}.`)
    .join(' ');

const says = variants({
  onSomeNodes: (gaps: readonly Gap[]) =>
    `${plural(gaps.length, 'Node runs', 'Nodes run')} applications without a ready kube-proxy, so Pods there reach no Service, or only endpoints that it once had. ${reasonsFor(gaps)}`,
  onEveryNode: (gaps: readonly Gap[]) =>
    `No Node has a ready kube-proxy, so Pods reach no Service, or only endpoints that it once had. ${reasonsFor(gaps)}`,
});

/** Every Node has agents and static Pods, whether or not it is meant for work. */
const isApplication = (pod: Pod): boolean =>
  isLive(pod) &&
  pod.owner?.kind !== 'DaemonSet' &&
  pod.owner?.kind !== 'Node' &&
  !(pod.hostNetwork && pod.namespace === 'kube-system');

/** A dump does not tell how young a Node was, but on a new one kube-proxy starts along with the first Pods. */
const isStarting = ({ proxy, applications }: Gap): boolean =>
  proxy.cause === 'not-ready' &&
  ['ContainerCreating', 'PodInitializing', undefined].includes(proxy.pod.trouble) &&
  proxy.pod.phase === 'Pending' &&
  !applications.some(isRunning);

function busyNodesOf(cluster: Cluster<ProxyInput>): (Omit<Gap, 'proxy'> & { proxy: NodeProxy })[] {
  const byNode = groupBy(cluster.pods.filter(isApplication), (pod) => pod.node);
  return cluster.nodes.flatMap((node) => {
    const applications = byNode.get(node.name);
    if (!applications || !node.ready || node.deletedAt) return [];
    return { node, applications, proxy: kubeProxyOn(cluster, node.name) };
  });
}

/** Nodes that one fix mends. */
const remedyOf = ({ proxy }: Gap): string =>
  proxy.cause === 'excluded' ? `${proxy.daemonSet.name} ${proxy.exclusion.by}` : proxy.cause;

const reasonOf = (gap: Gap): string =>
  gap.proxy.cause === 'not-ready' ? lastingTroubleOf(gap.proxy.pod) : remedyOf(gap);

export const kubeProxyMissing = defineRule({
  id: 'kube-proxy-missing',
  severity: 'high',
  summary: 'A Node runs applications, and has no ready kube-proxy',
  link: 'proxy',
  needs: ['nodes', 'pods'],
  uses: ['daemonSets'],
  needsEdition: 2,
  confirm: ['pods', 'nodes'],
  readsPodStatus: true,
  *check(cluster) {
    const [daemonSet] = kubeProxyDaemonSets(cluster);
    const [proxyPod] = kubeProxyPods(cluster);
    const namespace = (daemonSet ?? proxyPod)?.namespace ?? 'kube-system';
    const busy = busyNodesOf(cluster);
    if (busy.some(({ proxy }) => proxy.state === 'unknown')) {
      const lacks = (['pods', 'daemonSets'] as const).filter((input) => !cluster.about.saw(input, namespace));
      yield {
        lacks,
        to: 'tell which Nodes have a kube-proxy',
        onlyIfRefused: (daemonSet ?? proxyPod) ? undefined : true,
      };
    }
    const gaps = busy.filter((each): each is Gap => each.proxy.state === 'lacking').filter((gap) => !isStarting(gap));
    if (gaps.length === 0) return;

    const hasNone = !cluster.nodes.some(({ name }) => kubeProxyOn(cluster, name).state === 'ready');
    yield {
      object: daemonSet ?? cluster.about.object,
      identity: 'kube-proxy',
      severity: hasNone ? 'critical' : undefined,
      message: says[hasNone ? 'onEveryNode' : 'onSomeNodes'](gaps),
      signature: unique(gaps.map(reasonOf)).sort(),
      related: gaps.map(({ node }) => node),
      evidence: {
        Nodes: gaps.map(({ node, proxy }) => `${node.name}: ${proxy.why}`),
        'application Pods there': gaps.reduce((sum, { applications }) => sum + applications.length, 0),
      },
      fix: [...groupBy(gaps, remedyOf).values()].flatMap((alike) =>
        startProxySteps(
          cluster.about,
          namesIn(alike),
          alike.map(({ proxy }) => proxy),
        ),
      ),
      since: earliest(gaps.map(({ proxy }) => proxy.since)),
      // A DaemonSet may be what replaces kube-proxy.
      unless: cluster.about.origin === 'live' ? ['daemonSets'] : [],
      namespaces: unique([namespace, ...gaps.flatMap(({ applications: [first] }) => first?.namespace ?? [])]),
      witnesses: namesIn(gaps),
    };
  },
});
