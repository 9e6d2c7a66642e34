// Records what an audit looked at, and what each finding rests on. History holds the one against the other.
import {
  INPUT_NAMES,
  type InputName,
  isNewInput,
  isResourceInput,
  isServerInput,
  RESOURCES,
  SERVER_INPUTS,
} from '../inputs';
import { itemsOf, type Snapshot } from '../inputs/snapshot';
import { type Coverage, coverageEntry, groupBy, memoize, remembered, type SkippedRule, unique } from '../model';
import type { Rule } from '../rules/rule';
import { inputOf, isNamespaced } from './cluster';
import type { Judgement, Reading, Suspect } from './judge';
import { applies, namespacesOf, needsWhatIsAbsent } from './run-rule';
import { namespacesRead } from './unread-inputs';

/** A finding in more namespaces than this rests on all that was read, which keeps its record short. */
const MOST_NAMESPACES = 5;

const componentsIn = (snapshot: Snapshot): string[] =>
  unique(itemsOf(snapshot, 'controlPlanePods').map(({ component }) => component));

function entriesRead({ snapshot, cluster }: Reading, name: InputName): string[] {
  const { state } = inputOf(snapshot, name);
  // An API or a URL that a server does not serve was looked for. AWS is absent wherever nobody asked it.
  const wasAsked = isResourceInput(name) || (isServerInput(name) && SERVER_INPUTS[name].url !== undefined);
  if (state === 'unavailable' || (state === 'absent' && !wasAsked)) return [];
  // Static Pods' manifests come one by one, so they say nothing of the other components.
  const isPicked =
    name === 'controlPlanePods' && snapshot.origin !== 'live' && !cluster.about.saw('pods', 'kube-system');
  const parts = isPicked ? componentsIn(snapshot) : namespacesRead(snapshot, name);
  return (parts ?? [undefined]).map((part) => coverageEntry(snapshot.origin, name, part));
}

export function coverageOf(reading: Reading, rules: readonly Rule[], { skipped }: Judgement): Coverage {
  const { snapshot, cluster } = reading;
  const stopped = new Set(skipped.flatMap(({ rule, extent }) => (extent === 'all' ? rule : [])));
  const except = skipped.flatMap(({ rule, extent }) =>
    typeof extent === 'object' ? `${rule}/${extent.namespace}` : [],
  );
  // An earlier finding may be about the very group that AWS did not answer for.
  const isWhole = (name: InputName): boolean =>
    name !== 'nodeGroups' || !cluster.nodeGroups.some(({ unanswered }) => unanswered);
  return {
    rules: rules
      .filter(
        (rule) => !stopped.has(rule.id) && (applies(rule, snapshot, cluster) || needsWhatIsAbsent(rule, snapshot)),
      )
      .map(({ id }) => id),
    except: except.length > 0 ? unique(except) : undefined,
    inputs: INPUT_NAMES.filter(isWhole).flatMap((name) => entriesRead(reading, name)),
  };
}

const namespacesWith = memoize(
  (items: readonly object[]) => new Set(items.map((item) => ('namespace' in item ? item.namespace : undefined))),
);

/** All that could have shown a fault, of what this reading had. A later run that lacks any of it cannot resolve it. */
export function basisOf(reading: Reading, { rule, fault }: Suspect): string[] {
  const { object, shownBy = [] } = fault;
  const namespaces = fault.reachesBeyond && reading.snapshot.origin !== 'manifests' ? [] : namespacesOf(fault);
  const compute = (): string[] =>
    entriesBehind(reading, { ...rule, needs: [...rule.needs, ...shownBy] }, object.kind, namespaces);
  const key = `${rule.id} ${object.kind} ${shownBy.join()}`;
  // Thousands of findings have one basis. A long list of namespaces is known by its identity, and a short one by its names.
  if (namespaces.length > MOST_NAMESPACES) return knownBases(namespaces, key, compute);
  return knownBases(reading, `${key} ${namespaces.join()}`, compute);
}

const knownBases = remembered<string[]>();

function entriesBehind(reading: Reading, rule: Rule, kind: string, namespaces: readonly string[]): string[] {
  const { snapshot, cluster } = reading;
  const { needs, judges = [], uses = [] } = rule;
  const isOwnKind = (name: InputName): boolean => isResourceInput(name) && RESOURCES[name].kind === kind;
  const hasObjects = (name: InputName): boolean => {
    if (!isNamespaced(name)) return true;
    const held = namespacesWith(cluster[name]);
    return namespaces.length > 0 ? namespaces.some((namespace) => held.has(namespace)) : held.size > 0;
  };
  const inputs = unique([
    ...needs,
    ...(judges.some(isOwnKind) ? judges.filter(isOwnKind) : judges),
    // Events expire, so a later dump may well have none.
    ...uses.filter((name) => name !== 'serviceEvents' && hasObjects(name)),
  ]).filter((name) => inputOf(snapshot, name).state === 'read');

  const isLocal = namespaces.length > 0 && namespaces.length <= MOST_NAMESPACES;
  return inputs.flatMap((name) => {
    if (name === 'controlPlanePods')
      return componentsIn(snapshot).map((part) => coverageEntry(snapshot.origin, name, part));
    if (!isLocal || !isNamespaced(name)) return entriesRead(reading, name);
    const seen = unique(namespaces).filter((namespace) => cluster.about.saw(name, namespace));
    return seen.map((namespace) => coverageEntry(snapshot.origin, name, namespace));
  });
}

/** The input is newer than the first release, so an older role, snapshot or collecting command lacks it. */
export function isAwaited(snapshot: Snapshot, name: InputName): boolean {
  const input = inputOf(snapshot, name);
  return isNewInput(name) && input.state === 'unavailable' && input.cause !== 'error';
}

/** One entry for each rule that could not judge all of the cluster. */
export function skippedRules(snapshot: Snapshot, { skipped, suspects }: Judgement): SkippedRule[] {
  const withFindings = new Set(suspects.map(({ rule }) => rule.id));
  return [...groupBy(skipped, ({ rule }) => rule)].map(([rule, shortfalls]) => {
    const inputs = shortfalls.every((each) => each.inputs)
      ? unique(shortfalls.flatMap((each) => each.inputs ?? []))
      : undefined;
    const partly = withFindings.has(rule) || shortfalls.every(({ extent }) => extent !== 'all');
    const [narrow, ...others] = (inputs ?? []).map((input) => namespacesRead(snapshot, input));
    const ranIn = narrow?.filter((namespace) => others.every((other) => other?.includes(namespace)));
    return {
      rule,
      reason: unique(shortfalls.map(({ reason }) => reason)).join(' '),
      inputs,
      ...(partly && { partly }),
      ...(partly && ranIn?.length && { ranIn }),
      ...(inputs?.every((input) => isAwaited(snapshot, input)) && { waiting: true }),
    };
  });
}
