import type { Cluster } from '../../analysis/cluster';
import { DNS_INPUTS, type DnsInput, fullNameOf, statefulSetOf } from '../../analysis/path/dns';
import { type ClientInput, type Lookup, lookupsOf } from '../../analysis/path/dns-clients';
import { findService, hasSelector } from '../../analysis/services/services';
import { WORKLOAD_INPUTS, workloadsIn } from '../../analysis/workloads/workloads';
import { governingServiceSteps, renameHostSteps } from '../../fixes/names';
import type { Service, Workload } from '../../inputs';
import { type FixStep, groupBy, groupByEach, qualifiedName } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  otherHeadless: (serviceName: string, headless: Service) =>
    `${serviceName ? `Its serviceName is ${serviceName}, but there is no such Service` : 'It has no serviceName'}. The headless Service that selects its Pods is ${headless.name}, so no Pod has a name of its own in DNS.`,
  namedInVain: (serviceName: string, { client, host }: Lookup) =>
    `Its serviceName is ${serviceName || 'not set'}, so ${host} does not resolve, though the ${client.maker} names it. A Pod has a name only under a Service that exists and that serviceName gives.`,
});

/** For each StatefulSet, a headless Service that selects its Pods and governs no StatefulSet. */
function spareHeadlessServices(cluster: Cluster<'services' | ClientInput>): Map<Workload, Service> {
  const governing = new Set(
    cluster.statefulSets.map(({ namespace, naming }) => `${namespace}/${naming?.serviceName ?? ''}`),
  );
  const spare = cluster.services
    .filter(hasSelector)
    .filter((each) => each.headless && !governing.has(qualifiedName(each)));
  const bySelection = groupBy(spare, ({ namespace, selector }) => workloadsIn(cluster)(namespace).select(selector));
  return new Map(
    [...bySelection].flatMap(([sets, [first]]) => (first ? sets.map((set) => [set, first] as const) : [])),
  );
}

/** For each StatefulSet, the lookups of its Pods' names that fail because of its serviceName. */
function failedLookups(cluster: Cluster<DnsInput | ClientInput>): Map<Workload, Lookup[]> {
  return groupByEach(lookupsOf(cluster), ({ answer }) => {
    if (answer.kind !== 'none' || answer.wanted?.hostname === undefined) return [];
    const set = statefulSetOf(cluster, answer.wanted.namespace, answer.wanted.hostname);
    const isUnderOwnName = answer.why === 'no-service' && answer.wanted.name === set?.naming?.serviceName;
    return set && (isUnderOwnName || answer.why === 'other-service-name') ? [set] : [];
  });
}

/** Clients that name a Pod under another Service are told the name that it has. */
function redirectSteps(cluster: Cluster<DnsInput>, set: Workload, serviceName: string, lookups: Lookup[]): FixStep[] {
  const domain = fullNameOf(cluster, { name: serviceName, namespace: set.namespace });
  return lookups
    .flatMap((lookup) => {
      const { answer } = lookup;
      const isAstray = answer.kind === 'none' && answer.why === 'other-service-name' && answer.via.length === 0;
      return isAstray ? [{ lookup, right: `${answer.wanted?.hostname ?? ''}.${domain}` }] : [];
    })
    .slice(0, MOST_CLIENTS)
    .flatMap(({ lookup, right }) => renameHostSteps(cluster.about, lookup, right, `In the ${lookup.client.maker}`));
}

const MOST_CLIENTS = 5;

const renameStep = ({ name }: Service): FixStep => ({
  text: `If clients must use POD.${name}, set serviceName to ${name} instead. It cannot be edited: delete the StatefulSet with --cascade=orphan, which keeps its Pods, create it again, and restart it.`,
  interrupts: 'Its Pods are replaced, as in a rollout.',
});

export const statefulsetServiceName = defineRule({
  id: 'statefulset-service-name',
  severity: 'medium',
  summary: "A StatefulSet's serviceName is not the Service under which its Pods are looked up",
  link: 'dns',
  needs: ['services', 'statefulSets'],
  uses: [...WORKLOAD_INPUTS, 'pods'],
  consults: DNS_INPUTS,
  needsEdition: 2,
  confirm: ['services'],
  onManifests: true,
  *check(cluster) {
    const { about } = cluster;
    const [spare, failed] = [spareHeadlessServices(cluster), failedLookups(cluster)];
    for (const set of cluster.statefulSets) {
      if (!set.naming || set.wanted === 0 || set.deletedAt !== undefined) continue;
      const { serviceName } = set.naming;
      const isMissing = !findService(cluster, { namespace: set.namespace, name: serviceName });
      const [headless, lookups = []] = [spare.get(set), failed.get(set)];
      const [lookup] = lookups;
      const message =
        isMissing && headless
          ? says.otherHeadless(serviceName, headless)
          : lookup && says.namedInVain(serviceName, lookup);
      if (!message) continue;
      const hasPeers = serviceName !== '' && set.wanted > 1;
      yield {
        object: set,
        field: { path: '/spec/serviceName' },
        severity: lookup || hasPeers ? 'medium' : 'low',
        message,
        signature: [serviceName],
        evidence: { serviceName, 'headless Service': headless?.name, 'looked up in vain': lookup?.host },
        fix: [
          ...(isMissing && serviceName ? governingServiceSteps(about, set, serviceName, headless) : []),
          ...(serviceName ? redirectSteps(cluster, set, serviceName, lookups) : []),
          ...(headless
            ? [renameStep(headless)]
            : serviceName
              ? []
              : [{ text: 'Create the StatefulSet again, with a serviceName.' }]),
        ],
        since: set.createdAt,
      };
    }
  },
});
