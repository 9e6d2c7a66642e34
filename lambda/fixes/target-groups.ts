// No step here registers or deregisters a target, since the controller would undo that.
import type { Cluster } from '../analysis/cluster';
import type { BoundGroup } from '../analysis/edge/target-health';
import type { Target, TargetGroup } from '../inputs/aws/target-groups';
import type { FixStep } from '../model';
import { aws } from './aws';
import { kubectl } from './kubectl';

export const describeHealthCheck = ({ healthCheck: check }: TargetGroup): string | undefined =>
  check &&
  [
    check.protocol,
    check.path,
    `on ${check.port === 'traffic-port' ? "the target's port" : `port ${check.port}`}`,
    check.codes && `for ${check.codes}`,
  ]
    .filter(Boolean)
    .join(' ');

/** Where the health check is set, which depends on what made the binding. */
function healthCheckPlace({ binding: { labels } }: BoundGroup): string {
  const madeFor = (kind: string): boolean =>
    Object.keys(labels).some((key) => key.startsWith(`${kind}.`) && key.endsWith('/stack-name'));
  if (madeFor('ingress')) return 'the annotations alb.ingress.kubernetes.io/healthcheck-* and success-codes';
  if (madeFor('service')) return "the Service's annotations service.beta.kubernetes.io/aws-load-balancer-healthcheck-*";
  return 'whatever defines the target group';
}

function adviceFor(bound: BoundGroup, { reason, port }: Target): string {
  const { group, binding } = bound;
  const checked = Number(group.healthCheck?.port) || port;
  const targets = binding.targetType === 'instance' ? 'Nodes' : 'Pods';
  const check = describeHealthCheck(group);
  const correct = `${check ? `The health check asks ${check}. ` : ''}If it is wrong, correct it in ${healthCheckPlace(bound)}.`;
  switch (reason) {
    case 'Target.ResponseCodeMismatch':
      return `The ${targets} answer, but not with a code that the health check takes. ${correct}`;
    case 'Target.Timeout':
      return `Let the load balancer reach port ${checked ?? ''} through the security groups of the ${targets}, and through any NetworkPolicy.`;
    case 'Target.NotInUse':
      return group.hasLoadBalancer === false
        ? 'Forward a listener to the group, or remove the binding if nothing needs it.'
        : `Give the load balancer a subnet in each zone that has ${targets}, and check that a listener forwards to the group.`;
    default:
      return `Check that the ${targets} listen on port ${checked ?? ''} and that their security groups admit the load balancer. ${correct}`;
  }
}

export const healthSteps = (cluster: Cluster<'eks'>, bound: BoundGroup, target: Target): FixStep[] => [
  { text: adviceFor(bound, target) },
  {
    text: "See each target's state.",
    command: aws(cluster, 'elbv2', 'describe-target-health', '--target-group-arn', bound.group.arn ?? bound.group.id),
  },
];

/** For a group that the controller has not kept up to date. */
export function controllerSteps({ about }: Cluster, { binding }: BoundGroup): FixStep[] {
  const resource = `targetgroupbindings.${binding.group}`;
  return [
    {
      text: "Read the binding's events, which say why it is not kept up to date.",
      command: kubectl(about, binding.namespace, 'describe', resource, binding.name),
    },
    binding.group === 'eks.amazonaws.com'
      ? {
          text: "EKS Auto Mode registers the targets. Look in CloudTrail for calls of the cluster's role that were denied.",
        }
      : {
          text: 'If there are none, check that the AWS Load Balancer Controller runs, and look in its log for denied or throttled calls.',
          command: kubectl(
            about,
            'kube-system',
            'logs',
            '-l',
            'app.kubernetes.io/name=aws-load-balancer-controller',
            '--tail',
            '100',
          ),
        },
  ];
}
