import { readFileSync } from 'node:fs';
import { Template } from 'aws-cdk-lib/assertions';
import { parse } from 'yaml';
import { MemberRole, MemberRoleStackSet } from '../../infra';
import { createAuditorStack } from '../../infra/auditor-stack';
import { parseSettings } from '../../lambda/settings';
import { DEFAULT_MEMBER_ROLE } from '../../lambda/settings/fleet';
import { AUDITOR_ROLE, newApp, newStack, OWN, permissionsIn, permissionsOf, propertiesOf } from '../support/infra';

const plainText = readFileSync('templates/member-role.yaml', 'utf8');
const plain = parse(plainText);
const auditorRoleArn = AUDITOR_ROLE;

test("the construct trusts only the auditor's role, with its external id", () => {
  const stack = newStack();
  new MemberRole(stack, 'Member', { auditorRoleArn, roleName: 'ops/audit', externalId: 'word' });
  const [role] = propertiesOf(Template.fromStack(stack), 'AWS::IAM::Role');
  expect(role).toMatchObject({ RoleName: 'audit', Path: '/ops/' });
  expect(role.AssumeRolePolicyDocument.Statement).toEqual([
    {
      Effect: 'Allow',
      Action: 'sts:AssumeRole',
      Principal: { AWS: auditorRoleArn },
      Condition: { StringEquals: { 'sts:ExternalId': 'word' } },
    },
  ]);
});

test('the plain template grants what the construct does, under the same name', () => {
  const stack = newStack();
  new MemberRole(stack, 'Member', { auditorRoleArn });
  const template = Template.fromStack(stack);
  const statements = plain.Resources.Role.Properties.Policies[0].PolicyDocument.Statement.map(
    (statement: typeof plain) => ({
      ...statement,
      Resource: (statement.Resource['Fn::Sub'] ?? statement.Resource)
        .replace('${AWS::Partition}', 'aws')
        .replace(/\$\{(.*?)\}/, '<$1>'),
    }),
  );
  expect(new Set(permissionsIn(statements))).toEqual(new Set(permissionsOf(template, 'MemberRole')));
  expect(plain.Parameters.RoleName.Default).toBe(DEFAULT_MEMBER_ROLE);
  template.hasResourceProperties('AWS::IAM::Role', { RoleName: DEFAULT_MEMBER_ROLE });
});

test('the StackSet takes the plain template to every account of its units, in one region', () => {
  const stack = newStack({ env: OWN });
  const props = { auditorRoleArn, units: ['ou-abcd-12345678'], externalId: 'word', delegatedAdmin: true };
  new MemberRoleStackSet(stack, 'Members', props);
  const [stackSet] = propertiesOf(Template.fromStack(stack), 'AWS::CloudFormation::StackSet');
  expect(stackSet).toMatchObject({
    PermissionModel: 'SERVICE_MANAGED',
    CallAs: 'DELEGATED_ADMIN',
    AutoDeployment: { Enabled: true },
    TemplateBody: plainText,
    StackInstancesGroup: [{ Regions: [OWN.region], DeploymentTargets: { OrganizationalUnitIds: props.units } }],
  });
  expect(stackSet.Parameters).toEqual(
    [auditorRoleArn, DEFAULT_MEMBER_ROLE, '/', 'word'].map((ParameterValue, index) => ({
      ParameterKey: Object.keys(plain.Parameters)[index],
      ParameterValue,
    })),
  );
});

test.each([
  [{ auditorRoleArn: `arn:aws:iam::${OWN.account}:root` }, 'is not the ARN of a role'],
  [{ auditorRoleArn: '*' }, 'is not the ARN of a role'],
  [{ auditorRoleArn, roleName: 'two words' }, 'is not the name of an IAM role'],
  [{ auditorRoleArn, externalId: '' }, 'is not an external id'],
])('%j is refused', (props, message) => {
  expect(() => new MemberRole(newStack(), 'Member', props)).toThrow(message);
});

test.each([false, true])(
  'with nodeUserData %s, each construct has the right to user data or lacks it',
  (nodeUserData) => {
    const inspect = nodeUserData ? { nodeUserData } : undefined;
    const [member, members] = [newStack(), newStack()];
    new MemberRole(member, 'Member', { auditorRoleArn, inspect });
    new MemberRoleStackSet(members, 'Members', { auditorRoleArn, units: ['r-ab12'], inspect });
    const ready = createAuditorStack(
      newApp(),
      parseSettings({ inspect, discovery: { organization: true }, deploy: { memberRoles: { units: ['r-ab12'] } } }),
    );
    const counts = [member, members, ready].map(
      (stack) => JSON.stringify(Template.fromStack(stack)).split('ec2:DescribeInstanceAttribute').length - 1,
    );
    expect(counts).toEqual(nodeUserData ? [1, 1, 2] : [0, 0, 0]);
  },
);
