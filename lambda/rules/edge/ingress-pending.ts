import type { Cluster } from '../../analysis/cluster';
import {
  classNamesOf,
  classOf,
  hasServedPeer,
  type InstanceTarget,
  instanceTargetWithoutNodePort,
  isForAlb,
  isForAutoMode,
  lookAlikeClasses,
} from '../../analysis/edge/ingress-classes';
import { controllerWarningsOf } from '../../analysis/edge/warnings';
import { weighLack } from '../../analysis/manifests';
import { classSteps, ipTargetSteps, warningSteps } from '../../fixes/ingresses';
import { kubectlOn } from '../../fixes/kubectl';
import { ANNOTATIONS, type Ingress, type WarningEvent } from '../../inputs';
import { listOf, qualifiedName, withoutFigures } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  warned: ({ reason, message }: WarningEvent) => `It has no address. The latest warning is ${reason}: "${message}"`,
  instanceMode: ({ service, askedBy }: InstanceTarget, warning?: WarningEvent) =>
    `It gets no address: its ALB ${askedBy ? 'is told to send' : 'by default sends'} to node ports, and the ClusterIP Service ${qualifiedName(service)} has none.${warning ? ` The latest warning is ${warning.reason}: "${warning.message}"` : ''}`,
  noSuchClass: (name: string, known: readonly string[], excuse?: string) =>
    `It ${excuse === undefined ? 'has' : 'would get'} no address, and no IngressClass is named ${name}. There ${known.length > 1 ? 'are' : 'is'} only ${listOf(known)}.${excuse ? ` ${excuse}` : ''}`,
  noDefaultClass: (known: readonly string[]) =>
    `It has no address and names no class, and no IngressClass is the default. There ${known.length > 1 ? 'are' : 'is'} ${listOf(known)}.`,
  unexplained: () => 'It has no address, though its controller gives one. No warning event says why.',
});

type Inputs = Cluster<'ingresses' | 'ingressClasses' | 'ingressEvents' | 'services'>;
type Sign = Pick<Fault, 'message' | 'field' | 'fix' | 'severity' | 'signature' | 'shownBy' | 'causes'>;

function missingClassSign(cluster: Inputs, ingress: Ingress): Sign | undefined {
  const { about } = cluster;
  const { className = '' } = ingress;
  const known = classNamesOf(cluster);
  const isDraft = about.origin === 'manifests';
  if (known.length === 0 || classOf(cluster, ingress) || hasServedPeer(cluster, ingress)) return undefined;
  const [alike] = lookAlikeClasses(cluster)(className);
  const sign = { severity: 'medium', fix: classSteps(about, ingress, alike), shownBy: ['ingressClasses'] } as const;
  if (className === '') return isDraft ? undefined : { ...sign, message: says.noDefaultClass(known) };
  const weight = isDraft ? weighLack(about, { hasOthers: true, hasNearMiss: alike !== undefined }) : undefined;
  const message = says.noSuchClass(className, known, weight && (weight.excuse ?? ''));
  const field = { path: '/spec/ingressClassName' };
  return { ...sign, severity: weight?.severity ?? 'medium', message, field, signature: [className] };
}

/** Many controllers write no status, so a missing address counts only beside one of these. */
function secondSignOf(cluster: Inputs, ingress: Ingress): Sign | undefined {
  const { about } = cluster;
  const isDraft = about.origin === 'manifests';
  const [warning] = controllerWarningsOf(cluster.ingressEvents, ingress);
  const target = instanceTargetWithoutNodePort(cluster, ingress);
  // A flag of the controller may change the default, so that alone gives way to a warning about something else.
  const isDefaultInDoubt = isDraft || (warning !== undefined && !/NodePort|port is empty/.test(warning.message));
  if (target && (target.askedBy || !isDefaultInDoubt)) {
    const fix = ipTargetSteps(about, ingress, target);
    const annotation = `/metadata/annotations/${ANNOTATIONS.albTargetType.replaceAll('/', '~1')}`;
    const field = target.askedBy === ingress ? { path: annotation } : { path: '/spec', holding: target.service.name };
    return { message: says.instanceMode(target, warning), field, fix, shownBy: ['services', 'ingressClasses'] };
  }
  if (warning) {
    return {
      message: says.warned(warning),
      signature: [warning.reason, withoutFigures(warning.message)],
      fix: warningSteps(about, ingress),
      shownBy: ['ingressEvents'],
      causes: [{ rule: 'route-backend-missing', object: ingress }],
    };
  }
  const missingClass = missingClassSign(cluster, ingress);
  if (missingClass || isDraft || !(isForAlb(cluster, ingress) || hasServedPeer(cluster, ingress))) return missingClass;
  const text = isForAutoMode(cluster, ingress)
    ? "EKS Auto Mode makes this load balancer from outside the cluster. Check the subnets' tags, and look in CloudTrail for calls of the cluster's role that were denied."
    : 'Check that the controller for its class is running, and read its log.';
  const fix = [{ text, command: kubectlOn(about, ingress, 'describe') }];
  return { severity: 'low', message: says.unexplained(), fix, shownBy: ['ingressClasses'] };
}

export const ingressPending = defineRule({
  id: 'ingress-pending',
  severity: 'high',
  summary: 'An Ingress has no address',
  link: 'edge',
  needs: ['ingresses'],
  consults: ['ingressClasses', 'ingressEvents', 'services'],
  needsEdition: 2,
  onManifests: true,
  quietWhileAsleep: true,
  *check(cluster) {
    const pending = cluster.ingresses.filter(({ loadBalancer, deletedAt }) => loadBalancer?.length === 0 && !deletedAt);
    for (const ingress of pending) {
      const sign = secondSignOf(cluster, ingress);
      if (!sign || sign.severity === 'low') {
        const { namespace } = ingress;
        yield {
          lacks: ['ingressClasses', 'ingressEvents'],
          to: 'tell why an Ingress has no address',
          onlyIfRefused: true,
          namespace,
        };
      }
      if (sign)
        yield {
          object: ingress,
          evidence: { class: ingress.className || undefined },
          since: ingress.createdAt,
          ...sign,
        };
    }
  },
});
