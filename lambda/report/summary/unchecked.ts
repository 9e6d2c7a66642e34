// What a run did not see, with each cause told once however many clusters share it.
import { describeInput, isResourceInput } from '../../inputs';
import { policyRulesFor } from '../../inputs/rbac';
import type { ClusterReport, Gap, Report, SkippedRule, UnreadInput } from '../../model';
import { groupBy, groupByEach, listOf, plural, unique } from '../../model';
import { type Failure, groupByCause, sentence } from './alike-errors';
import { ofAwaitedRights } from './awaited-rights';
import { ofFocus, ofRefusedInNamespace } from './focus';
import { ofFiles, ofManifests } from './missing-from-files';
import { clustersLabel, placeLabel } from './names';
import { rulesOf, skipsForLackOf, skipTitle } from './skipped-rules';
import type { Unchecked } from './unchecked-entry';
import { ofUncheckedFiles } from './unchecked-files';
import { wasRead } from './verdict';

/** Whoever owns an unread cluster should find its name without opening the report. */
const UNREAD_NAMED = 20;

function ofGaps(gaps: readonly Gap[]): Unchecked[] {
  return groupByCause(gaps).map(({ error, items }) => {
    const title = `Clusters could not be listed in ${listOf(items.map(placeLabel), UNREAD_NAMED)}`;
    return { kind: 'gap', title, detail: error, clusters: [] };
  });
}

const failureOf = (cluster: ClusterReport, error: string): Failure & { cluster: ClusterReport } => ({
  name: cluster.name,
  account: cluster.account,
  region: cluster.region,
  error,
  cluster,
});

function ofUnreadClusters(all: readonly ClusterReport[], kind: 'failed' | 'not-audited'): Unchecked[] {
  const failures = all.filter(({ status }) => status === kind).map((one) => failureOf(one, one.error ?? ''));
  return groupByCause(failures).map(({ error, items }) => {
    const clusters = items.map(({ cluster }) => cluster);
    const verb = kind === 'failed' ? 'could not be read' : `${clusters.length === 1 ? 'was' : 'were'} not audited`;
    return { kind, title: `${clustersLabel(clusters, UNREAD_NAMED)} ${verb}`, detail: error, clusters };
  });
}

function rbacRules(inputs: readonly string[]): string {
  const list = (words: string[]): string => `[${words.map((word) => word || '""').join(', ')}]`;
  return policyRulesFor(inputs)
    .flatMap((rule) => Object.entries({ ...rule }))
    .map(([field, words]) => `${['apiGroups', 'nonResourceURLs'].includes(field) ? '-' : ' '} ${field}: ${list(words)}`)
    .join('\n');
}

const isOfNamespace = ({ focus }: ClusterReport): boolean => focus?.namespace !== undefined;

/** Inputs that the same live clusters lack for the same reason go together. */
function ofUnreadInputs(live: readonly ClusterReport[]): Unchecked[] {
  const REFUSED = '';
  const why = ({ input, cause, reason }: UnreadInput): string =>
    cause === 'forbidden' && isResourceInput(input) ? REFUSED : reason;
  const all = live.flatMap((cluster) =>
    cluster.unread.flatMap((unread) =>
      unread.awaited || (unread.cause === 'forbidden' && isOfNamespace(cluster))
        ? []
        : { ...failureOf(cluster, why(unread)), input: unread.input },
    ),
  );
  const lacks = [...groupBy(all, ({ input }) => input).values()].flatMap(groupByCause);
  const alike = groupBy(lacks, ({ error, items }) => JSON.stringify([error, items.map(({ cluster }) => cluster.id)]));
  return [...alike.values()].map((sets) => {
    const members = sets.flatMap(({ items }) => items);
    const inputs = unique(members.map(({ input }) => input));
    const clusters = unique(members.map(({ cluster }) => cluster));
    const rules = rulesOf(clusters.flatMap(({ skipped }) => skipsForLackOf(inputs, skipped)));
    const loss = rules.length > 0 ? `Not checked in full: ${listOf(rules)}. ` : '';
    const kinds = listOf(inputs.map(describeInput), 6);
    const reason = sets[0]?.error ?? REFUSED;
    // Whoever edits the role for these should grant the newer rights too.
    const newer = clusters.flatMap(({ unread }) =>
      unread.filter(({ awaited, cause }) => awaited && cause === 'forbidden'),
    );
    return reason === REFUSED
      ? {
          kind: 'refused',
          title: `${clustersLabel(clusters)} refused to show ${kinds}`,
          detail: `${loss}Add the missing rules to the auditor's ClusterRole, or apply what "svcaudit access" prints:`,
          snippet: rbacRules(unique([...inputs, ...newer.map(({ input }) => input)])),
          clusters,
        }
      : {
          kind: 'unread',
          title: `In ${clustersLabel(clusters)}, ${kinds} could not be read`,
          detail: `${loss}The cause: ${sentence(reason)}`,
          clusters,
        };
  });
}

