import type { Pod } from '../../inputs';
import type { Cluster } from '../cluster';
import { parseServiceName } from '../path/dns';
import type { SelectorService } from '../services/services';
import { workloadOfPod } from '../workloads/makers';
import { addressedAmong } from '../workloads/pods';
import type { WorkloadInput } from '../workloads/workloads';

/** What a program that cannot find its peers looks like. Any other trouble has a cause of its own. */
const WAITING = new Set([undefined, 'ContainersNotReady', 'PodInitializing', 'CrashLoopBackOff', 'Error']);

/** The name, as a Pod of the Service's namespace completes it, is the Service's or that of a Pod under it. */
const namesService = (host: string, { name, namespace }: SelectorService): boolean =>
  [host, `${host}.svc`, `${host}.${namespace}.svc`]
    .map(parseServiceName)
    .some((parsed) => parsed?.name === name && parsed.namespace === namespace);

/** The host by which unready Pods look for each other through their own headless Service, which lists only ready ones. */
export function awaitedPeerHost(
  cluster: Cluster<WorkloadInput>,
  service: SelectorService,
  pods: readonly Pod[],
): string | undefined {
  if (!service.headless || service.publishNotReady) return undefined;
  for (const pod of addressedAmong(pods).filter(({ trouble }) => WAITING.has(trouble))) {
    const programs = pod.programs ?? workloadOfPod(cluster, pod)?.template.programs;
    const named = programs?.hosts.find(({ host }) => namesService(host, service));
    if (named) return named.host;
  }
  return undefined;
}
