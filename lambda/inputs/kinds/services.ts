import { z } from 'zod';
import { canonicalAddress, familyOf, unique } from '../../model';
import { addedLater } from '../declaration';
import { bool, int32, intOrString, message, oneOf, repeated, text, word, wordMap } from '../wire';
import { defineKind } from './kind';
import { extend, FINALIZERS, labels, lastWriteOf, namespacedWith, textOf, WRITTEN_META_FIELDS } from './meta';

const port = message({
  name: [1, word],
  protocol: [2, word],
  port: [3, int32],
  targetPort: [4, intOrString],
  nodePort: [5, int32],
});
const spec = message({
  ports: [1, repeated(port)],
  selector: [2, wordMap],
  clusterIP: [3, text],
  type: [4, word],
  externalIPs: [5, repeated(text)],
  externalName: [10, text],
  externalTrafficPolicy: [11, word],
  healthCheckNodePort: [12, int32],
  publishNotReadyAddresses: [13, bool],
  ipFamilyPolicy: [17, word],
  clusterIPs: [18, repeated(text)],
  ipFamilies: [19, repeated(oneOf('IPv4', 'IPv6'))],
  loadBalancerClass: [21, word],
  internalTrafficPolicy: [22, word],
  trafficDistribution: [23, word],
});
const ingress = message({ ip: [1, text], hostname: [2, text] });
const status = message({ loadBalancer: [1, message({ ingress: [1, repeated(ingress)] })] });

const item = namespacedWith(() => ({
  type: z.string(),
  headless: z.boolean(),
  clusterIps: z.string().array(),
  families: z.enum(['IPv4', 'IPv6']).array(),
  familyPolicy: z.string().optional(),
  selector: labels.optional(),
  ports: z.array(
    z.object({
      /** Empty for an unnamed port. */
      name: z.string(),
      protocol: z.string(),
      port: z.number(),
      targetPort: z.number().or(z.string()),
      nodePort: z.number().optional(),
    }),
  ),
  publishNotReady: z.boolean(),
  internalTrafficLocal: z.boolean(),
  externalTrafficLocal: addedLater(z.boolean()),
  /** Empty if it asks for none. */
  trafficDistribution: addedLater(z.string()),
  externalName: z.string().optional(),
  externalIps: z.string().array(),
  healthCheckNodePort: z.number().optional(),
  loadBalancerClass: z.string().optional(),
  /** The addresses and host names in its status. */
  loadBalancer: z.string().array(),
  /** Kept only while it is being deleted. */
  finalizers: z.string().array().optional(),
  /** From managedFields, which kubectl leaves out of dumps: who wrote the object, and when one last did. */
  writers: z.string().array(),
  changedAt: z.number().optional(),
}));
export type Service = z.infer<typeof item>;
export type ServicePort = Service['ports'][number];

export const services = defineKind({
  api: { kind: 'Service', group: '', resource: 'services', scope: 'namespaced' },
  wire: message({
    metadata: [1, message({ ...WRITTEN_META_FIELDS, finalizers: FINALIZERS })],
    spec: [2, spec],
    status: [3, status],
  }),
  item,
  project: ({ metadata, spec, status }, meta) => {
    const assigned = spec?.clusterIPs?.length ? spec.clusterIPs : [spec?.clusterIP ?? ''];
    const clusterIps = assigned.filter((ip) => ip !== '' && ip !== 'None').map(canonicalAddress);
    const writes = (metadata?.managedFields ?? []).filter((entry) => !entry.subresource);
    return extend(meta, {
      type: textOf(spec?.type) ?? 'ClusterIP',
      headless: assigned[0] === 'None',
      clusterIps,
      families: spec?.ipFamilies?.length ? spec.ipFamilies : clusterIps.map(familyOf),
      familyPolicy: textOf(spec?.ipFamilyPolicy),
      selector: spec?.selector && Object.keys(spec.selector).length > 0 ? spec.selector : undefined,
      ports: (spec?.ports ?? []).map((port) => ({
        name: port.name ?? '',
        protocol: textOf(port.protocol) ?? 'TCP',
        port: port.port ?? 0,
        targetPort: port.targetPort || (port.port ?? 0),
        nodePort: port.nodePort || undefined,
      })),
      publishNotReady: spec?.publishNotReadyAddresses === true,
      internalTrafficLocal: spec?.internalTrafficPolicy === 'Local',
      externalTrafficLocal: spec?.externalTrafficPolicy === 'Local',
      trafficDistribution: spec?.trafficDistribution ?? '',
      externalName: textOf(spec?.externalName),
      externalIps: (spec?.externalIPs ?? []).map(canonicalAddress),
      healthCheckNodePort: spec?.healthCheckNodePort || undefined,
      loadBalancerClass: textOf(spec?.loadBalancerClass),
      loadBalancer: (status?.loadBalancer?.ingress ?? []).flatMap(
        ({ ip, hostname }) => textOf(ip) ?? textOf(hostname) ?? [],
      ),
      finalizers: meta.deletedAt === undefined ? undefined : (metadata?.finalizers ?? []),
      writers: unique(writes.flatMap((entry) => textOf(entry.manager) ?? [])),
      changedAt: lastWriteOf(metadata),
    });
  },
});
