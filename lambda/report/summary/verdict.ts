import {
  capitalized,
  type ClusterReport,
  figure,
  type Finding,
  groupBy,
  isAtLeast,
  plural,
  type Report,
  SEVERITIES,
  type Severity,
} from '../../model';
import { isSnoozed } from '../snoozes/cover';
import { isActive, occurrencesOf, resolvedIn } from './occurrences';
import { gatherProblems, gatherResolved, hasSpread, isWhollyResolved, type Problem } from './problems';
import { recheckClause } from './recheck';
import { rulesOf } from './skipped-rules';
import { uncheckedFilesClause } from './unchecked-files';

export interface Verdict {
  /** The worst problem above `low`; else `incomplete` if anything went unread; else `low` or `clear`. */
  level: Severity | 'incomplete' | 'clear';
  /** The weightiest first, so that a short line may drop the last. They hold no text from a cluster. */
  clauses: string[];
  /** The same without saying how many clusters have problems. */
  shortClauses: string[];
  /** Such as "1 critical, 2 high in 3 of 4 clusters (2 new); 1 cluster not read". */
  headline: string;
}

export const isPresent = (cluster: ClusterReport): boolean => cluster.status !== 'left';

export const wasRead = ({ status }: ClusterReport): boolean => status === 'complete' || status === 'partial';

/** Rules that wait for new rights do not count, so that an upgrade sets off no alarm. */
const wasReadAsAsked = ({ status, skipped, namespaces, focus }: ClusterReport): boolean =>
  status === 'complete' &&
  skipped.every(({ waiting }) => waiting) &&
  (namespaces === undefined || focus?.namespace !== undefined);

export const wasReadInFull = (cluster: ClusterReport): boolean => wasReadAsAsked(cluster) && !cluster.focus;

export const hasUnchecked = (cluster: ClusterReport): boolean => isPresent(cluster) && !wasReadInFull(cluster);

/** Hardly a rule can run in a cluster that does not give its Services. */
const wasSeen = (cluster: ClusterReport): boolean =>
  wasRead(cluster) && !(cluster.origin === 'live' && cluster.unread.some(({ input }) => input === 'services'));

/** More clusters went unread than were read, or none was read. The verdict and the subject lead with it, and it sets off an alarm. */
export function isMostlyUnread({ clusters }: Pick<Report, 'clusters'>): boolean {
  const read = clusters.filter(wasSeen).length;
  return read === 0 || clusters.filter(isPresent).length > 2 * read;
}

/** Such as "2 new" and "1 spread". Empty if no problem is news. */
export function newsCounts(problems: readonly Problem[]): string[] {
  return tally(problems, ['new', 'spread', 'worse'], (problem) => (hasSpread(problem) ? 'spread' : problem.state));
}

function tally(problems: readonly Problem[], words: readonly string[], wordOf: (problem: Problem) => string): string[] {
  const byWord = groupBy(problems, wordOf);
  return words.flatMap((word) => {
    const some = byWord.get(word);
    return some ? `${figure(some.length)} ${word}` : [];
  });
}

function problemsClause(report: Report, problems: readonly Problem[], fleetSize: number): string {
  const affected = new Set(problems.flatMap(({ clusters }) => clusters.map(({ id }) => id))).size;
  const where = fleetSize > 1 ? ` in ${figure(affected)} of ${plural(fleetSize, 'cluster')}` : '';
  const news = newsCounts(problems).join(', ') || 'none new';
  const severities = tally(problems, SEVERITIES, ({ severity }) => severity).join(', ');
  return `${severities}${where}${report.previousRunId === undefined ? '' : ` (${news})`}`;
}

function unreadClauses({ gaps, dropped = [] }: Report, clusters: ClusterReport[]): string[] {
  const unread = clusters.filter((cluster) => !wasRead(cluster));
  const partial = clusters.filter((cluster) => wasRead(cluster) && !wasReadAsAsked(cluster));
  const skips = clusters.length === 1 ? partial.flatMap(({ skipped }) => skipped) : [];
  const whole = skips.filter((skip) => !skip.partly).length;
  const byRule = [
    whole > 0 && `${plural(whole, 'rule')} skipped`,
    skips.length > whole && `${plural(skips.length - whole, 'rule')} ran in part`,
  ].filter(Boolean);
  const partly = byRule.join(', ') || `${plural(partial.length, 'cluster')} partly read`;
  const files = clusters.flatMap(({ uncheckedFiles = [] }) => uncheckedFiles);
  const isMost = clusters.length > 1 && isMostlyUnread({ clusters });
  const howMany = isMost
    ? `${figure(unread.length)} of ${plural(clusters.length, 'cluster')}`
    : plural(unread.length, 'cluster');
  return [
    unread.length > 0 && `${howMany} not read`,
    gaps.length > 0 && `${plural(gaps.length, 'account or region', 'accounts or regions')} not listed`,
    dropped.length > 0 && `${plural(dropped.length, 'cluster')} no longer audited`,
    files.length > 0 && uncheckedFilesClause(files),
    partial.length > 0 && partly,
    clusters.length === 0 && gaps.length === 0 && 'no cluster found',
  ].filter((clause) => clause !== false);
}

