import { servicesIn } from '../../analysis/ranges/holders';
import { isInService } from '../../analysis/ranges/service-range';
import { isKubernetesService } from '../../analysis/services/services';
import { controllerManagerSteps } from '../../fixes/controllers';
import { recreateSteps } from '../../fixes/recreate';
import { inRanges, listOf, parseRanges, plural, qualifiedName } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  terminating: (cidrs: string, holders: string[]) =>
    `${cidrs} is stuck terminating, so it gives out no addresses.${holders.length > 0 ? ` ${plural(holders.length, 'Service holds', 'Services hold')} it: ${listOf(holders)}.` : ''}`,
  notReady: (cidrs: string, reason: string) => `${cidrs} is not ready (${reason}), so it gives out no addresses.`,
});

/** The controller lets an unused ServiceCIDR go after ten seconds. One that is younger than this is not stuck. */
const RELEASE_MS = 60_000;
const MOST_COMMANDS = 3;

export const serviceCidrNotReady = defineRule({
  id: 'service-cidr-not-ready',
  severity: 'medium',
  summary: 'A ServiceCIDR is stuck terminating, or is not ready',
  link: 'range',
  needs: ['serviceCidrs'],
  consults: ['services'],
  applies: ({ minor, saw }) => saw('serviceCidrs') || (minor ?? Infinity) >= 33,
  *check(cluster) {
    const { about, serviceCidrs } = cluster;
    const staying = parseRanges(serviceCidrs.filter(isInService).flatMap(({ cidrs }) => cidrs));
    for (const serviceCidr of serviceCidrs.filter((candidate) => !isInService(candidate))) {
      const { cidrs, deletedAt, ready } = serviceCidr;
      const own = parseRanges(cidrs);
      const holders = deletedAt
        ? servicesIn(cluster, own).filter(({ clusterIps }) =>
            clusterIps.some((ip) => inRanges(own, ip) && !inRanges(staying, ip)),
          )
        : [];
      if (deletedAt && holders.length === 0 && about.now - deletedAt < RELEASE_MS) continue;

      const names = holders.map(qualifiedName);
      const recreations = holders.filter((service) => !isKubernetesService(service)).slice(0, MOST_COMMANDS);
      yield {
        object: serviceCidr,
        message: deletedAt
          ? says.terminating(cidrs.join(','), names)
          : says.notReady(cidrs.join(','), ready?.message ?? ready?.reason ?? 'it gives no reason'),
        evidence: { 'held by': names, reason: ready?.reason },
        fix:
          holders.length === 0
            ? controllerManagerSteps(about)
            : [
                {
                  text: `If it was deleted by mistake, create another ServiceCIDR with ${cidrs.join(',')}; this one then goes. Otherwise recreate each Service that holds it. Leave its finalizer alone.`,
                },
                ...recreations.flatMap((service) =>
                  recreateSteps(about, service, `Recreate ${qualifiedName(service)}.`),
                ),
              ],
      };
    }
  },
});
