import type { Cluster } from '../../analysis/cluster';
import type { PolicyInput } from '../../analysis/path/policies';
import {
  type ClosedPort,
  closedPortsOf,
  listingOfServicePort,
  type MistakenPeer,
  mistakenPeerOf,
  type PortListing,
} from '../../analysis/path/policy-closed-ports';
import {
  caveatOf,
  ENFORCEMENT_INPUTS,
  enforcementOf,
  SEVERITY_OF_REFUSAL,
} from '../../analysis/path/policy-enforcement';
import { describePeer, describePolicyPort } from '../../analysis/path/policy-match';
import { peersOfRule } from '../../analysis/path/policy-near-miss';
import {
  DEPENDENT_INPUTS,
  type DependentInput,
  portNamedBy,
  routesOf,
  WEBHOOK_INPUTS,
} from '../../analysis/services/routes';
import { hasSelector, type SelectorService, targetPortField } from '../../analysis/services/services';
import { lastEditOf, latest } from '../../analysis/times';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { admitCallerSteps, correctPeerSteps, openTargetPortSteps } from '../../fixes/policies';
import type { Backend, KubeObject, NetworkPolicy } from '../../inputs';
import { groupBy, listOf, memoize, qualifiedName } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  opensServicePort: (closed: ClosedPort, { policy, listed }: PortListing) =>
    `${admitsNobody(closed)} The NetworkPolicy ${policy.name} opens ${describePolicyPort(listed)}, which is the Service's port, but policies see the Pod's.`,
  peerNearMiss: (closed: ClosedPort, { policy, peer, miss }: MistakenPeer) =>
    `${admitsNobody(closed)} The NetworkPolicy ${policy.name} opens it to ${describePeer(policy.namespace, peer)}, and there are none: ${miss.clause}.`,
  callerShutOut: (closed: ClosedPort, caller: KubeObject) =>
    `${admitsNobody(closed)} The ${caller.kind} ${caller.name} depends on it, and its Pods are isolated by ${listOf(someOf(closed).map(({ name }) => name))}.`,
});

const admitsNobody = ({ port, target }: ClosedPort): string =>
  `No policy admits anybody to ${target}/${port.protocol}, where the Service sends its port ${port.port}.`;

/** A namespace may have any number of policies that select all its Pods, and each finding need not list them all. */
const MOST_POLICIES = 20;
const someOf = ({ groups }: ClosedPort): NetworkPolicy[] =>
  groups.flatMap(({ policies }) => policies.slice(0, MOST_POLICIES));

interface Call {
  caller: KubeObject;
  backend: Backend;
  isFromApiServer: boolean;
}

const callsByService = memoize((cluster: Cluster<DependentInput>) => {
  const calls: Call[] = [
    ...routesOf(cluster).flatMap((caller) =>
      caller.backends.flatMap((backend) => (backend.idle ? [] : { caller, backend, isFromApiServer: false })),
    ),
    ...WEBHOOK_INPUTS.flatMap((input) => cluster[input]).flatMap((caller) =>
      caller.webhooks.flatMap(({ backend, called }) => (called ? { caller, backend, isFromApiServer: true } : [])),
    ),
    // An aggregated API that is available is being reached, whatever the policies say.
    ...cluster.apiServices.flatMap((caller) =>
      caller.available?.holds ? [] : { caller, backend: caller.backend, isFromApiServer: true },
    ),
  ];
  return groupBy(calls, ({ backend }) => qualifiedName(backend));
});

const controlPlaneNodes = memoize(
  ({ nodes }: Cluster<'nodes'>) =>
    new Set(nodes.filter(({ labels }) => 'node-role.kubernetes.io/control-plane' in labels).map(({ name }) => name)),
);

const opensToOtherNamespaces = memoize((open: ClosedPort['open']) =>
  open.some(({ policy, rule }) => peersOfRule(policy, 'ingress', rule).some(({ peer }) => peer.namespaces)),
);

