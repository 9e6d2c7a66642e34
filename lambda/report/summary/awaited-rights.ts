// A role from an earlier release refuses the inputs that were added since. The whole fleet is told so in one item.
import { AWS_INPUTS } from '../../inputs/aws';
import { type ClusterReport, listOf, plural } from '../../model';
import { clustersLabel } from './names';
import { rulesOf } from './skipped-rules';
import type { Unchecked } from './unchecked-entry';

export function ofAwaitedRights(live: readonly ClusterReport[]): Unchecked[] {
  const clusters = live.filter(({ skipped }) => skipped.some(({ waiting }) => waiting));
  if (clusters.length === 0) return [];
  const rules = rulesOf(clusters.flatMap(({ skipped }) => skipped.filter(({ waiting }) => waiting)));
  const lacking = clusters.flatMap(({ unread }) => unread.filter(({ awaited }) => awaited));
  const refused = lacking.filter(({ cause }) => cause === 'forbidden').map(({ input }) => input);
  const needsClusterRole = refused.some((input) => !(input in AWS_INPUTS));
  const remedies = [
    (refused.length === 0 || refused.length < lacking.length) &&
      'A snapshot from an earlier release lacks what they read, so take it again.',
    refused.some((input) => input in AWS_INPUTS) &&
      'Deploy this release\'s member role in those accounts, which "svcaudit access --member-role" prints for your settings.',
    needsClusterRole &&
      'Grant the rest by running this in each cluster, or "svcaudit access grant" for the whole fleet:',
  ];
  const wanted = refused.length > 0 ? 'new rights' : 'a newer snapshot';
  const title = `${plural(rules.length, 'rule waits', 'rules wait')} for ${wanted} in ${clustersLabel(clusters)}: ${listOf(rules, Infinity)}`;
  const snippet = needsClusterRole ? 'svcaudit access | kubectl apply -f -' : undefined;
  return [{ kind: 'refused', title, detail: remedies.filter(Boolean).join(' '), snippet, clusters }];
}
