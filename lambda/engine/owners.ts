// Which team a finding belongs to.
import type { Cluster } from '../analysis/cluster';
import { labelOf } from '../analysis/workloads/labels';
import { type KubeObject, type Labels, LONGEST_OWNER, NO_LABELS, type Service } from '../inputs';
import { groupBy, memoize, qualifiedName, unique } from '../model';

/** Helm marks its own objects with `owner`, charts leave placeholders, and operators write a parent's UID there. */
const NOT_A_TEAM =
  /^(helm|tiller|none|null|nil|unknown|n\/?a|tbd|todo|<no value>|-*|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/i;

function isTeam(value: string, { labels }: KubeObject): boolean {
  const tool = labels['app.kubernetes.io/managed-by'];
  const isName = value.length <= LONGEST_OWNER && !/\p{Cc}/u.test(value);
  return isName && !NOT_A_TEAM.test(value) && value.toLowerCase() !== tool?.toLowerCase();
}

/** The team that the object itself names. */
export function ownerNamedBy(object: KubeObject | undefined, keys: readonly string[]): string | undefined {
  if (!object) return undefined;
  for (const key of keys) {
    for (const labels of [object.labels, object.annotations ?? NO_LABELS]) {
      const value = labelOf(labels, key)?.trim();
      if (value && isTeam(value, object)) return value;
    }
  }
  return undefined;
}

/** Finds the owners of the Services that select a Pod. Selectors with the same keys are looked up together, by their values. */
const ownersSelecting = memoize((owned: readonly { service: Service; owner: string }[]) => {
  const selecting = owned.flatMap(({ service: { selector }, owner }) => (selector ? { selector, owner } : []));
  const indexes = [...groupBy(selecting, ({ selector }) => Object.keys(selector).sort().join()).values()].map(
    (alike) => {
      const keys = Object.keys(alike[0]?.selector ?? {});
      const valuesIn = (labels: Labels): string => JSON.stringify(keys.map((key) => labels[key]));
      const groups = [...groupBy(alike, ({ selector }) => valuesIn(selector))];
      // Two owners are enough to show that a Pod has no single one.
      const owners = new Map(
        groups.map(([values, group]) => [values, unique(group.map(({ owner }) => owner)).slice(0, 2)]),
      );
      return (labels: Labels) => owners.get(valuesIn(labels)) ?? [];
    },
  );
  return (labels: Labels) => unique(indexes.flatMap((ownersFor) => ownersFor(labels)));
});

/** Gives the owner of an object: its own, or else its Service's, or else its namespace's. */
export function ownerFinder(
  cluster: Cluster<'namespaces' | 'services'>,
  keys: readonly string[],
): (object: KubeObject) => string | undefined {
  const namespaces = new Map(cluster.namespaces.map((namespace) => [namespace.name, namespace]));
  const owned = cluster.services.flatMap((service) => {
    const owner = ownerNamedBy(service, keys);
    return owner === undefined ? [] : { service, owner };
  });
  const byName = new Map(owned.map(({ service, owner }) => [qualifiedName(service), owner]));
  const byNamespace = groupBy(owned, ({ service }) => service.namespace);

  function ownerOfService({ kind, namespace = '', name, labels }: KubeObject): string | undefined {
    if (kind === 'Endpoints') return byName.get(`${namespace}/${name}`);
    if (kind === 'EndpointSlice') return byName.get(`${namespace}/${labels['kubernetes.io/service-name'] ?? ''}`);
    if (kind !== 'Pod') return undefined;
    const [only, another] = ownersSelecting(byNamespace.get(namespace) ?? [])(labels);
    return another === undefined ? only : undefined;
  }

  return (object) =>
    ownerNamedBy(object, keys) ?? ownerOfService(object) ?? ownerNamedBy(namespaces.get(object.namespace ?? ''), keys);
}
