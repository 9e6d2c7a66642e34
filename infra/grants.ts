import { ArnFormat, type Stack } from 'aws-cdk-lib/core';
import { Effect, PolicyStatement, type Role } from 'aws-cdk-lib/aws-iam';
import { chunks } from '../lambda/model';
import { exempt } from './nag';

export interface Right {
  actions: readonly string[];
  resources: readonly string[];
  conditions?: Record<string, unknown>;
  /** Why the resources hold a wildcard. */
  wildcard?: string;
}

// The CDK moves whole statements to further policies when one is full, so no statement may fill a policy alone.
const RESOURCES_A_STATEMENT = 20;

/** For the services that put a colon, and not a slash, before a resource's name. */
export const colonArn = (stack: Stack, service: string, resource: string, resourceName: string): string =>
  stack.formatArn({ service, resource, resourceName, arnFormat: ArnFormat.COLON_RESOURCE_NAME });

export function grant(role: Role, ...rights: readonly Right[]): void {
  for (const { actions, resources, conditions, wildcard } of rights) {
    for (const some of chunks(resources, RESOURCES_A_STATEMENT)) {
      role.addToPolicy(new PolicyStatement({ actions: [...actions], resources: some, conditions }));
    }
    if (wildcard && resources.length > 0) exempt(role, 'IAM5', wildcard);
  }
}

const CHANGE_INTERFACES = [
  'ec2:CreateNetworkInterface',
  'ec2:DeleteNetworkInterface',
  'ec2:AssignPrivateIpAddresses',
  'ec2:UnassignPrivateIpAddresses',
];

/** Lets the Lambda service attach a function to a VPC, and keeps the function's own code from using those rights. */
export function grantRunInVpc(role: Role): void {
  grant(role, {
    actions: [...CHANGE_INTERFACES, 'ec2:DescribeNetworkInterfaces', 'ec2:DescribeSubnets'],
    resources: ['*'],
    wildcard: 'Lambda demands its rights over network interfaces on every resource.',
  });
  role.addToPolicy(
    new PolicyStatement({
      effect: Effect.DENY,
      actions: CHANGE_INTERFACES,
      resources: ['*'],
      conditions: { Null: { 'lambda:SourceFunctionArn': 'false' } },
    }),
  );
}
