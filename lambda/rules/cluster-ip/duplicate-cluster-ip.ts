import { dnsServiceOf, isKubernetesService, servicesByClusterIp } from '../../analysis/services/services';
import { recreateSteps } from '../../fixes/recreate';
import type { Service } from '../../inputs';
import { listOf, MOST_RELATED, qualifiedName, shortList } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  shared: (address: string, others: string) =>
    `It shares the ClusterIP ${address} with ${others}, so traffic for one may reach the other's Pods.`,
});

export const duplicateClusterIp = defineRule({
  id: 'duplicate-cluster-ip',
  severity: 'critical',
  summary: 'Two Services hold one ClusterIP',
  link: 'clusterIp',
  needs: ['services'],
  confirm: ['services'],
  addressesOf: ['services'],
  onManifests: true,
  *check(cluster) {
    for (const [address, holders] of servicesByClusterIp(cluster)) {
      if (holders.length < 2) continue;
      // The API or DNS keeps the address, since every Pod was started with it. Otherwise the oldest Service does.
      const isPinned = (service: Service): number =>
        Number(isKubernetesService(service) || service === dnsServiceOf(cluster));
      const [keeper, ...movers] = holders.toSorted(
        (a, b) => isPinned(b) - isPinned(a) || (a.createdAt ?? 0) - (b.createdAt ?? 0),
      );
      const namespaces = holders.map(({ namespace }) => namespace);
      const rivalCount = holders.length - 1;
      for (const service of keeper ? [...movers, keeper] : []) {
        const rivals = holders.slice(0, MOST_RELATED + 1).filter((other) => other !== service);
        const others = listOf(rivals.map(qualifiedName), 3, rivalCount);
        yield {
          object: service,
          field: { path: '/spec/clusterIP' },
          message: says.shared(address, others),
          related: rivals,
          evidence: { ClusterIP: address, 'also held by': shortList(rivals, qualifiedName, rivalCount) },
          fix:
            service === keeper
              ? [{ text: `This Service keeps the address. Recreate ${others}.` }]
              : recreateSteps(
                  cluster.about,
                  service,
                  'Recreate this Service, the later one, so that it gets an address of its own.',
                ),
          namespaces,
          causes: [{ rule: 'duplicate-cluster-ip', object: movers[0] }],
        };
      }
    }
  },
});
