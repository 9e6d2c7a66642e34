// Whether a run read more or less of a cluster than the last one did.
import type { ClusterAudit, ClusterReport, SkippedRule } from '../../model';
import { rulesOf } from '../summary/skipped-rules';
import { wasRead } from '../summary/verdict';

const extentOf = ({ status, skipped, unread, namespaces, focus }: ClusterAudit | ClusterReport): string =>
  JSON.stringify([
    status,
    rulesOf(skipped).sort(),
    unread.map(({ input }) => input).sort(),
    namespaces?.toSorted(),
    focus?.selector,
    focus?.rules,
  ]);

/** A cluster that is being created is no loss, nor is a new rule that waits for its rights or lacks what was unread before. */
function seesLess(audit: ClusterAudit, last: ClusterReport | undefined): boolean {
  const wasReadBefore = last !== undefined && wasRead(last);
  if (audit.status === 'failed') return last?.status !== 'failed';
  if (audit.status === 'not-audited') return wasReadBefore;
  if (last?.status === 'failed') return false;

  const wasSkipped = ({ rule, partly }: SkippedRule): boolean =>
    last?.skipped.some((before) => before.rule === rule && (partly ?? !before.partly)) ?? false;
  const neverSeen = [...(last?.unread ?? []), ...audit.unread.filter(({ awaited }) => awaited)];
  const lacksNothingNew = ({ waiting, inputs = [] }: SkippedRule): boolean =>
    waiting ?? (inputs.length > 0 && inputs.every((name) => neverSeen.some(({ input }) => input === name)));
  const isLoss = (skip: SkippedRule): boolean =>
    !wasSkipped(skip) && (!lacksNothingNew(skip) || (last?.coverage?.rules.includes(skip.rule) ?? false));
  const { namespaces } = audit;
  const lostNamespaces = namespaces && (last?.namespaces?.some((name) => !namespaces.includes(name)) ?? wasReadBefore);
  return lostNamespaces === true || audit.skipped.some(isLoss);
}

export function changeOfCoverage(
  audit: ClusterAudit,
  last: ClusterReport | undefined,
): Pick<ClusterReport, 'coverageChanged' | 'coverageLost'> {
  if (last && extentOf(last) === extentOf(audit)) return {};
  return { coverageChanged: true, ...(seesLess(audit, last) && { coverageLost: true }) };
}
