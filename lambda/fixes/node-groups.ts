// How to start a group of Nodes with another range or DNS address. Running Nodes keep theirs, so they must be replaced.
import type { Cluster } from '../analysis/cluster';
import { describeGroup, type GroupVersions, type StartedGroup, versionsOf } from '../analysis/ranges/node-groups';
import type { Startup } from '../inputs/aws/user-data/startup';
import { familyOf, type FixStep, listOf } from '../model';
import { aws } from './aws';
import { kubectl } from './kubectl';

/** The right values. With both, the address is the one that follows from the range. */
interface Wanted {
  serviceCidr?: string;
  clusterDns?: string;
}

const REPLACES = "The group's Pods move to new Nodes, as in a rollout.";

/** What to write in the user data, as a clause. */
function editOf({ format, dnsFrom }: Startup, { serviceCidr, clusterDns }: Wanted): string {
  if (serviceCidr && (!clusterDns || dnsFrom === 'range' || dnsFrom === 'guess')) {
    return format === 'nodeadm'
      ? `set spec.cluster.cidr of the NodeConfig to ${serviceCidr}`
      : `give bootstrap.sh --service-${familyOf(serviceCidr).toLowerCase()}-cidr ${serviceCidr}`;
  }
  const address = clusterDns ?? '';
  if (dnsFrom === 'kubeletFlag') return `change the kubelet's flag --cluster-dns to ${address}`;
  return {
    nodeadm: `set spec.kubelet.config.clusterDNS of the NodeConfig to [${address}]`,
    'bootstrap.sh': `give bootstrap.sh --dns-cluster-ip ${address}`,
    bottlerocket: `set settings.kubernetes.cluster-dns-ip to "${address}"`,
  }[format];
}

function editStep(cluster: Cluster<'eks'>, group: StartedGroup, edit: string): FixStep {
  const { kind, name, nodeClass, launchTemplate } = group;
  if (kind === 'NodeGroup') {
    const names = ['--cluster-name', cluster.eks[0]?.name ?? '', '--nodegroup-name', name];
    return {
      // Its instances name a copy that EKS made, which must not be edited.
      text: `In a new version of the launch template of ${describeGroup(group)}, ${edit}. This names the template:`,
      command: aws(cluster, 'eks', 'describe-nodegroup', ...names, '--query', 'nodegroup.launchTemplate'),
    };
  }
  if (kind === 'NodePool') {
    return {
      text: `In spec.userData of the EC2NodeClass ${nodeClass ?? `of ${describeGroup(group)}`}, ${edit}.`,
      command: nodeClass && kubectl(cluster.about, undefined, 'edit', 'ec2nodeclass', nodeClass),
    };
  }
  const place = launchTemplate ? `a new version of the launch template ${launchTemplate.id}` : 'the user data';
  return { text: `In ${place} of ${describeGroup(group)}, ${edit}.` };
}

function replaceStep(cluster: Cluster<'eks'>, { kind, name, nodes }: StartedGroup): FixStep {
  const steps: Record<StartedGroup['kind'], FixStep> = {
    NodeGroup: {
      text: 'Move the group to that version with "aws eks update-nodegroup-version --launch-template", or in the code that manages it.',
    },
    NodePool: {
      text: "Karpenter then replaces the Nodes that have drifted, as fast as the NodePool's disruption budgets allow.",
      command: kubectl(cluster.about, undefined, 'get', 'nodeclaims', '-l', `karpenter.sh/nodepool=${name}`),
    },
    AutoScalingGroup: {
      text: 'Once the group launches from that, replace its instances. Drain them first unless a termination handler does.',
      command: aws(cluster, 'autoscaling', 'start-instance-refresh', '--auto-scaling-group-name', name),
    },
    Instance: { text: `Start a new instance from that, then drain ${listOf(nodes)} and end it.` },
  };
  return { ...steps[kind], interrupts: REPLACES };
}

const versionNumber = ({ launchTemplate }: StartedGroup): number => Number(launchTemplate?.version);

/** `wrong` are the versions of one group that are at fault. */
export function restartGroupSteps(
  cluster: Cluster<'eks' | 'nodeGroups'>,
  wrong: GroupVersions,
  wanted: Wanted,
): FixStep[] {
  const [group] = wrong;
  const newest = Math.max(...wrong.map(versionNumber));
  const isRight = ({ serviceCidr, clusterDns }: Startup): boolean =>
    wanted.clusterDns ? clusterDns.includes(wanted.clusterDns) : serviceCidr === wanted.serviceCidr;
  const mended = versionsOf(cluster, group).find(
    (other) =>
      other.launchTemplate?.id === group.launchTemplate?.id && versionNumber(other) > newest && isRight(other.startup),
  );
  if (!mended) return [editStep(cluster, group, editOf(group.startup, wanted)), replaceStep(cluster, group)];
  const left = listOf(
    wrong.flatMap(({ nodes }) => nodes),
    5,
  );
  const text = `Version ${versionNumber(mended)} of the launch template of ${describeGroup(group)} is right already. Drain and replace the Nodes that are older: ${left}.`;
  return [{ text, interrupts: 'Their Pods move to other Nodes.' }];
}
