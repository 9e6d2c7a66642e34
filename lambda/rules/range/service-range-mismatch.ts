import type { Cluster } from '../../analysis/cluster';
import {
  groupsOffRange,
  hasWorkingDns,
  objectOfGroup,
  startedFrom,
  unreadGroups,
} from '../../analysis/ranges/node-groups';
import type { Claim, RangeInput } from '../../analysis/ranges/range-claims';
import { allocatesNodeCidrs, podsOfComponent, RANGE_INPUTS } from '../../analysis/ranges/range-claims';
import {
  disagrees,
  familyLackedBy,
  NO_RANGE,
  type ServiceRange,
  serviceRangeOf,
} from '../../analysis/ranges/service-range';
import { findService, KUBERNETES_SERVICE } from '../../analysis/services/services';
import { restartGroupSteps } from '../../fixes/node-groups';
import type { MoveInput } from '../../fixes/range-change';
import { alignSteps } from '../../fixes/range-sources';
import type { ControlPlanePod } from '../../inputs';
import { cidrList, covers, inRanges, listOf, parseRanges, type Range, unique } from '../../model';
import { type Cause, defineRule, type Fault, variants } from '../rule';

const says = variants({
  seedsOnly: (difference: string) =>
    `${difference} It only seeds that object, but if default/kubernetes is ever deleted, it will not come back.`,
  lacksFamily: (difference: string) =>
    `${difference} The flag decides which families a cluster has, so a Service that asks for the other family or for both is refused.`,
  serversDiffer: (difference: string) =>
    `${difference} It gives out addresses from its own range, so which one a new Service gets is a matter of chance.`,
  serverDiffers: (difference: string) =>
    `${difference} If that is really what it runs with, new Services get addresses from there.`,
  idleManager: (difference: string) => `${difference} It allocates no node CIDRs, so for now the flag does nothing.`,
  manager: (difference: string) =>
    `${difference} It keeps the wrong range free when it gives Nodes their Pod ranges, and so may give a Node addresses that belong to Services.`,
  kubeadm: (difference: string) =>
    `${difference} The next "kubeadm upgrade" or control-plane join will write that value into the flags and the certificate.`,
  otherSource: (difference: string) => `${difference} Whoever relies on it has the wrong range.`,
  nodeGroup: (difference: string) =>
    `${difference} Its Nodes work out the DNS address from that range, so their Pods cannot resolve names.`,
  nodeGroupUnharmed: (difference: string) =>
    `${difference} The DNS address of its Pods does not suffer from that, so for now it does no harm.`,
  managerNotTold: (range: ServiceRange, podRange: Range) =>
    `The controller manager is not told the service range ${cidrList(range.primary)}, which lies inside its Pod range ${podRange.cidr}, so it may give a Node addresses that belong to Services.`,
});

const SOURCES = ['serviceCidrs', 'eks', 'controlPlanePods', 'kubeadmConfig', 'nodes'] as const;

const isIdleManager = ({ source, object }: Claim): boolean =>
  source === 'controller-manager' && !allocatesNodeCidrs(object as ControlPlanePod);

function variantFor(
  range: ServiceRange,
  claim: Claim,
): Exclude<keyof typeof says, 'managerNotTold' | `nodeGroup${string}`> {
  const { decidedBy } = range;
  if (claim.source === 'controller-manager') return isIdleManager(claim) ? 'idleManager' : 'manager';
  if (claim.source === 'kubeadm') return 'kubeadm';
  if (claim.source !== 'api-server' && claim.source !== 'node-args') return 'otherSource';
  if (decidedBy.source === 'service-cidr') return familyLackedBy(range, claim) ? 'lacksFamily' : 'seedsOnly';
  return decidedBy.source === claim.source ? 'serversDiffer' : 'serverDiffers';
}

