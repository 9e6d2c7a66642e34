import type { Cluster } from '../../analysis/cluster';
import type { WeighedLack } from '../../analysis/manifests';
import {
  clusterDomainOf,
  DNS_INPUTS,
  type DnsInput,
  fullNameOf,
  parseServiceName,
  type ServiceName,
  statefulSetOf,
} from '../../analysis/path/dns';
import {
  asksClusterDns,
  type Client,
  type ClientInput,
  describePlace,
  failingPodsOf,
  type Lookup,
  lookupsOf,
} from '../../analysis/path/dns-clients';
import {
  isBuiltIn,
  type MeantService,
  meantService,
  meshMaySupplyNames,
  unreadNamespaceOf,
  weighDeadName,
} from '../../analysis/path/dns-near-miss';
import { DEFAULT_DOMAIN } from '../../analysis/path/dns-settings';
import { earliest, latest } from '../../analysis/times';
import { namesOf } from '../../analysis/workloads/pods';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { renameHostSteps } from '../../fixes/names';
import type { Pod } from '../../inputs';
import { listOf, qualifiedName, type Severity, unique } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  noService: (lookup: Lookup, wanted: ServiceName, more: string) =>
    `${names(lookup)}, but there is no Service ${qualifiedName(wanted)}, so the name does not resolve.${more}`,
  otherDomain: (lookup: Lookup, domain: string, more: string) =>
    `${names(lookup)}, but this cluster's domain is ${domain}, so cluster DNS has no such name.${more}`,
});

const names = ({ host, places }: Lookup): string => `It names ${host} in ${listOf(unique(places.map(describePlace)))}`;

type Inputs = DnsInput | ClientInput | 'namespaces';

const MULTI_CLUSTER_DOMAIN = 'clusterset.local';

interface DeadName {
  wanted: ServiceName;
  isOtherDomain: boolean;
  meant?: MeantService;
  failing: Pod[];
  /** Set among manifests. */
  lack?: WeighedLack;
}

/** The Service that a lookup asks for in vain, with the two signs that it matters. */
function deadNameIn(cluster: Cluster<Inputs>, { client, host, places, answer }: Lookup): DeadName | undefined {
  // A broken ExternalName, and a StatefulSet that names its Pods otherwise, have rules of their own.
  if ('service' in answer || answer.via.length > 0 || !['no-service', 'other-domain', 'outside'].includes(answer.why))
    return undefined;
  const { wanted, why } = answer;
  if (!wanted || (isBuiltIn(wanted) && why !== 'other-domain') || wanted.domain === MULTI_CLUSTER_DOMAIN)
    return undefined;
  const meant = meantService(cluster, wanted, { namespace: client.object.namespace, port: places[0]?.port });
  // A server outside may know a short name, or one of another domain, so those count only with both signs.
  const needsBothSigns = why === 'outside' || !parseServiceName(host);
  const isNear = why === 'outside' ? meant?.slip === 'spelling' || meant?.slip === 'domain' : meant !== undefined;
  if (needsBothSigns && !isNear) return undefined;
  const failing = failingPodsOf(cluster, client);
  if (needsBothSigns && failing.length === 0) return undefined;
  const lack = weighDeadName(cluster, wanted, meant);
  return { wanted, isOtherDomain: why === 'other-domain' || meant?.slip === 'domain', meant, failing, lack };
}

function severityOf(cluster: Cluster<Inputs>, { object, template }: Client, dead: DeadName): Severity {
  const isPerPod = dead.wanted.hostname !== undefined && !dead.isOtherDomain;
  if (isPerPod || meshMaySupplyNames(cluster, { namespace: object.namespace, labels: template.labels })) return 'low';
  if (dead.failing.length > 0) return 'high';
  return dead.lack?.severity ?? (dead.meant ? 'medium' : 'low');
}

function faultOf(cluster: Cluster<Inputs>, lookup: Lookup, dead: DeadName): Fault {
  const { client, host, places } = lookup;
  const { wanted, isOtherDomain, meant, failing } = dead;
  const { namespace } = client.object;
  const signs = [
    meant && !isOtherDomain ? ` There is one named ${qualifiedName(meant.service)}.` : '',
    dead.lack?.excuse ? ` ${dead.lack.excuse}` : '',
    failing.length > 0 ? ' Its Pods are not ready.' : '',
  ].join('');
  const right = meant && [wanted.hostname ?? [], fullNameOf(cluster, meant.service)].flat().join('.');
  const set = statefulSetOf(cluster, wanted.namespace, wanted.hostname ?? '');
  const install = `Install the Service ${qualifiedName(wanted)}, or name the right one. If the setting is unused, remove it.`;
  return {
    object: client.object,
    part: host,
    field: { path: '/spec', holding: host },
    identity: client.object.kind === 'Pod' ? `${namespace} ${client.maker} ${host}` : undefined,
    severity: severityOf(cluster, client, dead),
    message: isOtherDomain
      ? says.otherDomain(lookup, clusterDomainOf(cluster) ?? DEFAULT_DOMAIN, signs)
      : says.noService(lookup, wanted, signs),
    signature: [isOtherDomain, client.maker],
    related: meant?.slip === 'domain' ? [] : [{ kind: 'Service', namespace: wanted.namespace, name: wanted.name }],
    evidence: {
      host,
      containers: unique(places.map(({ container }) => container)),
      'may mean': right,
      'Pods not ready': failing.length > 0 ? namesOf(failing) : undefined,
    },
    fix: right
      ? renameHostSteps(
          cluster.about,
          lookup,
          right,
          meant.slip === 'domain' ? '' : 'If that is the Service that it needs',
        )
      : [{ text: install }],
    since: latest([client.object.createdAt, earliest(failing.map(({ createdAt }) => createdAt))]),
    unless: ['corefile'],
    namespaces: [namespace, wanted.namespace],
    causes: set && [{ rule: 'statefulset-service-name', object: set }],
  };
}

export const serviceReferenceMissing = defineRule({
  id: 'service-reference-missing',
  severity: 'high',
  summary: "A workload's variables or arguments name a Service that cluster DNS does not have",
  link: 'dns',
  needs: ['services'],
  judges: [...WORKLOAD_INPUTS, 'pods'],
  uses: DNS_INPUTS,
  consults: ['namespaces'],
  needsEdition: 2,
  confirm: ['services'],
  onManifests: true,
  *check(cluster) {
    for (const lookup of lookupsOf(cluster)) {
      if (!asksClusterDns(cluster, lookup)) continue;
      const dead = deadNameIn(cluster, lookup);
      if (dead) yield faultOf(cluster, lookup, dead);
      const unread = unreadNamespaceOf(cluster, lookup.answer);
      if (unread) yield { lacks: ['services'], to: `look names up in ${unread}`, namespace: unread };
    }
  },
});
