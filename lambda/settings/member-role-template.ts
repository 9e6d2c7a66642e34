// The member role as CloudFormation, for the shipped template, the StackSet and `svcaudit access`.
import type { Inspect } from '../inputs/aws/define';
import { accountRights } from '../inputs/aws/rights';
import { yamlOf } from '../model/yaml';
import { DEFAULT_MEMBER_ROLE } from './fleet';

export interface MemberRoleOptions {
  /** It may begin with a path. */
  roleName?: string;
  externalId?: string;
  inspect?: Inspect;
}

interface RoleName {
  path: string;
  name: string;
}

export function splitRoleName(roleName = DEFAULT_MEMBER_ROLE): RoleName {
  const start = roleName.lastIndexOf('/') + 1;
  return { path: `/${roleName.slice(0, start)}`, name: roleName.slice(start) };
}

const parameter = (Description: string, rest: object): object => ({ Type: 'String', Description, ...rest });
const policy = (Statement: object[]): object => ({ Version: '2012-10-17', Statement });

const trust = {
  Effect: 'Allow',
  Action: 'sts:AssumeRole',
  Principal: { AWS: { Ref: 'AuditorRoleArn' } },
  Condition: {
    'Fn::If': ['HasExternalId', { StringEquals: { 'sts:ExternalId': { Ref: 'ExternalId' } } }, { Ref: 'AWS::NoValue' }],
  },
};

const rights = (inspect: Inspect): object[] =>
  accountRights({ listsRegions: true, inspect }).map(({ actions, arn }) => ({
    Effect: 'Allow',
    Action: actions.length === 1 ? actions[0] : actions,
    Resource: arn ? { 'Fn::Sub': `arn:\${AWS::Partition}:${arn.service}:*:\${AWS::AccountId}:${arn.resource}` } : '*',
  }));

const template = (inspect: Inspect, { path, name }: RoleName, externalId: string): object => ({
  AWSTemplateFormatVersion: '2010-09-09',
  Description: 'Lets svcaudit read the EKS clusters of this account. Deploy it in one region only.',
  Parameters: {
    AuditorRoleArn: parameter("The output RoleArn of the auditor's stack. Nothing else is trusted.", {
      AllowedPattern: String.raw`^arn:[a-z-]+:iam::\d{12}:role/[\w+=,.@/-]+$`,
    }),
    RoleName: parameter("The auditor's setting discovery.roleName, without any path.", {
      Default: name,
    }),
    RolePath: parameter('The path in that setting, with a slash at each end.', { Default: path }),
    ExternalId: parameter("The auditor's setting discovery.externalId, if it has one.", { Default: externalId }),
  },
  Conditions: { HasExternalId: { 'Fn::Not': [{ 'Fn::Equals': [{ Ref: 'ExternalId' }, ''] }] } },
  Resources: {
    Role: {
      Type: 'AWS::IAM::Role',
      Properties: {
        RoleName: { Ref: 'RoleName' },
        Path: { Ref: 'RolePath' },
        Description: 'Lets svcaudit read the EKS clusters of this account',
        AssumeRolePolicyDocument: policy([trust]),
        Policies: [{ PolicyName: 'ReadClusters', PolicyDocument: policy(rights(inspect)) }],
      },
    },
  },
  Outputs: {
    RoleArn: {
      Description: "The role that this account's clusters must admit",
      Value: { 'Fn::GetAtt': ['Role', 'Arn'] },
    },
  },
});

/** The role's name and the external id are the defaults of its parameters. */
export const memberRoleTemplate = ({
  roleName,
  externalId = '',
  inspect = { nodeUserData: false },
}: MemberRoleOptions = {}): string =>
  `# Written from the rights that svcaudit's inputs declare.\n${yamlOf(template(inspect, splitRoleName(roleName), externalId))}`;
