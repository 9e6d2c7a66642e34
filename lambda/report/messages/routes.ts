// Which part of a report belongs to a route.
import type { ClusterIdentity, ClusterReport, Finding, Place, Report, RouteState, Severity } from '../../model';
import { isAtLeast, namespaceOf } from '../../model';
import { cachedMatcher, clusterMatcher, tagMatcher } from '../../model/glob';
import type { Settings } from '../../settings';
import type { NotifyRoute } from '../../settings/notify';
import type { PreviousRuns } from '../history/previous-runs';
import { isActive } from '../summary/occurrences';
import { operatorWarnings } from '../summary/subscribers';

const CHANGED =
  'This route is new, or its settings, its clusters or the owners of its findings have changed. ' +
  'Older findings may be new to you.';

type Choosable = ClusterIdentity & Pick<ClusterReport, 'tier'>;

/** Without patterns, all matches. */
function matcherOf(patterns: readonly string[] | undefined): (text: string | undefined) => boolean {
  if (!patterns) return () => true;
  const matches = cachedMatcher(patterns);
  return (text) => text !== undefined && matches(text);
}

const inAccounts = ({ accounts }: NotifyRoute, { account }: Place): boolean =>
  accounts?.some((id) => id === account) ?? true;

function clusterChooser(route: NotifyRoute): (cluster: Choosable) => boolean {
  const isTagged = tagMatcher(route.tags);
  const isNamed = route.clusters && clusterMatcher(route.clusters);
  return (cluster) =>
    inAccounts(route, cluster) &&
    (route.tiers?.some((tier) => tier === cluster.tier) ?? true) &&
    (isNamed?.(cluster) ?? true) &&
    isTagged(cluster);
}

export function findingChooser({ namespaces, owners, rules }: NotifyRoute): (finding: Finding) => boolean {
  const [isItsNamespace, isItsOwner, isItsRule] = [matcherOf(namespaces), matcherOf(owners), matcherOf(rules)];
  return ({ object, owner, rule }) => isItsNamespace(namespaceOf(object)) && isItsOwner(owner) && isItsRule(rule);
}

/** A route that chooses only by tier, rule or severity is taken to be read by whoever runs the audit. */
export const isForTeam = ({ owners, namespaces, tags, accounts, clusters }: NotifyRoute): boolean =>
  [owners, namespaces, tags, accounts, clusters].some(Boolean);

/** The choosers that a route lacks are left out, so a route's text stays the same when a release adds a chooser. */
function scopeOf(route: NotifyRoute, minSeverity: Severity): string {
  const { tags, accounts, namespaces, owners, tiers, clusters, rules } = route;
  return JSON.stringify({ tags, accounts, namespaces, owners, tiers, clusters, rules, minSeverity });
}

interface Handover {
  cluster: ClusterReport;
  before: Finding;
  now: Finding;
}

/** The open findings whose owner is not that of the last run. */
const handoversIn = (clusters: readonly ClusterReport[], past: PreviousRuns): Handover[] =>
  clusters.flatMap((cluster) => {
    const earlier = new Map(past.results.get(cluster.id)?.findings.map((finding) => [finding.id, finding]));
    return cluster.findings.filter(isActive).flatMap((now) => {
      const before = earlier.get(now.id);
      return before && before.owner !== now.owner ? { cluster, before, now } : [];
    });
  });

/** A finding that is old to the fleet is news to a route that has only now come by it. */
export function routeStates(
  notify: Settings['notify'],
  clusters: readonly ClusterReport[],
  past: PreviousRuns,
): RouteState[] {
  const handovers = notify.routes.some(({ owners }) => owners) ? handoversIn(clusters, past) : [];
  return notify.routes.map((route) => {
    const { name, minSeverity = notify.minSeverity } = route;
    const scope = scopeOf(route, minSeverity);
    const [hasCluster, hasFinding] = [clusterChooser(route), findingChooser(route)];
    const clusterMoved = (cluster: ClusterReport): boolean =>
      hasCluster(cluster) !== hasCluster(past.results.get(cluster.id) ?? cluster);
    const findingMoved = ({ cluster, before, now }: Handover): boolean =>
      isAtLeast(now.severity, minSeverity) && hasFinding(before) !== hasFinding(now) && hasCluster(cluster);
    const isKnown = past.routes?.some((before) => before.name === name && before.scope === scope);
    const hasChanged =
      past.runId !== undefined && (!isKnown || clusters.some(clusterMoved) || handovers.some(findingMoved));
    return { name, scope, ...(hasChanged && { changed: true }) };
  });
}

/** The route's clusters, and every gap that might hide one of them. */
export function partFor(route: NotifyRoute, report: Report): Report {
  const hasCluster = clusterChooser(route);
  const mayHide = (gap: Place): boolean => gap.account === undefined || inAccounts(route, gap);
  const hasChanged = report.routes?.some(({ name, changed }) => name === route.name && changed);
  const notForRoutes = report.subscribers ? operatorWarnings(report.subscribers) : [];
  const warnings = report.warnings.filter((warning) => !notForRoutes.includes(warning));
  return {
    ...report,
    warnings: hasChanged ? [...warnings, CHANGED] : warnings,
    clusters: report.clusters.filter(hasCluster),
    dropped: report.dropped?.filter(hasCluster),
    gaps: report.gaps.filter(mayHide),
    changedGaps: report.changedGaps.filter(mayHide),
    // The settings belong to whoever runs the audit.
    staleSuppressions: [],
  };
}
