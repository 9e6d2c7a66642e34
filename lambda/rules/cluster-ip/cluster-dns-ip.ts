import type { Cluster } from '../../analysis/cluster';
import { isDnsAddress } from '../../analysis/path/dns-settings';
import {
  DNS_SETTINGS,
  type DnsSetting,
  type DnsSettingInput,
  settingsByAddress,
  usesEksDefault,
} from '../../analysis/path/told-dns';
import { isAnswered, objectOfGroup, unreadGroups } from '../../analysis/ranges/node-groups';
import { RANGE_INPUTS, type RangeInput } from '../../analysis/ranges/range-claims';
import { dnsAddressIn, NO_RANGE, serviceRangeOf, strandedAddresses } from '../../analysis/ranges/service-range';
import {
  dnsServiceOf,
  findService,
  holdsAllServices,
  KUBERNETES_SERVICE,
  servicesByClusterIp,
} from '../../analysis/services/services';
import { restartGroupSteps } from '../../fixes/node-groups';
import { recreateSteps } from '../../fixes/recreate';
import type { Service } from '../../inputs';
import { type FixStep, listOf, qualifiedName, unique } from '../../model';
import { defineRule, type Fault, type Skip, variants } from '../rule';

const says = variants({
  wrongAddress: (toldBy: string, address: string, dns: Service) =>
    `${unanswered(toldBy, address)} ${dns.name} is at ${listOf(dns.clusterIps)}.`,
  noDnsService: (toldBy: string, address: string) => `${unanswered(toldBy, address)} There is no DNS Service.`,
});

const unanswered = (toldBy: string, address: string): string =>
  `By ${toldBy}, Pods send DNS queries to ${address}, but no Service with UDP port 53 holds that address, so they cannot resolve names.`;

const EKS_DEFAULT: DnsSetting = { toldBy: "EKS's default for Nodes", field: 'clusterDNS', clusterDns: [] };

/** A finding prints the steps of this many node groups, since they differ only by name. */
const MOST_GROUPS = 3;

const whoTells = (settings: readonly DnsSetting[]): string => listOf(unique(settings.map(({ toldBy }) => toldBy)));

function retellSteps(
  cluster: Cluster<RangeInput | 'nodeGroups'>,
  settings: readonly DnsSetting[],
  right: string,
): FixStep[] {
  const inObjects = settings.filter(({ versions }) => !versions);
  const groups = settings.flatMap(({ versions }) => (versions ? [versions] : []));
  const range = serviceRangeOf(cluster)?.primary[0];
  const serviceCidr = range && dnsAddressIn(range) === right ? range.cidr : undefined;
  const others = groups.slice(MOST_GROUPS).map(([{ name }]) => name);
  return [
    ...inObjects.slice(0, 1).map(({ field }) => ({
      text: `Set ${field} to ${right} in ${whoTells(inObjects)}, then restart or replace the Nodes and restart their Pods.`,
      interrupts: 'Every Pod, as in a rollout.',
    })),
    ...groups
      .slice(0, MOST_GROUPS)
      .flatMap((versions) => restartGroupSteps(cluster, versions, { clusterDns: right, serviceCidr })),
    ...(others.length > 0 ? [{ text: `Do the same for ${listOf(others, 20)}.` }] : []),
  ];
}

