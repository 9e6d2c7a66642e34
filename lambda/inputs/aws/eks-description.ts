// What a Snapshot keeps of the AWS side of an EKS cluster.
import { z } from 'zod';
import { InputError } from '../../model';
import { addedLater } from '../declaration';
import { present, texts } from './fields';
import { describedHealth, healthIssue, issuesIn } from './health';

export const eksCluster = z.object({
  name: z.string(),
  arn: z.string().optional(),
  version: z.string().optional(),
  serviceCidrs: texts,
  nodePortRange: z.string().optional(),
  autoMode: z.boolean(),
  vpcId: z.string().optional(),
  subnetIds: texts,
  /** The groups of the control plane's network interfaces. */
  securityGroupIds: texts,
  /** Who routes the control plane's calls. Older snapshots lack it, and EKS's default is AWS_MANAGED. */
  controlPlaneEgressMode: z.string().optional(),
  hybridNodeCidrs: texts,
  hybridPodCidrs: texts,
  healthIssues: addedLater(z.array(healthIssue)),
});

export type EksCluster = z.output<typeof eksCluster>;

const networks = z.array(z.object({ cidrs: texts.nullish() })).nullish();

const description = z.object({
  name: z.string(),
  arn: z.string().nullish(),
  version: z.string().nullish(),
  kubernetesNetworkConfig: z
    .object({ serviceIpv4Cidr: z.string().nullish(), serviceIpv6Cidr: z.string().nullish() })
    .nullish(),
  kubeApiServerConfig: z
    .object({ serviceNodePortRange: z.object({ minPort: z.int().nullish(), maxPort: z.int().nullish() }).nullish() })
    .nullish(),
  computeConfig: z.object({ enabled: z.boolean().nullish() }).nullish(),
  resourcesVpcConfig: z
    .object({
      vpcId: z.string().nullish(),
      subnetIds: texts.nullish(),
      securityGroupIds: texts.nullish(),
      clusterSecurityGroupId: z.string().nullish(),
      controlPlaneEgressMode: z.string().nullish(),
    })
    .nullish(),
  remoteNetworkConfig: z.object({ remoteNodeNetworks: networks, remotePodNetworks: networks }).nullish(),
  health: describedHealth,
});

const cidrsOf = (list: z.output<typeof networks>): string[] => present((list ?? []).flatMap(({ cidrs }) => cidrs));

/** Reads the `cluster` of a DescribeCluster answer, as the SDK returns it or the AWS CLI prints it. */
export function eksClusterFrom(cluster: unknown): EksCluster {
  const { data, error } = description.safeParse(cluster);
  if (!data) {
    const problems = error.issues.map(({ path, message }) => `${z.core.toDotPath(['cluster', ...path])}: ${message}`);
    throw new InputError(`not a description of an EKS cluster (${problems.join('; ')})`);
  }
  const { kubernetesNetworkConfig: network, resourcesVpcConfig: vpc, remoteNetworkConfig: hybrid } = data;
  const ports = data.kubeApiServerConfig?.serviceNodePortRange;
  return {
    name: data.name,
    arn: data.arn ?? undefined,
    version: data.version ?? undefined,
    serviceCidrs: present([network?.serviceIpv4Cidr, network?.serviceIpv6Cidr]),
    nodePortRange: ports?.minPort && ports.maxPort ? `${ports.minPort}-${ports.maxPort}` : undefined,
    autoMode: data.computeConfig?.enabled === true,
    vpcId: vpc?.vpcId ?? undefined,
    subnetIds: vpc?.subnetIds ?? [],
    securityGroupIds: present([vpc?.clusterSecurityGroupId, ...(vpc?.securityGroupIds ?? [])]),
    controlPlaneEgressMode: vpc?.controlPlaneEgressMode ?? undefined,
    hybridNodeCidrs: cidrsOf(hybrid?.remoteNodeNetworks),
    hybridPodCidrs: cidrsOf(hybrid?.remotePodNetworks),
    healthIssues: issuesIn(data.health),
  };
}
