import type { Cluster } from '../analysis/cluster';
import { hiddenAddressIn } from '../analysis/network/hidden-addresses';
import { dyingNamespaces } from '../analysis/workloads/namespaces';
import { lacksStatus, unlessAsleep } from '../analysis/workloads/pods';
import type { InputName } from '../inputs';
import type { Snapshot } from '../inputs/snapshot';
import { memoize, messageOf, unique } from '../model';
import type { Fault, Rule, Skip } from '../rules/rule';
import { inputOf, isNamespaced } from './cluster';
import { describeLack, mayHide, missed, namespacesRead, unavailable } from './unread-inputs';

/** Something that a rule could not judge, and why. */
export interface Shortfall {
  reason: string;
  inputs?: readonly InputName[];
  /** What it leaves unjudged: anything at all, one namespace, or just what the lacking inputs would have shown. */
  extent: 'all' | { namespace: string } | 'its inputs';
  /** The fault that was not raised because of it. */
  withheld?: Fault;
  /** The rule gave a reason of its own, which concerns no one namespace. */
  isOfCluster?: boolean;
}

export interface RuleOutcome {
  faults: Fault[];
  shortfalls: Shortfall[];
}

const IMMORTAL_NAMESPACES = ['default', 'kube-system'];

export const namespacesOf = ({ namespaces, object: { namespace } }: Fault): string[] =>
  namespaces ?? (namespace === undefined ? [] : [namespace]);

export const mayBeFromSleep = (rule: Rule, fault: Fault): boolean =>
  rule.quietWhileAsleep === true && !fault.evenAsleep;

export const needsWhatIsAbsent = (rule: Rule, snapshot: Snapshot): boolean =>
  rule.needs.some((input) => inputOf(snapshot, input).state === 'absent');

export const applies = (rule: Rule, snapshot: Snapshot, cluster: Cluster): boolean =>
  (rule.applies?.(cluster.about) ?? true) && !needsWhatIsAbsent(rule, snapshot);

const extentOf = (namespace: string | undefined): Shortfall['extent'] => (namespace ? { namespace } : 'all');

const forLackOf = (
  snapshot: Snapshot,
  opening: string,
  inputs: readonly InputName[],
  extent: Shortfall['extent'],
): Shortfall[] =>
  inputs.length > 0 ? [{ reason: `${opening} ${describeLack(snapshot, inputs)}.`, inputs, extent }] : [];

function reasonsNotToRun(rule: Rule, snapshot: Snapshot, cluster: Cluster<InputName>): Shortfall[] {
  const isManifests = snapshot.origin === 'manifests';
  if (isManifests && !rule.onManifests)
    return [{ reason: 'It needs a running cluster, and these manifests were never applied.', extent: 'all' }];
  if ((snapshot.edition ?? 1) < (rule.needsEdition ?? 1))
    return [{ reason: 'An earlier release took this snapshot. Take it again.', inputs: [], extent: 'all' }];
  const hidden = hiddenAddressIn(cluster, rule.addressesOf ?? []);
  if (hidden) return [{ reason: `It compares addresses, and the files hide them: ${hidden}.`, extent: 'all' }];
  const needed = unavailable(snapshot, rule.needs).filter((input) => !(isManifests && input === 'pods'));
  // Manifests are whole, so a kind that they lack was not missed.
  const hasNothingToJudge = !isManifests && unavailable(snapshot, rule.judges).length === rule.judges?.length;
  return forLackOf(
    snapshot,
    'It needs',
    [...needed, ...(hasNothingToJudge ? missed(snapshot, rule.judges) : [])],
    'all',
  );
}

