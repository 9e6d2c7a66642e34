import type * as ec2 from '@aws-sdk/client-ec2';
import { z } from 'zod';
import { chunks, groupBy } from '../../model';
import { type Node, nodes } from '../kinds/nodes';
import { defineAwsInput } from './define';
import { texts } from './fields';
import { readEach } from './read-each';
import { startup } from './user-data/startup';
import { vpc } from './vpc';

const USER_DATA = 'ec2:DescribeInstanceAttribute';
const VALUES_A_FILTER = 200;

const item = z.object({
  /** An `Instance` belongs to no group that is known. */
  kind: z.enum(['NodeGroup', 'NodePool', 'AutoScalingGroup', 'Instance']),
  name: z.string(),
  /** The EC2NodeClass of Karpenter's Nodes. */
  nodeClass: z.string().optional(),
  launchTemplate: z.object({ id: z.string(), version: z.string() }).optional(),
  nodes: texts,
  startup: startup.optional(),
  /** Why `startup` is not known, as a clause. */
  unread: z.string().optional(),
  /** It is unread for want of an answer from AWS, so an earlier run may have seen a fault in it. */
  unanswered: z.boolean().optional(),
});

/** The Nodes of one group that were started from one version of a launch template. */
export type NodeGroup = z.output<typeof item>;

type Membership = Pick<NodeGroup, 'kind' | 'name' | 'nodeClass' | 'launchTemplate'>;

/** AWS sets up Auto Mode's Nodes itself, and Windows has a bootstrap of its own. */
const isStartedByItsOwner = ({ instanceId, labels }: Node): boolean =>
  Boolean(instanceId) &&
  labels['eks.amazonaws.com/compute-type'] !== 'auto' &&
  labels['kubernetes.io/os'] !== 'windows';

/** A filter passes over an instance that is gone, where InstanceIds would fail the whole call. */
const withIds = (Values: string[]): ec2.DescribeInstancesRequest => ({ Filters: [{ Name: 'instance-id', Values }] });

function membershipOf({ labels, instanceId = '' }: Node, { Tags = [] }: ec2.Instance): Membership {
  const tag = (key: string): string | undefined => Tags.find(({ Key }) => Key === key)?.Value;
  const [id, version] = [tag('aws:ec2launchtemplate:id'), tag('aws:ec2launchtemplate:version')];
  const launchTemplate = id && version ? { id, version } : undefined;
  const managed = labels['eks.amazonaws.com/nodegroup'] ?? tag('eks:nodegroup-name');
  if (managed) return { kind: 'NodeGroup', name: managed, launchTemplate };
  const pool = labels['karpenter.sh/nodepool'] ?? tag('karpenter.sh/nodepool');
  const nodeClass = labels['karpenter.k8s.aws/ec2nodeclass'] ?? tag('karpenter.k8s.aws/ec2nodeclass');
  if (pool) return { kind: 'NodePool', name: pool, nodeClass, launchTemplate };
  const scaled = tag('aws:autoscaling:groupName');
  return { kind: scaled ? 'AutoScalingGroup' : 'Instance', name: scaled ?? instanceId, launchTemplate };
}

/** What each group of Nodes was told of the service range and DNS. The user data itself goes no further than the parser. */
export const nodeGroups = defineAwsInput({
  scope: 'cluster',
  label: "Nodes' user data",
  since: '0.2.0',
  optIn: 'nodeUserData',
  rights: { 'ec2:DescribeInstances': '*', [USER_DATA]: 'instance/*' },
  item,
  after: { nodes, vpc },
  tryRights: ({ list }) => list('ec2:DescribeInstances', withIds(['none']), () => []),
  async read({ list }, earlier) {
    const { startupFrom } = await import('./user-data');
    const byInstance = new Map(earlier.nodes.filter(isStartedByItsOwner).map((node) => [node.instanceId ?? '', node]));
    const batches = chunks([...byInstance.keys()], VALUES_A_FILTER).map((ids) =>
      list('ec2:DescribeInstances', withIds(ids), (page) =>
        page.Reservations?.flatMap(({ Instances = [] }) => Instances).flatMap((instance) => {
          const node = byInstance.get(instance.InstanceId ?? '');
          const isEnding = ['shutting-down', 'terminated'].includes(instance.State?.Name ?? '');
          return node && !isEnding ? { node, group: membershipOf(node, instance) } : [];
        }),
      ),
    );
    // Without a launch template, nothing shows that two instances were given the same user data.
    const alike = groupBy((await Promise.all(batches)).flat(), ({ node, group }) =>
      group.launchTemplate ? JSON.stringify(group) : node.name,
    );
    const samples = [...alike.values()].flatMap((members) =>
      members.slice(0, 1).map(({ node, group }) => ({
        instanceId: node.instanceId,
        group: { ...group, nodes: members.map((member) => member.node.name).sort() },
      })),
    );
    return readEach(
      USER_DATA,
      samples,
      async ({ instanceId, group }): Promise<NodeGroup> => {
        const [encoded = ''] = await list(USER_DATA, { InstanceId: instanceId, Attribute: 'userData' }, (answer) =>
          answer.InstanceId ? [answer.UserData?.Value ?? ''] : undefined,
        );
        const vpcCidrs = earlier.vpc[0]?.cidrs;
        const told = await startupFrom(encoded, vpcCidrs);
        return { ...group, ...told, ...('unread' in told && !vpcCidrs && { unanswered: true }) };
      },
      ({ group }, unread) => ({ ...group, unread, unanswered: true }),
    );
  },
});
