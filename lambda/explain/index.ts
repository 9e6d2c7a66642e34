// One Service from top to bottom. The facts come from the rules' shared reasoning, and the verdicts from the rules themselves.
import { warningsOf } from '../analysis/services/services';
import type { Pod, Service } from '../inputs';
import { type AuditFinding, isAtLeast } from '../model';
import type { LinkName } from '../rules/rule';
import { clusterIpFacts, rangeFacts } from './addresses';
import { dependentFacts } from './dependents';
import { dnsFacts } from './dns';
import { edgeFacts } from './edge';
import { endpointFacts } from './endpoints';
import { byOwnLink, findingsByLink } from './findings';
import { type Fact, fact, type Link, type WholeCluster } from './link';
import { portFacts, selectorFacts } from './pods';
import { policyFacts } from './policy';
import { proxyFacts } from './proxy';
import { type ExplainedVariable, variableFacts, variablesOf } from './variables';

export interface Explanation {
  schemaVersion: 1;
  cluster: string;
  service: { namespace: string; name: string; type?: string };
  /** The Pod from which the request was followed. */
  client?: { namespace: string; name: string; node?: string };
  /** The first link that is broken. */
  breaksAt?: LinkName;
  chain: Link[];
  variables: ExplainedVariable[];
  /** The Service's warnings, newest first. Missing if events were not read. */
  events?: { reason: string; message: string; lastSeen?: string }[];
}

const FACTS: Record<LinkName, (cluster: WholeCluster, service: Service, client?: Pod) => Fact[]> = {
  range: rangeFacts,
  clusterIp: clusterIpFacts,
  selector: selectorFacts,
  ports: portFacts,
  endpoints: endpointFacts,
  proxy: proxyFacts,
  policy: policyFacts,
  dns: dnsFacts,
  dependents: dependentFacts,
  edge: edgeFacts,
  variables: variableFacts,
};

/** A client meets its name first. The Service's own links come before kube-proxy's, whose dead ends they explain. */
const LINKS_FOR_CLIENT: LinkName[] = ['dns', 'policy', 'range', 'clusterIp', 'selector', 'ports', 'endpoints', 'proxy'];

function statusOf(facts: readonly Fact[], findings: readonly AuditFinding[]): Link['status'] {
  if (findings.some(({ severity }) => isAtLeast(severity, 'medium')) || facts.some(({ stops }) => stops))
    return 'broken';
  if (findings.length > 0 || facts.some(({ mark }) => mark === 'wrong' || mark === 'doubtful')) return 'doubtful';
  return facts.some(({ mark }) => mark === 'unknown') ? 'unknown' : 'ok';
}

function chainOf(
  links: [LinkName, Fact[]][],
  placed: Map<AuditFinding, LinkName | undefined>,
): Pick<Explanation, 'breaksAt' | 'chain'> {
  const chain = links.map(([name, facts]): Link => {
    const findings = [...placed].flatMap(([finding, link]) => (link === name ? finding : []));
    return { name, status: statusOf(facts, findings), facts, findings };
  });
  return { breaksAt: chain.find(({ status }) => status === 'broken')?.name, chain };
}

function eventsOf(cluster: WholeCluster, service: Service): Explanation['events'] {
  if (!cluster.about.saw('serviceEvents', service.namespace)) return undefined;
  return warningsOf(cluster, service).map(({ reason, message, lastSeenAt }) => ({
    reason,
    message,
    lastSeen: lastSeenAt === undefined ? undefined : new Date(lastSeenAt).toISOString(),
  }));
}

/** `findings` are those of the whole cluster. */
export function explainService(
  cluster: WholeCluster,
  service: Service,
  findings: readonly AuditFinding[],
  client?: Pod,
): Explanation {
  const links = client ? LINKS_FOR_CLIENT : (Object.keys(FACTS) as LinkName[]);
  return {
    schemaVersion: 1,
    cluster: cluster.about.object.name,
    service: { namespace: service.namespace, name: service.name, type: service.type },
    client: client && { namespace: client.namespace, name: client.name, node: client.node },
    ...chainOf(
      links.map((name) => [name, FACTS[name](cluster, service, client)]),
      findingsByLink(cluster, service, findings, client),
    ),
    variables: client ? [] : variablesOf(cluster, service),
    events: eventsOf(cluster, service),
  };
}

/** Any other Service that is not there is a mistyped name. That default/kubernetes is missing is the answer. */
export function explainMissingApiService(
  cluster: WholeCluster,
  findings: readonly AuditFinding[],
): Explanation | undefined {
  if (!findings.some(({ rule }) => rule === 'kubernetes-service-ip')) return undefined;
  const chosen = findings.filter(({ rule }) => rule === 'kubernetes-service-ip' || rule === 'service-range-mismatch');
  return {
    schemaVersion: 1,
    cluster: cluster.about.object.name,
    service: { namespace: 'default', name: 'kubernetes' },
    ...chainOf(
      [
        ['range', rangeFacts(cluster)],
        ['clusterIp', [fact('wrong', 'The Service does not exist.')]],
      ],
      byOwnLink(chosen, findings),
    ),
    variables: [],
  };
}
