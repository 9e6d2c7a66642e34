import type { About } from '../../analysis/cluster';
import { withRemark } from '../../analysis/manifests';
import { hasSelector, type SelectorService } from '../../analysis/services/services';
import { earliest, lastEditOf, latest } from '../../analysis/times';
import { formatLabels } from '../../analysis/workloads/labels';
import { isJob, makerOf, someNamesOf } from '../../analysis/workloads/pods';
import { type MixedReleases, mixedReleasesOf } from '../../analysis/workloads/releases';
import { areOfOtherFolders } from '../../analysis/workloads/separate-folders';
import { splitByPort, withCronJobs } from '../../analysis/workloads/stray-pods';
import { candidatesIn, withKnownPorts, WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { addLabelSteps, narrowSelectorSteps } from '../../fixes/broad-selectors';
import type { Pod, ServicePort } from '../../inputs';
import { listOf, perLongList, unique } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  strayPods: (service: SelectorService, port: ServicePort, serving: Pod[], strays: Pod[]) =>
    `${makers(serving)} declares port ${port.targetPort}, but the selector ${formatLabels(service.selector)} also takes in ${makers(strays)}, which does not. A share of the requests goes there, and probably fails.`,
  otherRelease: ({ key, own, other, twin }: MixedReleases) =>
    `It belongs to the release ${own}, but its selector lacks ${key}, so it also takes in the Pods of the release ${other}, which has its own Service ${twin.name}. A share of the requests goes to the wrong release.`,
});

const APART = { severity: 'low', excuse: 'That is fine if their folders are not applied together.' } as const;

const makersOf = perLongList((pods: readonly Pod[]) => unique(pods.map(makerOf)));
const makers = (pods: Pod[]): string => listOf(makersOf(pods));

/** A Job's Pods are always young, and the next run brings the fault back. */
const strayingSince = perLongList((strays: readonly Pod[]) =>
  strays.some(isJob) ? undefined : earliest(strays.map(({ createdAt }) => createdAt)),
);

function releaseFault(about: About, service: SelectorService, mixed: MixedReleases): Fault {
  const { key, own, ownPods, otherPods } = mixed;
  return {
    object: service,
    field: { path: '/spec/selector' },
    message: says.otherRelease(mixed),
    signature: [key, mixed.other],
    related: otherPods,
    evidence: { "its release's Pods": someNamesOf(ownPods), "the other release's Pods": someNamesOf(otherPods) },
    fix: addLabelSteps(about, service, [key, own], ownPods),
    since: latest([lastEditOf(service), mixed.twin.createdAt]),
  };
}

export const selectorTooBroad = defineRule({
  id: 'selector-too-broad',
  severity: 'medium',
  summary: 'A selector also takes in the Pods of another workload or release',
  link: 'selector',
  needs: ['services', 'pods'],
  uses: WORKLOAD_INPUTS,
  confirm: ['pods'],
  onManifests: true,
  *check(cluster) {
    for (const service of cluster.services.filter(hasSelector)) {
      const present = candidatesIn(cluster, service.namespace).select(service.selector);
      const mixed = mixedReleasesOf(cluster, service, present);
      if (mixed) {
        yield releaseFault(cluster.about, service, mixed);
        continue;
      }
      const pods =
        cluster.about.origin === 'manifests'
          ? withKnownPorts(cluster, present)
          : withCronJobs(present, cluster, service);
      const numbered = pods.length > 1 ? service.ports.filter(({ targetPort }) => typeof targetPort === 'number') : [];
      const found = numbered
        .map((port) => ({ port, ...splitByPort(pods, service, port) }))
        .find(({ strays }) => strays.length > 0);
      if (!found) continue;
      const { port, serving, strays } = found;
      const doubt = areOfOtherFolders(cluster, service, strays) ? APART : undefined;
      yield {
        object: service,
        field: { path: '/spec/selector' },
        severity:
          cluster.about.origin === 'manifests' || pods === present || strays.some(({ kind }) => kind !== 'CronJob')
            ? doubt?.severity
            : 'low',
        message: withRemark(says.strayPods(service, port, serving, strays), doubt),
        signature: makersOf(strays).toSorted(),
        related: strays,
        evidence: { 'Pods with the port': someNamesOf(serving), 'Pods without it': someNamesOf(strays) },
        fix: narrowSelectorSteps(cluster.about, service, serving, strays),
        since: latest([lastEditOf(service), strayingSince(strays)]),
      };
    }
  },
});
