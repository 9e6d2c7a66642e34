// An Organization in moto whose clusters are served by a few real control planes.
import {
  CreateManagedPrefixListCommand,
  CreateRouteCommand,
  CreateRouteTableCommand,
  CreateTransitGatewayCommand,
} from '@aws-sdk/client-ec2';
import {
  CreateAccountCommand,
  CreateOrganizationCommand,
  ListRootsCommand,
  OrganizationsClient,
} from '@aws-sdk/client-organizations';
import type { Place } from './aws/identities';
import type { Aws } from './aws/start';
import { createVpc } from './aws/vpc';

export async function createOrganization(aws: Aws, names: string[]) {
  const client = new OrganizationsClient(aws.setupConfig());
  const { Organization } = await client.send(new CreateOrganizationCommand({ FeatureSet: 'ALL' }));
  const { Roots } = await client.send(new ListRootsCommand());
  const members: string[] = [];
  for (const AccountName of names) {
    const created = await client.send(new CreateAccountCommand({ AccountName, Email: `${AccountName}@example.com` }));
    members.push(created.CreateAccountStatus?.AccountId ?? '');
  }
  aws.iam.joinOrganization(Organization?.Id ?? '', [Organization?.MasterAccountId ?? '', ...members]);
  return { root: Roots?.[0]?.Id ?? '', members };
}

/** A healthy VPC, with enough in it that the auditor makes each of its EC2 calls. Gives a cluster's `resourcesVpcConfig`. */
export async function createRoutedVpc(aws: Aws, place: Place) {
  const { ec2, vpcId: VpcId, resourcesVpcConfig } = await createVpc(aws, place);
  const { RouteTable } = await ec2.send(new CreateRouteTableCommand({ VpcId }));
  const { TransitGateway } = await ec2.send(new CreateTransitGatewayCommand());
  const { PrefixList } = await ec2.send(
    new CreateManagedPrefixListCommand({
      PrefixListName: 'office',
      AddressFamily: 'IPv4',
      MaxEntries: 1,
      Entries: [{ Cidr: '198.51.100.0/24' }],
    }),
  );
  await ec2.send(
    new CreateRouteCommand({
      RouteTableId: RouteTable?.RouteTableId,
      DestinationPrefixListId: PrefixList?.PrefixListId,
      TransitGatewayId: TransitGateway?.TransitGatewayId,
    }),
  );
  return resourcesVpcConfig;
}
