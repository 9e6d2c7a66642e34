// How clusters, places and objects are named to a reader. The results are raw text, which each format must escape.
import { type ClusterReport, figure, groupBy, listOf, type ObjectRef, type Place, qualifiedName } from '../../model';

export type Named = Pick<ClusterReport, 'name' | 'account' | 'region'>;

function placeSuffix({ account, region }: Place): string {
  const place = [account, region].filter(Boolean).join(', ');
  return place && ` (${place})`;
}

/** Its place is part of it, since names repeat across accounts and regions. */
export const clusterLabel = (cluster: Named): string => cluster.name + placeSuffix(cluster);

/** "a, b (one place), c (another) and 4 more". */
export function clustersLabel(clusters: readonly Named[], limit = 3): string {
  const shown = clusters.length > limit + 1 ? clusters.slice(0, limit) : clusters;
  const names = [...groupBy(shown, placeSuffix)].flatMap(([suffix, some]) =>
    some.map(({ name }, index) => (index === some.length - 1 ? name + suffix : name)),
  );
  const rest = clusters.length - shown.length;
  return listOf(rest > 0 ? [...names, `${figure(rest)} more`] : names, Infinity);
}

export function placeLabel({ account, region }: Place): string {
  return [region, account && `account ${account}`].filter(Boolean).join(' of ') || 'the fleet';
}

/** Most findings are about a Service, so only other kinds are spelled out. */
export const objectLabel = (object: ObjectRef): string =>
  object.kind === 'Service' ? qualifiedName(object) : `${object.kind} ${qualifiedName(object)}`;

export const dayOf = (time: string): string => time.slice(0, 10);
