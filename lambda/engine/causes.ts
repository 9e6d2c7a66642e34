import { groupByEach, qualifiedName } from '../model';
import type { Cause } from '../rules/rule';
import type { Judgement, Suspect } from './judge';

const keyOf = (cause: Cause): string =>
  'outageOf' in cause
    ? `outage ${qualifiedName(cause.outageOf)}`
    : `${cause.rule} ${cause.object ? `${cause.object.kind} ${qualifiedName(cause.object)}` : ''}`;

/** A stranded ClusterIP often still works, so any other fault is the likelier cause of an outage. */
const likelierFirst = (a: Suspect, b: Suspect): number =>
  Number(a.rule.link === 'clusterIp') - Number(b.rule.link === 'clusterIp');

/** For each suspect's id, the id of the first of its possible causes that was found too. The links form no loop. */
export function linkCauses(suspects: readonly Suspect[]): Map<string, string> {
  const found = groupByEach(suspects.toSorted(likelierFirst), ({ rule, fault: { object } }) => [
    keyOf({ rule: rule.id }),
    keyOf({ rule: rule.id, object }),
    ...(rule.explainsOutage && object.kind === 'Service' ? [keyOf({ outageOf: object })] : []),
  ]);
  const links = new Map<string, string>();
  const leadsTo = (from: string | undefined, to: string): boolean =>
    from !== undefined && (from === to || leadsTo(links.get(from), to));
  for (const { id, fault } of suspects) {
    const cause = fault.causes
      ?.flatMap((candidate) => found.get(keyOf(candidate))?.slice(0, 'outageOf' in candidate ? undefined : 1) ?? [])
      .find((other) => !leadsTo(other.id, id));
    if (cause) links.set(id, cause.id);
  }
  return links;
}

/** Holds back a fault that was inferred from others, when too few of those are left to bear it out. */
export function withoutBaselessInferences(judgement: Judgement): Judgement {
  if (!judgement.suspects.some(({ rule }) => rule.leastConsequences)) return judgement;
  const links = linkCauses(judgement.suspects);
  const isBaseless = ({ id, rule: { leastConsequences = 0 } }: Suspect): boolean =>
    leastConsequences > 0 &&
    new Set(
      judgement.suspects
        .filter((other) => links.get(other.id) === id && other.fault.severity !== 'low')
        .map(({ fault }) => qualifiedName(fault.object)),
    ).size < leastConsequences;
  const baseless = judgement.suspects.filter(isBaseless);
  return {
    ...judgement,
    suspects: judgement.suspects.filter((suspect) => !baseless.includes(suspect)),
    heldBack: [...judgement.heldBack, ...baseless.map(({ id }) => id)],
  };
}
