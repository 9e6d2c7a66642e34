import { Annotations, CfnOutput, Fn, Stack } from 'aws-cdk-lib/core';
import { SecurityGroup, Subnet, Vpc } from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import type { Settings } from '../lambda/settings';
import type { DeploySettings } from '../lambda/settings/deploy';
import { MemberRoleStackSet } from './member-role';
import type { ServiceAuditorProps } from './props';
import { ServiceAuditor } from './service-auditor';

/** Refers to a network by its ids alone, since a lookup would need credentials. */
function placeIn(stack: Stack, vpc: NonNullable<DeploySettings['vpc']>): ServiceAuditorProps {
  const { id, subnets, securityGroups } = vpc;
  Annotations.of(stack).acknowledgeWarning('@aws-cdk/aws-ec2:noSubnetRouteTableId', 'No route table is read.');
  return {
    vpc: Vpc.fromVpcAttributes(stack, 'Vpc', { vpcId: id, availabilityZones: [Fn.select(0, Fn.getAzs())] }),
    vpcSubnets: { subnets: [...new Set(subnets)].map((subnet) => Subnet.fromSubnetId(stack, subnet, subnet)) },
    securityGroups: [...new Set(securityGroups)].map((group) =>
      SecurityGroup.fromSecurityGroupId(stack, group, group, { mutable: false }),
    ),
  };
}

/** The stack that svcaudit.yaml describes. It names no account or region, and so deploys to any. */
export function createAuditorStack(app: Construct, { deploy, ...settings }: Settings): Stack {
  const { stackName, vpc, memberRoles, ...options } = deploy;
  const stack = new Stack(app, stackName, {
    description: 'svcaudit: audits the service networks of Kubernetes clusters',
  });
  // The id "Default" stays out of logical ids, which leaves the outputs their plain names.
  const auditor = new ServiceAuditor(stack, 'Default', { ...settings, ...options, ...(vpc && placeIn(stack, vpc)) });

  if (vpc) {
    const value = auditor.securityGroups.map((group) => group.securityGroupId).join(',');
    new CfnOutput(stack, 'SecurityGroups', { value, description: 'Private clusters must admit these on port 443' });
  }
  if (memberRoles) {
    const { roleName, externalId } = settings.discovery;
    const auditorRoleArn = auditor.role.roleArn;
    new MemberRoleStackSet(stack, 'MemberRoles', {
      ...memberRoles,
      auditorRoleArn,
      roleName,
      externalId,
      inspect: settings.inspect,
    });
  }
  return stack;
}
