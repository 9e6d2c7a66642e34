import type { Cluster } from '../../analysis/cluster';
import { type WeighedLack, withRemark } from '../../analysis/manifests';
import {
  clusterDomainOf,
  DNS_INPUTS,
  type DnsAnswer,
  type DnsInput,
  fullNameOf,
  resolveName,
  statefulSetOf,
} from '../../analysis/path/dns';
import { lookupsThrough } from '../../analysis/path/dns-clients';
import {
  isBuiltIn,
  meantService,
  meshMaySupplyNames,
  unreadNamespaceOf,
  weighDeadName,
} from '../../analysis/path/dns-near-miss';
import { ROUTE_INPUTS, routesTo } from '../../analysis/services/routes';
import { lastEditOf } from '../../analysis/times';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { setFieldSteps } from '../../fixes/managers';
import type { Service } from '../../inputs';
import { qualifiedName } from '../../model';
import { defineRule, type Fault, type FaultMessage, variants } from '../rule';

const says = variants({
  short: (target: string, whole?: string) =>
    `Its externalName is ${target}. DNS does not complete a short name in a CNAME, so clients find no address.${whole ? ` The whole name is ${whole}.` : ''}`,
  otherDomain: (target: string, domain: string) =>
    `Its externalName is ${target}, but this cluster's domain is ${domain}, so clients find no address.`,
  noSuchName: (target: string, meant?: string) =>
    `Its externalName is ${target}, which cluster DNS does not have, so clients find no address.${meant ? ` There is ${meant}.` : ''}`,
  brokenAlias: (target: string) => `Its externalName is ${target}, an ExternalName that itself does not resolve.`,
  loop: (target: string) => `Its externalName is ${target}, which leads back to it, so clients find no address.`,
});

interface Diagnosis extends Pick<Fault, 'causes' | 'namespaces'> {
  message: FaultMessage;
  /** The name that it was surely meant to give. */
  right?: string;
  isShort?: boolean;
  /** The name is wrong whatever else the cluster holds. */
  isNear?: boolean;
  /** A server outside may know the name. */
  mayResolve?: boolean;
  /** Among manifests, the weight of a Service that they lack. */
  lack?: WeighedLack;
}

/** The whole name of what a Pod beside the Service would find under this short name. */
function completed(cluster: Cluster<DnsInput>, alias: Service, target: string): string | undefined {
  const answer = resolveName(cluster, target.replace(/\.$/, ''), alias.namespace);
  const found = answer.via[0] ?? ('service' in answer ? answer.service : undefined);
  if (!found || found === alias) return undefined;
  return `${answer.kind === 'pod' && answer.via.length === 0 ? `${answer.hostname}.` : ''}${fullNameOf(cluster, found)}`;
}

function diagnose(
  cluster: Cluster<DnsInput>,
  alias: Service,
  target: string,
  answer: DnsAnswer,
): Diagnosis | undefined {
  if (!('why' in answer) || answer.why === 'supplied' || answer.why === 'unread') return undefined;
  const { why, wanted, via } = answer;
  if (why === 'loop' && via.includes(alias)) return { message: says.loop(target), isNear: true, causes: causesIn(via) };
  if (via.length > 0)
    return why === 'outside' ? undefined : { message: says.brokenAlias(target), causes: causesIn(via) };
  if (why === 'is-address' || target === 'localhost') return undefined;
  const right = why === 'outside' || why === 'not-qualified' ? completed(cluster, alias, target) : undefined;
  if (right) return { message: says.short(target, right), right, isShort: true, isNear: true };
  if (why === 'outside') return undefined;
  if (why === 'not-qualified') return { message: says.short(target), isShort: true, isNear: true, mayResolve: !wanted };
  if (!wanted) return { message: says.noSuchName(target), isNear: true };
  if (why === 'no-service' && isBuiltIn(wanted)) return undefined;

  const set = wanted.hostname === undefined ? undefined : statefulSetOf(cluster, wanted.namespace, wanted.hostname);
  const isPodAmiss = why === 'no-such-pod' || why === 'other-service-name';
  const meant = isPodAmiss ? undefined : meantService(cluster, wanted, { namespace: alias.namespace, except: alias });
  const name = meant && [wanted.hostname ?? [], fullNameOf(cluster, meant.service)].flat().join('.');
  return {
    message:
      why === 'other-domain' ? says.otherDomain(target, clusterDomainOf(cluster) ?? '') : says.noSuchName(target, name),
    right: meant?.slip === 'domain' || meant?.slip === 'spelling' ? name : undefined,
    lack: isPodAmiss ? undefined : weighDeadName(cluster, wanted, meant),
    namespaces: [alias.namespace, wanted.namespace],
    causes: set && [{ rule: 'statefulset-service-name', object: set }],
  };
}

const causesIn = (aliases: Service[]): Fault['causes'] =>
  aliases
    .slice(0, 1)
    .flatMap((object) => ['external-name-is-ip', 'external-name-unresolvable'].map((rule) => ({ rule, object })));

export const externalNameUnresolvable = defineRule({
  id: 'external-name-unresolvable',
  severity: 'medium',
  summary: 'An ExternalName gives a name in the cluster that is short or does not exist',
  link: 'dns',
  explainsOutage: true,
  needs: ['services'],
  uses: [...DNS_INPUTS, ...WORKLOAD_INPUTS, 'pods'],
  consults: [...ROUTE_INPUTS, 'namespaces'],
  confirm: ['services'],
  onManifests: true,
  *check(cluster) {
    const { about } = cluster;
    for (const alias of cluster.services) {
      const target = alias.externalName;
      if (alias.type !== 'ExternalName' || !target || alias.deletedAt !== undefined) continue;
      const answer = resolveName(cluster, target);
      const diagnosis = diagnose(cluster, alias, target, answer);
      const unread = unreadNamespaceOf(cluster, answer);
      if (unread) yield { lacks: ['services'], to: `look names up in ${unread}`, namespace: unread };
      if (!diagnosis) continue;
      const { message, right, isShort, isNear, mayResolve, lack, causes, namespaces } = diagnosis;
      // An ingress controller reads the field, and looks it up with its own search path.
      const isOnlyRoutedTo =
        isShort && routesTo(cluster, alias).length > 0 && lookupsThrough(cluster, alias).length === 0;
      const isDraft = about.origin === 'manifests';
      const isHarmless = [
        isOnlyRoutedTo,
        mayResolve,
        meshMaySupplyNames(cluster, alias),
        isDraft && !isNear && !lack,
      ].includes(true);
      yield {
        object: alias,
        field: { path: '/spec/externalName' },
        severity: isHarmless ? 'low' : (lack?.severity ?? (isDraft && !isShort ? 'high' : 'medium')),
        message: withRemark(message, lack),
        signature: [message.variant, target],
        evidence: {
          externalName: target,
          'leads through': answer.via.length > 0 ? answer.via.map(qualifiedName) : undefined,
        },
        fix: right
          ? setFieldSteps(about, alias, `Give the name ${right}.`, '/spec/externalName', right)
          : [
              {
                text: `Set spec.externalName to the whole name of a Service that exists, in the form ${fullNameOf(cluster, { name: 'NAME', namespace: 'NAMESPACE' })}.`,
              },
            ],
        // Only a name that is missing can come by itself.
        since: namespaces && lastEditOf(alias),
        unless: ['corefile', ...(isShort ? (['ingresses', 'httpRoutes', 'grpcRoutes'] as const) : [])],
        namespaces,
        causes,
      };
    }
  },
});
