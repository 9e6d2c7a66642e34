import type { Pod, ServicePort } from '../../inputs';
import { groupBy, perLongList } from '../../model';
import type { Cluster } from '../cluster';
import { declaredPort } from '../endpoints/ports';
import type { SelectorService } from '../services/services';
import { formatLabels, labelsWithout } from './labels';
import { isJob, makerOf } from './pods';
import { isControllerLabel, standInsIn, type WorkloadInput } from './workloads';

export const isVersionLabel = (key: string): boolean => /version|track|canary|revision|colou?r|slot|chart$/i.test(key);
const ownLabels = (pod: Pod): string => formatLabels(labelsWithout(pod.labels, isControllerLabel));

/** Pods that nothing owns are told apart by their labels. */
const workloadOf = (pod: Pod): string => (pod.kind === 'Pod' && !pod.owner ? ownLabels(pod) : makerOf(pod));

function areVersionsOfOneApplication(a: Pod, b: Pod): boolean {
  const unversioned = (pod: Pod): string =>
    formatLabels(labelsWithout(pod.labels, (key) => isControllerLabel(key) || isVersionLabel(key)));
  return !isJob(b) && ownLabels(a) !== ownLabels(b) && unversioned(a) === unversioned(b);
}

const cronJobsAmong = perLongList((standIns: readonly Pod[]) => standIns.filter(({ kind }) => kind === 'CronJob'));

/** A Service's Pods, and stand-ins for those of selected CronJobs. Without them a finding would come and go with the schedule. */
export const withCronJobs = perLongList(
  (pods: readonly Pod[], cluster: Cluster<'pods' | WorkloadInput>, { namespace, selector }: SelectorService) =>
    cluster.cronJobs.length > 0 ? pods.concat(cronJobsAmong(standInsIn(cluster)(namespace).select(selector))) : pods,
  (_, { selector }) => selector,
);

function split(pods: readonly Pod[], service: SelectorService, port: ServicePort): { serving: Pod[]; strays: Pod[] } {
  const serving = pods.filter((pod) => declaredPort(pod, port));
  const server = serving.find((pod) => pod.kind !== 'CronJob');
  if (!server || serving.length === pods.length) return { serving, strays: [] };
  const servingWorkloads = new Set(serving.map(workloadOf));
  const others = [...groupBy(pods, workloadOf)].filter(([workload]) => !servingWorkloads.has(workload));
  // A headless Service gives names to all the members of a system, and each serves its own share of the ports.
  const belongs = (pod: Pod): boolean =>
    areVersionsOfOneApplication(server, pod) ||
    (port.protocol === 'TCP' && pod.probedPorts?.includes(Number(port.targetPort)) === true) ||
    (service.headless && service.ports.some((other) => declaredPort(pod, other)));
  return { serving, strays: others.flatMap(([, group]) => (group[0] && belongs(group[0]) ? [] : group)) };
}

/** Parts the Pods that declare a port from those of other workloads, which do not. */
export const splitByPort = perLongList(split, ({ headless, ports }, port) => [headless, ports, port]);
