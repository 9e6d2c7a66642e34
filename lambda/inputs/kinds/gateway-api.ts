// The fields that are read here are the same in every version of Gateway API's kinds, though old ones lack a parent's port.
import { z } from 'zod';
import { addedLater, type Complete } from '../declaration';
import { int32, int64, list, type Maybe, object, text, type ValueOf } from '../wire';
import { JSON_CONDITION_FIELDS } from './conditions';
import { MAX_MESSAGE_LENGTH } from './events';
import { defineKind, type Kind } from './kind';
import { metadata, namespacedWith, textOf, timeOf } from './meta';
import { backendOf, routeBackend } from './routes';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';

const conditions = list(object({ ...JSON_CONDITION_FIELDS, observedGeneration: int64 }));

const refusal = z.lazy(() =>
  z.object({
    type: z.enum(['Accepted', 'ResolvedRefs', 'Programmed']),
    reason: z.string(),
    message: z.string(),
    since: z.number().optional(),
  }),
);
/** A condition that is false of the object's current generation. */
export type Refusal = z.infer<typeof refusal>;

/** Each can follow from the one before it. */
const VITAL_CONDITIONS = ['Accepted', 'ResolvedRefs', 'Programmed'] as const;

function currentOf(all: Maybe<ValueOf<typeof conditions>>, generation: Maybe<number>): ValueOf<typeof conditions> {
  return (all ?? []).filter(({ observedGeneration }) => (observedGeneration || Infinity) >= (generation ?? 0));
}

function refusalIn(current: ValueOf<typeof conditions>): Complete<Refusal> | undefined {
  for (const type of VITAL_CONDITIONS) {
    const found = current.find((condition) => condition.type === type && condition.status === 'False');
    if (!found) continue;
    const message = (found.message ?? '').slice(0, MAX_MESSAGE_LENGTH);
    return { type, reason: found.reason ?? '', message, since: timeOf(found.lastTransitionTime) };
  }
  return undefined;
}

const parentRef = object({ group: text, kind: text, namespace: text, name: text, sectionName: text, port: int32 });
const backendRef = object({ group: text, kind: text, namespace: text, name: text, port: int32, weight: int32 });

const parent = z.lazy(() =>
  z.object({
    kind: z.string(),
    namespace: z.string(),
    name: z.string(),
    /** The name or the port of the one listener that is meant. */
    listener: z.string().optional(),
  }),
);
export type Parent = z.infer<typeof parent>;

/** A Gateway of another API has its group in its kind, so that it is not looked for among these. */
function parentOf(raw: Maybe<ValueOf<typeof parentRef>>, home: string): Complete<Parent> {
  const [kind, group] = [raw?.kind ?? 'Gateway', textOf(raw?.group) ?? GATEWAY_GROUP];
  return {
    kind: kind === 'Gateway' && group !== GATEWAY_GROUP ? `${kind}.${group}` : kind,
    namespace: textOf(raw?.namespace) ?? home,
    name: raw?.name ?? '',
    listener: textOf(raw?.sectionName) ?? raw?.port?.toString(),
  };
}

const routeItem = namespacedWith(() => ({
  backends: routeBackend.array(),
  /** In the order of `spec.parentRefs`. */
  parents: addedLater(parent.array()),
  /** What controllers say of its current generation, for each parent. */
  verdicts: addedLater(z.object({ parent, refusal: refusal.optional() }).array()),
}));
export type GatewayRoute = z.infer<typeof routeItem>;

const routeWire = object({
  metadata,
  spec: object({ parentRefs: list(parentRef), rules: list(object({ backendRefs: list(backendRef) })) }),
  status: object({ parents: list(object({ parentRef, conditions })) }),
});

const routesOfKind = (kind: string, since?: string): Kind<GatewayRoute> =>
  defineKind({
    api: { kind, group: GATEWAY_GROUP, resource: `${kind.toLowerCase()}s`, scope: 'namespaced', optional: true },
    since,
    wire: routeWire,
    item: routeItem,
    project: ({ metadata, spec, status }, meta) => ({
      ...meta,
      backends: (spec?.rules ?? []).flatMap((rule, r) =>
        (rule.backendRefs ?? []).flatMap((reference, b) => {
          const isService = (reference.kind ?? 'Service') === 'Service' && ['', 'core'].includes(reference.group ?? '');
          if (!isService || !reference.name) return [];
          return backendOf({
            namespace: textOf(reference.namespace) ?? meta.namespace,
            name: reference.name,
            port: reference.port ?? undefined,
            path: `/spec/rules/${r}/backendRefs/${b}`,
            protocol: kind === 'UDPRoute' ? 'UDP' : undefined,
            idle: reference.weight === 0 || undefined,
          });
        }),
      ),
      parents: (spec?.parentRefs ?? []).map((reference) => parentOf(reference, meta.namespace)),
      verdicts: (status?.parents ?? []).flatMap((entry) => {
        const current = currentOf(entry.conditions, metadata?.generation);
        const refused = refusalIn(current);
        if (!refused && !current.some(({ type, status }) => type === 'Accepted' && status === 'True')) return [];
        return { parent: parentOf(entry.parentRef, meta.namespace), refusal: refused };
      }),
    }),
  });

export const httpRoutes = routesOfKind('HTTPRoute');
export const grpcRoutes = routesOfKind('GRPCRoute');
export const tlsRoutes = routesOfKind('TLSRoute', '0.2.0');
export const tcpRoutes = routesOfKind('TCPRoute', '0.2.0');
export const udpRoutes = routesOfKind('UDPRoute', '0.2.0');

const gatewayItem = namespacedWith(() => ({
  className: z.string(),
  addresses: z.string().array(),
  /** It still has the status that its CRD gives a new Gateway, so no controller has written one. */
  unclaimed: z.boolean(),
  refusal: refusal.optional(),
  refusedListeners: z.object({ name: z.string(), refusal }).array(),
}));
export type Gateway = z.infer<typeof gatewayItem>;

const declaredGateways = defineKind({
  api: { kind: 'Gateway', group: GATEWAY_GROUP, resource: 'gateways', scope: 'namespaced', optional: true },
  since: '0.2.0',
  wire: object({
    metadata,
    spec: object({ gatewayClassName: text }),
    status: object({
      addresses: list(object({ value: text })),
      conditions,
      listeners: list(object({ name: text, conditions })),
    }),
  }),
  item: gatewayItem,
  project: ({ metadata, spec, status }, meta) => ({
    ...meta,
    className: spec?.gatewayClassName ?? '',
    addresses: (status?.addresses ?? []).flatMap(({ value }) => textOf(value) ?? []),
    unclaimed: (status?.conditions ?? []).some(
      (each) => each.type === 'Accepted' && each.status === 'Unknown' && !timeOf(each.lastTransitionTime),
    ),
    refusal: refusalIn(currentOf(status?.conditions, metadata?.generation)),
    refusedListeners: (status?.listeners ?? []).flatMap((listener) => {
      const refused = refusalIn(currentOf(listener.conditions, metadata?.generation));
      return refused ? { name: listener.name ?? '', refusal: refused } : [];
    }),
  }),
});

/** Istio has a kind of the same name. */
export const gateways = { ...declaredGateways, label: `gateways.${GATEWAY_GROUP}` };
