// AWS's view of a target group, held against the cluster's.
import type { Service, ServicePort, TargetGroupBinding } from '../../inputs';
import { groupIdOf, isFailing, type Target, type TargetGroup } from '../../inputs/aws/target-groups';
import { groupBy, listOf, memoize, plural } from '../../model';
import type { Cluster } from '../cluster';
import { type BindingInput, bindingsOf, portBoundBy } from '../services/bindings';
import { findService } from '../services/services';
import { type Member, targetKey, type WantedInput, type WantedTargets, wantedTargets } from './wanted-targets';

export type TargetInput = WantedInput | BindingInput | 'services' | 'targetGroups';

export interface BoundGroup {
  binding: TargetGroupBinding;
  service: Service;
  port: ServicePort;
  group: TargetGroup;
  name: string;
}

export interface Comparison extends Omit<WantedTargets, 'owns'> {
  /** Other clusters or Services register targets in it too. */
  isShared: boolean;
  healthy: Target[];
  /** Some target may yet turn out healthy: it is new, or AWS does not check it. */
  isUndecided: boolean;
  unregistered: Member[];
  failing: (Member & { target: Target })[];
  /** Targets that are neither new nor draining, and that are no endpoint or Node of this Service. */
  strangers: Target[];
}

export const keyOfTarget = ({ id, port }: Target): string => targetKey(id, port);

const isComingOrGoing = ({ state }: Target): boolean => state === 'initial' || state.endsWith('draining');

const groupsById = memoize(
  ({ targetGroups }: Cluster<'targetGroups'>) => new Map(targetGroups.map((group) => [group.id, group])),
);

const bindingsByGroup = memoize((cluster: Cluster<BindingInput>) => groupBy(bindingsOf(cluster), groupIdOf));

/** Undefined if the group was not asked for, or if the binding leads nowhere, which is another rule's finding. */
export function boundGroupOf(cluster: Cluster<TargetInput>, binding: TargetGroupBinding): BoundGroup | undefined {
  const [backend] = binding.backends;
  const group = groupsById(cluster).get(groupIdOf(binding));
  const service = backend && findService(cluster, backend);
  const port = service && portBoundBy(backend, service);
  if (!group || !port || binding.deletedAt !== undefined || service.deletedAt !== undefined) return undefined;
  // A binding need not state its type, and then the targets show it.
  const isUntypedInstances = !binding.targetType && group.targets.some(({ id }) => id.startsWith('i-'));
  const typed = isUntypedInstances ? { ...binding, targetType: 'instance' } : binding;
  return { binding: typed, service, port, group, name: group.id.split('/')[1] ?? group.id };
}

export function compareTargets(
  cluster: Cluster<TargetInput>,
  { binding, service, port, group }: BoundGroup,
): Comparison {
  const { owns, ...wanted } = wantedTargets(cluster, binding, service, port);
  const byKey = new Map(group.targets.map((target) => [keyOfTarget(target), target]));
  const targetOf = ({ keys }: Member): Target | undefined => keys.flatMap((key) => byKey.get(key) ?? [])[0];
  const isShared = binding.multiCluster || (bindingsByGroup(cluster).get(group.id)?.length ?? 0) > 1;
  const healthy = group.targets.filter(({ state }) => state === 'healthy');
  // Any Node forwards to every Pod, so one in a zone that the load balancer does not serve costs nothing.
  const hasSpareNodes = binding.targetType === 'instance' && !service.externalTrafficLocal && healthy.length > 0;
  const isMissed = (target: Target): boolean =>
    isFailing(target) && !(hasSpareNodes && target.reason === 'Target.NotInUse');
  return {
    ...wanted,
    isShared,
    healthy,
    isUndecided: group.targets.some(({ state }) => state === 'initial' || state === 'unavailable'),
    unregistered: wanted.members.filter((member) => !targetOf(member)),
    failing: wanted.members.flatMap((member) => {
      const target = targetOf(member);
      return target && isMissed(target) ? { ...member, target } : [];
    }),
    strangers: isShared ? [] : group.targets.filter((target) => !isComingOrGoing(target) && !owns(keyOfTarget(target))),
  };
}

/** Such as "2 healthy and 1 draining". */
export const describeStates = ({ targets }: TargetGroup): string =>
  listOf(
    [...groupBy(targets, ({ state }) => state)].map(([state, alike]) => `${alike.length} ${state}`),
    7,
  ) || 'none';

/** The target whose reason most of them share. */
export const typicalOf = (targets: readonly Target[]): Target | undefined =>
  [...groupBy(targets, ({ reason }) => reason).values()].sort((a, b) => b.length - a.length)[0]?.[0];

export const awsReason = ({ state, reason = state, description }: Target): string =>
  description ? `AWS says ${reason}: "${description}"` : `AWS says ${reason}.`;

/** Such as "2 ready Pods", or "1 Node" for instance targets. */
export const countOf = ({ binding }: BoundGroup, members: readonly Member[]): string =>
  plural(members.length, binding.targetType === 'instance' ? 'Node' : 'ready Pod');
