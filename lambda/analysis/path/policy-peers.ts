// Whether there is anybody whom a policy's selector matches, and so whether anybody is admitted to a port.
import type { LabelSelector, NetworkPolicy, Pod, PolicyPeer } from '../../inputs';
import { memoize, remembered, unique } from '../../model';
import type { Cluster } from '../cluster';
import { firstMatch, LabelIndex, labelsWithout, narrowed, sizeOfAll } from '../workloads/labels';
import { livePodsIn } from '../workloads/pods';
import {
  isControllerLabel,
  standInsIn,
  WORKLOAD_INPUTS,
  type WorkloadInput,
  workloadsOf,
} from '../workloads/workloads';
import { formatSelector, groupsIsolating, policiesOf, type PolicyGroup } from './policy-index';
import {
  type Answer,
  anyOf,
  type Destination,
  NAMESPACE_NAME,
  namespaceLabels,
  namespaceMatches,
  namesOfPort,
  opensPort,
} from './policy-match';
import type { RuleRef } from './policy-verdict';

export const PEER_INPUTS = ['pods', 'namespaces', ...WORKLOAD_INPUTS] as const;
export type PeerInput = (typeof PEER_INPUTS)[number];

/** Templates lack the labels that controllers add to their Pods. */
const forTemplates = ({ matchLabels = {}, matchExpressions = [] }: LabelSelector): LabelSelector => ({
  matchLabels: labelsWithout(matchLabels, isControllerLabel),
  matchExpressions: matchExpressions.filter(({ key }) => !isControllerLabel(key)),
});

/** Whether a Pod of the namespace matches, or a workload would make one that does. */
export const matchesSomeoneIn = (
  cluster: Cluster<'pods' | WorkloadInput>,
  namespace: string,
  selector: LabelSelector,
): boolean =>
  firstMatch(standInsIn(cluster)(namespace), forTemplates(selector)) !== undefined ||
  firstMatch(livePodsIn(cluster)(namespace), selector) !== undefined;

/** The Pods and templates of all namespaces. */
export const everyoneIn = memoize((cluster: Cluster<'pods' | WorkloadInput>) => {
  const namespaces = unique([...cluster.pods, ...workloadsOf(cluster)].map(({ namespace }) => namespace));
  const all = namespaces.flatMap((name) => [...standInsIn(cluster)(name).items, ...livePodsIn(cluster)(name).items]);
  return new LabelIndex(all, ({ labels }) => labels);
});

const namespaceIndex = memoize(
  (cluster: Cluster<'namespaces'>) => new LabelIndex([...namespaceLabels(cluster)], ([, labels]) => labels),
);

/** The one namespace that a peer is confined to, if its selector says so. */
export const soleNamespaceOf = (home: string, { namespaces }: PolicyPeer): string | undefined =>
  namespaces ? namespaces.matchLabels?.[NAMESPACE_NAME] : home;

const knowsEveryNamespace = memoize(
  (cluster: Cluster<PeerInput>) =>
    cluster.about.saw('namespaces') &&
    (cluster.about.origin === 'live' || cluster.pods.every(({ namespace }) => namespaceLabels(cluster).has(namespace))),
);

function searchFor(
  cluster: Cluster<PeerInput>,
  sole: string | undefined,
  { pods = {}, namespaces = {} }: PolicyPeer,
): Answer {
  const { about } = cluster;
  // Manifests are a part of a cluster, whose other parts may hold the peer.
  const isAllRead = about.origin !== 'manifests' && about.saw('pods', sole);
  if (sole !== undefined) {
    if (matchesSomeoneIn(cluster, sole, pods)) return namespaceMatches(cluster, namespaces, sole);
    return isAllRead ? false : undefined;
  }
  const everyone = everyoneIn(cluster);
  const isWelcome = (name: string): boolean =>
    namespaceMatches(cluster, namespaces, name) === true && matchesSomeoneIn(cluster, name, pods);
  // Start from whichever of the two selectors leaves less to look through.
  const isFound =
    knowsEveryNamespace(cluster) &&
    sizeOfAll(narrowed(namespaceIndex(cluster), namespaces)) < sizeOfAll(narrowed(everyone, forTemplates(pods)))
      ? firstMatch(namespaceIndex(cluster), namespaces, ([name]) => isWelcome(name))
      : firstMatch(everyone, forTemplates(pods), ({ namespace }) => isWelcome(namespace));
  if (isFound) return true;
  return isAllRead && (knowsEveryNamespace(cluster) || formatSelector(namespaces) === '') ? false : undefined;
}

const knownPeers = remembered<Answer>();

/** Whether a peer stands for anybody. `home` is its policy's namespace. */
export function peerExists(cluster: Cluster<PeerInput>, home: string, peer: PolicyPeer): Answer {
  if (peer.block) return true;
  const sole = soleNamespaceOf(home, peer);
  const key = [sole, formatSelector(peer.namespaces ?? {}), formatSelector(peer.pods ?? {})].join(' ');
  return knownPeers(cluster, key, () => searchFor(cluster, sole, peer));
}

export interface OpenRule extends RuleRef {
  /** Whether any of its peers exists. */
  admitsAnybody: Answer;
}

export const destinationKey = (destination: Destination): string =>
  [destination.port, destination.protocol, ...namesOfPort(destination)].join(' ');

const knownPorts = remembered<{ open: OpenRule[]; anybody: Answer }>();

/** The ingress rules of a group that open a port, and whether they admit anybody to it. */
export const openingsOf = (
  cluster: Cluster<PeerInput>,
  group: PolicyGroup,
  destination: Destination,
): { open: OpenRule[]; anybody: Answer } =>
  knownPorts(group, destinationKey(destination), () => {
    const open = group.policies.flatMap((policy) =>
      (policy.ingress ?? []).flatMap((each, rule) => {
        if (!opensPort(each, destination)) return [];
        const exists = (peer: PolicyPeer): Answer => peerExists(cluster, policy.namespace, peer);
        return { policy, rule, admitsAnybody: each.peers.length === 0 || anyOf(each.peers, exists) };
      }),
    );
    return { open, anybody: anyOf(open, ({ admitsAnybody }) => admitsAnybody) };
  });

export interface Admission {
  anybody: Answer;
  /** With none, everybody is admitted. */
  isolating: NetworkPolicy[];
  /** The rules that open the port to somebody who exists, or may. */
  admittedBy: RuleRef[];
}

/** Whether the policies on a Pod let anybody at all reach one of its ports. */
export function admittedTo(
  cluster: Cluster<'networkPolicies' | PeerInput>,
  pod: Pod,
  port: number,
  protocol: string,
): Admission {
  const groups = groupsIsolating(cluster, pod, 'ingress');
  const open = groups.flatMap((group) => openingsOf(cluster, group, { to: pod, port, protocol }).open);
  const isRead = pod.hostNetwork || cluster.about.saw('networkPolicies', pod.namespace);
  return {
    anybody: isRead ? groups.length === 0 || anyOf(open, ({ admitsAnybody }) => admitsAnybody) : undefined,
    isolating: policiesOf(groups),
    admittedBy: open.filter(({ admitsAnybody }) => admitsAnybody !== false),
  };
}
