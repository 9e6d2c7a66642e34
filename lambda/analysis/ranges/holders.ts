import type { Service } from '../../inputs';
import { memoize, parseAddress, type Range } from '../../model';
import type { Cluster } from '../cluster';

const byAddress = memoize(({ services }: Cluster<'services'>) =>
  services
    .flatMap(({ clusterIps }, position) =>
      clusterIps.flatMap((ip) => parseAddress(ip) ?? []).map(({ family, value }) => ({ family, value, position })),
    )
    .sort((a, b) => Number(a.value - b.value)),
);

function countBelow(sorted: readonly { value: bigint }[], limit: bigint): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle]?.value ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The Services with a ClusterIP in one of the ranges, in the cluster's order. */
export function servicesIn(cluster: Cluster<'services'>, ranges: readonly Range[]): Service[] {
  const sorted = byAddress(cluster);
  const positions = ranges.flatMap(({ family, first, last }) =>
    sorted
      .slice(countBelow(sorted, first), countBelow(sorted, last + 1n))
      .flatMap((held) => (held.family === family ? held.position : [])),
  );
  return [...new Set(positions)].sort((a, b) => a - b).flatMap((position) => cluster.services[position] ?? []);
}
