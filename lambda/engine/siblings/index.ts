// Runs the rules across clusters, once every cluster of a run has its audit.
import { type ClusterAudit, type ClusterIdentity, type ClusterReport, type FleetAudit, groupBy } from '../../model';
import type { SiblingMemory, SiblingRecord } from '../../model/siblings';
import type { Settings } from '../../settings';
import { enabledSiblingRules } from '../enabled-rules';
import { amendAudit } from './amend';
import { groupOf } from './summary';
import { type Member, voteAmong } from './vote';

/** What a store knows of earlier runs. */
export interface SiblingHistory {
  memory: SiblingMemory;
  /** Each cluster's last result, by its id. */
  results: ReadonlyMap<string, ClusterReport>;
  /** Ids of the clusters whose last results stand in this run. They vote with their last summaries. */
  kept: ReadonlySet<string>;
  /** Ids of the clusters whose place could not be listed. They are unread. */
  unlisted: readonly string[];
}

const wasRead = ({ status }: ClusterAudit | ClusterReport): boolean => status === 'complete' || status === 'partial';

function groupsIn({ clusters }: FleetAudit, settings: Settings, history?: SiblingHistory): Member[][] {
  const audits = new Map(clusters.filter(({ id }) => !history?.kept.has(id)).map((audit) => [audit.id, audit]));
  // Sorted, so that a finding names the same siblings whichever clusters a run checked.
  const ids = [...audits.keys(), ...(history?.kept ?? []), ...(history?.unlisted ?? [])].sort();
  const members = ids.flatMap((id): { group: string; member: Member }[] => {
    const [audit, last, record] = [audits.get(id), history?.results.get(id), history?.memory.get(id)];
    const isRead = audit !== undefined && wasRead(audit);
    const identity: ClusterIdentity = { id, name: id, tags: isRead ? audit.tags : (audit?.tags ?? last?.tags) };
    // A cluster whose tags were taken away is alone. A scan does not know the tags, and so says nothing.
    const group = groupOf(identity, settings) ?? (identity.tags && `alone: ${id}`);
    const isKeptVoter =
      history?.kept.has(id) === true && record?.isCurrent === true && last !== undefined && wasRead(last);
    const member: Member = {
      id,
      audit: isRead ? audit : undefined,
      summary: audit?.siblingSummary ?? record?.summary,
      votes: audit?.siblingSummary !== undefined || isKeptVoter,
      open: last?.findings ?? [],
      differsSince: record?.differsSince ?? {},
    };
    return group === undefined ? [] : [{ group, member }];
  });
  return [...groupBy(members, ({ group }) => group).values()].map((group) => group.map(({ member }) => member));
}

/** The audit with what those rules found, and what to remember of each cluster that it has news of. */
export function compareSiblings(
  fleet: FleetAudit,
  settings: Settings,
  history?: SiblingHistory,
): { audit: FleetAudit; memory: SiblingMemory } {
  const rules = enabledSiblingRules(settings);
  const night = { startedAt: fleet.startedAt, settings, hasStore: history !== undefined };
  const amended = new Map<string, ClusterAudit>();
  const memory = new Map<string, SiblingRecord>();

  for (const members of rules.length > 0 ? groupsIn(fleet, settings, history) : []) {
    const votes = rules.map((rule) => ({ rule, outcomeFor: voteAmong(rule, members) }));
    for (const member of members.filter(({ id }) => !history?.kept.has(id))) {
      let { audit } = member;
      // A scan of a part neither compares the cluster nor changes what is remembered of it.
      if (audit?.focus && !member.votes) continue;
      const differsSince = audit ? {} : member.differsSince;
      for (const { rule, outcomeFor } of votes) {
        const outcome = audit && outcomeFor(member);
        if (!audit || !outcome) continue;
        const result = amendAudit(audit, member, rule, outcome, night);
        audit = result.audit;
        Object.assign(differsSince, result.differsSince);
      }
      if (audit) amended.set(member.id, audit);
      memory.set(member.id, { at: fleet.startedAt, summary: member.summary, isCurrent: member.votes, differsSince });
    }
  }
  return { audit: { ...fleet, clusters: fleet.clusters.map((audit) => amended.get(audit.id) ?? audit) }, memory };
}
