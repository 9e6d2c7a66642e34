import { accountRights } from '../../../../lambda/inputs/aws/rights';
import type { Settings } from '../../../../lambda/settings';
import { type MemberRoleOptions, splitRoleName } from '../../../../lambda/settings/member-role-template';
import { code, prose } from './file';
import { block, PARTITION, provider, quoted } from './hcl';

const ACCOUNT = '${data.aws_caller_identity.current.account_id}';

const variable = (name: string, description: string, value?: string): string =>
  block(`variable "${name}"`, { description: quoted(description), type: 'string', ...(value && { default: value }) });

const trustPolicy = (): string =>
  block(
    'data "aws_iam_policy_document" "trust"',
    {},
    block(
      'statement',
      { actions: quoted(['sts:AssumeRole']) },
      block('principals', { type: quoted('AWS'), identifiers: '[var.auditor_role_arn]' }),
      block(
        'dynamic "condition"',
        { for_each: 'var.external_id == null ? [] : [var.external_id]' },
        block('content', {
          test: quoted('StringEquals'),
          variable: quoted('sts:ExternalId'),
          values: '[condition.value]',
        }),
      ),
    ),
  );

/** The member role as a Terraform module, to call once for each account. */
export function memberRoleModule({
  roleName,
  externalId,
  inspect,
}: MemberRoleOptions & Pick<Settings, 'inspect'>): string {
  const { path, name } = splitRoleName(roleName);
  const statements = accountRights({ listsRegions: true, inspect }).map(({ actions, arn }) =>
    block('statement', {
      actions: quoted(actions),
      resources: quoted([arn ? `arn:${PARTITION}:${arn.service}:*:${ACCOUNT}:${arn.resource}` : '*']),
    }),
  );
  const call = { source: quoted('./svcaudit-member'), auditor_role_arn: quoted('arn:aws:iam::111122223333:role/NAME') };
  return [
    prose(
      'Lets svcaudit read the EKS clusters of one account. Save it as svcaudit-member/main.tf, and call it for each account:',
    ) + code(block('module "svcaudit_member"', call)),
    block('terraform', {}, block('required_providers', {}, provider('aws', '>= 5.33'))),
    variable('auditor_role_arn', "The output RoleArn of the auditor's stack. Nothing else is trusted."),
    variable(
      'external_id',
      "The auditor's setting discovery.externalId, if it has one.",
      externalId ? quoted(externalId) : 'null',
    ),
    block('data "aws_partition" "current"', {}),
    block('data "aws_caller_identity" "current"', {}),
    trustPolicy(),
    block('data "aws_iam_policy_document" "read_clusters"', {}, ...statements),
    block('resource "aws_iam_role" "svcaudit"', {
      name: quoted(name),
      path: quoted(path),
      description: quoted('Lets svcaudit read the EKS clusters of this account'),
      assume_role_policy: 'data.aws_iam_policy_document.trust.json',
    }),
    block('resource "aws_iam_role_policy" "read_clusters"', {
      name: quoted('ReadClusters'),
      role: 'aws_iam_role.svcaudit.id',
      policy: 'data.aws_iam_policy_document.read_clusters.json',
    }),
    block('output "role_arn"', {
      description: quoted("The role that this account's clusters must admit"),
      value: 'aws_iam_role.svcaudit.arn',
    }),
  ].join('\n');
}
