import type { Cluster } from '../../analysis/cluster';
import {
  awsReason,
  type BoundGroup,
  boundGroupOf,
  compareTargets,
  type Comparison,
  countOf,
  describeStates,
  keyOfTarget,
  type TargetInput,
  typicalOf,
} from '../../analysis/edge/target-health';
import type { Member } from '../../analysis/edge/wanted-targets';
import { BINDING_INPUTS, bindingsOf } from '../../analysis/services/bindings';
import { earliest, latest } from '../../analysis/times';
import { namesOf } from '../../analysis/workloads/pods';
import { controllerSteps, describeHealthCheck, healthSteps } from '../../fixes/target-groups';
import type { Target } from '../../inputs/aws/target-groups';
import { groupBy, listOf, plural, qualifiedName, unique } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const its = ({ name }: BoundGroup): string => `Its target group ${name}`;
const some = (bound: BoundGroup, members: Member[]): string =>
  `${countOf(bound, members)} (${listOf(namesOf(members))})`;

const says = variants({
  noGroup: (bound: BoundGroup) => `${its(bound)} does not exist, so no load balancer reaches its Pods through it.`,
  noneRegistered: (bound: BoundGroup, { readyPods }: Comparison) =>
    `${its(bound)} holds ${bound.binding.targetType === 'instance' ? 'no Node that leads to a Pod' : 'none of its Pods'}, though the Service has ${plural(readyPods.length, 'ready Pod')}.`,
  noneHealthy: (bound: BoundGroup, { readyPods }: Comparison, target: Target) =>
    `${its(bound)} has no healthy target, though the Service has ${plural(readyPods.length, 'ready Pod')}. ${awsReason(target)}`,
  notInUse: (bound: BoundGroup, target: Target) => `${its(bound)} belongs to no load balancer. ${awsReason(target)}`,
  someUnregistered: (bound: BoundGroup, members: Member[]) => `${its(bound)} lacks ${some(bound, members)}.`,
  someFailing: (bound: BoundGroup, members: Member[], target: Target) =>
    `${its(bound)} sends nothing to ${some(bound, members)}. ${awsReason(target)}`,
  strangers: (bound: BoundGroup, keys: string[]) =>
    `${its(bound)} holds ${listOf(keys)}, where this Service has no ${bound.binding.targetType === 'instance' ? 'node port' : 'endpoint'}.`,
});

const MOST_WITNESSES = 20;

type Difference = Pick<Fault, 'message' | 'fix' | 'severity' | 'since' | 'witnesses' | 'signature' | 'causes'>;

const shownBy = (members: readonly Member[]): Pick<Fault, 'since' | 'witnesses'> => ({
  since: earliest(members.map(({ readySince }) => readySince)),
  witnesses:
    members.length > 0
      ? namesOf(members.toSorted((a, b) => (a.readySince ?? 0) - (b.readySince ?? 0)).slice(0, MOST_WITNESSES))
      : undefined,
});

function nothingRegistered(cluster: Cluster, bound: BoundGroup, compared: Comparison): Difference {
  const { binding, group, port } = bound;
  const text = group.missing
    ? `Bind the Service to a target group that exists. If the controller made ${bound.name}, it makes another once its Ingress or Service changes.`
    : 'Instance targets need a node port. Make the Service a NodePort, or use the target type ip.';
  const hasOwnCause = group.missing === true || (binding.targetType === 'instance' && port.nodePort === undefined);
  return {
    message: group.missing ? says.noGroup(bound) : says.noneRegistered(bound, compared),
    fix: hasOwnCause ? [{ text }] : controllerSteps(cluster, bound),
    ...shownBy(compared.readyPods),
  };
}

