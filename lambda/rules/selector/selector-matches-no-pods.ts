import type { About } from '../../analysis/cluster';
import { outageOf } from '../../analysis/endpoints/outage';
import { DEPENDENT_INPUTS } from '../../analysis/services/routes';
import { hasSelector } from '../../analysis/services/services';
import { isKubeDns } from '../../analysis/workloads/auto-mode';
import { type EmptySelector, emptySelectorOf } from '../../analysis/workloads/empty-selectors';
import { formatLabels } from '../../analysis/workloads/labels';
import { describeMiss, type NearMiss } from '../../analysis/workloads/near-miss';
import { namesOf } from '../../analysis/workloads/pods';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { emptySelectorSteps } from '../../fixes/empty-selectors';
import type { Workload } from '../../inputs';
import { MOST_RELATED, plural, type Severity } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  nearMiss: (about: About, empty: EmptySelector, miss: NearMiss) =>
    describe(
      about,
      empty,
      `${miss.pods[0]?.kind ?? ''} ${miss.pods[0]?.name ?? ''} ${describeMiss(miss, empty.service.selector)}.`,
    ),
  podsNotMade: (about: About, empty: EmptySelector, { kind, name, wanted }: Workload) =>
    describe(about, empty, `${kind} ${name} wants ${plural(wanted, 'such Pod')}.`),
  nothingAlike: (about: About, empty: EmptySelector) => describe(about, empty),
});

function describe(about: About, empty: EmptySelector, cause?: string): string {
  const { service, route, mayBeRemote, isDraining, isCarried } = empty;
  const effect = isDraining
    ? 'so it will have no endpoints once its terminating Pods stop serving'
    : isCarried
      ? 'so its only endpoints are those of a slice that is left over'
      : 'so it has no endpoints';
  const sentences = [
    `Its selector ${formatLabels(service.selector)} matches no ${about.origin === 'manifests' ? "workload's Pod template" : 'live Pod'}, ${effect}.`,
    cause,
    route && `${route.kind} ${route.name} sends traffic to it.`,
    service.type === 'LoadBalancer' && !isDraining && !isCarried && 'Its load balancer has nowhere to send traffic.',
    empty.lack?.excuse,
    mayBeRemote && 'Its namespace is in a mesh, so its Pods may be in another cluster.',
  ];
  return sentences.filter(Boolean).join(' ');
}

function severityOf(empty: EmptySelector): Severity {
  if (empty.mayBeRemote) return 'low';
  if (empty.lack) return empty.lack.severity;
  const isNeeded = Boolean(empty.miss ?? empty.workload ?? empty.route) || empty.service.type === 'LoadBalancer';
  return isNeeded ? 'high' : 'medium';
}

export const selectorMatchesNoPods = defineRule({
  id: 'selector-matches-no-pods',
  severity: 'medium',
  summary: "A Service's selector matches no live Pod",
  link: 'selector',
  explainsOutage: true,
  needs: ['services', 'pods'],
  consults: [...WORKLOAD_INPUTS, ...DEPENDENT_INPUTS, 'endpoints', 'endpointSlices', 'namespaces', 'nodes'],
  confirm: ['pods', 'endpointSlices', 'deployments', 'statefulSets'],
  onManifests: true,
  quietWhileAsleep: true,
  *check(cluster) {
    const { about } = cluster;
    for (const service of cluster.services.filter(hasSelector)) {
      // The search for a near miss is costly, and every Service of an unread namespace would look empty.
      if (about.origin === 'live' && !about.saw('pods', service.namespace)) {
        yield { lacks: ['pods'], namespace: service.namespace };
        continue;
      }
      const empty = emptySelectorOf(cluster, service);
      if (!empty) continue;
      const { miss, workload, hasTypo } = empty;
      yield {
        object: service,
        field: {
          path: ['/spec/selector', ...(miss && 'key' in miss ? [miss.key.replaceAll('/', '~1')] : [])].join('/'),
        },
        severity: severityOf(empty),
        message: miss
          ? says.nearMiss(about, empty, miss)
          : workload
            ? says.podsNotMade(about, empty, workload)
            : says.nothingAlike(about, empty),
        signature: [miss !== undefined, workload?.name, formatLabels(service.selector)],
        related: [...(miss?.pods.slice(0, MOST_RELATED) ?? []), ...(workload ? [workload] : [])],
        evidence: {
          selector: formatLabels(service.selector),
          'nearest miss': miss && namesOf(miss.pods.slice(0, 5)),
          'its labels': miss?.pods[0] && formatLabels(miss.pods[0].labels),
        },
        fix: emptySelectorSteps(cluster, empty),
        ...outageOf(cluster, service),
        evenAsleep: hasTypo,
        // No workload that is scaled to zero could excuse a typo, or another workload that wants such Pods.
        unless: [
          ...(miss?.kind === 'typo' || workload ? [] : WORKLOAD_INPUTS),
          ...(isKubeDns(service) && !workload ? (['nodes'] as const) : []),
          ...(miss?.kind === 'typo' ? [] : (['endpointSlices'] as const)),
        ],
      };
    }
  },
});
