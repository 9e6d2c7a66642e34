import { z } from 'zod';
import { canonicalAddress } from '../../model';
import { reusingLast } from '../equal-data';
import { int32, type Maybe, message, repeated, text, time, type ValueOf, withDetails, word } from '../wire';
import { CONDITION_FIELDS, findCondition } from './conditions';
import { defineKind } from './kind';
import { metadata, namespacedWith, textOf, timeOf } from './meta';
import {
  containerPorts,
  dnsOf,
  leadHasNoPorts,
  POD_SPEC_FIELDS,
  podTemplate,
  probedPorts,
  runningContainers,
} from './pod-spec';
import { programsOf, programsSpec } from './programs';

/** The phase of a Pod whose status a backup left out. An API server gives every Pod a phase. */
export const NO_STATUS = 'Unrecorded';

/** These workloads' templates tell their Pods' variables and arguments, so those are not decoded for each Pod. */
const TEMPLATED = new Set(['ReplicaSet', 'ReplicationController', 'StatefulSet', 'DaemonSet', 'Job']);

const podSpec = withDetails(message({ ...POD_SPEC_FIELDS, nodeName: [10, word] }), programsSpec);
const state = message({
  waiting: [1, message({ reason: [1, word] })],
  terminated: [3, message({ reason: [3, word] })],
});
const containerStatus = message({ state: [2, state], restartCount: [5, int32] });
const podStatus = message({
  phase: [1, word],
  conditions: [2, repeated(message({ ...CONDITION_FIELDS, lastTransitionTime: [4, time], reason: [5, word] }))],
  reason: [4, word],
  podIP: [6, text],
  startTime: [7, time],
  containerStatuses: [8, repeated(containerStatus)],
  initContainerStatuses: [10, repeated(containerStatus)],
  podIPs: [12, repeated(message({ ip: [1, text] }))],
});

const item = namespacedWith(() => ({
  ...podTemplate.unwrap().shape,
  node: z.string().optional(),
  phase: z.string(),
  ips: z.string().array(),
  ready: z.boolean(),
  readyChangedAt: z.number().optional(),
  startedAt: z.number().optional(),
  restarts: z.number(),
  /** Why it is not ready, as a Kubernetes reason such as CrashLoopBackOff or Unschedulable. */
  trouble: z.string().optional(),
}));
export type Pod = z.infer<typeof item>;

function troubleOf(status: Maybe<ValueOf<typeof podStatus>>): string | undefined {
  const scheduled = findCondition(status?.conditions, 'PodScheduled');
  if (scheduled && scheduled.status !== 'True') return textOf(scheduled.reason) ?? 'Unschedulable';
  const stuck = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])]
    .map(({ state }) => textOf(state?.waiting?.reason) ?? textOf(state?.terminated?.reason))
    .find((reason) => reason !== undefined && reason !== 'Completed');
  return stuck ?? textOf(status?.reason) ?? textOf(findCondition(status?.conditions, 'Ready')?.reason);
}

/** What the Pods of one workload have in common. */
const reuse = {
  labels: reusingLast(),
  annotations: reusingLast(),
  owner: reusingLast(),
  ports: reusingLast(),
  probedPorts: reusingLast(),
  dns: reusingLast(),
  programs: reusingLast(),
};

export const pods = defineKind({
  api: { kind: 'Pod', group: '', resource: 'pods', scope: 'namespaced' },
  wire: message({ metadata: [1, metadata], spec: [2, podSpec], status: [3, podStatus] }),
  item,
  project: ({ spec, status }, meta) => {
    const readiness = findCondition(status?.conditions, 'Ready');
    const ready = readiness?.status === 'True';
    const ips = status?.podIPs?.length ? status.podIPs.map(({ ip }) => ip) : [status?.podIP];
    let restarts = 0;
    for (const { restartCount } of status?.containerStatuses ?? []) restarts += restartCount ?? 0;
    for (const { restartCount } of status?.initContainerStatuses ?? []) restarts += restartCount ?? 0;
    // Pods are the bulk of a Snapshot, so `meta` is spelled out: a plain literal gives V8 its most compact layout.
    return {
      kind: meta.kind,
      name: meta.name,
      namespace: meta.namespace,
      uid: meta.uid,
      labels: reuse.labels(meta.labels),
      annotations: reuse.annotations(meta.annotations),
      owner: reuse.owner(meta.owner),
      createdAt: meta.createdAt,
      deletedAt: meta.deletedAt,
      ports: reuse.ports(containerPorts(spec)),
      hostNetwork: spec?.hostNetwork === true,
      serviceLinks: spec?.enableServiceLinks !== false,
      probedPorts: reuse.probedPorts(probedPorts(spec)),
      containerCount: runningContainers(spec).length,
      leadHasNoPorts: leadHasNoPorts(spec),
      dns: reuse.dns(dnsOf(spec)),
      programs: TEMPLATED.has(meta.owner?.kind ?? '')
        ? undefined
        : reuse.programs(programsOf(spec && podSpec.detailsOf(spec))),
      node: textOf(spec?.nodeName),
      phase: textOf(status?.phase) ?? (status?.conditions?.length || status?.podIP ? 'Pending' : NO_STATUS),
      ips: ips.filter(Boolean).map((ip) => canonicalAddress(ip ?? '')),
      ready,
      readyChangedAt: timeOf(readiness?.lastTransitionTime),
      startedAt: timeOf(status?.startTime),
      restarts,
      trouble: ready ? undefined : troubleOf(status),
    };
  },
});
