import { networkMapOf } from '../analysis/network/network-map';
import type { ClusterAudit, ClusterIdentity, UnreadInput } from '../model';
import { groupByEach, unique } from '../model';
import { inputsOf, type Rule } from '../rules/rule';
import type { Settings } from '../settings';
import { linkCauses, withoutBaselessInferences } from './causes';
import { inputOf, versionOf } from './cluster';
import { basisOf, coverageOf, isAwaited, skippedRules } from './coverage';
import { isChosen } from './enabled-rules';
import { findingsOf, worstFirst } from './findings';
import { lacksInFocus } from './focus';
import { type Judgement, type Reading } from './judge';
import { ownerFinder } from './owners';
import { applies } from './run-rule';
import { summarizeForSiblings } from './siblings/summary';
import { suppressorFor } from './suppress';

function unreadInputs({ snapshot, cluster }: Reading, rules: readonly Rule[]): UnreadInput[] {
  const wanting = groupByEach(
    rules.filter((rule) => applies(rule, snapshot, cluster)),
    inputsOf,
  );
  return unique([...wanting.keys(), 'namespaces' as const]).flatMap((name) => {
    const input = inputOf(snapshot, name);
    if (input.state !== 'unavailable') return [];
    const wantedBy = wanting.get(name)?.map(({ id }) => id);
    return {
      input: name,
      cause: input.cause,
      reason: input.reason,
      rules: wantedBy,
      ...(isAwaited(snapshot, name) && { awaited: true }),
    };
  });
}

const ofChosenRules = ({ suspects, skipped, heldBack }: Judgement, { focus }: Reading): Judgement => ({
  suspects: suspects.filter(({ rule }) => isChosen(rule.id, focus)),
  skipped: skipped.filter(({ rule }) => isChosen(rule, focus)),
  heldBack,
});

/** Turns what is left of a judgement into a cluster's result: causes linked, and the settings applied. */
export function conclude(
  identity: ClusterIdentity,
  reading: Reading,
  ran: readonly Rule[],
  judged: Judgement,
  settings: Settings,
): ClusterAudit {
  const { snapshot, cluster } = reading;
  const rules = ran.filter(({ id }) => isChosen(id, reading.focus));
  const judgement = ofChosenRules(withoutBaselessInferences(judged), reading);
  const suppressor = suppressorFor(identity, cluster, settings);
  const ownerOf = ownerFinder(cluster, settings.owners.keys);
  const findings = findingsOf(judgement.suspects, {
    identity,
    settings,
    suppressor,
    causes: linkCauses(judgement.suspects),
    ownerOf: ({ fault }) => ownerOf(fault.object),
    basisOf: (suspect) => basisOf(reading, suspect),
  });

  const services = inputOf(snapshot, 'services');
  const summary = summarizeForSiblings(identity, reading, settings);
  const { shortfalls, unread, focus } = lacksInFocus(snapshot, reading.focus, {
    shortfalls: [...judgement.skipped, ...summary.skipped],
    unread: unreadInputs(reading, rules),
  });
  const skipped = skippedRules(snapshot, { ...judgement, skipped: shortfalls });
  const collected = services.state === 'read' ? services.namespaces : undefined;
  const isPartial =
    skipped.some(({ waiting }) => !waiting) || (snapshot.origin === 'live' && unread.some(({ awaited }) => !awaited));
  return {
    ...identity,
    origin: snapshot.origin,
    version: versionOf(snapshot),
    status: isPartial ? 'partial' : 'complete',
    coverage: coverageOf(reading, rules, judgement),
    skipped,
    unread,
    namespaces: focus?.namespace === undefined ? collected : [focus.namespace],
    ...(focus && { focus }),
    context: snapshot.origin === 'files' ? snapshot.context : undefined,
    findings: findings.sort(worstFirst),
    heldBack: judgement.heldBack,
    suppressionsUsed: [...suppressor.used],
    network: networkMapOf(cluster),
    ...(summary.packed !== undefined && { siblingSummary: summary.packed }),
  };
}
