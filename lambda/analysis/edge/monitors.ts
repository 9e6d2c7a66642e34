import type { LabelSelector, Service, ServiceMonitor } from '../../inputs';
import { memoize, remembered, unique } from '../../model';
import type { Cluster } from '../cluster';
import { formatSelector } from '../path/policy-index';
import { hasSelector } from '../services/services';
import { indexByNamespace, LabelIndex, matchesLabelSelector, narrowed } from '../workloads/labels';

/** The Services that a selector matches in one namespace, or in all. */
export interface Monitored {
  services: readonly Service[];
  portNames: ReadonlySet<string>;
  /** A Service has neither a selector nor ports, so only its hand-written endpoints name the ports that are scraped. */
  hasUnlistedPorts: boolean;
  /** The first few names, for a message. */
  someNames: string[];
}

const MOST_NAMES = 10;

const indexes = memoize(({ services }: Cluster<'services'>) => ({
  everywhere: new LabelIndex(services, ({ labels }) => labels),
  within: indexByNamespace(services, ({ labels }) => labels),
}));

const known = remembered<Monitored>();

function monitoredAmong(index: LabelIndex<Service>, selector: LabelSelector): Monitored {
  return known(index, formatSelector(selector), () => {
    const services = narrowed(index, selector)
      .flat()
      .filter(({ type, labels }) => type !== 'ExternalName' && matchesLabelSelector(selector, labels));
    const names = unique(services.flatMap(({ ports }) => ports.map(({ name }) => name)));
    const hasUnlistedPorts = services.some((service) => service.ports.length === 0 && !hasSelector(service));
    return { services, portNames: new Set(names), hasUnlistedPorts, someNames: names.slice(0, MOST_NAMES) };
  });
}

/** One entry for each place where the monitor looks and finds something. */
export function monitoredBy(cluster: Cluster<'services'>, { namespaces, selector }: ServiceMonitor): Monitored[] {
  const { everywhere, within } = indexes(cluster);
  return (namespaces.length > 0 ? namespaces.map(within) : [everywhere])
    .map((index) => monitoredAmong(index, selector))
    .filter(({ services }) => services.length > 0);
}
