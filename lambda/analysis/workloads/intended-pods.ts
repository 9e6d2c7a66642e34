import type { Labels, Pod, Service } from '../../inputs';
import { groupBy, groupByEach, memoize } from '../../model';
import type { Cluster } from '../cluster';
import { formatLabels, type LabelIndex, labelsWithout } from './labels';
import { NAME_KEYS } from './near-miss';
import { hasOwnService, type SelectionInput, withPortOf } from './selections';
import { candidatesIn, isControllerLabel } from './workloads';

export interface IntendedPods {
  pods: readonly Pod[];
  selector: Labels;
  /** Why they seem meant, as a clause. */
  why: string;
  /** Every Pod that the selector would take in has the Service's port. */
  isCertain: boolean;
  /** They bear the Service's name, besides having its port. */
  areNamesakes?: true;
}

function selectorFor({ labels }: Pod): Labels {
  const naming = labelsWithout(
    labels,
    (key) => ![...NAME_KEYS, 'app.kubernetes.io/instance', 'app.kubernetes.io/component'].includes(key),
  );
  return Object.keys(naming).length > 0 ? naming : labelsWithout(labels, isControllerLabel);
}

/** One Pod for each application in a namespace, by the names and numbers of the ports that it declares. */
const applicationsByPort = memoize((index: LabelIndex<Pod>) => {
  const applications = groupBy(index.items, (pod) => formatLabels(selectorFor(pod)));
  const samples = [...applications.values()].flatMap((pods) => pods.slice(0, 1));
  return groupByEach(samples, ({ ports }) => new Set(ports.flatMap(({ name, port }) => [name ?? port, port])));
});

/** The Pods that a Service without a selector seems to have been written for. They must declare its port. */
export function intendedPodsOf(cluster: Cluster<SelectionInput>, service: Service): IntendedPods | undefined {
  const index = candidatesIn(cluster, service.namespace);
  const meant = (selector: Labels, why: string): IntendedPods | undefined => {
    const selected = Object.keys(selector).length > 0 ? index.select(selector) : [];
    const pods = withPortOf(selected, service);
    return pods.length > 0 ? { pods, selector, why, isCertain: pods.length === selected.length } : undefined;
  };
  const names = [service.name, service.name.replace(/-(svc|service|headless|metrics)$/, '')];
  for (const key of NAME_KEYS) {
    for (const name of [...names, service.labels[key] ?? []].flat()) {
      const namesakes = meant({ [key]: name }, `it has ${key}=${name}, and the Service's port`);
      if (namesakes) return { ...namesakes, areNamesakes: true };
    }
  }
  const target = service.ports[0]?.targetPort ?? '';
  const [pod, rival] = applicationsByPort(index).get(target) ?? [];
  if (!pod || rival || hasOwnService(cluster, pod, service)) return undefined;
  return meant(selectorFor(pod), `it declares the port ${target}`);
}
