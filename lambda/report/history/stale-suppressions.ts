// The `suppress` entries that need their author's attention: expired, unused, or so wide that they hide everything.
import type { ClusterAudit, ClusterIdentity, FleetAudit, RuleSummary, StaleSuppression } from '../../model';
import { isExpired, type Suppression } from '../../settings/audit';
import { compiledEntries, matchesEverything } from '../../settings/suppression';

/** `missing` are the known clusters that the run did not look at. It is undefined if there is no earlier run. */
export function staleSuppressions(
  entries: readonly Suppression[],
  audit: FleetAudit,
  rules: readonly RuleSummary[],
  missing: readonly ClusterIdentity[] | undefined,
): StaleSuppression[] {
  const used = new Set(audit.clusters.flatMap(({ suppressionsUsed }) => suppressionsUsed));
  const filteredOut = audit.filteredOut.map((id) => ({ id, name: id.slice(id.lastIndexOf('/') + 1) }));
  const unseen: ClusterIdentity[] = [...filteredOut, ...(missing ?? [])];

  return compiledEntries(entries).flatMap((test): StaleSuppression[] => {
    const { entry, position, matchesRule } = test;
    if (isExpired(entry, new Date(audit.startedAt))) return [{ position, state: 'expired', ...entry }];
    if (used.has(position) || audit.recheck || audit.gaps.length > 0 || !rules.some(({ id }) => matchesRule(id)))
      return [];

    // A cluster whose tags are not known may have the ones that the entry asks for.
    const mayMatch = (cluster: ClusterIdentity): boolean =>
      test.namesCluster(cluster) && (cluster.tags === undefined || test.matchesTags(cluster.tags));
    const wasChecked = ({ status, skipped, namespaces, tags, focus }: ClusterAudit): boolean =>
      focus === undefined &&
      (status === 'complete' || status === 'partial') &&
      test.matchesTags(tags) &&
      !skipped.some(({ rule }) => matchesRule(rule)) &&
      (namespaces === undefined || namespaces.some((name) => name === entry.namespace));
    const clusters = audit.clusters.filter(mayMatch);
    // That an entry names no cluster at all shows only to a fleet's run that knows the runs before it.
    const sawAll = clusters.length > 0 ? clusters.every(wasChecked) : audit.listed.length > 0 && missing !== undefined;
    return sawAll && !unseen.some(mayMatch) ? [{ position, state: 'unused', ...entry }] : [];
  });
}

export const catchAllWarnings = (entries: readonly Suppression[], now: Date): string[] =>
  entries.flatMap((entry, position) =>
    matchesEverything(entry) && !isExpired(entry, now)
      ? `The setting suppress[${position}] ("${entry.reason}") has nothing to match by, so it hides every finding ` +
        'in every cluster. Give it an id, a rule, a cluster, tags, a namespace or a name.'
      : [],
  );
