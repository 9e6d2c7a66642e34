import type { About, Cluster } from '../../analysis/cluster';
import { ENDPOINT_APIS, type EndpointApi } from '../../analysis/endpoints/ports';
import { type UndeclaredArrival, undeclaredArrivalOf } from '../../analysis/path/delivery';
import { doubtAboutPort, isForMetrics, type PortDoubt } from '../../analysis/path/target-port';
import { describeDoubt } from '../../analysis/path/target-port-words';
import {
  describePort,
  hasSelector,
  isMonitoringStub,
  isProxiedSelectorless,
  targetPortField,
} from '../../analysis/services/services';
import { lastEditOf } from '../../analysis/times';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { doubtfulPortSteps } from '../../fixes/target-ports';
import { type Severity, unique } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const tell = (about: About, doubts: PortDoubt[]): string =>
  doubts
    .map(
      (doubt) =>
        `The Service sends port ${doubt.port.port} to ${doubt.port.targetPort}. ${describeDoubt(about, doubt)}`,
    )
    .join(' ');

const says = variants({
  probedElsewhere: tell,
  loopback: tell,
  otherProtocol: tell,
  undeclared: tell,
  undeclaredInEndpoints: ({ port, number, pod }: UndeclaredArrival) =>
    `Its hand-written endpoints send port ${port.port} to ${number}/${port.protocol}, which Pod ${pod.name} does not declare. Unless it listens there all the same, connections are refused.`,
});

const VARIANTS = {
  'probed-elsewhere': says.probedElsewhere,
  loopback: says.loopback,
  'other-protocol': says.otherProtocol,
  undeclared: says.undeclared,
};

function severityOf(doubt: PortDoubt): Severity {
  if (doubt.kind === 'undeclared') return 'low';
  return doubt.kind === 'probed-elsewhere' && !isForMetrics(doubt.declared) ? 'high' : 'medium';
}

/** Those of the highest severity. A port that may well be fine would only blur a finding about one that is not. */
const worstOf = (doubts: PortDoubt[]): PortDoubt[] =>
  ['high', 'medium', 'low']
    .map((severity) => doubts.filter((doubt) => severityOf(doubt) === severity))
    .find((some) => some.length > 0) ?? [];

/** Without a selector the target port has no effect, and the number in the endpoints decides. */
function* inHandWrittenEndpoints(cluster: Cluster<'services' | 'pods' | EndpointApi>): Iterable<Fault> {
  for (const service of cluster.services.filter(isProxiedSelectorless)) {
    const arrival = undeclaredArrivalOf(cluster, service);
    if (!arrival) continue;
    const { number, pod } = arrival;
    const text = `If Pod ${pod.name} listens on ${number}, declare that port. If not, give the endpoints the number on which it does.`;
    yield {
      object: service,
      severity: 'low',
      message: says.undeclaredInEndpoints(arrival),
      signature: ['hand-written', number],
      related: [pod],
      namespaces: unique([service.namespace, pod.namespace]),
      evidence: { 'declared ports': unique(pod.ports.map(describePort)) },
      fix: [{ text }],
      since: lastEditOf(service),
    };
  }
}

export const targetPortMismatch = defineRule({
  id: 'target-port-mismatch',
  severity: 'high',
  summary: 'A Service sends to a port on which its Pods do not seem to listen',
  link: 'ports',
  explainsOutage: true,
  needs: ['services', 'pods'],
  uses: [...WORKLOAD_INPUTS, ...ENDPOINT_APIS],
  needsEdition: 2,
  confirm: ['pods'],
  onManifests: true,
  *check(cluster) {
    yield* inHandWrittenEndpoints(cluster);
    for (const service of cluster.services.filter(hasSelector)) {
      const doubts = worstOf(service.ports.flatMap((port) => doubtAboutPort(cluster, service, port) ?? []));
      const [worst] = doubts;
      if (!worst) continue;
      yield {
        object: service,
        field: targetPortField(service, worst.port),
        severity: isMonitoringStub(service) ? 'low' : severityOf(worst),
        message: VARIANTS[worst.kind](cluster.about, doubts),
        signature: doubts.flatMap(({ kind, port }) => [kind, port.targetPort]),
        related: worst.pods,
        evidence: {
          'declared ports': unique(worst.pod.ports.map(describePort)),
          'probed ports': worst.pod.probedPorts?.map(String),
        },
        fix: doubtfulPortSteps(cluster, service, doubts),
        // A Service is often changed just ahead of the rollout that moves the port.
        since: lastEditOf(service),
      };
    }
  },
});
