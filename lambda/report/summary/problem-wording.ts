// The words that every format uses for a problem across its clusters. They are raw text, which each format must escape.
import { type ClusterReport, figure, type Finding, groupBy, listOf, plural, unique } from '../../model';
import { clusterLabel, clustersLabel, dayOf, objectLabel } from './names';
import type { Occurrence } from './occurrences';
import { hasSpread, isWhollyResolved, type Problem } from './problems';
import { ageOf, whyUnsnoozed } from './wording';

const distinct = ({ occurrences }: Problem, textOf: (cause: Finding) => string | undefined): string[] =>
  unique(occurrences.flatMap(({ cause }) => textOf(cause) ?? []));

const firstAndLike = ([first, ...others]: string[]): string | undefined =>
  others.length > 0 ? `${first ?? ''} and ${figure(others.length)} like it` : first;

/** "monitoring/collector", or "Subnet subnet-1 and 2 like it" where each cluster has a name of its own for it. */
export function subjectOf(problem: Problem): string {
  if (problem.cause.object.kind === 'Cluster' && problem.clusters.length > 1) return 'The whole cluster';
  return firstAndLike(distinct(problem, ({ object }) => objectLabel(object))) ?? '';
}

/** "30 clusters (15 prod)", or the one cluster's name, with its tier where the name does not say it. */
export function reachOf({ cluster, clusters }: Problem): string {
  if (clusters.length === 1) {
    const { tier = '', name } = cluster;
    return name.toLowerCase().includes(tier.toLowerCase())
      ? clusterLabel(cluster)
      : `${tier} cluster ${clusterLabel(cluster)}`;
  }
  const tiers = [...groupBy(clusters, ({ tier }) => tier)].flatMap(([tier, { length }]) =>
    tier === undefined ? [] : `${length === clusters.length ? 'all' : figure(length)} ${tier}`,
  );
  return plural(clusters.length, 'cluster') + (tiers.length > 0 ? ` (${tiers.join(', ')})` : '');
}

/** "the Argo CD application otel". An ApplicationSet gives each cluster's application another name. */
export const deployerOf = (problem: Problem): string | undefined =>
  firstAndLike(distinct(problem, ({ manager }) => manager));

/** "in 30 clusters (15 prod), from the Argo CD application otel". */
export function whereOf(problem: Problem): string {
  const deployer = deployerOf(problem);
  return `in ${reachOf(problem)}${deployer ? `, from ${deployer}` : ''}`;
}

/** "monitoring/collector, in 30 clusters (15 prod), from the Argo CD application otel". */
export const titleOf = (problem: Problem): string => `${subjectOf(problem)}, ${whereOf(problem)}`;

export const ownersOf = (problem: Problem): string[] => distinct(problem, ({ owner }) => owner);

/** "id 0a1b2c, owner sellers". */
export function idAndOwnersOf(problem: Problem): string {
  const owners = ownersOf(problem);
  return `id ${problem.id}${owners.length > 0 ? `, ${owners.length > 1 ? 'owners' : 'owner'} ${listOf(owners)}` : ''}`;
}

const NAME_ORDER = new Intl.Collator('en', { numeric: true });

/** The tiers stay in their order, and within each "prod-2" comes before "prod-10". */
const byName = (clusters: readonly ClusterReport[]): ClusterReport[] =>
  [...groupBy(clusters, ({ tier }) => tier).values()].flatMap((some) =>
    some.sort((a, b) => NAME_ORDER.compare(a.name, b.name)),
  );

/** The names of its clusters, by tier. Nothing if `reachOf` has named the only one. */
export const clusterListOf = ({ clusters }: Problem, limit = 10): string | undefined =>
  clusters.length > 1 ? clustersLabel(byName(clusters), limit) : undefined;

/** The clusters that it has spread to in this run, or "all but" the others if that is shorter. */
export function newClustersOf(problem: Problem, limit = 10): string | undefined {
  if (!hasSpread(problem)) return undefined;
  const had = new Set(problem.occurrences.flatMap(({ state, cluster }) => (state === 'new' ? [] : cluster)));
  const joined = problem.clusters.filter((cluster) => !had.has(cluster));
  return joined.length > 2 * had.size && had.size <= limit
    ? `all but ${clustersLabel(byName([...had]), limit)}`
    : clustersLabel(byName(joined), limit);
}

/** "spread from 3 to 30 clusters", "down from 30 to 3 clusters", or nothing if it is where it was. */
export function changeOf({ spread: { before, now, joined, left } }: Problem): string | undefined {
  if (before === 0 || joined + left === 0) return undefined;
  if (joined > 0 && left > 0) return `new in ${plural(joined, 'cluster')} and resolved in ${figure(left)}`;
  return `${joined > 0 ? 'spread' : 'down'} from ${figure(before)} to ${plural(now, 'cluster')}`;
}

/** "new", "spread from 3 to 30 clusters, since 2027-01-31", and so on. */
export function problemAgeOf(problem: Problem): string {
  const { occurrences, state } = problem;
  const change = changeOf(problem);
  if (state === 'new') return change ?? 'new';
  if (occurrences.length === 1) return [change, ageOf(problem)].filter(Boolean).join(', ');

  const since = occurrences.map(({ cause }) => cause.firstSeen).reduce((a, b) => (a < b ? a : b));
  const count = (holds: (one: Occurrence) => boolean): number => occurrences.filter(holds).length;
  const [worse, unverified] = [count((one) => one.state === 'worse'), count(({ cause }) => cause.unverified === true)];
  return [
    change,
    `since ${dayOf(since)}`,
    occurrences.map(whyUnsnoozed).find(Boolean) ?? (worse > 0 && `worse in ${figure(worse)}`),
    unverified > 0 && `unverified in ${figure(unverified)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** A problem is told with one cluster's message and fix. This says whose, unless all its clusters have the same. */
export function exampleNoteOf(problem: Problem): string | undefined {
  if (problem.occurrences.length === 1) return undefined;
  const differsIn = (textOf: (cause: Finding) => string): boolean => {
    const told = textOf(problem.cause);
    return problem.occurrences.some(({ cause }) => textOf(cause) !== told);
  };
  const whose = clusterLabel(problem.cluster);
  if (differsIn(({ fix }) => JSON.stringify(fix)))
    return `The details and the fix are those of ${whose}. The full report has each cluster's own.`;
  return differsIn(({ message }) => message) ? `The details are those of ${whose}.` : undefined;
}

/** Of a resolved problem that has only shrunk: "still open in 3 clusters". */
export const remainderOf = (problem: Problem): string | undefined =>
  isWhollyResolved(problem) ? undefined : `still open in ${plural(problem.spread.now, 'cluster')}`;
