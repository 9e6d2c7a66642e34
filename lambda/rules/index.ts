import { apiserverCertSan } from './cluster-ip/apiserver-cert-san';
import { clusterDnsIp } from './cluster-ip/cluster-dns-ip';
import { clusterIpOutOfRange } from './cluster-ip/cluster-ip-out-of-range';
import { duplicateClusterIp } from './cluster-ip/duplicate-cluster-ip';
import { externalNameIsIp } from './cluster-ip/external-name-is-ip';
import { kubernetesServiceIp } from './cluster-ip/kubernetes-service-ip';
import { apiserviceBackendDown } from './dependents/apiservice-backend-down';
import { externalIpConflict } from './dependents/external-ip-conflict';
import { loadBalancerTargets } from './edge/load-balancer-targets';
import { eksNetworkHealth } from './range/eks-network-health';
import { loadBalancerPending } from './dependents/load-balancer-pending';
import { monitorTargetMissing } from './dependents/monitor-target-missing';
import { routeBackendMissing } from './dependents/route-backend-missing';
import { webhookBackendDown } from './dependents/webhook-backend-down';
import { webhookUnreachable } from './dependents/webhook-unreachable';
import { externalNameUnresolvable } from './dns/external-name-unresolvable';
import { hostNetworkDns } from './dns/host-network-dns';
import { serviceReferenceMissing } from './dns/service-reference-missing';
import { statefulsetServiceName } from './dns/statefulset-service-name';
import { ingressPending } from './edge/ingress-pending';
import { loadBalancerFailing } from './edge/load-balancer-failing';
import { routeNotAccepted } from './edge/route-not-accepted';
import { apiEndpointMismatch } from './endpoints/api-endpoint-mismatch';
import { clusterAsleep } from './endpoints/cluster-asleep';
import { endpointControllerStalled } from './endpoints/endpoint-controller-stalled';
import { endpointIsClusterIp } from './endpoints/endpoint-is-cluster-ip';
import { endpointSliceOrphaned } from './endpoints/endpoint-slice-orphaned';
import { endpointsControllerIsOff } from './endpoints/endpoints-controller-off';
import { endpointsMissingPod } from './endpoints/endpoints-missing-pod';
import { endpointsNotMirrored } from './endpoints/endpoints-not-mirrored';
import { endpointsStale } from './endpoints/endpoints-stale';
import { endpointsTruncated } from './endpoints/endpoints-truncated';
import { endpointsUnusable } from './endpoints/endpoints-unusable';
import { localPolicyGap } from './endpoints/local-policy-gap';
import { selectorlessNoEndpoints } from './endpoints/selectorless-no-endpoints';
import { networkPolicyBlocksDns } from './policy/network-policy-blocks-dns';
import { networkPolicyBlocksService } from './policy/network-policy-blocks-service';
import { networkPolicySelectsNothing } from './policy/network-policy-selects-nothing';
import { topologyRoutingInactive } from './endpoints/topology-routing-inactive';
import { endpointPortMismatch } from './ports/endpoint-port-mismatch';
import { targetPortMismatch } from './ports/target-port-mismatch';
import { targetPortUnresolved } from './ports/target-port-unresolved';
import { serviceNotProxied } from './proxy/service-not-proxied';
import { kubeProxyConfig } from './proxy/kube-proxy-config';
import { kubeProxyMissing } from './proxy/kube-proxy-missing';
import { serviceFeatureDeprecated } from './proxy/service-feature-deprecated';
import { nodePortCapacity } from './range/node-port-capacity';
import { serviceCidrNotReady } from './range/service-cidr-not-ready';
import { serviceRangeCapacity } from './range/service-range-capacity';
import { serviceRangeMismatch } from './range/service-range-mismatch';
import { serviceRangeOverlap } from './range/service-range-overlap';
import { serviceRangeRouteOverlap } from './range/service-range-route-overlap';
import { serviceRangeUnusable } from './range/service-range-unusable';
import { subnetCapacity } from './range/subnet-capacity';
import { duplicatePodIp } from './selector/duplicate-pod-ip';
import { endpointsMostlyUnready } from './selector/endpoints-mostly-unready';
import { ipFamilyMismatch } from './selector/ip-family-mismatch';
import { noReadyEndpoints } from './selector/no-ready-endpoints';
import { selectorMatchesNoPods } from './selector/selector-matches-no-pods';
import { selectorTooBroad } from './selector/selector-too-broad';
import { unreadyPodsPublished } from './selector/unready-pods-published';
import { siblingDiffers } from './siblings/sibling-differs';
import { apiHostOverride } from './variables/api-host-override';
import { kubernetesEnvShadowed } from './variables/kubernetes-env-shadowed';
import { serviceLinksOversize } from './variables/service-links-oversize';

export const RULES = [
  kubernetesServiceIp,
  kubernetesEnvShadowed,
  clusterIpOutOfRange,
  serviceRangeMismatch,
  apiserverCertSan,
  serviceRangeOverlap,
  serviceRangeCapacity,
  nodePortCapacity,
  duplicateClusterIp,
  serviceCidrNotReady,
  serviceRangeUnusable,
  apiEndpointMismatch,
  kubeProxyMissing,
  kubeProxyConfig,
  serviceFeatureDeprecated,
  clusterDnsIp,
  selectorMatchesNoPods,
  selectorlessNoEndpoints,
  targetPortUnresolved,
  noReadyEndpoints,
  endpointsMostlyUnready,
  unreadyPodsPublished,
  endpointsMissingPod,
  endpointsStale,
  endpointControllerStalled,
  endpointsControllerIsOff,
  endpointSliceOrphaned,
  endpointsNotMirrored,
  endpointsTruncated,
  endpointPortMismatch,
  endpointIsClusterIp,
  endpointsUnusable,
  serviceNotProxied,
  selectorTooBroad,
  ipFamilyMismatch,
  // Its finding may be a mere suspicion, so the rules above come first as the cause of an outage.
  targetPortMismatch,
  localPolicyGap,
  topologyRoutingInactive,
  duplicatePodIp,
  externalNameIsIp,
  externalNameUnresolvable,
  serviceReferenceMissing,
  statefulsetServiceName,
  hostNetworkDns,
  externalIpConflict,
  loadBalancerPending,
  networkPolicyBlocksService,
  networkPolicyBlocksDns,
  networkPolicySelectsNothing,
  clusterAsleep,
  webhookBackendDown,
  apiserviceBackendDown,
  routeBackendMissing,
  routeNotAccepted,
  ingressPending,
  loadBalancerFailing,
  monitorTargetMissing,
  apiHostOverride,
  serviceLinksOversize,
  serviceRangeRouteOverlap,
  subnetCapacity,
  webhookUnreachable,
  loadBalancerTargets,
  eksNetworkHealth,
];

/** These compare clusters with each other. */
export const SIBLING_RULES = [siblingDiffers];

export const ALL_RULES = [...RULES, ...SIBLING_RULES];

export type RuleId = (typeof ALL_RULES)[number]['id'];
export const RULE_IDS: readonly RuleId[] = ALL_RULES.map(({ id }) => id);
