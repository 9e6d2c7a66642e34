// What EKS's groups of Nodes were started with, as their user data tells.
import type { KubeObject } from '../../inputs';
import type { NodeGroup } from '../../inputs/aws/node-groups';
import type { Startup } from '../../inputs/aws/user-data/startup';
import { groupBy, isLinkLocal, isLoopback, listOf, memoize, unique } from '../../model';
import type { Cluster } from '../cluster';
import { isDnsAddress } from '../path/dns-settings';
import type { ServiceRange } from './service-range';

export type StartedGroup = NodeGroup & { startup: Startup };

/** One group's Nodes, by the version of the launch template that started them. */
export type GroupVersions = [StartedGroup, ...StartedGroup[]];

const KIND_NAMES: Record<NodeGroup['kind'], string> = {
  NodeGroup: 'the managed node group',
  NodePool: 'the Karpenter NodePool',
  AutoScalingGroup: 'the Auto Scaling group',
  Instance: 'the instance',
};

export const describeGroup = ({ kind, name }: NodeGroup): string => `${KIND_NAMES[kind]} ${name}`;

export const objectOfGroup = ({ kind, name }: NodeGroup): KubeObject => ({ kind, name, labels: {} });

export const startedFrom = ([group]: GroupVersions): string => `the user data of ${describeGroup(group)}`;

export const startedGroups = ({ nodeGroups }: Cluster<'nodeGroups'>): StartedGroup[] =>
  nodeGroups.filter((group): group is StartedGroup => group.startup !== undefined);

export const byGroup = (groups: readonly StartedGroup[]): GroupVersions[] =>
  [...groupBy(groups, describeGroup).values()] as GroupVersions[];

const versionsByGroup = memoize((cluster: Cluster<'nodeGroups'>) => groupBy(startedGroups(cluster), describeGroup));

export const versionsOf = (cluster: Cluster<'nodeGroups'>, group: NodeGroup): StartedGroup[] =>
  versionsByGroup(cluster).get(describeGroup(group)) ?? [];

export const groupsOffRange = (cluster: Cluster<'nodeGroups'>, { primary }: ServiceRange): GroupVersions[] =>
  byGroup(
    startedGroups(cluster).filter(
      ({ startup: { serviceCidr } }) => serviceCidr && !primary.some(({ cidr }) => cidr === serviceCidr),
    ),
  );

/** A link-local or loopback address is a cache on the Node, which no Service has to hold. */
export const isAnswered = (cluster: Cluster<'services'>, address: string): boolean =>
  isLinkLocal(address) || isLoopback(address) || isDnsAddress(cluster, address);

export const hasWorkingDns = (cluster: Cluster<'services'>, { startup }: StartedGroup): boolean =>
  startup.clusterDns.every((address) => isAnswered(cluster, address));

type GroupSkip = ({ skip: string } | { lacks: ['nodeGroups']; to: string }) & { onlyAdds: true };

/** The skips of a rule that compares user data. There are none unless `inspect.nodeUserData` is set. */
export function* unreadGroups({ nodeGroups }: Cluster<'nodeGroups'>): Iterable<GroupSkip> {
  yield { lacks: ['nodeGroups'], to: 'tell what each node group was started with', onlyAdds: true };
  for (const [reason, groups] of groupBy(nodeGroups, ({ unread }) => unread)) {
    const names = listOf(unique(groups.map(describeGroup)));
    if (reason) yield { skip: `It could not tell what started ${names}: ${reason}.`, onlyAdds: true };
  }
}
