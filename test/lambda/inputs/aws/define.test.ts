import { z } from 'zod';
import { INPUTS } from '../../../../lambda/inputs';
import { AWS_INPUTS } from '../../../../lambda/inputs/aws';
import { defineAwsInput } from '../../../../lambda/inputs/aws/define';

// The compiler is the judge of these: each marked line must fail to compile.
const sound = {
  scope: 'region',
  label: 'names',
  rights: { 'ec2:DescribeVpcs': '*' },
  item: z.string(),
  read: () => Promise.resolve(['name']),
} as const;
// @ts-expect-error The reader makes a call that it has no right to.
defineAwsInput({ ...sound, read: ({ list }) => list('ec2:DescribeSubnets', {}, () => ['name']) });
// @ts-expect-error The reader returns something other than the item.
defineAwsInput({ ...sound, read: () => Promise.resolve([1]) });
// @ts-expect-error A region's result is shared, so it cannot depend on one VPC.
defineAwsInput({ ...sound, read: ({ vpcId }) => Promise.resolve([String(vpcId)]) });
// @ts-expect-error Nor can it follow an input of one VPC.
defineAwsInput({ ...sound, after: { subnets: AWS_INPUTS.subnets } });
defineAwsInput({ ...sound, scope: 'cluster', after: { subnets: AWS_INPUTS.subnets } });

test('every input that another follows is listed, or it would never be read', () => {
  const inputs = Object.values(AWS_INPUTS);
  const followed = inputs.flatMap(({ after = {} }) => Object.values(after));
  expect(followed).toContain(AWS_INPUTS.routeTables);
  expect(Object.values(INPUTS)).toEqual(expect.arrayContaining(followed));
});
