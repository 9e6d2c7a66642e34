import type { Cluster } from '../analysis/cluster';
import { isAsleep } from '../analysis/workloads/pods';
import type { InputName } from '../inputs';
import type { Snapshot } from '../inputs/snapshot';
import { compareSeverity, qualifiedName, type RuleSummary } from '../model';
import { stableId } from '../model/stable-id';
import type { Fault, Rule } from '../rules/rule';
import { type Focus, isInFocus } from './focus';
import { applies, mayBeFromSleep, runRule, type Shortfall } from './run-rule';

export interface Suspect<Declared extends RuleSummary = Rule> {
  id: string;
  rule: Declared;
  fault: Fault;
}

export interface Judgement {
  suspects: Suspect[];
  /** What the rules could not judge. A rule may stand here several times. */
  skipped: (Shortfall & { rule: string })[];
  heldBack: string[];
}

export interface Reading {
  clusterId: string;
  snapshot: Snapshot;
  cluster: Cluster<InputName>;
  /** Without it, all of the cluster is judged. */
  focus?: Focus;
}

function subjectOf({ object, part, identity }: Fault): unknown {
  if (identity !== undefined) return identity;
  if (part !== undefined) return `${object.kind}/${qualifiedName(object)}/${part}`;
  // The cluster's name may change with a context's, while its id stays.
  return object.kind === 'Cluster' ? '' : [object.kind, object.namespace, object.name];
}

export const findingIdOf = (clusterId: string, rule: RuleSummary, fault: Fault): string =>
  stableId([clusterId, rule.id, subjectOf(fault)]);

/** Two faults with one id make one finding. The worse leads, and the other is added unless it is of the same variant. */
function merged(rule: Rule, first: Fault, second: Fault): Fault {
  const isWorse = compareSeverity(second.severity ?? rule.severity, first.severity ?? rule.severity) < 0;
  const [lead, other] = isWorse ? [second, first] : [first, second];
  if (lead.message.variant === other.message.variant || lead.message.text.includes(other.message.text)) return lead;
  return {
    ...lead,
    message: { ...lead.message, text: `${lead.message.text} ${other.message.text}` },
    evidence: { ...other.evidence, ...lead.evidence },
    fix: [...lead.fix, ...other.fix.filter((step) => !lead.fix.some(({ text }) => text === step.text))],
    related: [...(lead.related ?? []), ...(other.related ?? [])],
  };
}

/** Runs the rules over one reading. It holds back faults that are younger than the grace, or that sleep explains. */
export function judge(
  { clusterId, snapshot, cluster, focus }: Reading,
  rules: readonly Rule[],
  graceMs: number,
): Judgement {
  const suspects = new Map<string, Suspect>();
  const heldBack = new Set<string>();
  const skipped: Judgement['skipped'] = [];
  for (const rule of rules.filter((candidate) => applies(candidate, snapshot, cluster))) {
    const { faults, shortfalls } = runRule(rule, snapshot, cluster);
    for (const shortfall of shortfalls)
      if (!shortfall.withheld || isInFocus(shortfall.withheld, focus)) skipped.push({ ...shortfall, rule: rule.id });
    for (const fault of faults.filter((each) => isInFocus(each, focus))) {
      const id = findingIdOf(clusterId, rule, fault);
      const earlier = suspects.get(id)?.fault;
      const isYoung = graceMs > 0 && fault.since !== undefined && cluster.about.now - fault.since < graceMs;
      if (isYoung || (mayBeFromSleep(rule, fault) && isAsleep(cluster))) heldBack.add(id);
      else suspects.set(id, { id, rule, fault: earlier ? merged(rule, earlier, fault) : fault });
    }
  }
  return { suspects: [...suspects.values()], skipped, heldBack: [...heldBack].filter((id) => !suspects.has(id)) };
}
