// Which controller an Ingress is meant for.
import { ANNOTATIONS, type Ingress, type IngressClass, type Service } from '../../inputs';
import { memoize } from '../../model';
import type { Cluster } from '../cluster';
import { findService } from '../services/services';
import { lookAlikeFinder } from '../workloads/look-alikes';

const ALB_CONTROLLER = 'ingress.k8s.aws/alb';
const AUTO_MODE_CONTROLLER = 'eks.amazonaws.com/alb';

/** The default class is also filed under the empty name. */
const classesByName = memoize(({ ingressClasses }: Cluster<'ingressClasses'>) => {
  const entries = ingressClasses.flatMap((each) =>
    (each.isDefault ? ['', each.name] : [each.name]).map((name) => [name, each] as const),
  );
  return new Map(entries);
});

export const classOf = (cluster: Cluster<'ingressClasses'>, { className = '' }: Ingress): IngressClass | undefined =>
  classesByName(cluster).get(className);

export const classNamesOf = memoize(({ ingressClasses }: Cluster<'ingressClasses'>) =>
  ingressClasses.map(({ name }) => name),
);

export const lookAlikeClasses = memoize((cluster: Cluster<'ingressClasses'>) => lookAlikeFinder(classNamesOf(cluster)));

const classesWithAddresses = memoize(
  ({ ingresses }: Cluster<'ingresses'>) =>
    new Set(ingresses.filter(({ loadBalancer = [] }) => loadBalancer.length > 0).map(({ className }) => className)),
);

/** Another Ingress of its class has an address, so a controller serves that class and writes status. */
export const hasServedPeer = (cluster: Cluster<'ingresses'>, { className }: Ingress): boolean =>
  classesWithAddresses(cluster).has(className);

/** The AWS Load Balancer Controller takes the annotation "alb" without any IngressClass. */
const controllerOf = (cluster: Cluster<'ingressClasses'>, ingress: Ingress): string | undefined =>
  classOf(cluster, ingress)?.controller ?? (ingress.className === 'alb' ? ALB_CONTROLLER : undefined);

export const isForAlb = (cluster: Cluster<'ingressClasses'>, ingress: Ingress): boolean =>
  [ALB_CONTROLLER, AUTO_MODE_CONTROLLER].includes(controllerOf(cluster, ingress) ?? '');

export const isForAutoMode = (cluster: Cluster<'ingressClasses'>, ingress: Ingress): boolean =>
  controllerOf(cluster, ingress) === AUTO_MODE_CONTROLLER;

/** F5's controller has "nginx" in its name too, but not "ingress-nginx". Without the class, its name must do. */
export const isForIngressNginx = (cluster: Cluster<'ingressClasses'>, ingress: Ingress): boolean =>
  controllerOf(cluster, ingress)?.includes('ingress-nginx') ?? ingress.className?.includes('nginx') ?? false;

export interface InstanceTarget {
  service: Service;
  /** The object whose annotation asks for instance targets. Without one, that is the controller's default. */
  askedBy?: Service | Ingress;
}

/** A ClusterIP Service behind an ALB that sends to node ports. The Service's annotation overrules the Ingress's. */
export function instanceTargetWithoutNodePort(
  cluster: Cluster<'services' | 'ingressClasses'>,
  ingress: Ingress,
): InstanceTarget | undefined {
  // A class's parameters may set the target type, and are not read.
  if (!isForAlb(cluster, ingress) || classOf(cluster, ingress)?.hasParameters) return undefined;
  for (const backend of ingress.backends) {
    const service = findService(cluster, backend);
    if (service?.type !== 'ClusterIP') continue;
    const askedBy = [service, ingress].find(({ annotations }) => annotations?.[ANNOTATIONS.albTargetType]);
    const byDefault = isForAutoMode(cluster, ingress) ? undefined : 'instance';
    if ((askedBy?.annotations?.[ANNOTATIONS.albTargetType] ?? byDefault) === 'instance') return { service, askedBy };
  }
  return undefined;
}
