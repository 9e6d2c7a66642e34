import { RANGE_INPUTS } from '../../analysis/ranges/range-claims';
import type { ServiceRange } from '../../analysis/ranges/service-range';
import {
  describeRange,
  disagrees,
  NO_RANGE,
  serviceRangeOf,
  strandedAddresses,
} from '../../analysis/ranges/service-range';
import { lacksServiceCidrs } from '../../analysis/ranges/unread-range';
import { dnsServiceOf, isKubernetesService, KUBERNETES_SERVICE } from '../../analysis/services/services';
import { strandedServiceSteps } from '../../fixes/cluster-ips';
import { familyOf, listOf } from '../../model';
import { type Cause, defineRule, variants } from '../rule';

const says = variants({
  outsideRange: (addresses: string[], range: ServiceRange) =>
    `Its ClusterIP ${listOf(addresses)} is outside the service range ${describeRange(range)}, so routes and firewall rules made for the range miss it.`,
});

export const clusterIpOutOfRange = defineRule({
  id: 'cluster-ip-out-of-range',
  severity: 'high',
  summary: "A Service's ClusterIP is outside the service range",
  link: 'clusterIp',
  explainsOutage: true,
  needs: ['services'],
  uses: RANGE_INPUTS,
  addressesOf: ['services'],
  onManifests: true,
  *check(cluster) {
    const range = serviceRangeOf(cluster);
    if (!range) {
      yield NO_RANGE;
      return;
    }
    const unknown = cluster.services
      .flatMap(({ clusterIps }) => clusterIps.map(familyOf))
      .find((family) => !range.knows(family));
    if (unknown)
      yield {
        skip: `Nothing that was read tells the ${unknown} service range. Give both families with --service-cidr.`,
      };

    const stranded = cluster.services.filter(
      (service) => !isKubernetesService(service) && strandedAddresses(range, service.clusterIps).length > 0,
    );
    if (stranded.length > 0 && lacksServiceCidrs(cluster, range)) {
      yield { lacks: ['serviceCidrs'], to: 'tell whether another range holds these addresses' };
      return;
    }
    const dns = dnsServiceOf(cluster);
    const otherServers = range.claims.filter((claim) => claim.source === 'api-server' && disagrees(range, claim));
    // One change of range stranded them all. If no finding shows that change, they are grouped under DNS or the first.
    const causes: Cause[] = [
      { rule: 'kubernetes-service-ip', object: KUBERNETES_SERVICE },
      ...otherServers.map(({ object }): Cause => ({ rule: 'service-range-mismatch', object })),
      { rule: 'cluster-ip-out-of-range', object: dns && stranded.includes(dns) ? dns : undefined },
    ];
    for (const service of stranded) {
      yield {
        object: service,
        field: { path: '/spec/clusterIP' },
        message: says.outsideRange(strandedAddresses(range, service.clusterIps), range),
        evidence: { ClusterIPs: service.clusterIps, 'range in force': describeRange(range) },
        fix: strandedServiceSteps(cluster, range, service),
        unless: range.overruledBy,
        causes,
      };
    }
  },
});
