import { z } from 'zod';
import { accountId, eachOnce, glob, shaped, UNIT_ID, vettedText, vpcId } from './fields';

export const DEFAULT_MEMBER_ROLE = 'svcaudit-member';

export function regionProblem(text: string): string | undefined {
  if (/^[a-z]{2,4}(-[a-z]+)+-\d{1,2}$/.test(text)) return undefined;
  const [, name, number] = /^([a-z]{2,4}(?:-[a-z]+)+)-?(\d{1,2})[a-z]?$/.exec(text.trim().toLowerCase()) ?? [];
  return name
    ? `"${text}" is not a region; did you mean ${name}-${number}?`
    : `"${text}" is not a region such as eu-west-1`;
}

export const roleNameProblem = (text: string): string | undefined =>
  /^([\w+=,.@-]+\/)*[\w+=,.@-]{1,64}$/.test(text) ? undefined : `"${text}" is not the name of an IAM role`;

const clusterFilter = z
  .strictObject({
    names: z.array(glob).default([]).describe('Patterns for the name or the ARN.'),
    tags: z.record(z.string(), glob).default({}).describe('For each tag, a pattern for its value.'),
  })
  .prefault({});

const discovery = z.strictObject({
  accounts: z
    .array(accountId)
    .default([])
    .describe("Accounts to audit. With neither these nor an organization, the auditor's own."),
  organization: z
    .union([z.boolean(), z.strictObject({ units: z.array(shaped(UNIT_ID, 'the id of a unit')).min(1) })])
    .default(false)
    .describe('Adds every active account of the Organization, or of these units and those below them.'),
  excludeAccounts: z.array(accountId).default([]).describe('Accounts to leave out.'),
  regions: z
    .union([z.literal('all'), z.array(vettedText(regionProblem))])
    .default([])
    .describe("Regions to audit, or all that each account has enabled. With none, the auditor's own."),
  roleName: vettedText(roleNameProblem)
    .default(DEFAULT_MEMBER_ROLE)
    .describe("The role to assume in every account but the auditor's own."),
  externalId: shaped(/^[\w+=,.@:/-]{2,1224}$/, 'an external id: 2 to 1,224 letters, digits or _+=,.@:/-')
    .optional()
    .describe('The external id that the role asks for.'),
  include: clusterFilter.describe('Audits only clusters that have one of these names and all of these tags.'),
  exclude: clusterFilter.describe('Leaves out clusters that have one of these names or one of these tags.'),
});

const relay = z.strictObject({
  vpc: vpcId,
  function: shaped(
    /^arn:[a-z-]+:lambda:[a-z\d-]+:\d{12}:function:[\w-]+(:[\w$-]+)?$/,
    'the ARN of a Lambda function',
  ).describe("The ARN of the VPC's ClusterRelay."),
});

const externalCluster = z.strictObject({
  name: z.string().trim().min(1).describe("The cluster's name in the report. Its history follows this name."),
  secret: shaped(
    /^(arn:[a-z-]+:secretsmanager:[a-z\d-]+:\d{12}:secret:)?[\w/+=.@-]+$/,
    'the name or ARN of a secret',
  ).describe('The secret in Secrets Manager that holds its kubeconfig.'),
  context: z.string().min(1).optional().describe("The kubeconfig's context, if not the current one."),
  tags: z.record(z.string(), z.string()).default({}).describe('Tags for notification routes.'),
});

export type DiscoverySettings = z.output<typeof discovery>;
export type ExternalClusterSettings = z.output<typeof externalCluster>;

/** Which clusters are audited, and how they are reached. */
export const fleetSettings = {
  concurrency: z
    .int()
    .min(1)
    .default(8)
    .describe('The most clusters that are read at once. Fewer are if memory is short.'),
  discovery: discovery.prefault({}).describe('Where to look for EKS clusters.'),
  relays: z
    .array(relay)
    .superRefine(eachOnce('vpc'))
    .default([])
    .describe('The clusters of these VPCs are read through a relay.'),
  externalClusters: z
    .array(externalCluster)
    .superRefine(eachOnce('name'))
    .default([])
    .describe('Clusters outside EKS.'),
};
