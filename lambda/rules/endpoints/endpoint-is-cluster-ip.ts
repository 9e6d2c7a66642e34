import { handWrittenGroupsOf, isOperated } from '../../analysis/endpoints/listed-endpoints';
import { ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { isProxiedSelectorless, servicesByClusterIp } from '../../analysis/services/services';
import { aliasSteps } from '../../fixes/hand-written-endpoints';
import { listOf, MOST_RELATED, qualifiedName, shortList, unique } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  chained: (described: string[], total: number) =>
    `Its endpoint ${listOf(described, 3, total)}. kube-proxy translates an address only once, so traffic that is sent there is lost.`,
});

export const endpointIsClusterIp = defineRule({
  id: 'endpoint-is-cluster-ip',
  severity: 'high',
  summary: "A hand-written endpoint is another Service's ClusterIP, to which kube-proxy cannot forward",
  link: 'endpoints',
  needs: ['services'],
  judges: ENDPOINT_APIS,
  confirm: ENDPOINT_APIS,
  addressesOf: ['services'],
  onManifests: true,
  *check(cluster) {
    for (const service of cluster.services.filter(isProxiedSelectorless)) {
      const addresses = handWrittenGroupsOf(cluster, service).flatMap(({ group }) =>
        group.endpoints.map(({ address }) => address),
      );
      const held = unique(addresses).map((address) => ({
        address,
        holders: servicesByClusterIp(cluster).get(address) ?? [],
      }));
      const total = held.reduce(
        (sum, { address, holders }) => sum + holders.length - Number(service.clusterIps.includes(address)),
        0,
      );
      // In a dump with sanitised addresses, every Service may hold the same one.
      const chained = held.flatMap(({ address, holders }) =>
        holders
          .slice(0, MOST_RELATED + 1)
          .filter((other) => other !== service)
          .map((other) => ({ address, other })),
      );
      const [first] = chained;
      if (!first) continue;
      const externalName = `${first.other.name}.${first.other.namespace}.svc.cluster.local`;
      const described = chained.map(({ address, other }) => `${address} is the ClusterIP of ${qualifiedName(other)}`);
      yield {
        object: service,
        severity: isOperated(cluster, service) ? 'low' : undefined,
        message: says.chained(described, total),
        signature: [qualifiedName(first.other)],
        evidence: { endpoints: shortList(described, String, total) },
        fix: aliasSteps(
          cluster.about,
          service,
          externalName,
          `Make it an alias in DNS instead. Clients must then use the ports of ${qualifiedName(first.other)}, and the name must end in this cluster's domain.`,
        ),
        namespaces: [service.namespace, first.other.namespace],
        unless: ['endpointSlices'],
      };
    }
  },
});