function mismatch(
  cluster: Cluster<RangeInput | MoveInput>,
  range: ServiceRange,
  claim: Claim,
  off: readonly Claim[],
): Fault {
  const sameValue = off.find(({ ranges }) => cidrList(ranges) === cidrList(claim.ranges));
  const { object } = claim;
  const apiAddress = findService(cluster, KUBERNETES_SERVICE)?.clusterIps[0] ?? '';
  // A source that still has the old range was left behind by the same change as default/kubernetes.
  const isLeftBehind = inRanges(claim.ranges, apiAddress) && !inRanges(range.all, apiAddress);
  const causes: Cause[] = [
    ...(isLeftBehind ? [{ rule: 'kubernetes-service-ip' as const }] : []),
    ...(sameValue ? [{ rule: 'service-range-mismatch' as const, object: sameValue.object }] : []),
  ];
  const difference = `The range in force is ${cidrList(range.primary)}, from ${range.decidedBy.who}, but ${claim.who} has ${cidrList(claim.ranges)}.`;
  return {
    object,
    identity: [
      claim.source,
      object.kind === 'Cluster' ? '' : object.name,
      object.uid ? '' : (object.source?.file ?? ''),
    ].join('/'),
    severity: isIdleManager(claim) ? 'low' : undefined,
    message: says[variantFor(range, claim)](difference),
    related: [KUBERNETES_SERVICE],
    evidence: { sources: range.claims.map(({ who, ranges }) => `${who}: ${cidrList(ranges)}`) },
    fix: alignSteps(cluster, range, claim),
    unless: range.overruledBy,
    causes,
  };
}

/** With no flag the controller manager keeps nothing free, which matters only if its Pod range holds the service range. */
function* unawareManagers(cluster: Cluster<RangeInput | MoveInput>, range: ServiceRange): Iterable<Fault> {
  for (const pod of podsOfComponent(cluster, 'kube-controller-manager')) {
    const holdsServices = (podRange: Range): boolean => range.primary.some((primary) => covers(podRange, primary));
    const podRange = parseRanges(pod.flags['cluster-cidr']).find(holdsServices);
    if (!pod.plain || pod.flags['service-cluster-ip-range'] !== undefined || !podRange) continue;
    yield {
      object: pod,
      severity: allocatesNodeCidrs(pod) ? undefined : 'low',
      message: says.managerNotTold(range, podRange),
      related: [KUBERNETES_SERVICE],
      evidence: { '--cluster-cidr': podRange.cidr, 'range in force': cidrList(range.primary) },
      fix: alignSteps(cluster, range, {
        source: 'controller-manager',
        who: 'the controller manager',
        object: pod,
        ranges: [],
      }),
      unless: range.overruledBy,
    };
  }
}

/** On EKS the range cannot change, but each group of Nodes is told it anew in its user data. */
function* misinformedGroups(cluster: Cluster<RangeInput | 'nodeGroups'>, range: ServiceRange): Iterable<Fault> {
  const inForce = cidrList(range.primary);
  for (const versions of groupsOffRange(cluster, range)) {
    const cidrs = unique(versions.flatMap(({ startup }) => startup.serviceCidr ?? []));
    const difference = `The range in force is ${inForce}, from ${range.decidedBy.who}, but ${startedFrom(versions)} has ${listOf(cidrs)}.`;
    const doesHarm = versions.some((group) => group.startup.dnsFrom === 'range' && !hasWorkingDns(cluster, group));
    yield {
      object: objectOfGroup(versions[0]),
      severity: doesHarm ? undefined : 'low',
      message: doesHarm ? says.nodeGroup(difference) : says.nodeGroupUnharmed(difference),
      evidence: {
        'range in force': inForce,
        'range in user data': cidrs,
        Nodes: listOf(
          versions.flatMap(({ nodes }) => nodes),
          5,
        ),
      },
      fix: restartGroupSteps(cluster, versions, { serviceCidr: inForce }),
      unless: range.overruledBy,
    };
  }
}

export const serviceRangeMismatch = defineRule({
  id: 'service-range-mismatch',
  severity: 'high',
  summary: 'Two components or settings give different service ranges',
  link: 'range',
  needs: [],
  uses: [...RANGE_INPUTS, 'nodeGroups'],
  consults: ['certificate'],
  *check(cluster) {
    const range = serviceRangeOf(cluster);
    if (!range) {
      yield NO_RANGE;
      return;
    }
    // EKS shows no control plane, so there is nothing more to compare with there.
    yield { lacks: cluster.about.platform === 'eks' ? ['serviceCidrs', 'eks'] : SOURCES, onlyIfRefused: true };

    const off = range.claims.filter((claim) => disagrees(range, claim));
    for (const claim of off) yield mismatch(cluster, range, claim, off);
    yield* unawareManagers(cluster, range);
    yield* misinformedGroups(cluster, range);
    yield* unreadGroups(cluster);
  },
});
