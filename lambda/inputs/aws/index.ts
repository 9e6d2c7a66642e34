import type { z } from 'zod';
import { addons } from './addons';
import type { Inspect } from './define';
import { eks } from './eks';
import { networkInterfaces } from './network-interfaces';
import { nodeGroups } from './node-groups';
import { peerings } from './peerings';
import { prefixLists } from './prefix-lists';
import { routeTables } from './route-tables';
import { securityGroups } from './security-groups';
import { subnets } from './subnets';
import { targetGroups } from './target-groups';
import { vpc } from './vpc';

/** Every input that comes from AWS. The IAM policies, the member role's template and the caches follow from these. */
export const AWS_INPUTS = {
  eks,
  vpc,
  subnets,
  routeTables,
  prefixLists,
  peerings,
  securityGroups,
  networkInterfaces,
  addons,
  targetGroups,
  nodeGroups,
};

export type AwsInputName = keyof typeof AWS_INPUTS;

export type AwsItems = { [Name in AwsInputName]: z.output<(typeof AWS_INPUTS)[Name]['item']> };

export const AWS_INPUT_NAMES = Object.keys(AWS_INPUTS) as AwsInputName[];

export const isAwsInput = (input: string): input is AwsInputName => Object.hasOwn(AWS_INPUTS, input);

export const optInFor = (input: string): keyof Inspect | undefined =>
  isAwsInput(input) ? AWS_INPUTS[input].optIn : undefined;

/** Whether the `inspect` settings let an input be read. */
export function isAllowed(input: string, inspect: Inspect): boolean {
  const setting = optInFor(input);
  return setting === undefined || inspect[setting];
}