function unserved(
  cluster: Cluster<RangeInput | DnsSettingInput>,
  address: string,
  settings: readonly DnsSetting[],
): Fault | Skip {
  const { about } = cluster;
  const toldBy = whoTells(settings);
  const dns = dnsServiceOf(cluster);
  if (!about.saw('services')) return { lacks: ['services'], to: `tell which Service holds ${address}` };
  const range = serviceRangeOf(cluster);
  const isInRange = !range || strandedAddresses(range, [address]).length === 0;
  // An address outside the range explains why a dump of all namespaces has no Service in kube-system.
  const couldNotBeMade = !isInRange && findService(cluster, KUBERNETES_SERVICE) !== undefined;
  if (!dns && !holdsAllServices(cluster) && !couldNotBeMade)
    return { skip: 'It needs the services of all namespaces, and the files hold none of kube-system.' };

  const [holder] = servicesByClusterIp(cluster).get(address) ?? [];
  // Moving the Service would cut off the Nodes that are told its present address.
  const isReliedOn = (ip: string): boolean =>
    settingsByAddress(cluster).has(ip) ||
    (range !== undefined && about.platform === 'eks' && ip === dnsAddressIn(range.primary[0]));
  const isMovable = !holder && !dns?.clusterIps.some(isReliedOn) && isInRange;
  // No Service can be made at an address outside the range.
  const right = dns?.clusterIps[0] ?? (range && !isInRange ? dnsAddressIn(range.primary[0]) : address);
  const retell = retellSteps(cluster, settings, right);
  const install = {
    text:
      about.platform === 'eks'
        ? `Install the coredns add-on, whose Service takes ${right}.`
        : `Install cluster DNS, with its Service at ${right}.`,
  };
  // k3s and RKE2 make the Service themselves, at the address that their flag gives.
  const missingServiceSteps = isInRange
    ? [install]
    : settings[0]?.field === '--cluster-dns'
      ? retell
      : [install, ...retell];
  const groups = settings.flatMap(({ versions = [] }) => versions);
  const isFromRanges = settings.every(({ versions }) => versions?.every(({ startup }) => startup.dnsFrom === 'range'));
  return {
    object: dns ?? { kind: 'Service', namespace: 'kube-system', name: 'kube-dns', labels: {} },
    identity: address,
    message: dns ? says.wrongAddress(toldBy, address, dns) : says.noDnsService(toldBy, address),
    evidence: {
      'Nodes are told': address,
      'DNS Service': dns?.clusterIps,
      'on the Nodes':
        listOf(
          groups.flatMap(({ nodes }) => nodes),
          5,
        ) || undefined,
      'address held by': holder && qualifiedName(holder),
    },
    fix: dns
      ? isMovable
        ? recreateSteps(about, dns, `Move the DNS Service to ${address}.`, { address })
        : retell
      : missingServiceSteps,
    causes: [
      { rule: 'kubernetes-service-ip', object: KUBERNETES_SERVICE },
      // A group's wrong range explains the whole finding only if nothing else gives this address.
      ...(isFromRanges
        ? groups.map((group) => ({ rule: 'service-range-mismatch', object: objectOfGroup(group) }))
        : []),
    ],
  };
}

export const clusterDnsIp = defineRule({
  id: 'cluster-dns-ip',
  severity: 'critical',
  summary: 'No DNS Service holds the address that Nodes give to Pods',
  link: 'clusterIp',
  needs: ['services'],
  uses: [...DNS_SETTINGS, 'nodeGroups', ...RANGE_INPUTS],
  addressesOf: ['services'],
  *check(cluster) {
    const { about, nodes } = cluster;
    const told = settingsByAddress(cluster);
    for (const [address, settings] of told) {
      if (isAnswered(cluster, address)) continue;
      yield unserved(cluster, address, settings);
    }
    yield* unreadGroups(cluster);

    const to = 'tell what Nodes are told about DNS';
    yield { lacks: DNS_SETTINGS, to, onlyIfRefused: true };
    if (about.platform !== 'eks') {
      if (told.size === 0 && !about.saw('kubeletConfig', 'kube-system')) yield { lacks: ['kubeletConfig'], to };
      return;
    }
    // A setting that was refused may replace EKS's default.
    if (about.origin === 'live' && !DNS_SETTINGS.every((input) => about.saw(input, 'kube-system'))) return;
    if (cluster.kubeletConfig.some(({ clusterDns }) => clusterDns.length > 0)) return;

    const primary = serviceRangeOf(cluster)?.primary[0];
    if (!primary) yield NO_RANGE;
    else if (isDnsAddress(cluster, dnsAddressIn(primary))) return;
    else if (!about.saw('nodes')) yield { lacks: ['nodes'], to: 'tell whether any uses the DNS Service' };
    else if (nodes.some((node) => usesEksDefault(cluster, node)))
      yield { ...unserved(cluster, dnsAddressIn(primary), [EKS_DEFAULT]), severity: 'high' };
  },
});
