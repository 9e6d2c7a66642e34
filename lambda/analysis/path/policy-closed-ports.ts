// The ports of a Service to which policies admit nobody, and the signs that this is a mistake.
import type { NetworkPolicy, Pod, PolicyPort, ServicePort } from '../../inputs';
import { groupBy, groupByEach, memoize, perLongList, remembered } from '../../model';
import type { Cluster } from '../cluster';
import { declaredPort } from '../endpoints/ports';
import type { SelectorService } from '../services/services';
import { isJob } from '../workloads/pods';
import { candidatesIn } from '../workloads/workloads';
import { groupsIsolating, type PolicyGroup } from './policy-index';
import { anyOf, type Destination } from './policy-match';
import { peerMiss, peersOfRule, type PlacedPeer, type SelectorMiss } from './policy-near-miss';
import { destinationKey, openingsOf, type OpenRule, type PeerInput } from './policy-peers';
import type { RuleRef } from './policy-verdict';

type Input = 'networkPolicies' | 'services' | PeerInput;

export interface ClosedPort {
  port: ServicePort;
  /** One of the Service's Pods, and the number that the target port has there. */
  pod: Pod;
  target: number;
  groups: readonly PolicyGroup[];
  /** The rules that open the port, though to nobody who is known to exist. */
  open: OpenRule[];
  /** False if one of their peers may exist in what was not read. */
  isCertain: boolean;
}

/** Istio's ambient mode and Linkerd carry a Pod's traffic to these ports, whichever port it is for. */
const TUNNEL_PORTS = ['15008/TCP', '4143/TCP'];

/** One Pod for each set of policies and ports. Services with equal selectors share the list of Pods, and so this. */
const samplerOf = memoize((cluster: Cluster<Input>) =>
  memoize((pods: readonly Pod[]): Pod[] => {
    const servers = pods.some((pod) => !isJob(pod)) ? pods.filter((pod) => !isJob(pod)) : pods;
    if (servers[0] && groupsIsolating(cluster, servers[0], 'ingress').length === 0) return [];
    return [...groupBy(servers, (pod) => groupsIsolating(cluster, pod, 'ingress')).values()].flatMap((alike) => [
      ...new Map(alike.map((pod) => [pod.ports.map(({ name, port }) => `${name ?? ''}:${port}`).join(), pod])).values(),
    ]);
  }),
);

const knownOpenings = remembered<OpenRule[]>();

function closedOn(cluster: Cluster<Input>, pod: Pod, port: ServicePort, target: number): ClosedPort | undefined {
  const groups = groupsIsolating(cluster, pod, 'ingress');
  const destination: Destination = { to: pod, port: target, protocol: port.protocol };
  const anybody = anyOf(groups, (group) => openingsOf(cluster, group, destination).anybody);
  if (groups.length === 0 || anybody) return undefined;
  if (groups.some((group) => TUNNEL_PORTS.some((tunnel) => listingsOf(group).has(tunnel)))) return undefined;
  const open = knownOpenings(groups, destinationKey(destination), () =>
    groups.flatMap((group) => openingsOf(cluster, group, destination).open),
  );
  return { port, pod, target, groups, open, isCertain: anybody === false };
}

/** A port counts only if it is closed on every Pod that has it. */
export function closedPortsOf(cluster: Cluster<Input>, service: SelectorService): ClosedPort[] {
  const samples = samplerOf(cluster)(candidatesIn(cluster, service.namespace).select(service.selector));
  return service.ports.flatMap((port) => {
    const closed = samples.flatMap((pod) => {
      const target = typeof port.targetPort === 'number' ? port.targetPort : declaredPort(pod, port)?.port;
      return target === undefined ? [] : [closedOn(cluster, pod, port, target)];
    });
    return (closed.every(Boolean) && closed[0]) || [];
  });
}

export type PortListing = RuleRef & { listed: PolicyPort };

/** A group's ingress rules by each port that they name, such as "443/TCP" or "https/TCP". */
const listingsOf = memoize(({ policies }: PolicyGroup) =>
  groupByEach(
    policies.flatMap((policy) =>
      (policy.ingress ?? []).flatMap(({ ports }, rule) =>
        ports.map((listed): PortListing => ({ policy, rule, listed })),
      ),
    ),
    ({ listed }) => [`${listed.port ?? ''}/${listed.protocol}`],
  ),
);

/** The rule that lists the Service's own number or name for a port, where the Pod has no port that it could mean. */
export function listingOfServicePort(
  service: SelectorService,
  { port, pod, groups }: ClosedPort,
): PortListing | undefined {
  const isOfPod = (word: string | number): boolean =>
    pod.ports.some((own) => own.protocol === port.protocol && (own.port === word || own.name === word)) ||
    service.ports.some((other) => other.protocol === port.protocol && other.targetPort === word);
  return [port.port, port.name]
    .filter((word) => word !== '' && !isOfPod(word))
    .flatMap((word) => groups.flatMap((group) => listingsOf(group).get(`${word}/${port.protocol}`)?.[0] ?? []))[0];
}

export type MistakenPeer = PlacedPeer & { policy: NetworkPolicy; miss: SelectorMiss };

/** A peer with a near miss. Manifests cannot show that a peer is absent, so there every peer must have one. */
export function mistakenPeerOf(cluster: Cluster<Input>, { open, isCertain }: ClosedPort): MistakenPeer | undefined {
  if (!isCertain && cluster.about.origin !== 'manifests') return undefined;
  const { first, areAll } = mistakenPeersIn(open, cluster);
  return isCertain || areAll ? first : undefined;
}

/** The policies of a whole namespace open the same rules to each of its Services. */
const mistakenPeersIn = perLongList(
  (open: readonly OpenRule[], cluster: Cluster<Input>) => {
    const peers = open.flatMap(({ policy, rule }) =>
      peersOfRule(policy, 'ingress', rule).map((placed) => {
        const miss = peerMiss(cluster, policy, placed.peer);
        return miss && { ...placed, policy, miss };
      }),
    );
    return { first: peers.find(Boolean), areAll: peers.every(Boolean) };
  },
  () => '',
);
