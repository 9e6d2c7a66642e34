import { attachedRoute, controllerWarning, gateway, ingressClass, ingressOf, monitor, refusal, SERVED } from '../edge';
import type { Json } from '../objects';

const DEFAULT_CLASS = { 'ingressclass.kubernetes.io/is-default-class': 'true' };

const nameOf = (id: string) => id.replace(/.*\//, '');

/** Each is a healthy application with something before it. */
export const edgeFaults = (application: (id: string, options?: Json) => Json[]) => ({
  'ingress-pending': (id: string, isBroken: boolean) => [
    ...application(id),
    // The cluster's other Ingresses name no class.
    { ...ingressClass('proxy'), metadata: { name: 'proxy', annotations: DEFAULT_CLASS } },
    ingressOf(id, nameOf(id), isBroken ? { className: 'retired' } : { className: 'proxy', status: SERVED }),
  ],
  'route-not-accepted': (id: string, isBroken: boolean) => [
    ...application(id),
    gateway(id),
    attachedRoute(
      id,
      { name: nameOf(id) },
      [{ name: nameOf(id), port: 80 }],
      isBroken ? refusal('Accepted', 'NotAllowedByListeners') : undefined,
    ),
  ],
  'load-balancer-failing': (id: string, isBroken: boolean) => [
    ...application(id, { spec: { type: 'LoadBalancer', status: SERVED } }),
    controllerWarning('Service', id, 'FailedDeployModel', { count: isBroken ? 9 : 1 }),
  ],
  'monitor-target-missing': (id: string, isBroken: boolean) => [
    ...application(id, { spec: { metadata: { labels: { app: nameOf(id) } } } }),
    monitor(id, { app: nameOf(id) }, [isBroken ? 'metrics' : 'http']),
  ],
});
