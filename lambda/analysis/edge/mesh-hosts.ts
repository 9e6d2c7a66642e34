// How Istio finds the host and the subset of a destination.
import type { DestinationRule, Labels, RouteBackend, Service } from '../../inputs';
import { groupBy, groupByEach, memoize } from '../../model';
import type { Cluster } from '../cluster';
import { clusterDomainsOf, DEFAULT_DOMAIN, DOMAIN_INPUTS, type DomainInput } from '../path/dns-settings';
import { labelsWithout, selects } from '../workloads/labels';
import { candidatesIn, isControllerLabel, WORKLOAD_INPUTS, workloadsIn } from '../workloads/workloads';

export const MESH_INPUTS = [
  'destinationRules',
  'serviceEntries',
  'namespaces',
  'pods',
  ...DOMAIN_INPUTS,
  ...WORKLOAD_INPUTS,
] as const;
export type MeshInput = (typeof MESH_INPUTS)[number];

const SUFFIX = `.svc.${DEFAULT_DOMAIN}`;

/** Istio completes only a name without dots. Its domain is a setting that is not read, so the cluster's own count as the default. */
function wholeHost(cluster: Cluster<DomainInput>, host: string, home: string): string {
  if (!host.includes('.')) return host === '*' ? host : `${host}.${home}${SUFFIX}`;
  const own = clusterDomainsOf(cluster).find((domain) => host.endsWith(`.svc.${domain}`));
  return own === undefined ? host : `${host.slice(0, -`.svc.${own}`.length)}${SUFFIX}`;
}

/** The host itself, and every wildcard that covers it. */
const patternsOf = (host: string): string[] => [
  host,
  ...host.split('.').map((_, at, labels) => ['*', ...labels.slice(at + 1)].join('.')),
];

const declaredHosts = memoize(
  (cluster: Cluster<MeshInput>) =>
    new Set(
      cluster.serviceEntries.flatMap(({ hosts, namespace }) =>
        hosts.map((host) => wholeHost(cluster, host, namespace)),
      ),
    ),
);

/** `partial` is NAME.NAMESPACE or NAME.NAMESPACE.svc, which DNS would complete and Istio does not. */
export function meaningOfHost(
  cluster: Cluster<MeshInput>,
  { host = '', namespace }: RouteBackend,
): 'service' | 'service-entry' | 'partial' | 'outside' {
  const whole = wholeHost(cluster, host, namespace);
  if (patternsOf(whole).some((pattern) => declaredHosts(cluster).has(pattern))) return 'service-entry';
  if (whole.endsWith(SUFFIX)) return 'service';
  return host.includes('.svc.') ? 'outside' : 'partial';
}

/** Istio's installer puts this label on its namespace and its gateways when a mesh spans networks. */
export const meshSpansClusters = memoize(({ namespaces, services }: Cluster<'namespaces' | 'services'>) =>
  [...namespaces, ...services].some(({ labels }) => labels['topology.istio.io/network']),
);

export interface Subset {
  rule: DestinationRule;
  labels: Labels;
}

export interface HostRules {
  first: DestinationRule;
  subsets: ReadonlyMap<string, Subset[]>;
}

const rulesByPattern = memoize((cluster: Cluster<MeshInput>) => {
  const groups = groupBy(cluster.destinationRules, ({ host, namespace }) => wholeHost(cluster, host, namespace));
  return new Map(
    [...groups].flatMap(([pattern, rules]): [string, HostRules][] => {
      const subsets = rules.flatMap((rule) => rule.subsets.map((subset) => ({ rule, ...subset })));
      return rules[0] ? [[pattern, { first: rules[0], subsets: groupByEach(subsets, ({ name }) => [name]) }]] : [];
    }),
  );
});

/** The DestinationRules for a Service, the most specific first. Which of them holds depends on the client, so all count. */
export const rulesFor = (cluster: Cluster<MeshInput>, { name, namespace }: Service): HostRules[] =>
  patternsOf(`${name}.${namespace}${SUFFIX}`).flatMap((pattern) => rulesByPattern(cluster).get(pattern) ?? []);

/** Istio takes these from a Pod's Node, or adds them itself. */
const isSetElsewhere = (key: string): boolean =>
  /(^|\.)istio\.io\/|^topology\.kubernetes\.io\/|^kubernetes\.io\/hostname$/.test(key);

/** What has both the Service's and the subset's labels: Pods, only a workload that has no Pods now, or nothing. */
export function backingOf(
  cluster: Cluster<MeshInput>,
  { namespace, selector = {} }: Service,
  subset: Subset,
): 'pods' | 'workload' | 'nothing' {
  const isDraft = cluster.about.origin === 'manifests';
  const own = labelsWithout(subset.labels, (key) => isSetElsewhere(key) || (isDraft && isControllerLabel(key)));
  const both = { ...selector, ...own };
  if (!selects(selector, both)) return 'nothing';
  if (candidatesIn(cluster, namespace).select(both).length > 0) return 'pods';
  return workloadsIn(cluster)(namespace).select(labelsWithout(both, isControllerLabel)).length > 0
    ? 'workload'
    : 'nothing';
}
