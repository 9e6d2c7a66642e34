import { z } from 'zod';
import { bool, list, object, text } from '../wire';
import { defineKind } from './kind';
import { metadata, namespacedWith } from './meta';
import { labelSelector, rawSelector, selectorOf } from './selectors';

const item = namespacedWith(() => ({
  selector: labelSelector,
  /** Where it looks for Services. Empty if it looks everywhere. */
  namespaces: z.string().array(),
  /** The `port` of each endpoint, which is a name. It is empty for one that gives a `targetPort`, or no port at all. */
  ports: z.string().array(),
}));
export type ServiceMonitor = z.infer<typeof item>;

export const serviceMonitors = defineKind({
  api: {
    kind: 'ServiceMonitor',
    group: 'monitoring.coreos.com',
    resource: 'servicemonitors',
    scope: 'namespaced',
    optional: true,
  },
  since: '0.2.0',
  wire: object({
    metadata,
    spec: object({
      selector: rawSelector,
      namespaceSelector: object({ any: bool, matchNames: list(text) }),
      endpoints: list(object({ port: text })),
    }),
  }),
  item,
  project: ({ spec }, meta) => {
    const { any, matchNames } = spec?.namespaceSelector ?? {};
    return {
      ...meta,
      selector: selectorOf(spec?.selector),
      namespaces: any ? [] : matchNames?.length ? matchNames : [meta.namespace],
      ports: (spec?.endpoints ?? []).map(({ port }) => port ?? ''),
    };
  },
});
