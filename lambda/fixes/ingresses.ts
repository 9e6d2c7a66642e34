import type { About } from '../analysis/cluster';
import type { InstanceTarget } from '../analysis/edge/ingress-classes';
import { ANNOTATIONS, type Ingress, type KubeObject } from '../inputs';
import { type FixStep, qualifiedName } from '../model';
import { kubectlOn } from './kubectl';
import { editSteps } from './managers';

export const warningSteps = (about: About, object: KubeObject): FixStep[] => [
  {
    text: 'Mend what the warning names; the controller tries again by itself.',
    command: kubectlOn(about, object, 'describe'),
  },
];

export function ipTargetSteps(
  about: About,
  ingress: Ingress,
  { service, askedBy = ingress }: InstanceTarget,
): FixStep[] {
  const setting = `${ANNOTATIONS.albTargetType}=ip`;
  return editSteps(about, askedBy, {
    text: `Have the ALB send to the Pods, which needs Pod addresses from the VPC. Otherwise make ${qualifiedName(service)} a NodePort Service.`,
    change: `set the annotation ${setting}`,
    command: kubectlOn(about, askedBy, 'annotate', '--overwrite', setting),
  });
}

/** Another class may be open to other clients, such as the internet, so a guess is not printed as a command. */
export function classSteps(about: About, ingress: Ingress, alike?: string): FixStep[] {
  const field = ingress.classByAnnotation ? 'the annotation kubernetes.io/ingress.class' : 'spec.ingressClassName';
  const install = ingress.className ? `, or install the controller for ${ingress.className}` : '';
  const text = alike
    ? `If ${alike} is the one meant, name it in ${field}.`
    : `Name one of those in ${field}${install}.`;
  return editSteps(about, ingress, { text, change: `set ${field}` });
}