type Sign = Pick<Fault, 'message' | 'signature' | 'fix' | 'since' | 'causes' | 'reachesBeyond'> & {
  caller?: KubeObject;
};

/** What shows that a closed port was not closed on purpose. */
function signOf(
  cluster: Cluster<PolicyInput | DependentInput>,
  service: SelectorService,
  closed: ClosedPort,
): Sign | undefined {
  const { about } = cluster;
  const listing = closed.isCertain ? listingOfServicePort(service, closed) : undefined;
  if (listing)
    return {
      message: says.opensServicePort(closed, listing),
      signature: [listing.policy.name],
      fix: openTargetPortSteps(about, listing, closed),
    };

  // The peer, or the policy that admits it, may be about to be created.
  const since = latest([lastEditOf(service), ...someOf(closed).map(({ createdAt }) => createdAt)]);
  const mistaken = mistakenPeerOf(cluster, closed);
  if (mistaken) {
    const fix = correctPeerSteps(about, mistaken.policy, mistaken.pointer, mistaken.miss);
    const causes = [{ rule: 'network-policy-selects-nothing', object: mistaken.policy }];
    const signature = [mistaken.policy.name, describePeer(mistaken.policy.namespace, mistaken.peer)];
    const reachesBeyond = mistaken.miss.field === 'namespaceSelector';
    return { message: says.peerNearMiss(closed, mistaken), signature, fix, since, causes, reachesBeyond };
  }

  // A Pod always admits its own Node, and so an API server that runs there.
  const isBesideApiServer = controlPlaneNodes(cluster).has(closed.pod.node ?? '');
  const caller = callsByService(cluster)
    .get(qualifiedName(service))
    ?.find(
      (call) => portNamedBy(call.backend, service) === closed.port && !(call.isFromApiServer && isBesideApiServer),
    )?.caller;
  if (!caller || !closed.isCertain) return undefined;
  return { message: says.callerShutOut(closed, caller), fix: admitCallerSteps(about, service, closed), since, caller };
}

export const networkPolicyBlocksService = defineRule({
  id: 'network-policy-blocks-service',
  severity: 'medium',
  summary: "NetworkPolicies admit nobody to a Service's target port",
  link: 'policy',
  explainsOutage: true,
  needs: ['networkPolicies', 'services', 'pods'],
  uses: ['namespaces', ...WORKLOAD_INPUTS, ...DEPENDENT_INPUTS],
  consults: ENFORCEMENT_INPUTS,
  confirm: ['networkPolicies', 'pods'],
  onManifests: true,
  *check(cluster) {
    const guarded = new Set(cluster.networkPolicies.map(({ namespace }) => namespace));
    for (const service of cluster.services.filter(hasSelector)) {
      if (!guarded.has(service.namespace)) continue;
      for (const closed of closedPortsOf(cluster, service)) {
        if (!closed.isCertain) yield { lacks: ['namespaces'], namespace: service.namespace, onlyIfRefused: true };
        const sign = signOf(cluster, service, closed);
        if (!sign) continue;
        const enforcement = enforcementOf(cluster, service.namespace);
        const policies = someOf(closed);
        yield {
          object: service,
          field: targetPortField(service, closed.port),
          part: `${closed.port.port}/${closed.port.protocol}`,
          severity: SEVERITY_OF_REFUSAL[enforcement.state],
          message: { ...sign.message, text: sign.message.text + caveatOf(enforcement) },
          related: [...policies, ...(sign.caller ? [sign.caller] : [])],
          evidence: {
            'target port': closed.target,
            policies: policies.map(({ name }) => name),
            enforcement: enforcement.clause,
          },
          signature: sign.signature,
          fix: sign.fix,
          since: sign.since,
          causes: sign.causes,
          reachesBeyond: sign.reachesBeyond === true || opensToOtherNamespaces(closed.open),
          unless: closed.open.length > 0 ? WORKLOAD_INPUTS : [],
        };
      }
    }
  },
});
