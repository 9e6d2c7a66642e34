import type { Cluster } from '../../analysis/cluster';
import {
  networksOverlapping,
  type OverlappingNetwork,
  unseenPeeringsOver,
} from '../../analysis/network/overlapping-networks';
import { isEks, NEIGHBOUR_INPUTS, routingOf } from '../../analysis/network/vpc';
import { servicesIn } from '../../analysis/ranges/holders';
import { RANGE_INPUTS } from '../../analysis/ranges/range-claims';
import { describeRange, NO_RANGE, serviceRangeOf } from '../../analysis/ranges/service-range';
import { dnsServiceOf, isKubernetesService } from '../../analysis/services/services';
import { EKS_FIXED_RANGE } from '../../fixes/range-change';
import type { Service } from '../../inputs';
import type { FixStep, Range } from '../../model';
import { covers, inRanges, listOf, mergeRanges, plural, qualifiedName, unique } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  held: (overlap: string, held: string[]) =>
    `${overlap} ${plural(held.length, 'Service holds an address', 'Services hold addresses')} there, such as ${held[0] ?? ''}. Pods cannot reach a host that has the same one.`,
  notYetHeld: (overlap: string) => `${overlap} Pods cannot reach a host there once a Service is given its address.`,
});

function fixFor(
  cluster: Cluster<'services'>,
  own: readonly Range[],
  { id, ranges }: OverlappingNetwork,
  holders: readonly Service[],
): FixStep[] {
  const cidrs = listOf(ranges.map(({ cidr }) => cidr));
  const hasRoom = own.some((range) => !mergeRanges(ranges).some((other) => covers(other, range)));
  const movable = holders.filter((service) => !isKubernetesService(service) && service !== dnsServiceOf(cluster));
  const move = {
    text: `For now, recreate ${listOf(movable.map(qualifiedName))} with a spec.clusterIP outside ${cidrs}. A later Service may be given an address there again.`,
    interrupts: 'Each Service is down until it is created again, and clients must look up its new address.',
  };
  const renumber =
    id === 'vpc'
      ? `move what uses ${cidrs} to other subnets and remove that from the VPC`
      : `renumber ${cidrs} or reach it through address translation`;
  return [
    ...(hasRoom && movable.length > 0 ? [move] : []),
    { text: `${EKS_FIXED_RANGE}. So ${renumber}, or build a cluster with a range from "svcaudit plan --suggest /16".` },
  ];
}

export const serviceRangeRouteOverlap = defineRule({
  id: 'service-range-route-overlap',
  severity: 'medium',
  summary: 'The service range overlaps the VPC, or a network that it is joined to',
  link: 'range',
  needs: ['eks', 'vpc'],
  judges: NEIGHBOUR_INPUTS,
  uses: RANGE_INPUTS,
  applies: isEks,
  *check(cluster) {
    const range = serviceRangeOf(cluster);
    if (!range) {
      yield NO_RANGE;
      return;
    }
    const { unknownLists } = routingOf(cluster);
    if (unknownLists.length > 0 && cluster.about.saw('prefixLists')) {
      yield {
        skip: `Routes name ${listOf(unknownLists)}, which this account cannot see. The VPC's owner can share a prefix list through AWS RAM.`,
      };
    }
    const unseenPeerings = unseenPeeringsOver(range.all, cluster);
    if (unseenPeerings.length > 0 && cluster.about.saw('peerings')) {
      yield {
        skip: `Routes that cover the service range lead to ${listOf(unseenPeerings)}, which this account cannot see. The VPC's owner can tell whether a peered VPC overlaps the range.`,
      };
    }
    for (const network of networksOverlapping(range.all, cluster)) {
      const isInside = (ip: string): boolean => inRanges(network.routed, ip);
      const holders = servicesIn(cluster, network.routed);
      const held = holders.map(
        (service) => `${qualifiedName(service)} (${service.clusterIps.filter(isInside).join(', ')})`,
      );
      const cidrs = network.ranges.map(({ cidr }) => cidr);
      const overlap = `The service range ${listOf(range.all.map(({ cidr }) => cidr))} overlaps the ${cidrs.length > 1 ? 'ranges' : 'range'} ${listOf(cidrs)} ${network.what}.`;
      yield {
        object: cluster.about.object,
        identity: network.id,
        severity: network.id === 'vpc' || holders.length > 0 ? 'high' : undefined,
        message: held.length > 0 ? says.held(overlap, held) : says.notYetHeld(overlap),
        signature: cidrs,
        evidence: {
          'range in force': describeRange(range),
          overlapping: cidrs,
          'route tables': unique(network.routes?.map(({ table }) => table) ?? []),
          'prefix lists': unique(network.routes?.flatMap(({ prefixList }) => prefixList ?? []) ?? []),
          Services: held,
        },
        fix: fixFor(cluster, range.all, network, holders),
      };
    }
  },
});
