import type { About } from '../../analysis/cluster';
import { type Monitored, monitoredBy } from '../../analysis/edge/monitors';
import { formatSelector } from '../../analysis/path/policy-index';
import { describePort } from '../../analysis/services/services';
import { lastEditOf, latest } from '../../analysis/times';
import { editSteps, setFieldSteps } from '../../fixes/managers';
import type { Service, ServiceMonitor } from '../../inputs';
import { type FixStep, listOf, plural, qualifiedName, unique } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  noPort: ({ ports }: ServiceMonitor, first: Service, count: number) =>
    `It scrapes the port named ${unique(ports).join(' or ')}, which ${count > 1 ? `none of its ${plural(count, 'Service')} has` : 'its Service does not have'}, so Prometheus gets no target. ${qualifiedName(first)} has ${listOf(first.ports.map(describePort)) || 'no ports at all'}.`,
});

/** The operator uses a port as a regular expression, and an endpoint without one may match any. */
const isPlainName = (port: string): boolean => /^[\w-]+$/.test(port);

function stepsFor(about: About, monitor: ServiceMonitor, found: readonly Monitored[]): FixStep[] {
  const names = unique(found.flatMap(({ someNames }) => someNames)).filter(Boolean);
  const forMetrics = names.filter((name) => /metric|prom|monitor|telemetry/.test(name));
  const [meant, another] = forMetrics.length > 0 ? forMetrics : names;
  if (meant && !another && monitor.ports.length === 1)
    return setFieldSteps(about, monitor, `If ${meant} serves the metrics, name it.`, '/spec/endpoints/0/port', meant);
  const text =
    "Give the name of the Service's port that serves the metrics. A number does not do, so an unnamed port needs a name first.";
  return editSteps(about, monitor, { text, change: 'correct port in spec.endpoints' });
}

export const monitorTargetMissing = defineRule({
  id: 'monitor-target-missing',
  severity: 'medium',
  summary: 'A ServiceMonitor selects Services, and none has any of its ports',
  link: 'dependents',
  needs: ['services'],
  judges: ['serviceMonitors'],
  confirm: ['services'],
  onManifests: true,
  *check(cluster) {
    const { about } = cluster;
    for (const monitor of cluster.serviceMonitors) {
      const { ports, namespaces, deletedAt } = monitor;
      if (deletedAt || ports.length === 0 || !ports.every(isPlainName)) continue;
      const found = monitoredBy(cluster, monitor);
      const first = found[0]?.services[0];
      if (!first || found.some(({ hasUnlistedPorts }) => hasUnlistedPorts)) continue;
      if (found.some(({ portNames }) => ports.some((port) => portNames.has(port)))) continue;
      if (namespaces.length === 0 && about.origin !== 'manifests' && !about.saw('services')) {
        yield { lacks: ['services'], to: 'judge a monitor of every namespace', namespace: monitor.namespace };
        continue;
      }
      yield {
        object: monitor,
        field: { path: '/spec/endpoints/0/port' },
        message: says.noPort(
          monitor,
          first,
          found.reduce((sum, { services }) => sum + services.length, 0),
        ),
        related: [first],
        evidence: { selector: formatSelector(monitor.selector) || undefined, ports },
        fix: stepsFor(about, monitor, found),
        since: latest([monitor.createdAt, lastEditOf(first)]),
        namespaces: namespaces.length > 0 ? [monitor.namespace, ...namespaces] : [],
      };
    }
  },
});
