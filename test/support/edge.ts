// Objects that stand between a load balancer and a Service.
import { ingress, type Json, minutesAgo, object, warning } from './objects';

export const SERVED = { loadBalancer: { ingress: [{ hostname: 'lb.example' }] } };

export function ingressOf(id: string, name: string, { className, metadata, status }: Json = {}) {
  const { spec } = ingress(id, name);
  return object('Ingress', id, { metadata, status, spec: { ...spec, ingressClassName: className } });
}

export const ingressClass = (name: string, controller = 'example.com/proxy', rest: Json = {}) =>
  object('IngressClass', name, { spec: { controller, ...rest } });

/** By default it has recurred for an hour, and until just now. */
export function controllerWarning(kind: string, id: string, reason: string, rest: Json = {}) {
  const event = warning(id, reason, 'AccessDenied', rest.lastTimestamp);
  return {
    ...event,
    involvedObject: { kind, name: id.split('/')[1] },
    count: 9,
    firstTimestamp: minutesAgo(60),
    ...rest,
  };
}

export const gateway = (id: string, status?: Json) =>
  object('Gateway', id, {
    metadata: { generation: 2 },
    spec: { gatewayClassName: 'proxy', listeners: [{ name: 'web', port: 80, protocol: 'HTTP' }] },
    status,
  });

export const listenerStatus = (name: string, verdict: Json) => ({
  listeners: [{ name, attachedRoutes: 0, supportedKinds: [], ...verdict }],
});

export const refusal = (type: string, reason: string, observedGeneration = 2) => ({
  conditions: [{ type, status: 'False', reason, message: '', observedGeneration, lastTransitionTime: minutesAgo(120) }],
});

export const ACCEPTED = {
  conditions: refusal('Accepted', 'Accepted').conditions.map((condition) => ({ ...condition, status: 'True' })),
};

export const attachedRoute = (id: string, parentRef: Json, backendRefs: Json[], verdict?: Json) =>
  object('HTTPRoute', id, {
    metadata: { generation: 2 },
    spec: { parentRefs: [parentRef], rules: [{ backendRefs }] },
    status: verdict && { parents: [{ parentRef, controllerName: 'example.com/proxy', ...verdict }] },
  });

export const monitor = (id: string, matchLabels: Json, ports: (string | undefined)[], rest: Json = {}) =>
  object('ServiceMonitor', id, {
    spec: { selector: { matchLabels }, endpoints: ports.map((port) => ({ port })), ...rest },
  });
