import type { Backend, Route, Service, ServicePort, TargetGroupBinding } from '../../inputs';
import { groupByEach, memoize, qualifiedName } from '../../model';
import type { Cluster } from '../cluster';

/** The AWS Load Balancer Controller's TargetGroupBindings, and those of EKS Auto Mode. */
export const BINDING_INPUTS = ['targetGroupBindings', 'autoModeBindings'] as const;
export type BindingInput = (typeof BINDING_INPUTS)[number];

export const bindingsOf = (cluster: Cluster<BindingInput>): TargetGroupBinding[] =>
  BINDING_INPUTS.flatMap((input) => cluster[input]);

const bindingsByService = memoize((cluster: Cluster<BindingInput>) =>
  groupByEach(bindingsOf(cluster), ({ backends }) => backends.map(qualifiedName)),
);

export const bindingsTo = (cluster: Cluster<BindingInput>, service: Service): TargetGroupBinding[] =>
  bindingsByService(cluster).get(qualifiedName(service)) ?? [];

/** The Service's port that a binding names. The controller takes the first match, whatever its protocol. */
export const portBoundBy = ({ port }: Backend, service: Service): ServicePort | undefined =>
  service.ports.find((candidate) => candidate.port === port || candidate.name === port);

/** The controller made this binding for an Ingress, a Service or a Gateway, and would undo an edit to it. */
export const isMadeByController = ({ kind, labels }: Route): boolean =>
  kind === 'TargetGroupBinding' && Object.keys(labels).some((key) => /\/stack(-name)?$/.test(key));
