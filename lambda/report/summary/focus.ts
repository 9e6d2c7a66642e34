// What is said of a scan that was asked for a part of a cluster.
import { describeInput } from '../../inputs';
import { type ClusterReport, type Finding, groupBy, listOf, namespaceOf, plural, type Report } from '../../model';
import { clustersLabel } from './names';
import { rulesOf, skipsForLackOf } from './skipped-rules';
import type { Unchecked } from './unchecked-entry';

type Focus = NonNullable<ClusterReport['focus']>;

/** Whether a scan looked for an earlier finding. A finding keeps no labels, so a scan by selector answers for none. */
export const wasAskedFor = ({ object, rule }: Finding, { namespace, selector, rules }: Focus = {}): boolean =>
  selector === undefined &&
  (namespace === undefined || namespaceOf(object) === namespace) &&
  (rules?.includes(rule) ?? true);

/** Without the findings that a store carries over from outside of what was asked for. */
export function focusedPart(report: Report): Report {
  const cut = (cluster: ClusterReport): ClusterReport => ({
    ...cluster,
    findings: cluster.findings.filter((finding) => !finding.unverified || wasAskedFor(finding, cluster.focus)),
  });
  return report.clusters.some(({ focus }) => focus) ? { ...report, clusters: report.clusters.map(cut) } : report;
}

/** Such as "app=cart in shop, by 2 rules". */
function subjectOf({ namespace, selector, rules }: Focus): string {
  const objects = [selector && `objects with ${selector}`, namespace && `the namespace ${namespace}`];
  const which = objects.filter(Boolean).join(' in ');
  const by = rules && (rules.length > 2 ? plural(rules.length, 'rule') : listOf(rules));
  return which && by ? `${which}, by ${by}` : which || (by ?? '');
}

function ofRest(clusters: ClusterReport[], focus: Focus): Unchecked {
  const { unseen = [], unconfirmed = [] } = focus;
  const title = `All but ${subjectOf(focus)}${unseen.length > 0 ? `. Not seen: ${listOf(unseen, 2)}` : ''}`;
  const detail =
    unconfirmed.length > 0 ? `What was not seen would confirm or clear these: ${listOf(unconfirmed, 10)}.` : '';
  return { kind: 'not-collected', title, detail, clusters };
}

export function ofFocus(clusters: readonly ClusterReport[]): Unchecked[] {
  const focused = clusters.filter(({ focus }) => focus);
  const alike = [...groupBy(focused, ({ focus }) => JSON.stringify(focus)).values()];
  return alike.flatMap((group) => (group[0]?.focus ? ofRest(group, group[0].focus) : []));
}

/** The kinds that a live cluster refused inside the namespace. */
export function ofRefusedInNamespace(cluster: ClusterReport): Unchecked[] {
  const namespace = cluster.focus?.namespace;
  const inputs = cluster.unread.filter(({ cause }) => cause === 'forbidden').map(({ input }) => input);
  if (namespace === undefined || inputs.length === 0) return [];
  const rules = rulesOf(skipsForLackOf(inputs, cluster.skipped));
  const loss = rules.length > 0 ? `Not checked in full: ${listOf(rules)}. ` : '';
  return [
    {
      kind: 'refused',
      title: `${clustersLabel([cluster])} refused to show ${listOf(inputs.map(describeInput), 6)} in ${namespace}`,
      detail: `${loss}Ask for the Role that this prints:`,
      snippet: `svcaudit access -n ${namespace}`,
      clusters: [cluster],
    },
  ];
}
