import { z } from 'zod';
import { unique } from '../../model';
import { addedLater } from '../declaration';
import { int32, list, type Maybe, message, object, text, type ValueOf } from '../wire';
import { ALB_PREFIX, servicesOfAction } from './alb-actions';
import { defineKind } from './kind';
import { FINALIZERS, META_FIELDS, metadata, namespacedWith, NO_LABELS, objectWith, textOf } from './meta';
import { backendOf, routeBackend } from './routes';

const item = namespacedWith(() => ({
  backends: routeBackend.array(),
  /** The ALB actions that it uses, and whose annotation is missing or is not JSON. */
  brokenActions: addedLater(z.string().array()),
  /** Empty if it names none. */
  className: addedLater(z.string()),
  /** The class is given by the older annotation, and not by `spec.ingressClassName`. */
  classByAnnotation: addedLater(z.boolean()),
  /** The addresses and host names in its status. */
  loadBalancer: addedLater(z.string().array()),
  /** Kept only while it is being deleted. */
  finalizers: z.string().array().optional(),
}));
export type Ingress = z.infer<typeof item>;

const rawBackend = object({ service: object({ name: text, port: object({ name: text, number: int32 }) }) });
const spec = object({
  ingressClassName: text,
  defaultBackend: rawBackend,
  rules: list(object({ http: object({ paths: list(object({ backend: rawBackend })) }) })),
});
const status = object({ loadBalancer: object({ ingress: list(object({ ip: text, hostname: text })) }) });

function referencesIn(raw: Maybe<ValueOf<typeof spec>>): { name: string; port?: number | string; path: string }[] {
  const ofRules = (raw?.rules ?? []).flatMap((rule, r) =>
    (rule.http?.paths ?? []).map(({ backend }, p) => ({ backend, at: `/spec/rules/${r}/http/paths/${p}/backend` })),
  );
  return [{ backend: raw?.defaultBackend, at: '/spec/defaultBackend' }, ...ofRules].flatMap(({ backend, at }) => {
    const { name, port } = backend?.service ?? {};
    return name ? { name, port: textOf(port?.name) ?? (port?.number || undefined), path: `${at}/service` } : [];
  });
}

export const ingresses = defineKind({
  // Before v1, an Ingress named its backends in other fields.
  api: { kind: 'Ingress', group: 'networking.k8s.io', resource: 'ingresses', scope: 'namespaced', versions: ['v1'] },
  wire: object({ metadata: message({ ...META_FIELDS, finalizers: FINALIZERS }), spec, status }),
  item,
  project: ({ metadata, spec, status }, meta) => {
    const { namespace } = meta;
    const annotations = metadata?.annotations ?? NO_LABELS;
    const brokenActions: string[] = [];
    const backends = referencesIn(spec).flatMap(({ name, port, path }) => {
      if (port !== 'use-annotation') return backendOf({ namespace, name, port, path });
      const services = servicesOfAction(annotations, name);
      if (!services) brokenActions.push(name);
      // The controller gives up on a missing Service whatever its weight, so none of these is idle.
      return (services ?? []).map((service) => backendOf({ namespace, ...service, path, action: name }));
    });
    // Other controllers have the same convention under annotations of their own.
    const isForAlb = Object.keys(annotations).some((key) => key.startsWith(ALB_PREFIX));
    const annotatedClass = textOf(annotations['kubernetes.io/ingress.class']);
    return {
      ...meta,
      backends,
      brokenActions: isForAlb ? unique(brokenActions) : [],
      className: annotatedClass ?? spec?.ingressClassName ?? '',
      classByAnnotation: annotatedClass !== undefined,
      loadBalancer: (status?.loadBalancer?.ingress ?? []).flatMap(
        ({ ip, hostname }) => textOf(ip) ?? textOf(hostname) ?? [],
      ),
      finalizers: meta.deletedAt === undefined ? undefined : (metadata?.finalizers ?? []),
    };
  },
});

const classItem = objectWith(() => ({ controller: z.string(), isDefault: z.boolean(), hasParameters: z.boolean() }));
export type IngressClass = z.infer<typeof classItem>;

export const ingressClasses = defineKind({
  api: { kind: 'IngressClass', group: 'networking.k8s.io', resource: 'ingressclasses', scope: 'cluster' },
  since: '0.2.0',
  wire: object({ metadata, spec: object({ controller: text, parameters: object({ name: text }) }) }),
  item: classItem,
  project: ({ metadata, spec }, meta) => ({
    ...meta,
    controller: spec?.controller ?? '',
    isDefault: metadata?.annotations?.['ingressclass.kubernetes.io/is-default-class'] === 'true',
    hasParameters: Boolean(spec?.parameters?.name),
  }),
});
