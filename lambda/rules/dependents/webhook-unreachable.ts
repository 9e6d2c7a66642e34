import { type Cluster } from '../../analysis/cluster';
import { listOnce } from '../../analysis/lists';
import { apiServerCalls, type Attempt, attemptsAt, destinationOf } from '../../analysis/network/api-server-calls';
import { controlPlaneOf, type ReachInput } from '../../analysis/network/control-plane-reach';
import { isEks } from '../../analysis/network/vpc';
import { WEBHOOK_INPUTS } from '../../analysis/services/routes';
import { serviceRef } from '../../analysis/services/services';
import { admitControlPlaneSteps } from '../../fixes/webhooks';
import { type Backend } from '../../inputs';
import { MOST_RELATED, qualifiedName, remembered, type Severity, unique } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  closed: (target: string, { pod, address, port, holder }: Attempt & { verdict: 'closed' }, effect: string) =>
    `EKS's control plane cannot reach ${target}: ${pod.name} is at ${address}, where no security group (${holder.groupIds.join(', ')}) admits TCP port ${port} from it. ${effect}`,
  outside: (target: string, { pod, address }: Attempt, effect: string) =>
    `EKS's control plane cannot reach ${target}: ${pod.name} is at ${address}, which is in neither the VPC nor a hybrid network. ${effect}`,
});

const EFFECTS: Partial<Record<Severity, string>> = {
  high: 'Requests that need it wait, and then fail.',
  medium: 'Its failurePolicy is Ignore, so requests wait, and then go through without it.',
  low: 'Nothing calls it at present.',
};

interface Outcome extends Pick<Fault, 'evidence' | 'fix'> {
  attempts: Attempt[];
  failed: Attempt[];
  /** The verdicts, if none of them is sure. */
  doubts: Set<Attempt['verdict']>;
}

function outcomeAt(cluster: Cluster<ReachInput | 'services' | 'endpointSlices' | 'pods'>, backend: Backend): Outcome {
  const attempts = attemptsAt(cluster, backend);
  const failed = attempts.filter(({ verdict }) => verdict === 'closed' || verdict === 'outside');
  const isUnsure = attempts.every(({ verdict }) => verdict === 'unknown' || verdict === 'routed');
  return {
    attempts,
    failed,
    doubts: new Set(isUnsure ? attempts.map(({ verdict }) => verdict) : []),
    evidence: {
      Service: qualifiedName(backend),
      unreachable: failed.map(({ pod, address, port }) => `${pod.name} (${address}, port ${port})`),
      interfaces: unique(failed.flatMap((attempt) => (attempt.verdict === 'closed' ? attempt.holder.id : []))),
      "control plane's groups": controlPlaneOf(cluster).groupIds,
    },
    fix: admitControlPlaneSteps(cluster, failed),
  };
}

/** Any number of webhooks may call one Service. */
const knownOutcomes = remembered<Outcome>();

export const webhookUnreachable = defineRule({
  id: 'webhook-unreachable',
  severity: 'high',
  summary: "EKS's control plane cannot reach the Pods behind a webhook or an APIService",
  link: 'dependents',
  needs: ['eks', 'vpc', 'subnets', 'networkInterfaces', 'securityGroups', 'services', 'endpointSlices', 'pods'],
  judges: [...WEBHOOK_INPUTS, 'apiServices'],
  uses: ['prefixLists', 'namespaces'],
  consults: ['routeTables'],
  applies: isEks,
  *check(cluster) {
    const undescribed: string[] = [];
    const routed: string[] = [];
    for (const { object, backend, what, severity, since } of apiServerCalls(cluster)) {
      const { attempts, failed, doubts, evidence, fix } = knownOutcomes(cluster, destinationOf(backend), () =>
        outcomeAt(cluster, backend),
      );
      const [first] = failed;
      if (severity !== 'low' && doubts.has('unknown')) undescribed.push(qualifiedName(backend));
      if (severity !== 'low' && doubts.has('routed')) routed.push(qualifiedName(backend));
      if (!first) continue;
      const isTotal = failed.length === attempts.length;
      const share = isTotal ? '' : `${failed.length} of the ${attempts.length} Pods of `;
      const target = `${share}${qualifiedName(backend)}, which serves ${what}`;
      const keepsSeverity = isTotal || severity === 'low';
      const effect = keepsSeverity ? (EFFECTS[severity] ?? '') : 'Calls that go there time out.';
      yield {
        object,
        part: destinationOf(backend),
        severity: keepsSeverity ? severity : 'medium',
        message: first.verdict === 'closed' ? says.closed(target, first, effect) : says.outside(target, first, effect),
        related: [serviceRef(backend), ...failed.slice(0, MOST_RELATED).map(({ pod }) => pod)],
        evidence,
        fix,
        since,
        namespaces: [backend.namespace],
        unless: ['namespaces'],
      };
    }
    if (undescribed.length > 0) {
      yield {
        skip: `EC2 did not describe the interfaces, security groups or prefix lists of the Pods behind ${listOnce(undescribed)}.`,
      };
    }
    if (routed.length > 0) {
      yield {
        skip: `The Pods behind ${listOnce(routed)} are outside the VPC. The control plane follows the VPC's routes (controlPlaneEgressMode), and whether those lead there cannot be seen.`,
      };
    }
  },
});
