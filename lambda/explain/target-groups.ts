// A Service's target groups, as far as AWS was asked about them.
import {
  awsReason,
  type BoundGroup,
  boundGroupOf,
  compareTargets,
  countOf,
  describeStates,
  keyOfTarget,
  typicalOf,
} from '../analysis/edge/target-health';
import { namesOf } from '../analysis/workloads/pods';
import { describeHealthCheck } from '../fixes/target-groups';
import type { TargetGroupBinding } from '../inputs';
import { isFailing } from '../inputs/aws/target-groups';
import { listOf } from '../model';
import { type Fact, fact, unseen, type WholeCluster } from './link';

function healthFacts(cluster: WholeCluster, bound: BoundGroup): Fact[] {
  const { name, group } = bound;
  if (group.unread) return [fact('unknown', `Not read: the targets of ${name}, since ${group.unread}.`)];
  if (group.missing) return [fact('wrong', `AWS has no target group ${name}.`)];
  const { healthy, unregistered, failing, strangers, mayBeFewer } = compareTargets(cluster, bound);
  // A Pod behind the controller's readiness gate is unready because its target fails, so AWS's reason is the cause.
  const ofUnready = healthy.length === 0 && failing.length === 0 ? group.targets.filter(isFailing) : [];
  const typical = typicalOf([...failing.map(({ target }) => target), ...ofUnready]);
  const check = describeHealthCheck(group);
  const facts = [fact(healthy.length > 0 ? 'ok' : 'doubtful', `The targets of ${name}: ${describeStates(group)}.`)];
  if (unregistered.length > 0 && !mayBeFewer)
    facts.push(fact('doubtful', `It lacks ${countOf(bound, unregistered)}: ${listOf(namesOf(unregistered))}.`));
  const names = listOf([...namesOf(failing), ...ofUnready.map(keyOfTarget)]);
  if (typical) facts.push(fact(failing.length > 0 ? 'wrong' : 'doubtful', `Of ${names}, ${awsReason(typical)}`));
  if (typical && check) facts.push(fact('info', `Its health check asks ${check}.`));
  if (strangers.length > 0)
    facts.push(
      fact('doubtful', `It holds targets that are not this Service's: ${listOf(strangers.map(keyOfTarget))}.`),
    );
  return facts;
}

export function targetGroupFacts(cluster: WholeCluster, binding: TargetGroupBinding): Fact[] {
  if (!cluster.about.saw('targetGroups') && cluster.about.origin === 'live')
    return [unseen('targetGroups', 'Whether its targets are healthy is not known.')];
  if (cluster.targetGroups.length === 0)
    return [fact('info', 'AWS was not asked about its targets. On a live cluster, --aws does that.')];
  const bound = boundGroupOf(cluster, binding);
  return bound ? healthFacts(cluster, bound) : [];
}
