// The last link of the path: whether anything listens on the port to which a Service sends. Rules and `explain` both read it.
import type { ContainerPort, ListenAddress, Pod, ServicePort } from '../../inputs';
import { groupBy, memoize } from '../../model';
import type { Cluster } from '../cluster';
import { declaredPort } from '../endpoints/ports';
import type { SelectorService } from '../services/services';
import { workloadOfPod } from '../workloads/makers';
import { lingeringPodsOf, readyAmong } from '../workloads/pods';
import { isReached, type SelectionInput } from '../workloads/selections';
import { candidatesIn } from '../workloads/workloads';

type PortCluster = Cluster<SelectionInput>;

/** Why a request may find nothing listening. `pod` is the one of `pods` that shows it best. */
export type PortDoubt = { port: ServicePort; pod: Pod; pods: readonly Pod[] } & (
  | { kind: 'loopback'; listen: ListenAddress }
  /** The Pod is probed on `declared`, to which no Service sends. */
  | { kind: 'probed-elsewhere'; declared: ContainerPort }
  | { kind: 'other-protocol'; declared: ContainerPort }
  /** The Pods declare other ports, and nothing else speaks against the target. */
  | { kind: 'undeclared' }
);

const isLoopback = ({ address }: ListenAddress): boolean => /^(127\.|localhost$|\[::1\]$)/.test(address);
export const isForOperators = ({ name = '' }: { name?: string }): boolean =>
  /health|admin|probe|live|read(y|iness)|status|manage|mgmt|actuator|debug|pprof|^(ops|hc)$/.test(name);
export const isForMetrics = ({ name = '' }: { name?: string }): boolean =>
  /metric|prom|monitor|telemetry|stats|exporter/.test(name);

const selectedBy = (cluster: PortCluster, { namespace, selector }: SelectorService): readonly Pod[] =>
  candidatesIn(cluster, namespace).select(selector);

/** One Pod for each way in which these Pods declare and probe ports, so that replicas are looked at once. */
const samplesOf = memoize((pods: readonly Pod[]) =>
  [
    ...groupBy(pods, ({ ports, probedPorts, owner }) => JSON.stringify([ports, probedPorts, owner?.name])).values(),
  ].flatMap((alike) => alike.slice(0, 1)),
);

/** The Pods that get the Service's requests, or that will once they are ready. */
function receiversOf(cluster: PortCluster, service: SelectorService): readonly Pod[] {
  const selected = selectedBy(cluster, service);
  const ready = service.publishNotReady ? selected : readyAmong(selected);
  if (ready.length > 0) return ready;
  const draining = lingeringPodsOf(cluster, service);
  return draining.length > 0 ? draining : selected;
}

function listensOn(cluster: PortCluster, pod: Pod, { protocol }: ServicePort, number?: number): ListenAddress[] {
  const programs = pod.programs ?? workloadOfPod(cluster, pod)?.template.programs;
  return protocol === 'TCP' ? (programs?.listens ?? []).filter(({ port }) => port === number) : [];
}

const numberOn = (pod: Pod, port: ServicePort): number | undefined =>
  typeof port.targetPort === 'number' ? port.targetPort : declaredPort(pod, port)?.port;

/** The kubelet dials a probe at the Pod's own address, as a Service does. */
const isProbedOn = (pod: Pod, protocol: string, number = 0): boolean =>
  protocol === 'TCP' && pod.probedPorts?.includes(number) === true;

/** The Pod fails its probe, and the probe and the Service both use this port, though the Pod declares only others. */
export const portFailingItsProbe = ({ ports }: SelectorService, pod: Pod): ServicePort | undefined =>
  pod.trouble === 'ContainersNotReady' && !pod.leadHasNoPorts
    ? ports.find((port) => !declaredPort(pod, port) && isProbedOn(pod, port.protocol, numberOn(pod, port)))
    : undefined;

/** A second container could take the port at the Pod's address and pass requests on, as kube-rbac-proxy does. */
function loopbackOnly(cluster: PortCluster, pod: Pod, port: ServicePort): ListenAddress | undefined {
  const number = numberOn(pod, port);
  if (pod.containerCount !== 1 || isProbedOn(pod, port.protocol, number)) return undefined;
  const listens = listensOn(cluster, pod, port, number);
  return listens.every(isLoopback) ? listens[0] : undefined;
}

const showsPort = (cluster: PortCluster, pod: Pod, port: ServicePort): boolean =>
  declaredPort(pod, port) !== undefined ||
  isProbedOn(pod, port.protocol, numberOn(pod, port)) ||
  listensOn(cluster, pod, port, numberOn(pod, port)).some((listen) => !isLoopback(listen));

/** A second sign that an undeclared target is wrong: a port that the Pod offers, and that nothing can reach. */
function secondSign(
  cluster: PortCluster,
  service: SelectorService,
  pod: Pod,
  port: ServicePort,
): { kind: 'probed-elsewhere' | 'other-protocol'; declared: ContainerPort } | undefined {
  const unreached = pod.ports.filter((declared) => !isReached(cluster, pod, declared));
  const namesake = unreached.find((declared) => declared.port === port.targetPort);
  if (namesake) return { kind: 'other-protocol', declared: namesake };
  if (port.protocol !== 'TCP' || !(pod.ready || cluster.about.origin === 'manifests')) return undefined;
  // A helper's probe says nothing of where the application listens.
  if (pod.leadHasNoPorts) return undefined;
  const probed = unreached.filter(
    (declared) => isProbedOn(pod, declared.protocol, declared.port) && !declared.sidecar && !isForOperators(declared),
  );
  // Where most ports work, and the rest are more than could be mistakes for these, the Service just has ports to spare.
  const overTcp = service.ports.filter(({ protocol }) => protocol === 'TCP');
  const undeclared = overTcp.filter((other) => !declaredPort(pod, other));
  if (undeclared.length < overTcp.length / 2 && undeclared.length > probed.length) return undefined;
  const declared = probed.find((each) => !isForMetrics(each)) ?? probed[0];
  return declared && { kind: 'probed-elsewhere', declared };
}

/** Undefined if nothing speaks against the port. A name that no Pod has is another matter: it gets no endpoints. */
export function doubtAboutPort(
  cluster: PortCluster,
  service: SelectorService,
  port: ServicePort,
): PortDoubt | undefined {
  const pods = receiversOf(cluster, service);
  const [first] = pods;
  if (!first) return undefined;
  const listen = loopbackOnly(cluster, first, port);
  if (listen && samplesOf(pods).every((pod) => loopbackOnly(cluster, pod, port)))
    return { kind: 'loopback', port, pod: first, pods, listen };

  const shows = (pod: Pod): boolean => showsPort(cluster, pod, port);
  if (typeof port.targetPort === 'string' || shows(first) || samplesOf(pods).some(shows)) return undefined;
  const declaring = samplesOf(pods).filter(({ ports }) => ports.length > 0);
  // Pods that are not ready yet may be a rollout that brings the port.
  for (const pod of samplesOf(selectedBy(cluster, service)).some(shows) ? [] : declaring) {
    const sign = secondSign(cluster, service, pod, port);
    if (sign) return { ...sign, port, pod, pods };
  }
  return declaring[0] && { kind: 'undeclared', port, pod: declaring[0], pods };
}
