// Which of a cluster's findings bear on one Service, and under which link each is shown.
import { clientObjectOf } from '../analysis/path/dns-clients';
import { kubeProxyOn } from '../analysis/path/kube-proxy-pods';
import { dnsEgressVerdict } from '../analysis/path/policies';
import { routesTo } from '../analysis/services/routes';
import { dnsServiceOf } from '../analysis/services/services';
import type { Pod, Service } from '../inputs';
import { type AuditFinding, type ObjectRef, qualifiedName } from '../model';
import { RULES } from '../rules';
import type { LinkName, Rule } from '../rules/rule';
import type { WholeCluster } from './link';
import { isProxied } from './proxy';
import { gatewaysBefore } from './routes';

const ruleOf = ({ rule }: AuditFinding): Rule | undefined => RULES.find(({ id }) => id === rule);

const keyOf = (object: ObjectRef): string => `${object.kind} ${qualifiedName(object)}`;

const concerns = ({ object, related = [] }: AuditFinding, wanted: ObjectRef): boolean =>
  [object, ...related].some((one) => keyOf(one) === keyOf(wanted));

/** These findings and all that causes them, in the order of the audit. */
function withCauses(chosen: readonly AuditFinding[], all: readonly AuditFinding[]): AuditFinding[] {
  const byId = new Map(all.map((finding) => [finding.id, finding]));
  const found = new Set(chosen);
  for (const { causedBy = '' } of found) {
    const cause = byId.get(causedBy);
    if (cause) found.add(cause);
  }
  return all.filter((finding) => found.has(finding));
}

export const byOwnLink = (
  chosen: readonly AuditFinding[],
  all: readonly AuditFinding[],
): Map<AuditFinding, LinkName | undefined> =>
  new Map(withCauses(chosen, all).map((finding) => [finding, ruleOf(finding)?.link]));

function breaksDns(cluster: WholeCluster, client: Pod | undefined): (finding: AuditFinding) => boolean {
  const dns = dnsServiceOf(cluster);
  const egress = client && dnsEgressVerdict(cluster, client);
  const blocking = egress?.allowed === false ? egress.isolating : [];
  return (finding) => {
    const { rule, object, severity } = finding;
    if (rule === 'network-policy-blocks-dns') return blocking.some((policy) => concerns(finding, policy));
    if (rule === 'host-network-dns')
      return client !== undefined && keyOf(object) === keyOf(clientObjectOf(cluster, client));
    // An address outside the range usually still works, so that is left to an explanation of the DNS Service itself.
    const isOutage =
      ruleOf(finding)?.explainsOutage === true && ruleOf(finding)?.link !== 'clusterIp' && severity !== 'low';
    return rule === 'cluster-dns-ip' || (isOutage && dns !== undefined && keyOf(object) === keyOf(dns));
  };
}

/** A fault of one listener or of one reference need not touch this Service. */
function breaksWayIn(cluster: WholeCluster, service: Service): (finding: AuditFinding) => boolean {
  const onTheWay = new Set([...routesTo(cluster, service), ...gatewaysBefore(cluster, service)].map(keyOf));
  return (finding) =>
    ruleOf(finding)?.link === 'edge' &&
    onTheWay.has(keyOf(finding.object)) &&
    !['listenerRefused', 'unresolved'].includes(finding.variant ?? '');
}

export function findingsByLink(
  cluster: WholeCluster,
  service: Service,
  all: readonly AuditFinding[],
  client?: Pod,
): Map<AuditFinding, LinkName | undefined> {
  const placed = byOwnLink(
    all.filter((finding) => concerns(finding, service)),
    all,
  );
  // What every request relies on is shown under one link, causes and all, so that this Service is not blamed for it.
  const placeUnder = (link: LinkName, isChosen: (finding: AuditFinding) => boolean): void => {
    for (const finding of withCauses(all.filter(isChosen), all)) if (!placed.has(finding)) placed.set(finding, link);
  };
  const mayLackProxy = !client || kubeProxyOn(cluster, client.node ?? '').state === 'lacking';
  if (isProxied(service) && mayLackProxy) placeUnder('proxy', ({ rule }) => rule === 'kube-proxy-missing');
  placeUnder('dns', breaksDns(cluster, client));
  placeUnder('edge', breaksWayIn(cluster, service));
  return placed;
}