function failingChecks(cluster: Cluster<'eks'>, bound: BoundGroup, compared: Comparison, target: Target): Difference {
  const { failing, healthy, isUndecided, readyPods } = compared;
  const isIdle = bound.group.hasLoadBalancer === false && target.state === 'unused';
  const isDown = healthy.length === 0 && !isUndecided && !isIdle;
  const message = isIdle
    ? says.notInUse(bound, target)
    : isDown
      ? says.noneHealthy(bound, compared, target)
      : says.someFailing(bound, failing, target);
  const { since, witnesses } = shownBy(failing);
  return {
    severity: isDown ? undefined : 'medium',
    message,
    signature: [message.variant, target.reason],
    fix: healthSteps(cluster, bound, target),
    since: latest([since, shownBy(readyPods).since]),
    witnesses,
    causes: [{ outageOf: bound.service }],
  };
}

function* differences(cluster: Cluster<'eks'>, bound: BoundGroup, compared: Comparison): Iterable<Difference> {
  const { readyPods, members, unregistered, failing, strangers, healthy, isUndecided, mayBeFewer } = compared;
  const isNoneRegistered =
    members.length > 0 ? unregistered.length === members.length : healthy.length === 0 && !isUndecided;
  if (readyPods.length > 0 && isNoneRegistered) yield nothingRegistered(cluster, bound, compared);
  else if (unregistered.length > 0 && !mayBeFewer) {
    const message = says.someUnregistered(bound, unregistered);
    yield { severity: 'medium', message, fix: controllerSteps(cluster, bound), ...shownBy(unregistered) };
  }

  const typical = typicalOf(failing.map(({ target }) => target));
  if (typical) yield failingChecks(cluster, bound, compared, typical);

  if (strangers.length === 0) return;
  const keys = strangers.map(keyOfTarget).sort();
  const shared = {
    text: 'If other clusters register their targets there, set spec.multiClusterTargetGroup in every binding of the group.',
  };
  yield {
    severity: 'medium',
    message: says.strangers(bound, keys),
    fix: [...controllerSteps(cluster, bound), shared],
    since: compared.changedAt,
    witnesses: keys.slice(0, MOST_WITNESSES),
  };
}

function* faultsOf(cluster: Cluster<TargetInput | 'eks'>, bound: BoundGroup): Iterable<Fault> {
  const { binding, service, port, group, name } = bound;
  const compared = compareTargets(cluster, bound);
  for (const difference of differences(cluster, bound, compared)) {
    yield {
      ...difference,
      // A shared group may be served from elsewhere on purpose, as while traffic moves between clusters.
      ...(compared.isShared && compared.healthy.length > 0 && { severity: 'low' }),
      object: service,
      identity: `${qualifiedName(service)}/${name}`,
      part: String(port.port),
      related: [binding],
      evidence: {
        'target group': group.arn ?? group.id,
        binding: binding.name,
        targets: describeStates(group),
        'health check': describeHealthCheck(group),
      },
      since: latest([difference.since, binding.createdAt]),
      unless: binding.targetType === 'instance' ? ['nodes'] : [],
      shownBy: binding.targetType === 'instance' ? ['nodes'] : [],
    };
  }
}

export const loadBalancerTargets = defineRule({
  id: 'load-balancer-targets',
  severity: 'high',
  summary: "A target group and its Service's ready endpoints disagree",
  link: 'edge',
  needs: ['targetGroups', 'services', 'endpointSlices'],
  judges: BINDING_INPUTS,
  consults: ['pods', 'nodes', 'eks'],
  confirm: ['targetGroups', 'endpointSlices', 'nodes'],
  awaitsController: true,
  applies: ({ platform, origin }) => platform === 'eks' && origin === 'live',
  *check(cluster) {
    const all = bindingsOf(cluster).flatMap((binding) => boundGroupOf(cluster, binding) ?? []);
    for (const [reason, alike] of groupBy(all, ({ group }) => group.unread)) {
      if (reason === undefined) for (const bound of alike) yield* faultsOf(cluster, bound);
      else {
        const skip = `It could not read the target groups ${listOf(alike.map(({ name }) => name))}: ${reason}.`;
        for (const namespace of unique(alike.map(({ service }) => service.namespace))) yield { skip, namespace };
      }
    }
  },
});
