import { viewPolicyArn, viewPolicyCaveats } from '../coverage';
import { NAME, policyRules, RBAC_GROUP } from '../manifest';
import { type AccessFileOptions, code, header, prose } from './file';
import { block, PARTITION, provider, quoted } from './hcl';

function rbacResources(): string[] {
  const metadata = block('metadata', { name: quoted(NAME) });
  const rules = policyRules().map(({ apiGroups, resources, resourceNames, nonResourceURLs, verbs }) =>
    block('rule', {
      ...(apiGroups && { api_groups: quoted(apiGroups) }),
      ...(resources && { resources: quoted(resources) }),
      ...(nonResourceURLs && { non_resource_urls: quoted(nonResourceURLs) }),
      ...(resourceNames && { resource_names: quoted(resourceNames) }),
      verbs: quoted(verbs),
    }),
  );
  const reference = (title: string, kind: string, name: string): string =>
    block(title, { api_group: quoted(RBAC_GROUP), kind: quoted(kind), name });
  return [
    block('resource "kubernetes_cluster_role_v1" "svcaudit"', {}, metadata, ...rules),
    block(
      'resource "kubernetes_cluster_role_binding_v1" "svcaudit"',
      {},
      metadata,
      reference('role_ref', 'ClusterRole', 'kubernetes_cluster_role_v1.svcaudit.metadata[0].name'),
      reference('subject', 'Group', quoted(NAME)),
    ),
  ];
}

const viewPolicyResource = (): string =>
  block(
    'resource "aws_eks_access_policy_association" "svcaudit"',
    {
      cluster_name: 'aws_eks_access_entry.svcaudit.cluster_name',
      principal_arn: 'aws_eks_access_entry.svcaudit.principal_arn',
      policy_arn: quoted(viewPolicyArn(PARTITION)),
    },
    block('access_scope', { type: quoted('cluster') }),
  );

/** A module to call once for each cluster. */
export function terraformFile({ memberRole, viewPolicy }: AccessFileOptions): string {
  const member = `arn:${PARTITION}:iam::\${data.aws_caller_identity.current.account_id}:role/${memberRole}`;
  const providers = [provider('aws', '>= 5.33'), ...(viewPolicy ? [] : [provider('kubernetes', '>= 2.7')])];
  return [
    header(
      prose('Lets svcaudit read one EKS cluster. Save it as svcaudit/main.tf, and call it for each cluster:') +
        code(block('module "svcaudit"', { source: quoted('./svcaudit'), cluster_name: quoted('prod') })),
      ...(viewPolicy ? [prose(...viewPolicyCaveats())] : []),
    ),
    block('terraform', {}, block('required_providers', {}, ...providers)),
    block('variable "cluster_name"', {
      description: quoted('The cluster. Its authentication mode must be API or API_AND_CONFIG_MAP.'),
      type: 'string',
    }),
    block('variable "principal_arn"', {
      description: quoted(
        "In the auditor's own account, the output RoleArn of its stack. By default, the member role.",
      ),
      type: 'string',
      default: 'null',
    }),
    block('data "aws_partition" "current"', {}),
    block('data "aws_caller_identity" "current"', {}),
    block('resource "aws_eks_access_entry" "svcaudit"', {
      cluster_name: 'var.cluster_name',
      principal_arn: `coalesce(var.principal_arn, ${quoted(member)})`,
      kubernetes_groups: quoted([NAME]),
    }),
    ...(viewPolicy ? [viewPolicyResource()] : rbacResources()),
  ].join('\n');
}
