// From a Pod back to the Services that select it.
import type { ContainerPort, Pod, Service } from '../../inputs';
import { groupBy, groupByEach, memoize, perLongList } from '../../model';
import type { Cluster } from '../cluster';
import { declaredPort } from '../endpoints/ports';
import { hasSelector } from '../services/services';
import { candidatesIn, type WorkloadInput } from './workloads';

export type SelectionInput = 'services' | 'pods' | WorkloadInput;

const keyOf = (protocol: string, port: number | string | undefined): string => `${protocol}/${port ?? ''}`;

/** For each Pod, the targets of the Services that select it. Services that select the same Pods share a set. */
const targetsByPod = memoize((cluster: Cluster<SelectionInput>) => {
  const byPods = groupBy(cluster.services.filter(hasSelector), ({ namespace, selector }) =>
    candidatesIn(cluster, namespace).select(selector),
  );
  const selections = [...byPods].map(([pods, services]) => ({
    pods,
    targets: new Set(services.flatMap(({ ports }) => ports.map((port) => keyOf(port.protocol, port.targetPort)))),
  }));
  return groupByEach(selections, ({ pods }) => pods);
});

/** Whether any Service sends to this port of the Pod. */
export const isReached = (
  cluster: Cluster<SelectionInput>,
  pod: Pod,
  { protocol, port, name }: Pick<ContainerPort, 'protocol'> & Partial<ContainerPort>,
): boolean =>
  (targetsByPod(cluster).get(pod) ?? []).some(
    ({ targets }) => targets.has(keyOf(protocol, port)) || targets.has(keyOf(protocol, name)),
  );

export const hasPortOf = (pod: Pod, { ports }: Pick<Service, 'ports'>): boolean =>
  ports.some((port) => declaredPort(pod, port));

export const withPortOf = perLongList(
  (pods: readonly Pod[], service: Pick<Service, 'ports'>) => pods.filter((pod) => hasPortOf(pod, service)),
  ({ ports }) => ports.map(({ targetPort, protocol }) => [targetPort, protocol]),
);

/** Whether other Services already send to every port that this one would use, as those of another application do. */
export const hasOwnService = (cluster: Cluster<SelectionInput>, pod: Pod, { ports }: Service): boolean =>
  ports.length > 0 &&
  ports.every((port) => {
    const { protocol, targetPort } = port;
    const undeclared = typeof targetPort === 'number' ? { protocol, port: targetPort } : { protocol, name: targetPort };
    return isReached(cluster, pod, declaredPort(pod, port) ?? undeclared);
  });
