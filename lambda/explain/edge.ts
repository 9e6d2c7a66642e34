// What lies outside the Service, on the way in from a load balancer.
import { bindingsTo } from '../analysis/services/bindings';
import type { Service, TargetGroupBinding } from '../inputs';
import { qualifiedName } from '../model';
import { type Fact, fact, type WholeCluster } from './link';
import { routeFacts } from './routes';
import { targetGroupFacts } from './target-groups';

function bindingFact(binding: TargetGroupBinding): Fact {
  const group = binding.targetGroupName ?? binding.targetGroupArn?.split('/')[1] ?? 'that it names';
  const targets = binding.targetType === 'instance' ? 'Nodes' : 'endpoints';
  return fact('info', `${binding.kind} ${qualifiedName(binding)} registers ${targets} in the target group ${group}.`);
}

export function edgeFacts(cluster: WholeCluster, service: Service): Fact[] {
  const facts = [
    ...routeFacts(cluster, service),
    ...bindingsTo(cluster, service).flatMap((binding) => [bindingFact(binding), ...targetGroupFacts(cluster, binding)]),
  ];
  return facts.length > 0 ? facts : [fact('info', 'No route or target group leads to it.')];
}
