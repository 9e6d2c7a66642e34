// What all kinds share. An item's times are milliseconds since the epoch.
import { z } from 'zod';
import type { Complete } from '../declaration';
import { bool, filesOnly, int64, mapOf, message, pairNamed, repeated, text, time, word, wordMap } from '../wire';
import type { Maybe, ValueOf } from '../wire/codec';

/** The only annotations that a Snapshot keeps, beside those that name an owner. */
export const ANNOTATIONS = {
  ignore: 'svcaudit.io/ignore',
  argoTrackingId: 'argocd.argoproj.io/tracking-id',
  helmRelease: 'meta.helm.sh/release-name',
  helmNamespace: 'meta.helm.sh/release-namespace',
  helmHook: 'helm.sh/hook',
  overCapacity: 'endpoints.kubernetes.io/over-capacity',
  lastChange: 'endpoints.kubernetes.io/last-change-trigger-time',
  leader: 'control-plane.alpha.kubernetes.io/leader',
  ciliumGlobal: 'service.cilium.io/global',
  ciliumGlobalLegacy: 'io.cilium/global-service',
  topologyMode: 'service.kubernetes.io/topology-mode',
  topologyHints: 'service.kubernetes.io/topology-aware-hints',
  albTargetType: 'alb.ingress.kubernetes.io/target-type',
} as const;
const KEPT_ANNOTATIONS = Object.values(ANNOTATIONS);

/** The `annotations` field, for a kind whose projection reads some more. */
export const annotationsWith = (...more: string[]): readonly [number, typeof wordMap] => [
  12,
  mapOf(pairNamed([...KEPT_ANNOTATIONS, ...more])),
];

export const META_FIELDS = {
  name: [1, text],
  generateName: [2, filesOnly(text)],
  namespace: [3, word],
  uid: [5, text],
  resourceVersion: [6, filesOnly(text)],
  generation: [7, int64],
  creationTimestamp: [8, time],
  deletionTimestamp: [9, time],
  deletionGracePeriodSeconds: [10, int64],
  labels: [11, wordMap],
  annotations: annotationsWith(),
  ownerReferences: [13, repeated(message({ kind: [1, word], name: [3, word], controller: [6, bool] }))],
} as const;

export const metadata = message(META_FIELDS);

export const FINALIZERS = [14, repeated(word)] as const;

const write = message({ manager: [1, word], time: [4, time], subresource: [8, word] });
export const WRITTEN_META_FIELDS = { ...META_FIELDS, managedFields: [17, repeated(write)] } as const;
export const metadataWithWrites = message(WRITTEN_META_FIELDS);

export interface RawObject {
  metadata?: Maybe<Partial<ValueOf<typeof metadata>>>;
}

export type Labels = Readonly<Record<string, string>>;
export const labels: z.ZodType<Labels> = z.lazy(() => z.record(z.string(), z.string()));

export const kubeObject = z.lazy(() =>
  z.object({
    kind: z.string(),
    name: z.string(),
    namespace: z.string().optional(),
    uid: z.string().optional(),
    labels,
    annotations: labels.optional(),
    /** The controlling owner, or else the first. */
    owner: z.object({ kind: z.string(), name: z.string() }).optional(),
    createdAt: z.number().optional(),
    /** When deletion was asked for. */
    deletedAt: z.number().optional(),
    source: z.object({ file: z.string(), line: z.number().optional() }).optional(),
  }),
);
export type KubeObject = z.infer<typeof kubeObject>;

export interface NamespacedObject extends KubeObject {
  namespace: string;
}

/** What a projection must give. The reader of files adds `source`. */
export type Projected<Item> = Complete<Omit<Item, 'source'>>;

type ItemSchema<Base, Fields extends z.ZodRawShape> = z.ZodType<Base & z.infer<z.ZodObject<Fields>>>;

/** An item with these fields beside the shared ones. They are built only when a saved snapshot is checked. */
export const objectWith = <Fields extends z.ZodRawShape>(fields: () => Fields): ItemSchema<KubeObject, Fields> =>
  z.lazy((): z.ZodType => kubeObject.unwrap().extend<z.ZodRawShape>(fields())) as ItemSchema<KubeObject, Fields>;

export const namespacedWith = <Fields extends z.ZodRawShape>(
  fields: () => Fields,
): ItemSchema<NamespacedObject, Fields> =>
  objectWith<z.ZodRawShape>(() => ({ namespace: z.string(), ...fields() })) as ItemSchema<NamespacedObject, Fields>;

export const NO_LABELS: Labels = Object.freeze({});

export const textOf = (value: Maybe<string>): string | undefined => value || undefined;

export const timeOf = (value: Maybe<string | number>): number | undefined =>
  (typeof value === 'string' ? Date.parse(value) : value) || undefined;

/** A longer value is no team's name, and could be anything. */
export const LONGEST_OWNER = 100;

function keptAnnotations(all: Maybe<Labels>, ownerKeys: readonly string[]): Labels | undefined {
  let kept: Record<string, string> | undefined;
  if (!all) return undefined;
  for (const key of KEPT_ANNOTATIONS) {
    const value = all[key];
    if (value != null) (kept ??= {})[key] = value;
  }
  for (const key of ownerKeys) {
    const value = all[key];
    if (typeof value === 'string' && value.length <= LONGEST_OWNER) (kept ??= {})[key] = value;
  }
  return kept;
}

/** Bulky kinds use this, since `{ ...meta, more }` gives each object its own hidden class, which costs a kilobyte. */
export const extend = <More extends object, Meta extends KubeObject>(meta: Meta, more: More): Meta & More =>
  Object.assign(more, meta);

export function projectMeta(
  kind: string,
  { metadata }: RawObject,
  defaultNamespace: string | undefined,
  ownerKeys: readonly string[],
): Projected<KubeObject> {
  const owners = metadata?.ownerReferences;
  const owner = owners?.find((reference) => reference.controller) ?? owners?.[0];
  const deadline = timeOf(metadata?.deletionTimestamp);
  return {
    kind,
    name: metadata?.name ?? '',
    namespace: textOf(metadata?.namespace) ?? defaultNamespace,
    uid: textOf(metadata?.uid),
    labels: metadata?.labels ?? NO_LABELS,
    annotations: keptAnnotations(metadata?.annotations, ownerKeys),
    owner: owner && { kind: owner.kind ?? '', name: owner.name ?? '' },
    createdAt: timeOf(metadata?.creationTimestamp),
    // deletionTimestamp is the end of the grace period, not its start.
    deletedAt: deadline && deadline - (metadata?.deletionGracePeriodSeconds ?? 0) * 1000,
  };
}

/** When the object itself, and not its status, was last written. */
export function lastWriteOf(written: Maybe<ValueOf<typeof metadataWithWrites>>): number | undefined {
  const times = (written?.managedFields ?? []).map((entry) => (entry.subresource ? 0 : (timeOf(entry.time) ?? 0)));
  return Math.max(0, ...times) || undefined;
}
