// The fields that are read here are the same in v1alpha3, v1beta1 and v1.
import { z } from 'zod';
import { int32, list, object, text, wordMap } from '../wire';
import { defineKind, type Resource } from './kind';
import { labels, metadata, namespacedWith, NO_LABELS, textOf } from './meta';
import { backendOf, routeBackend } from './routes';

const since = '0.2.0';

const apiOf = (kind: string, resource: string): Resource & { scope: 'namespaced' } => ({
  kind,
  group: 'networking.istio.io',
  resource,
  scope: 'namespaced',
  optional: true,
});

/** The Service that a host is meant for, if it has the form NAME, NAME.NAMESPACE or NAME.NAMESPACE.svc[.DOMAIN]. */
function serviceIn(host: string, home: string): { namespace: string; name: string } | undefined {
  const [, name, namespace = home] = /^([a-z\d-]+)(?:\.([a-z\d-]+)(?:\.svc(?:\..+)?)?)?$/.exec(host) ?? [];
  return name === undefined ? undefined : { namespace, name };
}

const destination = object({ host: text, subset: text, port: object({ number: int32 }) });
const rules = list(object({ route: list(object({ destination, weight: int32 })) }));

const virtualServiceItem = namespacedWith(() => ({
  backends: routeBackend.array(),
  /** Istio's Gateways that it applies to, as it names them. `mesh` stands for every sidecar. */
  gateways: z.string().array(),
}));
export type VirtualService = z.infer<typeof virtualServiceItem>;

export const virtualServices = defineKind({
  api: apiOf('VirtualService', 'virtualservices'),
  since,
  wire: object({ metadata, spec: object({ gateways: list(text), http: rules, tls: rules, tcp: rules }) }),
  item: virtualServiceItem,
  project: ({ spec }, meta) => ({
    ...meta,
    gateways: spec?.gateways ?? [],
    backends: (['http', 'tls', 'tcp'] as const).flatMap((protocol) =>
      (spec?.[protocol] ?? []).flatMap(({ route }, r) =>
        (route ?? []).flatMap(({ destination, weight }, d, all) => {
          const host = destination?.host ?? '';
          const service = serviceIn(host, meta.namespace);
          if (!service) return [];
          return backendOf({
            ...service,
            port: destination?.port?.number || undefined,
            path: `/spec/${protocol}/${r}/route/${d}/destination`,
            // A lone destination gets every request, whatever its weight.
            idle: (all.length > 1 && !weight) || undefined,
            host,
            subset: textOf(destination?.subset),
          });
        }),
      ),
    ),
  }),
});

const destinationRuleItem = namespacedWith(() => ({
  host: z.string(),
  subsets: z.object({ name: z.string(), labels }).array(),
}));
export type DestinationRule = z.infer<typeof destinationRuleItem>;

export const destinationRules = defineKind({
  api: apiOf('DestinationRule', 'destinationrules'),
  since,
  wire: object({ metadata, spec: object({ host: text, subsets: list(object({ name: text, labels: wordMap })) }) }),
  item: destinationRuleItem,
  project: ({ spec }, meta) => ({
    ...meta,
    host: spec?.host ?? '',
    subsets: (spec?.subsets ?? []).map((subset) => ({ name: subset.name ?? '', labels: subset.labels ?? NO_LABELS })),
  }),
});

export const serviceEntries = defineKind({
  api: apiOf('ServiceEntry', 'serviceentries'),
  since,
  wire: object({ metadata, spec: object({ hosts: list(text) }) }),
  item: namespacedWith(() => ({ hosts: z.string().array() })),
  project: ({ spec }, meta) => ({ ...meta, hosts: spec?.hosts ?? [] }),
});
