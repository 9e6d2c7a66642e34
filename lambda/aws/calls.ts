// The calls that inputs may make. Declarations import only the types here, and so never load the AWS SDK.
import * as ec2 from '@aws-sdk/client-ec2';
import * as eks from '@aws-sdk/client-eks';
import * as elb from '@aws-sdk/client-elastic-load-balancing-v2';
import type { AwsClientConfig } from './client';

type Paginate<Request, Page> = (
  config: ec2.EC2PaginationConfiguration,
  request: Request,
  options: { abortSignal: AbortSignal },
) => AsyncIterable<Page>;

type Call<Request, Page> = (request: Request) => AsyncIterable<Page>;

/** A call that has no pages, as a list of one. */
const unpaged = <Request, Answer>(send: (request: Request) => Promise<Answer>): Call<Request, Answer> =>
  async function* (request) {
    yield await send(request);
  };

// The return type is inferred, so that a new call takes one line.
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
export function awsCalls(config: AwsClientConfig, abortSignal: AbortSignal) {
  const client = new ec2.EC2Client(config);
  const ofEc2 =
    <Request, Page>(paginate: Paginate<Request, Page>, pageSize?: number): Call<Request, Page> =>
    (request) =>
      paginate({ client, pageSize }, request, { abortSignal });
  const options = { abortSignal };
  // A client has one allowance of retries for all its calls, which thousands of throttled calls would use up.
  const newElbClient = (): elb.ElasticLoadBalancingV2Client => new elb.ElasticLoadBalancingV2Client(config);
  // Each page size is the largest that its call allows.
  return {
    'ec2:DescribeVpcs': ofEc2(ec2.paginateDescribeVpcs),
    'ec2:DescribeSubnets': ofEc2(ec2.paginateDescribeSubnets, 1000),
    'ec2:DescribeRouteTables': ofEc2(ec2.paginateDescribeRouteTables, 100),
    'ec2:GetManagedPrefixListEntries': ofEc2(ec2.paginateGetManagedPrefixListEntries, 100),
    'ec2:DescribeVpcPeeringConnections': ofEc2(ec2.paginateDescribeVpcPeeringConnections, 1000),
    'ec2:DescribeSecurityGroups': ofEc2(ec2.paginateDescribeSecurityGroups, 1000),
    'ec2:DescribeNetworkInterfaces': ofEc2(ec2.paginateDescribeNetworkInterfaces, 1000),
    'ec2:DescribeInstances': ofEc2(ec2.paginateDescribeInstances, 1000),
    'ec2:DescribeInstanceAttribute': unpaged((request: ec2.DescribeInstanceAttributeRequest) =>
      client.send(new ec2.DescribeInstanceAttributeCommand(request), options),
    ),
    'eks:ListAddons': (request: eks.ListAddonsRequest) =>
      eks.paginateListAddons({ client: new eks.EKSClient(config), pageSize: 100 }, request, options),
    'eks:DescribeAddon': unpaged((request: eks.DescribeAddonRequest) =>
      new eks.EKSClient(config).send(new eks.DescribeAddonCommand(request), options),
    ),
    'elasticloadbalancing:DescribeTargetGroups': unpaged((request: elb.DescribeTargetGroupsInput) =>
      newElbClient().send(new elb.DescribeTargetGroupsCommand(request), options),
    ),
    'elasticloadbalancing:DescribeTargetHealth': unpaged((request: elb.DescribeTargetHealthInput) =>
      newElbClient().send(new elb.DescribeTargetHealthCommand(request), options),
    ),
  };
}

type Calls = ReturnType<typeof awsCalls>;

/** Makes one of the allowed calls. Each page becomes items as it comes, so that descriptions never pile up. */
export type ListItems<Allowed extends string = string> = <Action extends Allowed & keyof Calls, Item>(
  action: Action,
  request: Parameters<Calls[Action]>[0],
  itemsOf: (page: ReturnType<Calls[Action]> extends AsyncIterable<infer Page> ? Page : never) => Item[] | undefined,
) => Promise<Item[]>;
