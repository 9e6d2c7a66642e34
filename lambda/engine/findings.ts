// Turns suspects into findings, with the settings applied. Rules of one cluster and rules across clusters share this.
import {
  type AuditFinding,
  type ClusterIdentity,
  type Evidence,
  MOST_RELATED,
  type ObjectRef,
  type RuleSummary,
  shortList,
} from '../model';
import { compareSeverity, qualifiedName } from '../model';
import type { RuleId } from '../rules';
import type { Settings } from '../settings';
import type { Suspect } from './judge';
import { deployerOf, problemIds } from './problem-ids';
import type { Suppressor } from './suppress';

const referenceTo = ({ kind, namespace, name }: ObjectRef): ObjectRef => ({ kind, namespace, name });

function shortened(evidence: Evidence): Evidence {
  const kept: Evidence = {};
  for (const [name, value] of Object.entries(evidence)) {
    if (typeof value === 'object' ? value.length > 0 : value !== undefined)
      kept[name] = typeof value === 'object' ? shortList(value, String) : value;
  }
  return kept;
}

export const worstFirst = (a: AuditFinding, b: AuditFinding): number =>
  compareSeverity(a.severity, b.severity) ||
  qualifiedName(a.object).localeCompare(qualifiedName(b.object), 'en') ||
  a.rule.localeCompare(b.rule, 'en');

interface FindingContext<One> {
  identity: ClusterIdentity;
  settings: Settings;
  suppressor: Suppressor;
  /** Links suspects to those that explain them. */
  causes: ReadonlyMap<string, string>;
  ownerOf: (suspect: One) => string | undefined;
  basisOf: (suspect: One) => string[];
}

export function findingsOf<One extends Suspect<RuleSummary>>(
  suspects: readonly One[],
  { identity, settings, suppressor, causes, ownerOf, basisOf }: FindingContext<One>,
): AuditFinding[] {
  const problems = problemIds(identity, suspects, causes);
  return suspects.map((suspect): AuditFinding => {
    const { id, rule, fault } = suspect;
    const chosen = settings.rules[rule.id as RuleId];
    return {
      id,
      problem: problems.get(id),
      rule: rule.id,
      severity: chosen && chosen !== 'off' ? chosen : (fault.severity ?? rule.severity),
      object: referenceTo(fault.object),
      manager: deployerOf(fault.object),
      owner: ownerOf(suspect),
      message: [fault.message.text, ...suppressor.unheededAnnotations(suspect)].join(' '),
      variant: fault.message.variant,
      related: fault.related?.length ? fault.related.slice(0, MOST_RELATED).map(referenceTo) : undefined,
      evidence: shortened(fault.evidence),
      fix: fault.fix,
      causedBy: causes.get(id),
      suppressed: suppressor.suppressionOf(suspect, problems.get(id)),
      source: fault.object.source,
      restsOn: basisOf(suspect),
    };
  });
}
