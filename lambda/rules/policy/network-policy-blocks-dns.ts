import type { Cluster } from '../../analysis/cluster';
import { dnsQuestion, dnsServersOf, reliesOnClusterDns } from '../../analysis/path/policy-dns';
import {
  caveatOf,
  ENFORCEMENT_INPUTS,
  enforcementOf,
  SEVERITY_OF_REFUSAL,
} from '../../analysis/path/policy-enforcement';
import { formatSelector, groupsIsolating, type PolicyGroup } from '../../analysis/path/policy-index';
import { anyOf } from '../../analysis/path/policy-match';
import type { PeerInput } from '../../analysis/path/policy-peers';
import { nearestFirst, type Refusal, refusalOf, ruleAdmits } from '../../analysis/path/policy-verdict';
import { makerOf } from '../../analysis/workloads/pods';
import { candidatesIn, WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { allowDnsSteps } from '../../fixes/policies';
import type { Pod } from '../../inputs';
import { groupBy, listOf, memoize, unique } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  noRuleForDns: (makers: string[], port: string) =>
    `${cannotResolve(makers, port)} This one allows other egress, but has no rule for DNS.`,
  ruleMissesDns: (makers: string[], port: string, { clause }: Refusal) =>
    `${cannotResolve(makers, port)} This one ${clause}.`,
});

const cannotResolve = (makers: string[], port: string): string =>
  `No policy lets ${listOf(makers)} reach the cluster DNS on ${port}, so every lookup times out.`;

/** The refusal that comes nearest to allowing DNS, or nothing where DNS may be allowed or all egress is denied. */
function refusalFinder(
  cluster: Cluster<'services' | PeerInput>,
): (groups: readonly PolicyGroup[]) => Refusal | undefined {
  const question = dnsQuestion(cluster);
  const judged = memoize(({ policies }: PolicyGroup) => ({
    allows: anyOf(policies, (policy) => anyOf(policy.egress ?? [], (rule) => ruleAdmits(question, policy, rule))),
    refusal: policies.map((policy) => refusalOf(question, policy)).sort(nearestFirst)[0],
  }));
  const isWide = ({ policy }: Refusal): number => Number(formatSelector(policy.podSelector) === '');
  return memoize((groups: readonly PolicyGroup[]) => {
    if (groups.some((group) => judged(group).allows !== false)) return undefined;
    // A rule that is added to a policy for the whole namespace mends every Pod at once.
    return groups
      .flatMap((group) => judged(group).refusal ?? [])
      .filter(({ reason }) => reason !== 'noRules')
      .sort((a, b) => isWide(b) - isWide(a) || nearestFirst(a, b))[0];
  });
}

export const networkPolicyBlocksDns = defineRule({
  id: 'network-policy-blocks-dns',
  severity: 'medium',
  summary: 'Egress policies allow some traffic, but not queries to the cluster DNS',
  link: 'policy',
  needs: ['networkPolicies', 'pods'],
  uses: ['services', 'namespaces', ...WORKLOAD_INPUTS],
  consults: ENFORCEMENT_INPUTS,
  onManifests: true,
  *check(cluster) {
    const [refusalFor, question, servers] = [refusalFinder(cluster), dnsQuestion(cluster), dnsServersOf(cluster)];
    const refusalOfPod = (pod: Pod): Refusal | undefined =>
      reliesOnClusterDns(cluster, pod) ? refusalFor(groupsIsolating(cluster, pod, 'egress')) : undefined;

    for (const namespace of unique(
      cluster.networkPolicies.flatMap((policy) => (policy.egress ? policy.namespace : [])),
    )) {
      yield {
        lacks: ['services', 'namespaces'],
        namespace,
        onlyIfRefused: true,
        to: 'tell which peers are the cluster DNS',
      };
      for (const [refusal, pods] of groupBy(candidatesIn(cluster, namespace).items, refusalOfPod)) {
        if (!refusal) continue;
        const { policy, rule = 0 } = refusal;
        const makers = unique(pods.map(makerOf));
        const nearest = policy.egress?.[rule];
        const isMeantForDns = nearest && question.isMeant?.(nearest);
        const message = says[isMeantForDns ? 'ruleMissesDns' : 'noRuleForDns'](makers, question.port, refusal);
        const enforcement = enforcementOf(cluster, namespace);
        yield {
          object: policy,
          field: { path: isMeantForDns ? `/spec/egress/${rule}` : '/spec/egress' },
          severity: SEVERITY_OF_REFUSAL[enforcement.state],
          message: { ...message, text: message.text + caveatOf(enforcement) },
          signature: [message.variant, refusal.reason],
          related: pods,
          evidence: { 'Pods of': makers, 'nearest rule': refusal.clause, enforcement: enforcement.clause },
          fix: allowDnsSteps(cluster.about, policy, servers),
        };
      }
    }
  },
});
