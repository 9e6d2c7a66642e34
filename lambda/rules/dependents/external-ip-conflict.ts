import type { About, Cluster } from '../../analysis/cluster';
import { isPlaceholder } from '../../analysis/network/hidden-addresses';
import { PROXY_SETTING_INPUTS, setupsInIpvsMode } from '../../analysis/path/kube-proxy-settings';
import { servicesByClusterIp } from '../../analysis/services/services';
import { setFieldSteps } from '../../fixes/managers';
import type { Service } from '../../inputs';
import { type FixStep, groupByEach, listOf, qualifiedName, unique } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  clusterIp: (address: string, owner: Service) =>
    `Its external IP ${address} is the ClusterIP of ${qualifiedName(owner)}. On a port that both have, kube-proxy may send that Service's traffic here.`,
  nodeAddress: (address: string, node: string) =>
    `Its external IP ${address} is the address of the Node ${node}. Under IPVS every Node takes that address for its own, and so can no longer reach ${node}.`,
  contested: (claim: string, others: Service[]) =>
    `It claims ${claim}, and so does ${listOf(others.map(qualifiedName))}. Only one of them gets the traffic, and Nodes may differ on which.`,
});

const claimsOf = ({ externalIps, ports }: Service): string[] =>
  unique(externalIps.flatMap((address) => ports.map(({ port, protocol }) => `${address} port ${port}/${protocol}`)));

function giveUpSteps(about: About, service: Service, address: string): FixStep[] {
  const rest = service.externalIps.filter((other) => other !== address);
  return setFieldSteps(
    about,
    service,
    `Take ${address} out of its externalIPs.`,
    '/spec/externalIPs',
    rest,
    `Clients that reach this Service at ${address}, on any port.`,
  );
}

function claimOnClusterIp(cluster: Cluster<'services'>, service: Service): Fault | undefined {
  for (const address of service.externalIps) {
    const owner = servicesByClusterIp(cluster)
      .get(address)
      ?.find((other) => other !== service);
    if (!owner) continue;
    return {
      object: service,
      field: { path: '/spec/externalIPs', holding: address },
      severity: 'critical',
      message: says.clusterIp(address, owner),
      signature: ['ClusterIP', qualifiedName(owner)],
      related: [owner],
      evidence: { 'external IP': address, 'ClusterIP of': qualifiedName(owner) },
      fix: giveUpSteps(cluster.about, service, address),
      namespaces: unique([service.namespace, owner.namespace]),
    };
  }
  return undefined;
}

export const externalIpConflict = defineRule({
  id: 'external-ip-conflict',
  severity: 'high',
  summary: "An external IP is another Service's, or under IPVS a Node's address",
  link: 'dependents',
  needs: ['services'],
  uses: ['nodes', ...PROXY_SETTING_INPUTS],
  confirm: ['services'],
  onManifests: true,
  *check(cluster) {
    const { about, services, nodes } = cluster;
    const exposed = services.filter(
      ({ externalIps, type, headless, deletedAt }) =>
        externalIps.length > 0 && type !== 'ExternalName' && !headless && !deletedAt,
    );
    if (exposed.some(({ externalIps }) => externalIps.some(isPlaceholder))) {
      yield { skip: 'It compares external IPs, and some are hidden.' };
      return;
    }
    const claimants = groupByEach(
      exposed.toSorted((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0)),
      claimsOf,
    );
    const nodesByAddress = groupByEach(setupsInIpvsMode(cluster).length > 0 ? nodes : [], ({ addresses }) => addresses);
    if (exposed.length > 0)
      yield {
        lacks: ['kubeProxyConfig', 'nodes'],
        to: "tell whether a Service claims a Node's address under IPVS",
        onlyIfRefused: true,
      };

    for (const service of exposed) {
      const ofNode = service.externalIps.find((address) => nodesByAddress.has(address));
      const contested = claimsOf(service).find((claim) => (claimants.get(claim)?.length ?? 0) > 1);
      const ofClusterIp = claimOnClusterIp(cluster, service);
      if (ofClusterIp) {
        yield ofClusterIp;
      } else if (ofNode) {
        const node = nodesByAddress.get(ofNode)?.[0]?.name ?? '';
        yield {
          object: service,
          message: says.nodeAddress(ofNode, node),
          related: [{ kind: 'Node', name: node }],
          evidence: { 'external IP': ofNode, Node: node },
          fix: giveUpSteps(about, service, ofNode),
        };
      } else if (contested) {
        const rivals = claimants.get(contested) ?? [];
        const others = rivals.slice(0, 12).filter((other) => other !== service);
        yield {
          object: service,
          field: { path: '/spec/externalIPs' },
          message: says.contested(contested, others),
          signature: others.map(qualifiedName).sort(),
          related: others,
          evidence: { claim: contested, 'also claimed by': others.map(qualifiedName) },
          fix: giveUpSteps(about, service, contested.replace(/ .*/, '')),
          namespaces: unique([service, ...others].map(({ namespace }) => namespace)),
          causes: [{ rule: 'external-ip-conflict', object: rivals[0] }],
        };
      }
    }
  },
});
