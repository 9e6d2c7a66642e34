import type { Cluster } from '../../analysis/cluster';
import { earliest } from '../../analysis/times';
import { isLive } from '../../analysis/workloads/pods';
import { aws } from '../../fixes/aws';
import { kubectl } from '../../fixes/kubectl';
import type { Addon } from '../../inputs/aws/addons';
import type { HealthIssue } from '../../inputs/aws/health';
import { type Cause, defineRule, type Fault, variants } from '../rule';

const quote = ({ code, message }: HealthIssue): string => (message ? `${code}: "${message}"` : `${code}.`);

const says = variants({
  ofCluster: (issue: HealthIssue) => `EKS reports a fault in the cluster's network, ${quote(issue)}`,
  ofAddon: ({ name }: Addon, issue: HealthIssue) => `EKS reports an issue of the ${name} add-on, ${quote(issue)}`,
  recovered: ({ name }: Addon, issue: HealthIssue) =>
    `The Pods of the ${name} add-on are all ready, but EKS still reports ${quote(issue)}`,
});

/** The codes that are about the network, and what to do about each. */
const CLUSTER_ADVICE: Partial<Record<string, string>> = {
  VpcNotFound: 'A cluster cannot move to another VPC. Create a new cluster, and move the workloads there.',
  Ec2SubnetNotFound:
    'Give the cluster subnets that exist, in the same zones, with "aws eks update-cluster-config --resources-vpc-config".',
  Ec2SecurityGroupNotFound:
    'Give the cluster security groups that exist, with "aws eks update-cluster-config --resources-vpc-config".',
  InsufficientFreeAddresses:
    'Free some addresses in those subnets, or give the cluster larger ones in the same zones. EKS needs them to update the control plane.',
  ClusterUnreachable:
    "Check that the security groups and network ACLs of the cluster's subnets let the control plane's traffic through.",
};

const NETWORK_RESOURCE = /^(vpc|subnet|sg|eni|rtb)-[\da-f]+$/;

const POD_LABELS: Record<Addon['name'], string> = {
  'vpc-cni': 'aws-node',
  coredns: 'kube-dns',
  'kube-proxy': 'kube-proxy',
};

const REPLICA_CAUSES: Record<Addon['name'], Cause[]> = {
  'vpc-cni': [],
  coredns: [{ outageOf: { namespace: 'kube-system', name: 'kube-dns' } }],
  'kube-proxy': [{ rule: 'kube-proxy-missing' }],
};

function clusterFault(cluster: Cluster<'eks'>, name: string, issue: HealthIssue): Fault {
  const lacksAddresses = issue.code === 'InsufficientFreeAddresses';
  return {
    object: cluster.about.object,
    identity: issue.code,
    // The control plane goes on working until it next needs an address.
    severity: lacksAddresses ? 'medium' : undefined,
    message: says.ofCluster(issue),
    evidence: { code: issue.code, resources: issue.resourceIds },
    fix: [
      { text: CLUSTER_ADVICE[issue.code] ?? 'Mend what the issue names.' },
      {
        text: 'EKS may take hours to clear the issue. This shows what it reports now:',
        command: aws(cluster, 'eks', 'describe-cluster', '--name', name, '--query', 'cluster.health'),
      },
    ],
    causes: lacksAddresses ? [{ rule: 'subnet-capacity' }] : [],
    evenAsleep: true,
  };
}

function addonFault(cluster: Cluster<'eks' | 'pods'>, name: string, addon: Addon, issue: HealthIssue): Fault {
  const describe = aws(cluster, 'eks', 'describe-addon', '--cluster-name', name, '--addon-name', addon.name);
  const fault: Fault = {
    object: { kind: 'Addon', name: addon.name, labels: {} },
    part: issue.code,
    severity: 'medium',
    message: says.ofAddon(addon, issue),
    evidence: { code: issue.code, status: addon.status, version: addon.version, resources: issue.resourceIds },
    fix: [
      {
        text: 'EKS cannot manage the add-on. Mend what the issue names, and update the add-on again.',
        command: describe,
      },
    ],
    evenAsleep: true,
  };
  if (issue.code !== 'InsufficientNumberOfReplicas') return fault;

  const app = POD_LABELS[addon.name];
  const pods = cluster.pods.filter(
    (pod) => pod.namespace === 'kube-system' && pod.labels['k8s-app'] === app && isLive(pod),
  );
  const unready = pods.filter(({ ready }) => !ready);
  // EKS looks only now and then, so its word may be about a Node that was starting.
  if (pods.length > 0 && unready.length === 0) {
    const text = 'If the issue lasts, see whether the add-on wants more Pods than it has.';
    return { ...fault, severity: 'low', message: says.recovered(addon, issue), fix: [{ text, command: describe }] };
  }
  const command = kubectl(cluster.about, 'kube-system', 'describe', 'pods', '-l', `k8s-app=${app}`);
  return {
    ...fault,
    severity: undefined,
    fix: [{ text: "See why the add-on's Pods are not ready, and mend that.", command }],
    since: earliest(
      unready.map(({ readyChangedAt, createdAt, restarts }) =>
        restarts > 0 ? createdAt : (readyChangedAt ?? createdAt),
      ),
    ),
    causes: REPLICA_CAUSES[addon.name],
    evenAsleep: false,
  };
}

export const eksNetworkHealth = defineRule({
  id: 'eks-network-health',
  severity: 'high',
  summary: "EKS reports an issue of the cluster's network or of a network add-on",
  link: 'range',
  needs: ['eks'],
  judges: ['eks', 'addons'],
  consults: ['pods'],
  needsEdition: 2,
  quietWhileAsleep: true,
  applies: ({ platform, saw }) => platform === 'eks' && saw('eks'),
  *check(cluster) {
    for (const { name, healthIssues = [] } of cluster.eks) {
      for (const issue of healthIssues) {
        const isOfNetwork = issue.code in CLUSTER_ADVICE || issue.resourceIds.some((id) => NETWORK_RESOURCE.test(id));
        if (isOfNetwork) yield clusterFault(cluster, name, issue);
      }
      for (const addon of cluster.addons) {
        if (addon.status === 'DELETING') continue;
        for (const issue of addon.issues) yield addonFault(cluster, name, addon, issue);
      }
    }
  },
});