const isJustAnnotated = ({ state, newlySuppressed, suppressed }: Finding): boolean =>
  state === 'ongoing' && newlySuppressed === true && suppressed?.via === 'annotation';

/** What is told of a report, where that is less than all of it. */
interface Told {
  problems: readonly Problem[];
  resolved: readonly Problem[];
  /** The least severity, if it keeps something above `low` from the reader. */
  hidesBelow?: Severity;
  suppressed: readonly { finding: Finding }[];
}

function allOf(report: Report): Told {
  const [open, gone] = [occurrencesOf(report), report.clusters.flatMap((cluster) => resolvedIn(cluster))];
  const suppressed = report.clusters.flatMap(({ findings }) =>
    findings.filter((finding) => !isActive(finding)).map((finding) => ({ finding })),
  );
  return { problems: gatherProblems(open, report, gone), resolved: gatherResolved(gone, report, open), suppressed };
}

/** The run in one line. It counts problems, so a cause with 400 consequences in 30 clusters is one. */
export function verdictOf(report: Report, told: Told = allOf(report)): Verdict {
  const { problems, resolved, suppressed, hidesBelow } = told;
  const clusters = report.clusters.filter(isPresent);
  const unread = unreadClauses(report, clusters);
  const heldBack = clusters.reduce((sum, cluster) => sum + cluster.heldBack, 0);
  // A lone cluster's clause for its skipped rules has counted these too.
  const waiting =
    clusters.length === 1 && unread.length > 0
      ? 0
      : rulesOf(clusters.flatMap(({ skipped }) => skipped.filter((skip) => skip.waiting))).length;
  const where = clusters.length > 1 ? ` in ${plural(clusters.length, 'cluster')}` : '';
  // A snoozed fault is still there, and only put off. Nor is all clear on the night that an annotation hides an open one.
  const snoozed = suppressed.filter(({ finding }) => isSnoozed(finding)).length;
  const hasMuted = snoozed > 0 || suppressed.some(({ finding }) => isJustAnnotated(finding));
  const nothing = hidesBelow ? `nothing at or above ${hidesBelow}` : hasMuted ? 'no open findings' : 'no findings';

  const off = report.rulesOff?.length ?? 0;
  const wholly = resolved.filter(isWhollyResolved).length;

  const isOfPart = clusters.some(({ focus }) => focus);
  const unconfirmed = clusters.flatMap(({ focus }) => focus?.unconfirmed ?? []).length;

  const clauses = [...unread];
  const problemsAt = isMostlyUnread(report) ? 1 : 0;
  if (problems.length > 0) clauses.splice(problemsAt, 0, problemsClause(report, problems, clusters.length));
  else if (unread.length === 0 && isOfPart) clauses.push(`${nothing} in what was asked for${where}`);
  else if (unread.length === 0)
    clauses.push(`${hidesBelow || hasMuted || heldBack + waiting + off > 0 ? nothing : 'all clear'}${where}`);
  else if (clusters.some(wasRead)) clauses.push(`${nothing} in the rest`);
  if (waiting > 0) clauses.push(`${plural(waiting, 'new rule')} skipped`);
  if (unconfirmed > 0) clauses.push(`${figure(unconfirmed)} unconfirmed`);
  if (wholly > 0) clauses.push(`${figure(wholly)} resolved`);
  if (resolved.length > wholly) clauses.push(`${figure(resolved.length - wholly)} partly resolved`);
  if (off > 0) clauses.push(`${plural(off, 'rule')} off`);
  if (problems.length === 0 && snoozed > 0) clauses.push(`${figure(snoozed)} snoozed`);
  if (problems.length === 0 && heldBack > 0) clauses.push(`${figure(heldBack)} held back`);

  const worst = SEVERITIES.find((severity) => problems.some((problem) => problem.severity === severity));
  const level = worst && isAtLeast(worst, 'medium') ? worst : unread.length > 0 ? 'incomplete' : (worst ?? 'clear');
  const shortClauses = problems.length > 0 ? clauses.with(problemsAt, problemsClause(report, problems, 1)) : clauses;
  for (const some of new Set([clauses, shortClauses])) some.unshift(...recheckClause(report));
  return { level, clauses, shortClauses, headline: capitalized(clauses.join('; ')) };
}
