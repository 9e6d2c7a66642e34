import type { ClusterAudit } from '../../model';
import { auditTarget } from '../audit-cluster';
import { directScopeReader, type ScopeReader, sharingKey } from '../aws-inputs';
import { type PlannedCluster, type RunContext, targetOf } from '../targets';
import { estimatingMemory } from './memory-need';
import type { Supervisor } from './worker';

/** A worker's job. It reads the cluster and the cluster's own AWS inputs itself, and asks the run for shared ones. */
export function supervisedAudit(
  cluster: PlannedCluster,
  fleet: RunContext,
  { signal, readSharedScope, onProgress, onEstimate }: Supervisor,
): Promise<ClusterAudit> {
  const { session, settings, focus, now, chargedMs } = fleet;
  const readScope: ScopeReader = (request, ...rest) =>
    (sharingKey(request) ? readSharedScope : directScopeReader(session))(request, ...rest);
  const target = targetOf(cluster, fleet, readScope);
  const measured = onEstimate ? estimatingMemory(target, now, onEstimate) : target;
  return auditTarget(measured, settings, { now, signal, focus, onProgress, chargedMs });
}
