import type { Backend, KubeObject, Labels, Service, ServicePort, WarningEvent } from '../../inputs';
import { type FieldRef, groupByEach, memoize, type ObjectRef, qualifiedName } from '../../model';
import type { Cluster } from '../cluster';

export type SelectorService = Service & { selector: Labels };

export const KUBERNETES_SERVICE = { kind: 'Service', namespace: 'default', name: 'kubernetes' } as const;

export const serviceRef = ({ namespace, name }: Backend): ObjectRef => ({ kind: 'Service', namespace, name });

const byName = memoize(
  (services: readonly Service[]) => new Map(services.map((service) => [qualifiedName(service), service])),
);

export const findService = (
  { services }: Cluster<'services'>,
  name: { namespace?: string; name: string },
): Service | undefined => byName(services).get(qualifiedName(name));

export const servicesByClusterIp = memoize(({ services }: Cluster<'services'>) =>
  groupByEach(services, (service) => service.clusterIps),
);

export const isKubernetesService = ({ namespace, name }: Service): boolean =>
  namespace === 'default' && name === 'kubernetes';

/** An ExternalName Service's selector and ports mean nothing, and one that is being deleted is owed no endpoints. */
const takesEndpoints = (service: Service): boolean =>
  service.type !== 'ExternalName' && service.deletedAt === undefined;

export const hasSelector = (service: Service): service is SelectorService =>
  service.selector !== undefined && takesEndpoints(service);

export const isSelectorless = (service: Service): boolean => service.selector === undefined && takesEndpoints(service);

/** kube-proxy routes for it, from endpoints that Kubernetes does not write. */
export const isProxiedSelectorless = (service: Service): boolean => isSelectorless(service) && !service.headless;

export const servesDns = (service: Service): boolean =>
  service.ports.some(({ port, protocol }) => port === 53 && protocol === 'UDP');

/** The cluster's DNS Service, whatever it is called. */
export const dnsServiceOf = memoize(({ services }: Cluster<'services'>): Service | undefined => {
  const candidates = services.filter(
    (service) => servesDns(service) && service.clusterIps.length > 0 && !service.name.endsWith('-upstream'),
  );
  return (
    candidates.find(({ namespace, name }) => namespace === 'kube-system' && name === 'kube-dns') ??
    candidates.find(({ namespace }) => namespace === 'kube-system' || namespace === 'openshift-dns')
  );
});

/** Monitoring charts ship such Services for components that a platform hides or lacks. */
export const isMonitoringStub = (service: Service): boolean => service.headless && service.namespace === 'kube-system';

export const describePort = ({
  name,
  port,
  protocol,
}: Pick<ServicePort, 'protocol'> & Partial<Pick<ServicePort, 'name' | 'port'>>): string =>
  name ? `${name} (${port ?? 'any'}/${protocol})` : `${port ?? 'any'}/${protocol}`;

const eventsByObject = memoize((events: readonly WarningEvent[]) =>
  groupByEach(events, ({ namespace, about }) => [qualifiedName({ namespace, name: about.name })]),
);

/** An object's warnings among those of its kind, newest first, without those of an earlier object of its name. */
export function warningsAmong(events: readonly WarningEvent[], object: KubeObject): WarningEvent[] {
  return (eventsByObject(events).get(qualifiedName(object)) ?? [])
    .filter(({ about }) => !about.uid || !object.uid || about.uid === object.uid)
    .sort((a, b) => (b.lastSeenAt ?? 0) - (a.lastSeenAt ?? 0));
}

export const warningsOf = ({ serviceEvents }: Cluster<'serviceEvents'>, service: Service): WarningEvent[] =>
  warningsAmong(serviceEvents, service);

/** Whether a system Service that is not there is truly missing. A dump made by name or by label has none of kube-system's. */
export const holdsAllServices = ({ about, services }: Cluster<'services'>): boolean =>
  about.saw('services') && (about.origin === 'live' || services.some(({ namespace }) => namespace === 'kube-system'));

export const targetPortField = (service: Service, port: ServicePort): FieldRef => ({
  path: `/spec/ports/${service.ports.indexOf(port)}/targetPort`,
});
