import { CfnParameter } from 'aws-cdk-lib/core';
import { Template } from 'aws-cdk-lib/assertions';
import type { ServiceAuditorProps } from '../../infra';
import { addExampleStacks } from '../support/example-stacks';
import { flatten, newApp, newStack, OWN, permissionsOf, propertiesOf, synthesizeAuditor } from '../support/infra';

function rightsFor(props: ServiceAuditorProps, stack?: Parameters<typeof synthesizeAuditor>[1]) {
  const { template } = synthesizeAuditor(props, stack);
  const permissions = permissionsOf(template, 'AuditorRole');
  const to = (action: string) => permissions.filter((permission) => permission.action === action);
  return { template, permissions, to, resources: (action: string) => to(action).map(({ resource }) => resource) };
}

test('with no settings, the auditor reaches only its own account and region', () => {
  const { permissions, to, resources } = rightsFor({});
  const services = new Set(permissions.map(({ action }) => action.split(':')[0]));
  expect([...services].sort()).toEqual(['ec2', 'eks', 'elasticloadbalancing', 'kms', 'logs', 's3', 'sns', 'sqs']);
  expect(resources('eks:DescribeCluster')).toEqual([`arn:aws:eks:eu-west-1:${OWN.account}:cluster/*`]);
  for (const { condition } of permissions.filter(({ resource }) => resource === '*')) {
    expect(condition).toEqual({ StringEquals: { 'aws:RequestedRegion': ['eu-west-1'] } });
  }
  expect(to('ec2:DescribeRegions')).toEqual([]);
});

test('whatever the settings, the auditor writes only to what is its own, and can grant itself nothing', () => {
  const [, everything] = addExampleStacks(newApp());
  const permissions = everything ? permissionsOf(Template.fromStack(everything), 'Role') : [];
  const denied = permissions.filter(({ effect }) => effect === 'Deny').map(({ action }) => action);
  const writes = permissions.filter(
    ({ action }) => !/:(List|Describe|Get)[A-Z]\w+$/.test(action) && !denied.includes(action),
  );
  expect(writes.map(({ action, resource }) => `${action} ${resource}`).sort()).toEqual([
    'kms:Decrypt *',
    'kms:Decrypt <Key.Arn>',
    'kms:GenerateDataKey* <Key.Arn>',
    'lambda:InvokeFunction arn:aws:lambda:eu-west-1:222222222222:function:relay',
    'logs:CreateLogStream <Logs.Arn>',
    'logs:PutLogEvents <Logs.Arn>',
    's3:PutObject <Bucket.Arn>/*',
    ...['SendEmail', 'SendRawEmail'].flatMap((action) =>
      ['configuration-set', 'identity'].map(
        (type) => `ses:${action} arn:aws:ses:<AWS::Region>:<AWS::AccountId>:${type}/*`,
      ),
    ),
    'sns:Publish <Routeshop>',
    'sns:Publish <Topic>',
    'sts:AssumeRole arn:aws:iam::*:role/svcaudit-member',
    'sts:AssumeRole arn:aws:iam::222222222222:role/svcaudit-member',
  ]);
});

test('listed accounts are entered by name, and its own is not read unless it is listed', () => {
  const discovery = {
    accounts: ['222222222222', '333333333333'],
    excludeAccounts: ['333333333333'],
    roleName: 'ops/audit',
  };
  const { resources } = rightsFor({ discovery });
  expect(resources('sts:AssumeRole')).toEqual(['arn:aws:iam::222222222222:role/ops/audit']);
  expect(resources('eks:ListClusters')).toEqual([]);
  // A stack that names no account may be deployed to one of the listed.
  expect(rightsFor({ discovery }, newStack()).resources('eks:ListClusters')).toEqual(['*']);
});

test('an Organization is entered only within itself, and listed only in the way that is asked for', () => {
  const whole = rightsFor({ discovery: { organization: true, regions: 'all' } });
  expect(whole.to('sts:AssumeRole')).toMatchObject([
    { condition: { StringEquals: { 'aws:ResourceOrgID': '${aws:PrincipalOrgID}' } } },
  ]);
  expect(whole.to('ec2:DescribeRegions')).toMatchObject([{ condition: undefined }]);
  const listing = ({ permissions }: typeof whole) =>
    permissions.map(({ action }) => action).filter((action) => action.startsWith('organizations:'));
  expect(listing(whole)).toEqual(['organizations:ListAccounts']);
  expect(listing(rightsFor({ discovery: { organization: { units: ['r-abcd'] } } }))).toEqual([
    'organizations:ListAccountsForParent',
    'organizations:ListOrganizationalUnitsForParent',
  ]);
});

test('a secret is named by its name, its partial ARN or its whole ARN', () => {
  const arn = 'arn:aws:secretsmanager:us-east-1:222222222222:secret:other';
  const externalClusters = [
    { name: 'a', secret: 'lab' },
    { name: 'b', secret: arn },
  ];
  expect(rightsFor({ externalClusters }).resources('secretsmanager:GetSecretValue')).toEqual([
    `arn:aws:secretsmanager:eu-west-1:${OWN.account}:secret:lab-??????`,
    arn,
    `${arn}-??????`,
  ]);
});

test('a deploy-time secret is an ARN, unless the text around the value shows a name', () => {
  const stack = newStack({ env: OWN });
  const value = new CfnParameter(stack, 'Value').valueAsString;
  const secrets = [value, `${value}:secret:lab`, `svcaudit/${value}`];
  const externalClusters = secrets.map((secret, index) => ({ name: `c${index}`, secret }));
  expect(rightsFor({ externalClusters }, stack).resources('secretsmanager:GetSecretValue')).toEqual([
    '<Value>',
    '<Value>-??????',
    '<Value>:secret:lab',
    '<Value>:secret:lab-??????',
    `arn:aws:secretsmanager:eu-west-1:${OWN.account}:secret:svcaudit/<Value>-??????`,
  ]);
});

test('a thousand accounts fit the limits of IAM', () => {
  const accounts = Array.from({ length: 1000 }, (_, index) => String(200_000_000_000 + index));
  const { template, to } = rightsFor({ discovery: { accounts } });
  const named = JSON.stringify(to('sts:AssumeRole').map(({ condition }) => condition)).match(/\d{12}/g);
  expect(named?.sort()).toEqual(accounts);
  const sizes = (type: string) =>
    propertiesOf(template, type).map((policy) => JSON.stringify(flatten(policy.PolicyDocument)).length);
  expect(Math.max(...sizes('AWS::IAM::Policy'))).toBeLessThan(10_240);
  expect(Math.max(...sizes('AWS::IAM::ManagedPolicy'))).toBeLessThan(6144);
  expect(sizes('AWS::IAM::ManagedPolicy').length).toBeLessThanOrEqual(10);
});

test('no template names a partition, so each deploys to all of them', () => {
  for (const stack of addExampleStacks(newApp())) {
    const text = JSON.stringify(Template.fromStack(stack).toJSON());
    const given = /arn:aws:(iam::111111111111:role\/auditor|lambda:eu-west-1:222222222222:function:relay)/g;
    expect(text.replace(given, '')).not.toContain('arn:aws');
  }
});
