// What the kinds that send traffic to Services share.
import { z } from 'zod';
import type { Complete } from '../declaration';
import type { NamespacedObject } from './meta';

export const backend = z.lazy(() =>
  z.object({
    namespace: z.string(),
    name: z.string(),
    port: z.number().or(z.string()).optional(),
    /** Where the object names it, as a JSON Pointer. */
    path: z.string(),
  }),
);
export type Backend = z.infer<typeof backend>;

export const routeBackend = z.lazy(() =>
  backend.unwrap().extend({
    /** Set if the Service's port need not be TCP. */
    protocol: z.enum(['UDP', 'any']).optional(),
    /** Its weight is 0, so it gets no request. */
    idle: z.boolean().optional(),
    /** The ALB action that forwards to it. `path` then leads to the rule that uses the action. */
    action: z.string().optional(),
    /** In a VirtualService, the host as it is written. */
    host: z.string().optional(),
    subset: z.string().optional(),
  }),
);
export type RouteBackend = z.infer<typeof routeBackend>;

/** An Ingress, a Gateway API route, a VirtualService or a TargetGroupBinding, with its backends that are Services. */
export interface Route extends NamespacedObject {
  backends: RouteBackend[];
}

/** Most of its fields are for one kind alone, so the others need not spell them out. */
export const backendOf = (fields: RouteBackend): Complete<RouteBackend> => fields as Complete<RouteBackend>;
