import type { Cluster } from '../../analysis/cluster';
import { DIRECTIONS, formatSelector, groupsIsolating } from '../../analysis/path/policy-index';
import { describePeer } from '../../analysis/path/policy-match';
import { peerMiss, peersOfRule, podSelectorMiss, type SelectorMiss } from '../../analysis/path/policy-near-miss';
import { matchesSomeoneIn, peerExists, type PeerInput } from '../../analysis/path/policy-peers';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { fieldOf, kubectlOn } from '../../fixes/kubectl';
import { correctPeerSteps, correctPodSelectorSteps } from '../../fixes/policies';
import type { NetworkPolicy, PolicyPeer } from '../../inputs';
import { capitalized, type FixStep, listOf, unique } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  noPods: (selector: string) => `Its selector ${selector} matches no Pod and no workload, so it has no effect.`,
  nearMiss: (selector: string, { clause }: SelectorMiss) =>
    `Its selector ${selector} matches no Pod and no workload, so it has no effect. ${capitalized(clause)}.`,
  emptyPeers: (peers: string[], miss: SelectorMiss | undefined) =>
    `It allows ${listOf(peers)}, and there is no such Pod or workload.${miss ? ` ${capitalized(miss.clause)}.` : ''}`,
});

type Input = 'networkPolicies' | 'services' | PeerInput;
type Story = Pick<
  Fault,
  'field' | 'severity' | 'message' | 'signature' | 'evidence' | 'fix' | 'related' | 'reachesBeyond'
>;

const reviewSteps = ({ about }: Cluster, policy: NetworkPolicy): FixStep[] => [
  {
    text: 'If such Pods are still to come, or run only now and then, nothing is wrong. Otherwise correct the selector or remove it.',
    command: about.origin === 'manifests' ? undefined : kubectlOn(about, policy, 'describe'),
  },
];

function emptyPolicy(cluster: Cluster<Input>, policy: NetworkPolicy): Story {
  const selector = formatSelector(policy.podSelector);
  const miss = podSelectorMiss(cluster, policy.namespace, policy.podSelector);
  // Pods that have policies of their own for all that this one does are another application.
  const isCaredFor = DIRECTIONS.filter((direction) => policy[direction]).every(
    (direction) =>
      miss && groupsIsolating(cluster, miss.pod, direction).some((group) => formatSelector(group.selector)),
  );
  if (!miss || isCaredFor)
    return {
      message: says.noPods(selector),
      signature: [selector],
      evidence: { selector },
      fix: reviewSteps(cluster, policy),
    };
  return {
    severity: 'medium',
    message: says.nearMiss(selector, miss),
    signature: [selector],
    evidence: { selector, 'would match': formatSelector(miss.corrected) },
    fix: correctPodSelectorSteps(cluster.about, policy, miss),
    related: [miss.pod],
  };
}

function emptyPeers(cluster: Cluster<Input>, policy: NetworkPolicy): Story | undefined {
  const { about } = cluster;
  // Manifests tell only of their own namespace. A peer without selectors is meant for whoever comes.
  const isEmpty = (peer: PolicyPeer): boolean =>
    formatSelector(peer.pods ?? {}) + formatSelector(peer.namespaces ?? {}) !== '' &&
    !(peerExists(cluster, policy.namespace, peer) ?? (about.origin !== 'manifests' || peer.namespaces));
  const empty = DIRECTIONS.flatMap((direction) =>
    (policy[direction] ?? []).flatMap((_, rule) => peersOfRule(policy, direction, rule)),
  )
    .filter(({ peer }) => isEmpty(peer))
    .map((placed) => ({ ...placed, miss: peerMiss(cluster, policy, placed.peer) }));
  if (empty.length === 0) return undefined;
  const corrections = empty.flatMap(({ pointer, miss }) =>
    miss ? correctPeerSteps(about, policy, pointer, miss) : [],
  );
  const peers = unique(empty.map(({ peer }) => describePeer(policy.namespace, peer)));
  return {
    field: empty[0] && { path: empty[0].pointer },
    message: says.emptyPeers(peers, empty.find(({ miss }) => miss)?.miss),
    signature: peers,
    reachesBeyond: empty.some(({ peer }) => peer.namespaces),
    evidence: { peers: empty.map(({ pointer }) => fieldOf(pointer)) },
    fix: corrections.length > 0 ? corrections : reviewSteps(cluster, policy),
  };
}

export const networkPolicySelectsNothing = defineRule({
  id: 'network-policy-selects-nothing',
  severity: 'low',
  summary: 'A NetworkPolicy, or one of its peers, matches no Pod and no workload',
  link: 'policy',
  needs: ['networkPolicies', 'pods'],
  uses: ['namespaces', ...WORKLOAD_INPUTS],
  consults: ['services'],
  confirm: ['pods'],
  quietWhileAsleep: true,
  onManifests: true,
  *check(cluster) {
    for (const policy of cluster.networkPolicies) {
      const selectsSome = matchesSomeoneIn(cluster, policy.namespace, policy.podSelector);
      // A policy for a whole namespace is often there before its first Pod.
      if (policy.deletedAt !== undefined || (!selectsSome && formatSelector(policy.podSelector) === '')) continue;
      const story = selectsSome ? emptyPeers(cluster, policy) : emptyPolicy(cluster, policy);
      if (story)
        yield {
          object: policy,
          field: { path: '/spec/podSelector' },
          ...story,
          since: policy.createdAt,
          unless: WORKLOAD_INPUTS,
        };
    }
  },
});
