// The example fleet: its clusters, which recording each one shows on each night, and what AWS would say of it.
import { fileURLToPath } from 'node:url';
import type { DiscoveredCluster } from '../lambda/discover/eks-cluster';
import type { Inputs } from '../lambda/inputs/snapshot';
import { parseSettings } from '../lambda/settings';

export const FLEET = fileURLToPath(new URL('fleet', import.meta.url));

/** Each is a saved Snapshot in fleet/, which record.ts makes. Clusters that are alike share one. */
export type Recording = 'healthy' | 'leftover' | 'rollout' | 'checkout';

export const NIGHTS = ['2026-01-12', '2026-01-13', '2026-01-14'] as const;

/** The ranges that eksctl gives a cluster by default. */
export const [SERVICE_CIDR, VPC_CIDR] = ['10.100.0.0/16', '192.168.0.0/16'];
export const KUBERNETES_VERSION = '1.34';

export const settings = parseSettings({
  tiers: [
    { name: 'prod', tags: { env: 'prod' } },
    { name: 'staging', tags: { env: 'staging' } },
    { name: 'dev', tags: { env: 'dev' }, maxSeverity: 'medium' },
  ],
});

type Night = Recording | 'unreachable';

export interface Member {
  name: string;
  region: string;
  nights: [Night, Night, Night];
}

/** A rollout reaches dev on the second night, and staging on the third. On the third, checkout breaks in prod-eu. */
export const MEMBERS: Member[] = [
  { name: 'prod-eu', region: 'eu-west-1', nights: ['healthy', 'healthy', 'checkout'] },
  { name: 'prod-us', region: 'us-east-1', nights: ['leftover', 'leftover', 'healthy'] },
  { name: 'prod-ap', region: 'ap-southeast-2', nights: ['healthy', 'healthy', 'unreachable'] },
  { name: 'staging-eu', region: 'eu-west-1', nights: ['healthy', 'healthy', 'rollout'] },
  { name: 'staging-us', region: 'us-east-1', nights: ['healthy', 'healthy', 'rollout'] },
  { name: 'dev-eu', region: 'eu-west-1', nights: ['healthy', 'rollout', 'rollout'] },
  { name: 'dev-us', region: 'us-east-1', nights: ['healthy', 'rollout', 'rollout'] },
  { name: 'dev-ap', region: 'ap-southeast-2', nights: ['healthy', 'rollout', 'rollout'] },
];

/** These accounts are the ones that AWS uses in its documentation. */
const [PRODUCTION_ACCOUNT, OTHER_ACCOUNT] = ['111122223333', '444455556666'];
export const AUDITOR_ROLE = `arn:aws:iam::${PRODUCTION_ACCOUNT}:role/svcaudit`;

const [VPC_ID, SUBNET_ID] = ['vpc-0a1b2c3d4e5f60718', 'subnet-0a1b2c3d4e5f60718'];

/** What discovery would find. A cluster that cannot be reached has had its public endpoint turned off. */
export function discovered({ name, region }: Member, night: Night): DiscoveredCluster {
  const [env = ''] = name.split('-');
  const account = env === 'prod' ? PRODUCTION_ACCOUNT : OTHER_ACCOUNT;
  const arn = `arn:aws:eks:${region}:${account}:cluster/${name}`;
  return {
    identity: { id: arn, name, account, region, tags: { env } },
    endpoint: `https://${name}.example`,
    ca: '',
    tokenAudience: name,
    authenticationMode: 'API',
    publicAccess: night !== 'unreachable',
    privateAccess: true,
    publicAccessCidrs: [],
    eks: {
      name,
      arn,
      version: KUBERNETES_VERSION,
      serviceCidrs: [SERVICE_CIDR],
      autoMode: false,
      vpcId: VPC_ID,
      subnetIds: [SUBNET_ID],
      securityGroupIds: [],
      hybridNodeCidrs: [],
      hybridPodCidrs: [],
      healthIssues: [],
    },
  };
}

/** The lab's control planes have no VPC, so this one is made up, and is in order. */
export function awsInputsOf({ eks, identity }: DiscoveredCluster): Inputs {
  const read = <Item>(...items: Item[]): { state: 'read'; items: Item[] } => ({ state: 'read', items });
  const zone = `${identity.region}a`;
  return {
    eks: read(eks),
    vpc: read({ id: VPC_ID, cidrs: [VPC_CIDR] }),
    subnets: read({ id: SUBNET_ID, zone, ipv4Cidr: '192.168.0.0/19', ipv6Cidrs: [], freeIpv4: 8120 }),
    routeTables: read(),
    prefixLists: read(),
    peerings: read(),
    securityGroups: read(),
    addons: read(),
    targetGroups: read(),
    networkInterfaces: read(),
  };
}
