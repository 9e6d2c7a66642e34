// The DNS addresses that Nodes give to their Pods, and what tells them so.
import type { Node } from '../../inputs';
import { groupByEach, memoize } from '../../model';
import type { Cluster } from '../cluster';
import { byGroup, describeGroup, type GroupVersions, startedFrom, startedGroups } from '../ranges/node-groups';
import { isAutoModeNode } from '../workloads/auto-mode';

/** The objects that hold a kubelet's clusterDNS. */
export const DNS_SETTINGS = ['kubeletConfig', 'ec2NodeClasses'] as const;

export type DnsSettingInput = (typeof DNS_SETTINGS)[number] | 'nodes' | 'nodeGroups';

export interface DnsSetting {
  toldBy: string;
  /** What the setting is called there. */
  field: string;
  clusterDns: readonly string[];
  /** Set if it is the user data of a node group. */
  versions?: GroupVersions;
}

function ofNodeGroups(cluster: Cluster<'nodeGroups' | 'ec2NodeClasses'>): DnsSetting[] {
  const ofClasses = new Map(cluster.ec2NodeClasses.map(({ name, clusterDns }) => [name, clusterDns]));
  // Karpenter copies its class's address into the user data, so then the class is the place to mend it.
  const byAddress = groupByEach(startedGroups(cluster), ({ startup, nodeClass = '' }) =>
    startup.clusterDns.filter((address) => !ofClasses.get(nodeClass)?.includes(address)),
  );
  return [...byAddress].flatMap(([address, groups]) =>
    byGroup(groups).map((versions) => ({
      toldBy: versions.every(({ startup }) => startup.dnsFrom === 'guess')
        ? `the guess that bootstrap.sh makes for ${describeGroup(versions[0])}`
        : startedFrom(versions),
      field: 'clusterDNS',
      clusterDns: [address],
      versions,
    })),
  );
}

export const settingsByAddress = memoize((cluster: Cluster<DnsSettingInput>) => {
  const settings: DnsSetting[] = [
    ...DNS_SETTINGS.flatMap((input) => [...cluster[input]]).map(({ kind, name, clusterDns }) => ({
      toldBy: `the ${kind} ${name}`,
      field: 'clusterDNS',
      clusterDns,
    })),
    ...cluster.nodes.flatMap(({ name, server }) =>
      server
        ? {
            toldBy: `the flags of the ${server.distribution} server ${name}`,
            field: '--cluster-dns',
            clusterDns: server.clusterDns ?? [],
          }
        : [],
    ),
    ...ofNodeGroups(cluster),
  ];
  return groupByEach(settings, ({ clusterDns }) => clusterDns);
});

const toldByUserData = memoize(
  (cluster: Cluster<'nodeGroups'>) =>
    new Set(startedGroups(cluster).flatMap(({ startup, nodes }) => (startup.clusterDns.length > 0 ? nodes : []))),
);

/** Auto Mode Nodes run a resolver of their own, and others may be told another address by their class or user data. */
export function usesEksDefault(cluster: Cluster<'ec2NodeClasses' | 'nodeGroups'>, node: Node): boolean {
  if (isAutoModeNode(node) || toldByUserData(cluster).has(node.name)) return false;
  if (!('karpenter.sh/nodepool' in node.labels)) return true;
  const className = node.labels['karpenter.k8s.aws/ec2nodeclass'];
  return !cluster.ec2NodeClasses.some(({ name, clusterDns }) => clusterDns.length > 0 && (className ?? name) === name);
}
