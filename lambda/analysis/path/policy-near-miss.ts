// What a policy's selector, which matches nobody, was probably meant to match.
import type { Labels, LabelSelector, NetworkPolicy, Pod, PolicyPeer } from '../../inputs';
import { memoize, unique } from '../../model';
import type { Cluster } from '../cluster';
import { formatLabels, labelsWithout } from '../workloads/labels';
import { lookAlikeFinder } from '../workloads/look-alikes';
import { describeMiss, NAME_KEYS, type NearMiss, nearestMiss } from '../workloads/near-miss';
import { makerOf } from '../workloads/pods';
import { isControllerLabel, selectsRole } from '../workloads/workloads';
import { formatSelector } from './policy-index';
import { NAMESPACE_NAME, namespaceLabels, namespaceMatches } from './policy-match';
import { everyoneIn, matchesSomeoneIn, type PeerInput, peerExists, soleNamespaceOf } from './policy-peers';

export interface SelectorMiss {
  /** The field that is wrong, and what it should hold. */
  field: 'podSelector' | 'namespaceSelector';
  corrected: LabelSelector;
  /** Such as "Deployment web has app=web, not app=wbe". */
  clause: string;
}

type Input = 'services' | PeerInput;

/** Policies are often written ahead for another role or track of an application, or for Pods that opt in. */
const isWrittenAhead = (selector: Labels, key: string): boolean =>
  NAME_KEYS.includes(key) ||
  isControllerLabel(key) ||
  selectsRole(selector, key) ||
  /component|tier|type|track|version/i.test(key) ||
  /^(true|false|yes|enabled|allow)/.test(selector[key] ?? '');

function correctionOf(miss: NearMiss, selector: Labels): Labels | undefined {
  if (miss.kind === 'typo') return miss.selector;
  if (miss.kind !== 'one-key' || miss.values.length > 1 || isWrittenAhead(selector, miss.key)) return undefined;
  const [value] = miss.values;
  return value === undefined ? labelsWithout(selector, (key) => key === miss.key) : { ...selector, [miss.key]: value };
}

export function podSelectorMiss(
  cluster: Cluster<Input>,
  namespace: string,
  { matchLabels: selector = {}, matchExpressions = [] }: LabelSelector,
): (SelectorMiss & { pod: Pod }) | undefined {
  const miss = Object.keys(selector).length > 0 ? nearestMiss(cluster, { namespace, selector }) : undefined;
  const [pod, matchLabels] = [miss?.pods[0], miss && correctionOf(miss, selector)];
  if (!miss || !pod || !matchLabels) return undefined;
  const corrected = { matchLabels, ...(matchExpressions.length > 0 && { matchExpressions }) };
  if (!matchesSomeoneIn(cluster, namespace, corrected)) return undefined;
  return { field: 'podSelector', corrected, pod, clause: `${makerOf(pod)} ${describeMiss(miss, selector)}` };
}

const named = (namespace: string): LabelSelector => ({ matchLabels: { [NAMESPACE_NAME]: namespace } });
const lookAlikeNamespaces = memoize((cluster: Cluster<'namespaces'>) =>
  lookAlikeFinder(namespaceLabels(cluster).keys()),
);
const namespacesOfPods = memoize((pods: readonly Pod[]) => unique(pods.map(({ namespace }) => namespace)));

/** It mistypes a namespace's name, or takes for granted a label such as `name` that only people set. */
function namespaceSelectorMiss(cluster: Cluster<Input>, home: string, peer: PolicyPeer): SelectorMiss | undefined {
  const { matchLabels = {}, matchExpressions = [] } = peer.namespaces ?? {};
  const [[key, value] = ['', ''], ...more] = Object.entries(matchLabels);
  if (more.length > 0 || matchExpressions.length > 0 || !/name/i.test(key)) return undefined;
  const names = namespaceLabels(cluster).has(value) ? [value] : lookAlikeNamespaces(cluster)(value);
  const meant = names.find(
    (name) =>
      !namespaceMatches(cluster, { matchLabels }, name) &&
      peerExists(cluster, home, { ...peer, namespaces: named(name) }),
  );
  if (meant === undefined) return undefined;
  const clause = `the namespace ${meant} has no label ${formatLabels(matchLabels)}`;
  return { field: 'namespaceSelector', corrected: named(meant), clause };
}

/** Without a `namespaceSelector`, a peer is looked for only in the policy's own namespace. */
function forgottenNamespace(
  cluster: Cluster<Input>,
  policy: NetworkPolicy,
  pods: LabelSelector,
): SelectorMiss | undefined {
  const [only, another] = namespacesOfPods(everyoneIn(cluster).select(pods.matchLabels ?? {}));
  if (only === undefined || another !== undefined || !matchesSomeoneIn(cluster, only, pods)) return undefined;
  // A namespace that also has the Pods which the policy guards holds another copy of the application.
  if (formatSelector(policy.podSelector) && matchesSomeoneIn(cluster, only, policy.podSelector)) return undefined;
  return { field: 'namespaceSelector', corrected: named(only), clause: `such Pods are only in the namespace ${only}` };
}

function findPeerMiss(cluster: Cluster<Input>, policy: NetworkPolicy, peer: PolicyPeer): SelectorMiss | undefined {
  const sole = soleNamespaceOf(policy.namespace, peer);
  const { pods = {} } = peer;
  return (
    (sole === undefined ? undefined : podSelectorMiss(cluster, sole, pods)) ??
    (peer.namespaces
      ? namespaceSelectorMiss(cluster, policy.namespace, peer)
      : forgottenNamespace(cluster, policy, pods))
  );
}

/** Two rules ask about each peer. */
const knownMisses = memoize((cluster: Cluster<Input>) =>
  memoize((policy: NetworkPolicy) => memoize((peer: PolicyPeer) => findPeerMiss(cluster, policy, peer))),
);

export const peerMiss = (cluster: Cluster<Input>, policy: NetworkPolicy, peer: PolicyPeer): SelectorMiss | undefined =>
  knownMisses(cluster)(policy)(peer);

/** A peer, by where its policy has it. */
export interface PlacedPeer {
  peer: PolicyPeer;
  /** A JSON Pointer, such as /spec/ingress/0/from/1. */
  pointer: string;
}

export const peersOfRule = (policy: NetworkPolicy, direction: 'ingress' | 'egress', rule: number): PlacedPeer[] =>
  (policy[direction]?.[rule]?.peers ?? []).map((peer, at) => ({
    peer,
    pointer: `/spec/${direction}/${rule}/${direction === 'ingress' ? 'from' : 'to'}/${at}`,
  }));
