// Whether EKS's control plane can open a connection to an address in its cluster.
import type { Pod } from '../../inputs';
import type { NetworkInterface } from '../../inputs/aws/network-interfaces';
import { isPrefixListId } from '../../inputs/aws/prefix-lists';
import type { IngressRule } from '../../inputs/aws/security-groups';
import { groupBy, groupByEach, type Range, rangeHolding } from '../../model';
import { familyOf, inRanges, memoize, overlaps, parseAddress, parseRanges, rangeAround, unique } from '../../model';
import type { Cluster } from '../cluster';
import { hybridRanges, rangesOfSubnet, vpcRanges } from './vpc';

export type ReachInput =
  'eks' | 'vpc' | 'subnets' | 'networkInterfaces' | 'securityGroups' | 'prefixLists' | 'routeTables';

export type Reach =
  | { verdict: 'open' | 'outside' }
  /** The interface, one of its groups or a prefix list was not among what EC2 described. */
  | { verdict: 'unknown' }
  /** The address is outside the VPC, and the customer's own routes may lead there. */
  | { verdict: 'routed' }
  | { verdict: 'closed'; holder: NetworkInterface };

const hostRange = (text: string): Range[] => {
  const address = parseAddress(text);
  return address ? [rangeAround(address, address.family === 'IPv4' ? 32 : 128)] : [];
};

/** What a security group may know the control plane by. */
export const controlPlaneOf = memoize((cluster: Cluster<ReachInput>): { groupIds: string[]; ranges: Range[] } => {
  const [eks] = cluster.eks;
  const interfaces = cluster.networkInterfaces.filter((each) => each.controlPlaneOf === eks?.name);
  const addresses = interfaces.flatMap((each) => each.addresses.flatMap(hostRange));
  const subnets = cluster.subnets.filter(({ id }) => eks?.subnetIds.includes(id)).flatMap(rangesOfSubnet);
  // Where its interfaces are not seen, it may be anywhere in its subnets.
  const anywhere = (subnets.length > 0 ? subnets : vpcRanges(cluster)).filter(
    ({ family }) => !addresses.some((address) => address.family === family),
  );
  return {
    groupIds: unique([...(eks?.securityGroupIds ?? []), ...interfaces.flatMap((each) => each.groupIds)]),
    ranges: [...addresses, ...anywhere],
  };
});

const interfaceIndex = memoize(({ networkInterfaces }: Cluster<'networkInterfaces'>) => {
  const byPrefix = groupByEach(networkInterfaces, ({ prefixes }) => parseRanges(prefixes));
  return {
    byAddress: groupByEach(networkInterfaces, ({ addresses }) => addresses),
    byPrefix,
    prefixes: [...byPrefix.keys()],
  };
});

/** A Pod with a security group of its own has an interface of its own, which holds the very address. */
function holderOf(cluster: Cluster<'networkInterfaces'>, address: string): NetworkInterface | undefined {
  const { byAddress, byPrefix, prefixes } = interfaceIndex(cluster);
  const prefix = rangeHolding(prefixes, address);
  return (byAddress.get(address) ?? (prefix && byPrefix.get(prefix)))?.[0];
}

const groupsById = memoize(({ securityGroups }: Cluster<'securityGroups'>) => groupBy(securityGroups, ({ id }) => id));

/** Undefined where that rests on a prefix list that was not read. */
function admits(cluster: Cluster<ReachInput>, rule: IngressRule, address: string): boolean | undefined {
  const source = controlPlaneOf(cluster);
  if (rule.groupIds.some((id) => source.groupIds.includes(id))) return true;
  const lists = rule.prefixListIds.map((id) => cluster.prefixLists.find((list) => list.id === id));
  const admitted = parseRanges([...rule.cidrs, ...lists.flatMap((list) => list?.cidrs ?? [])]);
  const isAdmitted = (range: Range): boolean =>
    range.family === familyOf(address) && admitted.some((other) => overlaps(other, range));
  if (source.ranges.some(isAdmitted)) return true;
  return lists.includes(undefined) ? undefined : false;
}

/**
 * Whether the control plane follows the VPC's routes, and one of them may lead to the address. A NAT gateway passes
 * traffic on by its own subnet's table, so every table counts, and a default route to such a gateway does not.
 */
function mayBeRoutedTo({ eks, routeTables, prefixLists }: Cluster<ReachInput>, address: string): boolean {
  if ((eks[0]?.controlPlaneEgressMode ?? 'AWS_MANAGED') === 'AWS_MANAGED') return false;
  // Every VPC has a main table, so having none means that they were not read.
  if (routeTables.length === 0) return true;
  return routeTables
    .flatMap(({ routes }) => routes)
    .filter(({ destination, target }) => !(destination.endsWith('/0') && target.startsWith('nat-')))
    .some(({ destination }) => {
      const cidrs = isPrefixListId(destination)
        ? prefixLists.find(({ id }) => id === destination)?.cidrs
        : [destination];
      return !cidrs || inRanges(parseRanges(cidrs), address);
    });
}

export function reachOf(cluster: Cluster<ReachInput>, pod: Pod, address: string, port: number): Reach {
  if (!inRanges(vpcRanges(cluster), address)) {
    // A Pod on the host network is reached as its kubelet is.
    if (pod.hostNetwork || inRanges(hybridRanges(cluster), address)) return { verdict: 'open' };
    return mayBeRoutedTo(cluster, address) ? { verdict: 'routed' } : { verdict: 'outside' };
  }
  const holder = holderOf(cluster, address);
  if (!holder) return { verdict: 'unknown' };
  const groups = holder.groupIds.map((id) => groupsById(cluster).get(id)?.[0]);
  const answers = groups
    .flatMap((group) => group?.ingress ?? [])
    .filter(({ fromPort, toPort }) => fromPort <= port && port <= toPort)
    .map((rule) => admits(cluster, rule, address));
  if (answers.includes(true)) return { verdict: 'open' };
  const isSure = groups.length > 0 && !groups.includes(undefined) && !answers.includes(undefined);
  return isSure ? { verdict: 'closed', holder } : { verdict: 'unknown' };
}
