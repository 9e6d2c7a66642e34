// What to make of a name that no known Service has: the Service that was meant, or why it may resolve all the same.
import type { Service } from '../../inputs';
import { groupBy, memoize } from '../../model';
import type { Cluster } from '../cluster';
import { type WeighedLack, weighLack } from '../manifests';
import { mayLiveInAnotherCluster } from '../network/mesh';
import { findService } from '../services/services';
import { lookAlikeFinder } from '../workloads/look-alikes';
import type { DnsAnswer, ServiceName } from './dns';

export interface MeantService {
  service: Service;
  /** The part of the name that is wrong. A `prefix` is as in `chart-postgresql` for `prod-postgresql`. */
  slip: 'domain' | 'spelling' | 'namespace' | 'prefix';
}

/** These tell a Service's role, and not its application. */
const ROLE =
  /^(headless|hl|service|svc|server|api|app|web|ui|http|grpc|metrics|master|primary|replicas?|read|rw|ro|internal|gateway|proxy|cluster|\d+)$/;

/** A name's last word that is no role, with the roles after it: `redis-master` of `prod-redis-master`. */
function endingOf(name: string): string {
  const words = name.split('-');
  return words
    .slice(
      Math.max(
        0,
        words.findLastIndex((word) => !ROLE.test(word)),
      ),
    )
    .join('-');
}

const indexOf = memoize(({ services }: Cluster<'services'>) => {
  const byNamespace = groupBy(services, ({ namespace }) => namespace);
  return {
    byNamespace,
    byName: groupBy(services, ({ name }) => name),
    byEnding: groupBy(services, ({ namespace, name }) => `${namespace}/${endingOf(name)}`),
    namespacesLike: lookAlikeFinder(byNamespace.keys()),
  };
});
const namesLike = memoize((services: Service[]) => lookAlikeFinder(services.map(({ name }) => name)));

const onlyOne = (services: Service[] = []): Service[] => (services.length === 1 ? services : []);

export function meantService(
  cluster: Cluster<'services'>,
  { name, namespace }: ServiceName,
  from: { namespace: string; port?: number; except?: Service },
): MeantService | undefined {
  const { byNamespace, byName, byEnding, namespacesLike } = indexOf(cluster);
  const at = (where: string, called = name): Service | [] =>
    findService(cluster, { namespace: where, name: called }) ?? [];
  const hasPort = ({ ports, headless }: Service): boolean =>
    from.port === undefined || headless || ports.length === 0 || ports.some(({ port }) => port === from.port);
  const spellings = namesLike(byNamespace.get(namespace) ?? [])(name);
  // Files that lack a namespace cannot show that a namesake elsewhere is the only one.
  const namesakes = cluster.about.saw('services') ? [at(from.namespace), onlyOne(byName.get(name))].flat() : [];
  const candidates: [MeantService['slip'], Service[]][] = [
    ['domain', [namespace].flatMap((where) => at(where))],
    ['spelling', spellings.flatMap((other) => at(namespace, other))],
    ['namespace', [...namespacesLike(namespace).flatMap((where) => at(where)), ...namesakes].filter(hasPort)],
    ['prefix', onlyOne(byEnding.get(`${namespace}/${endingOf(name)}`)).filter(hasPort)],
  ];
  return candidates
    .flatMap(([slip, services]) => services.map((service) => ({ service, slip })))
    .find(({ service }) => service !== from.except);
}

/** Among manifests, how much it matters that they have no Service of this name. */
export function weighDeadName(
  cluster: Cluster<'services'>,
  { namespace }: ServiceName,
  meant: MeantService | undefined,
): WeighedLack | undefined {
  if (cluster.about.origin !== 'manifests') return undefined;
  const hasOthers = indexOf(cluster).byNamespace.has(namespace);
  return weighLack(cluster.about, { namespace, hasOthers, hasNearMiss: meant !== undefined });
}

/** Every cluster has these, though no manifest makes them. */
export const isBuiltIn = ({ name, namespace }: ServiceName): boolean =>
  ['default/kubernetes', 'kube-system/kube-dns'].includes(`${namespace}/${name}`);

/** A mesh's proxy may answer for the Services of other clusters. */
export const meshMaySupplyNames = (
  cluster: Cluster<'namespaces'>,
  { namespace, labels }: Pick<Service, 'namespace' | 'labels'>,
): boolean =>
  mayLiveInAnotherCluster(cluster, { namespace }) ||
  labels['sidecar.istio.io/inject'] === 'true' ||
  'istio.io/rev' in labels ||
  'security.istio.io/tlsMode' in labels;

/** The namespace whose Services would tell the answer, if a dump leaves them out. */
export function unreadNamespaceOf({ about }: Cluster, answer: DnsAnswer): string | undefined {
  const wanted = answer.kind === 'unknown' && answer.why === 'unread' ? answer.wanted : undefined;
  if (!wanted || isBuiltIn(wanted) || about.origin === 'manifests') return undefined;
  return about.saw('services', wanted.namespace) ? undefined : wanted.namespace;
}
