import { ec2NodeClasses, kubeadmConfig, kubeletConfig } from './configs';
import { controlPlanePods } from './control-plane';
import { corefile } from './corefile';
import { endpoints, endpointSlices } from './endpoints';
import { ingressEvents, serviceEvents } from './events';
import { apiServices, crds, mutatingWebhooks, validatingWebhooks } from './extensions';
import { gateways, grpcRoutes, httpRoutes, tcpRoutes, tlsRoutes, udpRoutes } from './gateway-api';
import { ingressClasses, ingresses } from './ingresses';
import { destinationRules, serviceEntries, virtualServices } from './istio';
import { kubeProxyConfig } from './kube-proxy-config';
import { namespaces } from './namespaces';
import { networkPolicies, OTHER_POLICY_KINDS } from './network-policies';
import { nodes } from './nodes';
import { pods } from './pods';
import { serviceCidrs } from './service-cidrs';
import { serviceMonitors } from './service-monitors';
import { services } from './services';
import { autoModeBindings, targetGroupBindings } from './target-group-bindings';
import {
  cronJobs,
  daemonSets,
  deployments,
  jobs,
  replicaSets,
  replicationControllers,
  statefulSets,
} from './workloads';

export type { ListenAddress } from './listen-addresses';
export type { Condition } from './conditions';
export type { KubeadmConfig } from './configs';
export { CONTROL_PLANE_FLAGS, type ControlPlaneComponent, type ControlPlanePod } from './control-plane';
export type { NamePattern } from './corefile';
export type { Endpoint, EndpointGroup, EndpointPort, Endpoints, EndpointSlice } from './endpoints';
export type { WarningEvent } from './events';
export type { Webhook, WebhookOwner } from './extensions';
export {
  ANNOTATIONS,
  type KubeObject,
  type Labels,
  LONGEST_OWNER,
  type NamespacedObject,
  NO_LABELS,
  type RawObject,
} from './meta';
export type { NamedHost } from './host-names';
export type { NetworkPolicy, PolicyPeer, PolicyPort, PolicyRule } from './network-policies';
export type { Node } from './nodes';
export type { ContainerPort, PodTemplate } from './pod-spec';
export { NO_STATUS, type Pod } from './pods';
export { actionAnnotation } from './alb-actions';
export { type Gateway, GATEWAY_GROUP, type GatewayRoute, type Parent, type Refusal } from './gateway-api';
export type { Ingress, IngressClass } from './ingresses';
export type { DestinationRule, VirtualService } from './istio';
export type { ServiceMonitor } from './service-monitors';
export type { Backend, Route, RouteBackend } from './routes';
export type { LabelSelector } from './selectors';
export type { Service, ServicePort } from './services';
export type { TargetGroupBinding } from './target-group-bindings';
export type { Workload } from './workloads';

/** Every input that is a kind of Kubernetes object, in the order in which they are read and granted. */
export const KINDS = {
  services,
  pods,
  controlPlanePods,
  nodes,
  namespaces,
  endpoints,
  endpointSlices,
  serviceCidrs,
  deployments,
  statefulSets,
  daemonSets,
  replicaSets,
  replicationControllers,
  jobs,
  cronJobs,
  ingresses,
  ingressClasses,
  httpRoutes,
  grpcRoutes,
  tlsRoutes,
  tcpRoutes,
  udpRoutes,
  gateways,
  virtualServices,
  destinationRules,
  serviceEntries,
  serviceMonitors,
  targetGroupBindings,
  autoModeBindings,
  networkPolicies,
  ...OTHER_POLICY_KINDS,
  validatingWebhooks,
  mutatingWebhooks,
  crds,
  apiServices,
  serviceEvents,
  ingressEvents,
  kubeadmConfig,
  kubeletConfig,
  kubeProxyConfig,
  corefile,
  ec2NodeClasses,
};
