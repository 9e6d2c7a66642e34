import { discoverClusters, type DiscoveredCluster, type Discovery, type DiscoveryOptions } from '../discover';
import { externalCluster } from '../discover/external';
import { type ClusterAudit, type ClusterIdentity, type FleetAudit, plural, unreadCluster } from '../model';
import { clusterMatcher } from '../model/glob';
import { type Latest, unfinishedAccounts } from '../publish/latest';
import { directScopeReader, onceEachScope } from './aws-inputs';
import { auditIsolated, type IsolatedOptions, type Turn } from './isolation';
import { placesToSearch, requireMatches } from './recheck';
import type { PlannedCluster, RunContext } from './targets';

export type Run = Pick<FleetAudit, 'runId' | 'startedAt' | 'recheck'>;

/** All that a run is to audit. It is plain JSON and holds no secret, since a fan-out stores it. */
export interface RunPlan extends Run, Omit<Discovery, 'clusters'> {
  clusters: PlannedCluster[];
}

interface PlanOptions extends Pick<DiscoveryOptions, 'signal' | 'onProgress'> {
  /** What the store knows of earlier runs. */
  latest?: Latest;
}

export async function planRun(run: Run, fleet: RunContext, { latest, ...options }: PlanOptions): Promise<RunPlan> {
  const { discovery, externalClusters } = fleet.settings;
  const { recheck } = run;
  const [known, external] = [latest?.clusters ?? [], externalClusters.map(externalCluster)];
  const identitiesOf = (some: readonly PlannedCluster[]): ClusterIdentity[] => some.map(({ identity }) => identity);
  const only = recheck && {
    places: placesToSearch(recheck, known, identitiesOf(external)),
    isWanted: clusterMatcher(recheck),
  };
  const first = unfinishedAccounts(latest);
  const found = await discoverClusters(fleet.session, discovery, { ...options, first, only });
  const clusters = [...found.clusters, ...external];
  if (recheck) requireMatches(recheck, [...identitiesOf(clusters), ...found.unread], known, found);
  return { ...run, ...found, clusters: clusters.filter(({ identity }) => only?.isWanted(identity) ?? true) };
}

export const eksClustersOf = ({ clusters }: RunPlan): DiscoveredCluster[] =>
  clusters.filter((cluster) => 'eks' in cluster);

/** The result of a run, in an order that does not depend on how it was carried out. */
export function completePlan({ clusters, unread, ...rest }: RunPlan, audits: readonly ClusterAudit[]): FleetAudit {
  return { ...rest, clusters: [...audits, ...unread].sort((a, b) => (a.id < b.id ? -1 : 1)) };
}

const UNREACHED =
  "The run reached the function's time limit before it had read this cluster; the next run starts with those " +
  'that have waited longest. To audit the whole fleet every night, set deploy.fanOut.';

interface AuditPlanOptions extends Pick<IsolatedOptions, 'isolation' | 'deadline'> {
  /** When each cluster last had its turn. Those that have waited longest go first. */
  turns?: ReadonlyMap<string, string>;
  /** The results of an earlier try at this run. Their clusters are not audited again. */
  finished?: readonly ClusterAudit[];
  onProgress?: (status: string) => void;
  /** `isCutOff` says that the deadline left the cluster without a result of its own. */
  onAudited?: (audit: ClusterAudit, isCutOff: boolean) => void;
}

/** Audits a whole fleet on one machine: in the single Lambda, or for `svcaudit fleet`. */
export async function auditPlan(plan: RunPlan, fleet: RunContext, options: AuditPlanOptions): Promise<FleetAudit> {
  const { isolation, deadline, turns, finished = [], onAudited } = options;
  const finishedIds = new Set(finished.map(({ id }) => id));
  const lastTurn = ({ identity }: PlannedCluster): string => turns?.get(identity.id) ?? '';
  const queue = plan.clusters
    .filter(({ identity }) => !finishedIds.has(identity.id))
    .sort((a, b) => lastTurn(a).localeCompare(lastTurn(b)));
  const readSharedScope = onceEachScope(directScopeReader(fleet.session), eksClustersOf({ ...plan, clusters: queue }));
  let done = 0;
  const onProgress = ({ identity }: PlannedCluster, status: string): void =>
    options.onProgress?.(`${done} of ${plural(queue.length, 'cluster')} done; ${identity.name}: ${status}`);

  function finish({ result, wasFull }: Turn, { identity }: PlannedCluster): ClusterAudit {
    const isCutOff = !result || (deadline?.aborted === true && result.status !== 'complete');
    // A cluster that took the whole run does not count as unreached, or it would go first and block every run.
    const audit: ClusterAudit = isCutOff
      ? { ...unreadCluster(identity, 'failed', UNREACHED), ...(!wasFull && { unreached: true }) }
      : result;
    done++;
    onAudited?.(audit, isCutOff);
    return audit;
  }

  const audits = await auditIsolated(queue, fleet, { isolation, deadline, readSharedScope, onProgress }, finish);
  return completePlan(plan, [...finished, ...audits]);
}
