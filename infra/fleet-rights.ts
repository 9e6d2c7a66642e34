// The rights that it takes to read a fleet. Nothing here writes, so the auditor can never widen its own access.
import { type Stack, StringConcat, Token, Tokenization } from 'aws-cdk-lib/core';
import { accountRights } from '../lambda/inputs/aws/rights';
import { chunks } from '../lambda/model';
import type { Settings } from '../lambda/settings';
import type { DiscoverySettings } from '../lambda/settings/fleet';
import { colonArn, type Right } from './grants';

/** With more accounts than this, role ARNs would outgrow IAM's policy size, so a condition lists the ids. */
const ACCOUNTS_BY_ARN = 40;
const IDS_A_STATEMENT = 300;

/** The rights to find an account's clusters and read the networks around them. */
export function readAccount(stack: Stack, regions: readonly string[] | 'all', inspect: Settings['inspect']): Right[] {
  const everywhere = regions === 'all';
  const conditions = everywhere ? undefined : { StringEquals: { 'aws:RequestedRegion': regions } };
  return accountRights({ listsRegions: everywhere, inspect }).map(({ actions, arn }) => {
    const wildcard = 'The clusters and what belongs to them are found at each run.';
    if (!arn) return { actions, resources: ['*'], conditions, wildcard };
    const resources = (everywhere ? ['*'] : regions).map((region) => stack.formatArn({ ...arn, region }));
    return { actions, resources, wildcard };
  });
}

function readOwnAccount(stack: Stack, { discovery, inspect }: Settings): Right[] {
  const { accounts, organization, excludeAccounts, regions } = discovery;
  const mayBeOwn = (id: string): boolean =>
    id === stack.account || [id, stack.account].some((text) => Token.isUnresolved(text));
  const isAudited = organization !== false || accounts.length === 0 || accounts.some(mayBeOwn);
  if (!isAudited || excludeAccounts.includes(stack.account)) return [];
  return readAccount(stack, regions.length > 0 ? regions : [stack.region], inspect);
}

function enterAccounts(stack: Stack, discovery: DiscoverySettings): Right[] {
  const { accounts, organization, excludeAccounts, roleName } = discovery;
  const roleIn = (account: string): string =>
    stack.formatArn({ service: 'iam', region: '', account, resource: 'role', resourceName: roleName });
  const others = accounts.filter((id) => id !== stack.account && !excludeAccounts.includes(id));
  const actions = ['sts:AssumeRole'];
  const named: Right[] =
    others.length <= ACCOUNTS_BY_ARN
      ? [{ actions, resources: others.map(roleIn) }]
      : chunks(others, IDS_A_STATEMENT).map((ids) => ({
          actions,
          resources: [roleIn('*')],
          conditions: { StringEquals: { 'aws:ResourceAccount': ids } },
          wildcard: 'The condition names the accounts.',
        }));
  if (!organization) return named;
  return [
    ...named,
    {
      actions,
      resources: [roleIn('*')],
      conditions: { StringEquals: { 'aws:ResourceOrgID': '${aws:PrincipalOrgID}' } },
      wildcard: 'The accounts are found at each run. The role has one name, and must be in this Organization.',
    },
    {
      actions:
        organization === true
          ? ['organizations:ListAccounts']
          : ['organizations:ListAccountsForParent', 'organizations:ListOrganizationalUnitsForParent'],
      resources: ['*'],
      wildcard: 'The accounts, and the units below those that are named, are found at each run.',
    },
  ];
}

/** A secret's name has no colon. A value that is wholly unknown until deployment must be an ARN, since a policy cannot take both. */
function isArn(secret: string): boolean {
  const known = Tokenization.reverseString(secret)
    .mapTokens({ mapToken: () => '' })
    .join(new StringConcat()) as string;
  return known === '' || known.includes(':');
}

function readKubeconfigs(stack: Stack, secrets: readonly string[]): Right[] {
  // Secrets Manager ends each ARN with six characters of its own, which a name or a partial ARN lacks.
  const arns = secrets.flatMap((secret) =>
    isArn(secret) ? [secret, `${secret}-??????`] : colonArn(stack, 'secretsmanager', 'secret', `${secret}-??????`),
  );
  return [
    { actions: ['secretsmanager:GetSecretValue'], resources: arns },
    {
      actions: ['kms:Decrypt'],
      resources: arns.length > 0 ? ['*'] : [],
      conditions: {
        StringLike: { 'kms:ViaService': 'secretsmanager.*' },
        Null: { 'kms:EncryptionContext:SecretARN': 'false' },
      },
      wildcard:
        'The key of a secret is not known here. It is usable only through Secrets Manager, on the named secrets.',
    },
  ];
}

export function fleetRights(stack: Stack, settings: Settings): Right[] {
  const { discovery, relays, externalClusters } = settings;
  const secrets = externalClusters.map(({ secret }) => secret);
  return [
    ...readOwnAccount(stack, settings),
    ...enterAccounts(stack, discovery),
    { actions: ['lambda:InvokeFunction'], resources: relays.map((relay) => relay.function) },
    ...readKubeconfigs(stack, secrets),
  ];
}
