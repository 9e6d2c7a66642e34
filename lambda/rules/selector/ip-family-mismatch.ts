import { ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { isCarriedWithoutLivePods, isOptionalFamily } from '../../analysis/path/carried-traffic';
import { hasSelector } from '../../analysis/services/services';
import { lastEditOf } from '../../analysis/times';
import { addressedAmong, lingeringPodsOf, livePodsOf } from '../../analysis/workloads/pods';
import { singleFamilySteps } from '../../fixes/families';
import { type Pod, type Service } from '../../inputs';
import { type Family, familyOf, listOf, perLongList, shortList } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  familyLacking: (service: Service, offered: Family, lacking: Family[]) =>
    `The Service is ${listOf(service.families)}, but its Pods have only ${offered} addresses, so it has no ${listOf(lacking)} endpoints.`,
});

const hasFamily = perLongList((pods: readonly Pod[], family: Family) =>
  pods.some(({ ips }) => ips.some((ip) => familyOf(ip) === family)),
);

export const ipFamilyMismatch = defineRule({
  id: 'ip-family-mismatch',
  severity: 'high',
  summary: "A Service's Pods have no address of an IP family that it needs",
  link: 'selector',
  explainsOutage: true,
  needs: ['services', 'pods'],
  consults: ENDPOINT_APIS,
  confirm: ['pods'],
  addressesOf: ['pods'],
  readsPodStatus: true,
  *check(cluster) {
    for (const service of cluster.services.filter(hasSelector)) {
      const live = livePodsOf(cluster, service);
      const pods = live.length > 0 ? live : lingeringPodsOf(cluster, service);
      const lacking = service.families.filter(
        (family) =>
          !hasFamily(pods, family) &&
          !service.ports.some((port) => isCarriedWithoutLivePods(cluster, service, { port, family })),
      );
      const [offered] = lacking.length > 0 ? (addressedAmong(pods)[0]?.ips.map(familyOf) ?? []) : [];
      if (!offered) continue;
      const text = `Give the Pods addresses of both families, or make the Service ${offered} only.`;
      yield {
        object: service,
        severity: lacking.every((family) => isOptionalFamily(service, family)) ? 'low' : undefined,
        message: says.familyLacking(service, offered, lacking),
        related: pods,
        evidence: {
          ipFamilyPolicy: service.familyPolicy,
          Pods: shortList(pods, ({ name, ips }) => `${name}: ${ips.join(', ')}`),
        },
        fix: singleFamilySteps(cluster.about, service, offered, text),
        since: lastEditOf(service),
      };
    }
  },
});
