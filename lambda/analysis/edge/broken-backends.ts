// Why a request that a route sends to a backend cannot arrive.
import type { DestinationRule, Route, RouteBackend, Service } from '../../inputs';
import { groupBy, memoize, qualifiedName, remembered } from '../../model';
import type { Cluster } from '../cluster';
import { portNamedBy } from '../services/routes';
import { findService, hasSelector } from '../services/services';
import { lookAlikeFinder } from '../workloads/look-alikes';
import { candidatesIn } from '../workloads/workloads';
import { backingOf, meaningOfHost, type MeshInput, rulesFor, type Subset } from './mesh-hosts';

export type BackendInput = 'services' | MeshInput;

export interface NoService {
  why: 'no-service';
  /** A Service in the same namespace whose name is one slip away. */
  alike?: string;
  /** The other namespaces that have a Service of this name. */
  namesakesIn: readonly string[];
  hasNeighbours: boolean;
}

export interface NoSubset {
  why: 'no-subset';
  service: Service;
  /** A DestinationRule for the host, and the subsets that it has. */
  rule?: DestinationRule;
  alike?: string;
}

export interface EmptySubset {
  why: 'empty-subset';
  service: Service;
  subset: Subset;
  /** A workload would make such Pods, so it may be scaled to zero on purpose. */
  hasWorkload: boolean;
}

export type Breakage =
  NoService | NoSubset | EmptySubset | { why: 'no-port'; service: Service } | { why: 'partial-host'; service: Service };

const neighboursOf = memoize(({ services }: Cluster<'services'>) => groupBy(services, ({ namespace }) => namespace));
const lookAlikesAmong = memoize((services: Service[]) => lookAlikeFinder(services.map(({ name }) => name)));

const namespacesByName = memoize(({ services }: Cluster<'services'>) => {
  const groups = [...groupBy(services, ({ name }) => name)];
  return new Map(groups.map(([name, group]) => [name, group.map(({ namespace }) => namespace)]));
});

function noService(cluster: Cluster<'services'>, { namespace, name }: RouteBackend): NoService {
  const neighbours = neighboursOf(cluster).get(namespace);
  return {
    why: 'no-service',
    alike: neighbours && lookAlikesAmong(neighbours)(name)[0],
    namesakesIn: namespacesByName(cluster).get(name) ?? [],
    hasNeighbours: neighbours !== undefined,
  };
}

const lookAlikeSubsets = memoize((subsets: ReadonlyMap<string, Subset[]>) => lookAlikeFinder(subsets.keys()));

function subsetBreakage(cluster: Cluster<BackendInput>, service: Service, name: string): Breakage | undefined {
  const rules = rulesFor(cluster, service);
  const subsets = rules.flatMap((each) => each.subsets.get(name) ?? []);
  const [[subset], [nearest]] = [subsets, rules];
  if (!subset)
    return {
      why: 'no-subset',
      service,
      rule: nearest?.first,
      alike: nearest && lookAlikeSubsets(nearest.subsets)(name)[0],
    };
  // A Service with no Pods at all is another rule's.
  if (!hasSelector(service) || candidatesIn(cluster, service.namespace).select(service.selector).length === 0)
    return undefined;
  const backings = subsets.map((each) => backingOf(cluster, service, each));
  if (backings.includes('pods')) return undefined;
  return { why: 'empty-subset', service, subset, hasWorkload: backings.includes('workload') };
}

const knownSubsets = remembered<Breakage | undefined>();

export function breakageOf(cluster: Cluster<BackendInput>, backend: RouteBackend): Breakage | undefined {
  const { host, port, subset } = backend;
  const service = findService(cluster, backend);
  const meaning = host === undefined ? 'service' : meaningOfHost(cluster, backend);
  if (meaning === 'partial' && service) return { why: 'partial-host', service };
  if (meaning !== 'service') return undefined;
  if (!service) return noService(cluster, backend);
  if (service.type === 'ExternalName') return undefined;
  if (port !== undefined && !portNamedBy(backend, service)) return { why: 'no-port', service };
  if (subset === undefined) return undefined;
  return knownSubsets(cluster, `${qualifiedName(service)}/${subset}`, () => subsetBreakage(cluster, service, subset));
}

export interface BrokenBackend {
  /** What is mended at once, such as one missing Service, however often the route names it. */
  target: string;
  backend: RouteBackend;
  places: RouteBackend[];
  breakage: Breakage;
}

function targetOf(backend: RouteBackend, { why }: Breakage): string {
  const details = { 'no-service': '', 'no-port': backend.port, 'partial-host': 'host' };
  return `${qualifiedName(backend)}:${why === 'no-subset' || why === 'empty-subset' ? `subset=${backend.subset ?? ''}` : (details[why] ?? '')}`;
}

export function brokenBackendsOf(cluster: Cluster<BackendInput>, { backends }: Route): BrokenBackend[] {
  const broken = backends.flatMap((backend) => {
    const breakage = backend.idle ? undefined : breakageOf(cluster, backend);
    return breakage ? { target: targetOf(backend, breakage), backend, breakage } : [];
  });
  return [...groupBy(broken, ({ target }) => target).values()].flatMap((alike) =>
    alike[0] ? { ...alike[0], places: alike.map(({ backend }) => backend) } : [],
  );
}