/** Skips that no unread input accounts for, such as a range that nothing states or a rule that threw. */
function ofOtherSkips(all: readonly ClusterReport[]): Unchecked[] {
  const othersIn = (cluster: ClusterReport): SkippedRule[] =>
    cluster.skipped.filter(
      ({ inputs, waiting }) => !waiting && !cluster.unread.some(({ input }) => inputs?.includes(input)),
    );
  const byReason = groupByEach(all, (cluster) => unique(othersIn(cluster).map(({ reason }) => reason)));
  return [...byReason].map(([reason, clusters]) => {
    const skips = clusters.flatMap(othersIn).filter((skip) => skip.reason === reason);
    const place = clusters.some(({ origin }) => origin === 'live') ? ` in ${clustersLabel(clusters)}` : '';
    return { kind: 'skipped', title: skipTitle(skips, place), detail: sentence(reason), clusters };
  });
}

function ofRulesOff(rules: readonly string[]): Unchecked[] {
  if (rules.length === 0) return [];
  const title = `${plural(rules.length, 'rule is', 'rules are')} switched off: ${listOf(rules, Infinity)}`;
  return [{ kind: 'off', title, detail: 'The setting "rules" decides this.', clusters: [] }];
}

/** The widest losses first. The text is raw, and each format must escape it. */
export function uncheckedOf({
  gaps,
  clusters,
  rulesOff = [],
}: Pick<Report, 'gaps' | 'clusters' | 'rulesOff'>): Unchecked[] {
  const read = clusters.filter(wasRead);
  const from = (origin: ClusterReport['origin']): ClusterReport[] =>
    read.filter((cluster) => cluster.origin === origin);
  const widestFirst = (items: Unchecked[]): Unchecked[] => items.sort((a, b) => b.clusters.length - a.clusters.length);
  return [
    ...ofGaps(gaps),
    ...widestFirst(ofUnreadClusters(clusters, 'failed')),
    ...widestFirst(ofUnreadInputs(from('live').filter(({ status }) => status === 'partial'))),
    ...from('live').flatMap(ofRefusedInNamespace),
    ...ofAwaitedRights(from('live').filter((cluster) => !isOfNamespace(cluster))),
    ...read.flatMap(ofUncheckedFiles),
    ...from('files').flatMap(ofFiles),
    ...from('manifests').flatMap(ofManifests),
    ...widestFirst(ofOtherSkips([...from('live'), ...from('files')])),
    ...widestFirst(ofUnreadClusters(clusters, 'not-audited')),
    ...ofFocus(read),
    ...ofRulesOff(rulesOff),
  ];
}

/** For a list that is cut after so many entries: the kinds take turns at those, so that none crowds out another. */
export function sharingRoom(items: readonly Unchecked[], entries: number): Unchecked[] {
  const byTurn = [...groupBy(items, ({ kind }) => kind).values()]
    .flatMap((ofKind) => ofKind.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn);
  const shown = new Set(byTurn.slice(0, entries).map(({ item }) => item));
  return items.toSorted((a, b) => Number(shown.has(b)) - Number(shown.has(a)));
}
