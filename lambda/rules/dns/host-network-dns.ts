import { DNS_INPUTS, parseServiceName } from '../../analysis/path/dns';
import { describePlace, failingPodsOf, type Lookup, lookupsOf } from '../../analysis/path/dns-clients';
import { DEFAULT_DOMAIN } from '../../analysis/path/dns-settings';
import { namesOf } from '../../analysis/workloads/pods';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { dnsPolicySteps } from '../../fixes/names';
import { groupBy, listOf, unique } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  usesNodesResolver: (hosts: string[]) =>
    `It names ${listOf(hosts)}, which only cluster DNS knows. On the host network, dnsPolicy ClusterFirst gives its Pods the Node's resolver instead, so the lookup fails. It needs ClusterFirstWithHostNet.`,
});

const fallsBackToNode = ({ client: { template } }: Lookup): boolean =>
  template.hostNetwork && template.dns?.policy === 'ClusterFirst';

/** A name with `.svc` is a Service's even if that Service was not read, unless it may be of a domain outside. */
function namesService({ host, answer }: Lookup): boolean {
  const domain = parseServiceName(host)?.domain;
  if (answer.via.length > 0 || 'service' in answer) return true;
  return domain !== undefined && (answer.kind === 'none' || domain === '' || domain === DEFAULT_DOMAIN);
}

/** Network plugins start before DNS does, and write this name into their own hosts file. */
const namesApiServer = ({ host }: Lookup): boolean => /^kubernetes(\.default(\.|$)|$)/.test(host);

export const hostNetworkDns = defineRule({
  id: 'host-network-dns',
  severity: 'medium',
  summary: "A host-network workload names a Service, but asks the Node's resolver",
  link: 'dns',
  needs: ['services'],
  judges: [...WORKLOAD_INPUTS, 'pods'],
  consults: DNS_INPUTS,
  needsEdition: 2,
  onManifests: true,
  *check(cluster) {
    const failed = lookupsOf(cluster).filter((lookup) => fallsBackToNode(lookup) && namesService(lookup));
    for (const [client, lookups] of groupBy(failed, (lookup) => lookup.client)) {
      const { object, maker } = client;
      const failing = failingPodsOf(cluster, client);
      yield {
        object,
        field: { path: object.kind === 'Pod' ? '/spec/hostNetwork' : '/spec/template/spec/hostNetwork' },
        identity: object.kind === 'Pod' ? `${object.namespace} ${maker}` : undefined,
        severity: failing.length === 0 && lookups.every(namesApiServer) ? 'low' : 'medium',
        message: says.usesNodesResolver(lookups.map(({ host }) => host)),
        signature: [maker],
        evidence: {
          'named in': unique(lookups.flatMap(({ places }) => places.map(describePlace))),
          'Pods not ready': failing.length > 0 ? namesOf(failing) : undefined,
        },
        fix: dnsPolicySteps(cluster.about, client),
      };
    }
  },
});
