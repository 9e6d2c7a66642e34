import { z } from 'zod';
import { canonicalAddress, unique } from '../../model';
import { addedLater, type Complete } from '../declaration';
import { type Maybe, message, repeated, text, time, word } from '../wire';
import { CONDITION_FIELDS, findCondition } from './conditions';
import { flagValues } from './flags';
import { defineKind } from './kind';
import { annotationsWith, extend, type Labels, META_FIELDS, objectWith, textOf, timeOf } from './meta';

const SERVER_ARGS = { k3s: 'k3s.io/node-args', rke2: 'rke2.io/node-args' };

const metadata = message({ ...META_FIELDS, annotations: annotationsWith(...Object.values(SERVER_ARGS)) });
const taint = message({ key: [1, word], value: [2, word], effect: [3, word] });
const spec = message({
  podCIDR: [1, text],
  providerID: [3, text],
  taints: [5, repeated(taint)],
  podCIDRs: [7, repeated(text)],
});
const status = message({
  conditions: [4, repeated(message({ ...CONDITION_FIELDS, lastTransitionTime: [4, time] }))],
  addresses: [5, repeated(message({ type: [1, word], address: [2, text] }))],
  nodeInfo: [7, message({ kubeletVersion: [7, word] })],
});

const item = objectWith(() => ({
  addresses: z.string().array(),
  podCidrs: z.string().array(),
  ready: z.boolean(),
  readyChangedAt: addedLater(z.number()),
  /** What its operating system calls it, which need not be its name. Empty if it does not say. */
  hostname: addedLater(z.string()),
  taints: addedLater(z.object({ key: z.string(), value: z.string(), effect: z.string() }).array()),
  kubeletVersion: z.string().optional(),
  /** Its EC2 instance, from its providerID. Empty if it is none. */
  instanceId: addedLater(z.string()),
  /** Set on a k3s or RKE2 server, from its node-args annotation. */
  server: z.optional(
    z.object({
      distribution: z.enum(['k3s', 'rke2']),
      serviceCidr: z.string().optional(),
      clusterCidr: z.string().optional(),
      clusterDns: addedLater(z.string().array()),
      clusterDomain: addedLater(z.string()),
      disablesNetworkPolicy: addedLater(z.boolean()),
      nodePortRange: z.string().optional(),
    }),
  ),
}));
export type Node = z.infer<typeof item>;

function wordsOf(json: string): string[] {
  try {
    const parsed: unknown = JSON.parse(json);
    return Array.isArray(parsed) ? parsed.map(String) : [];
  } catch {
    return [];
  }
}

function serverOf(annotations: Maybe<Labels>): Complete<Node['server']> {
  for (const distribution of ['k3s', 'rke2'] as const) {
    const annotation = annotations?.[SERVER_ARGS[distribution]];
    const words = annotation ? wordsOf(annotation) : [];
    if (words[0] !== 'server') continue;
    // These flags may be repeated, once for each family.
    const joined = (flag: string): string | undefined => textOf(flagValues(words, flag).join(','));
    return {
      distribution,
      serviceCidr: joined('service-cidr'),
      clusterCidr: joined('cluster-cidr'),
      clusterDns: joined('cluster-dns')?.split(',').map(canonicalAddress) ?? [],
      clusterDomain: flagValues(words, 'cluster-domain').at(-1),
      disablesNetworkPolicy: (flagValues(words, 'disable-network-policy', 'switch').at(-1) ?? 'false') !== 'false',
      nodePortRange: flagValues(words, 'service-node-port-range').at(-1),
    };
  }
  return undefined;
}

export const nodes = defineKind({
  api: { kind: 'Node', group: '', resource: 'nodes', scope: 'cluster' },
  wire: message({ metadata: [1, metadata], spec: [2, spec], status: [3, status] }),
  item,
  project: ({ metadata, spec, status }, meta) => {
    const addresses = (status?.addresses ?? []).filter(({ type }) => type === 'InternalIP' || type === 'ExternalIP');
    const readiness = findCondition(status?.conditions, 'Ready');
    return extend(meta, {
      addresses: unique(addresses.map(({ address }) => canonicalAddress(address ?? ''))),
      podCidrs: spec?.podCIDRs?.length ? spec.podCIDRs : [spec?.podCIDR ?? ''].filter(Boolean),
      ready: readiness?.status === 'True',
      readyChangedAt: timeOf(readiness?.lastTransitionTime),
      hostname: status?.addresses?.find(({ type }) => type === 'Hostname')?.address ?? '',
      taints: (spec?.taints ?? []).map(({ key, value, effect }) => ({
        key: key ?? '',
        value: value ?? '',
        effect: effect ?? '',
      })),
      kubeletVersion: textOf(status?.nodeInfo?.kubeletVersion),
      instanceId: /^aws:.*\/(i-[\da-f]+)$/.exec(spec?.providerID ?? '')?.[1] ?? '',
      server: serverOf(metadata?.annotations),
    });
  },
});