/** A live cluster may refuse a kind that the rule judges. Files may hold one for fewer namespaces than their Services. */
function blindSpotsOf(rule: Rule, snapshot: Snapshot, { about, services }: Cluster<'services'>): Shortfall[] {
  if (snapshot.origin === 'live')
    return forLackOf(snapshot, 'It ran without', missed(snapshot, rule.judges), 'its inputs');
  const narrow = unique([...rule.needs, ...(rule.judges ?? [])]).filter(
    (input) => namespacesRead(snapshot, input) && services.some(({ namespace }) => !about.saw(input, namespace)),
  );
  return forLackOf(snapshot, 'It needs', narrow, 'its inputs');
}

const withoutPodStatus = memoize(({ pods }: Cluster<'pods'>): Shortfall[] =>
  unique(pods.filter(lacksStatus).map(({ namespace }) => namespace)).map((namespace) => ({
    reason: 'The files hold Pods without their status, as a backup does, so the state of those is unknown.',
    extent: { namespace },
  })),
);

function shortfallsOf(skip: Skip, snapshot: Snapshot, { about }: Cluster): Shortfall[] {
  const extent = skip.onlyAdds ? 'its inputs' : extentOf(skip.namespace);
  if ('skip' in skip) return [{ reason: skip.skip, extent, isOfCluster: !skip.namespace }];
  if (skip.onlyIfRefused && snapshot.origin !== 'live') return [];
  const lacking = skip.lacks.filter((input) => !about.saw(input, skip.namespace));
  return forLackOf(snapshot, skip.to ? `To ${skip.to}, it needs` : 'It needs', lacking, extent);
}

/** Why a fault cannot be believed on what was read. */
function doubtsAbout(fault: Fault, rule: Rule, snapshot: Snapshot, cluster: Cluster<InputName>): Shortfall[] {
  if (snapshot.origin === 'manifests') return [];
  const [namespaces, extent] = [namespacesOf(fault), extentOf(fault.object.namespace)];
  const isHidden = (input: InputName): boolean => mayHide(snapshot, cluster, input, namespaces);
  const unseen = rule.needs.filter(isNamespaced).filter(isHidden);
  if (unseen.length > 0) return forLackOf(snapshot, 'It needs', unseen, extent);
  const mayBeDying = fault.since !== undefined && !IMMORTAL_NAMESPACES.includes(fault.object.namespace ?? 'default');
  const mightSilence: InputName[] = [
    ...(mayBeFromSleep(rule, fault) ? unlessAsleep(cluster) : []),
    ...(mayBeDying ? (['namespaces'] as const) : []),
  ];
  // Sleep and deletion make a true fault unworthy of an alarm. Whoever asks about one namespace still wants to hear of it.
  const mightClear = unique([...(fault.unless ?? []), ...(snapshot.readFor ? [] : mightSilence)]);
  return forLackOf(snapshot, 'What it saw may be explained by', mightClear.filter(isHidden), extent);
}

/** Runs one rule, and keeps only the faults that what was read can bear out. */
export function runRule(rule: Rule, snapshot: Snapshot, cluster: Cluster<InputName>): RuleOutcome {
  const refusals = reasonsNotToRun(rule, snapshot, cluster);
  if (refusals.length > 0) return { faults: [], shortfalls: refusals };

  const faults: Fault[] = [];
  const shortfalls = [
    ...blindSpotsOf(rule, snapshot, cluster),
    ...(rule.readsPodStatus ? withoutPodStatus(cluster) : []),
  ];
  try {
    for (const result of rule.check(cluster)) {
      if (!('object' in result)) shortfalls.push(...shortfallsOf(result, snapshot, cluster));
      else if (!dyingNamespaces(cluster).has(result.object.namespace ?? '')) {
        const doubts = doubtsAbout(result, rule, snapshot, cluster);
        shortfalls.push(...doubts.map((doubt) => ({ ...doubt, withheld: result })));
        if (doubts.length === 0) faults.push(result);
      }
    }
  } catch (error) {
    const reason = `It failed, which is a fault of svcaudit's: ${messageOf(error)}`;
    return { faults: [], shortfalls: [{ reason, extent: 'all' }] };
  }
  return { faults, shortfalls };
}
