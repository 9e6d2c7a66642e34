import type { Cluster } from '../../analysis/cluster';
import { groupsIn } from '../../analysis/endpoints/listed-endpoints';
import { declaredPort, ENDPOINT_APIS, type EndpointApi, resolvePort } from '../../analysis/endpoints/ports';
import { isCarriedWithoutLivePods, requestsTo } from '../../analysis/path/carried-traffic';
import { DEPENDENT_INPUTS, hasDependents } from '../../analysis/services/routes';
import {
  describePort,
  hasSelector,
  isMonitoringStub,
  type SelectorService,
  targetPortField,
} from '../../analysis/services/services';
import { earliest, lastEditOf, latest } from '../../analysis/times';
import { isJob, lingeringPodsOf, someNamesOf } from '../../analysis/workloads/pods';
import { candidatesIn, withKnownPorts, WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { targetPortSteps } from '../../fixes/target-ports';
import type { Pod, ServicePort } from '../../inputs';
import { groupByEach, listOf, perLongList, unique } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  sidecarOnly: ({ port, pod }: UnresolvedPort) =>
    `${sends(port)}, which only a sidecar of ${pod.name} has, and before 1.33 Kubernetes does not look there.`,
  somePodsLackIt: ({ port, lacking }: UnresolvedPort, pods: number) =>
    `${sends(port)}, which ${lacking.length} of its ${pods} Pods lack, so they get none of that traffic.`,
  noPodHasIt: ({ port, isCarried }: UnresolvedPort, pods: number) =>
    `${sends(port)}, which ${pods === 1 ? 'its only Pod does not have' : `none of its ${pods} Pods has`}, so ${isCarried ? "only terminating Pods or another writer's endpoints take that traffic" : 'that port has no endpoints'}.`,
});

const sends = ({ port, protocol, targetPort }: ServicePort): string =>
  `The Service sends port ${port} to a ${protocol} port named "${targetPort}"`;

/** A version that is not known is given no credit for sidecars here. */
const unresolvedAmong = perLongList((pods: readonly Pod[], port: ServicePort, minor: number | undefined) => {
  const lacking = pods.filter((pod) => resolvePort(pod, port, 'endpointSlices', minor) === undefined);
  return { lacking, hasSidecar: lacking.some((pod) => declaredPort(pod, port)) };
});

function podsLacking(
  cluster: Cluster<EndpointApi>,
  service: SelectorService,
  pods: readonly Pod[],
  port: ServicePort,
): Pod[] {
  const { minor } = cluster.about;
  const { lacking, hasSidecar } = unresolvedAmong(pods, port, minor);
  if (minor !== undefined || !hasSidecar) return lacking;
  // Whether a sidecar's port counts depends on the version. Where that is unknown, what the controller wrote tells.
  const slicesAt = groupByEach(groupsIn(cluster, service, 'endpointSlices'), ({ endpoints }) =>
    endpoints.map(({ address }) => address),
  );
  return lacking.filter((pod) => {
    const listings = pod.ips.flatMap((ip) => slicesAt.get(ip) ?? []);
    const isListed =
      listings.length === 0 || listings.some(({ ports }) => ports.some(({ name }) => name === port.name));
    return !(declaredPort(pod, port) && isListed);
  });
}

/** A Job that shares an application's labels and has none of its ports is rightly passed over. */
const meantToServe = perLongList((selected: readonly Pod[], ports: readonly ServicePort[]): readonly Pod[] => {
  const servers = selected.filter((pod) => !isJob(pod) || ports.some((port) => declaredPort(pod, port)));
  return servers.length > 0 ? servers : selected;
});

/** A rollout mixes Pods for a while. That mix is as old as the younger side's first Pod. */
const mixedSince = perLongList(
  (pods: readonly Pod[], { lacking, isTotal }: UnresolvedPort) => {
    const without = new Set(lacking);
    const sides = isTotal ? [] : [lacking, pods.filter((pod) => !without.has(pod))];
    return latest(sides.map((side) => earliest(side.map(({ createdAt }) => createdAt))));
  },
  ({ port, lacking }) => [port, lacking.length],
);

/** A named target port, and the Pods that lack it. `pod` is the first of them. */
interface UnresolvedPort {
  port: ServicePort;
  lacking: Pod[];
  pod: Pod;
  isTotal: boolean;
  /** A terminating Pod or a hand-written slice serves the port all the same. */
  isCarried: boolean;
}

/** Without slices every draining Pod is taken to serve, even one that lacks the port. */
const isCarried = (cluster: Cluster<'pods' | EndpointApi>, service: SelectorService, port: ServicePort): boolean =>
  cluster.about.saw('endpointSlices', service.namespace) &&
  requestsTo(service).some((request) => request.port === port && isCarriedWithoutLivePods(cluster, service, request));

function causeOf({ port, pod, isTotal }: UnresolvedPort): keyof typeof says {
  if (declaredPort(pod, port)) return 'sidecarOnly';
  return isTotal ? 'noPodHasIt' : 'somePodsLackIt';
}

export const targetPortUnresolved = defineRule({
  id: 'target-port-unresolved',
  severity: 'high',
  summary: 'A Service targets a port name that its Pods do not have',
  link: 'ports',
  explainsOutage: true,
  needs: ['services', 'pods'],
  uses: [...WORKLOAD_INPUTS, ...ENDPOINT_APIS],
  consults: DEPENDENT_INPUTS,
  confirm: ['pods'],
  onManifests: true,
  *check(cluster) {
    for (const service of cluster.services.filter(hasSelector)) {
      const selected = withKnownPorts(cluster, candidatesIn(cluster, service.namespace).select(service.selector));
      const pods = meantToServe(selected.length > 0 ? selected : lingeringPodsOf(cluster, service), service.ports);
      const broken = service.ports
        .filter(({ targetPort }) => typeof targetPort === 'string')
        .map((port) => ({ port, lacking: podsLacking(cluster, service, pods, port) }))
        .flatMap(({ port, lacking }) => {
          const [pod] = lacking;
          if (!pod) return [];
          return {
            port,
            lacking,
            pod,
            isTotal: lacking.length === pods.length,
            isCarried: isCarried(cluster, service, port),
          };
        })
        .sort((a, b) => b.lacking.length - a.lacking.length);
      const [worst] = broken;
      if (!worst) continue;

      const sentences = broken.map((each) => says[causeOf(each)](each, pods.length).text);
      const declared = unique(worst.pod.ports.map(describePort));

      // Clients of a headless Service dial the Pods themselves, so a spare port costs little more than its SRV record.
      const isSpare = service.headless && broken.length < service.ports.length && !hasDependents(cluster, service);
      yield {
        object: service,
        field: targetPortField(service, worst.port),
        severity: isSpare || isMonitoringStub(service) ? 'low' : worst.isTotal ? undefined : 'medium',
        message: {
          variant: causeOf(worst),
          text: `${sentences.join(' ')} ${worst.pod.name} ${declared.length > 0 ? `has: ${listOf(declared, 6)}` : 'declares no ports'}.`,
        },
        signature: [causeOf(worst) === 'sidecarOnly', ...broken.map(({ port }) => port.targetPort).sort()],
        related: worst.lacking,
        evidence: { 'Pods without it': someNamesOf(worst.lacking), 'their ports': declared },
        fix: broken.flatMap(({ port, pod, isTotal }) => targetPortSteps(cluster.about, service, port, pod, !isTotal)),
        since: latest([lastEditOf(service), mixedSince(pods, worst)]),
      };
    }
  },
});
