// What IAM is asked when an API is called, after AWS's Service Authorization Reference.
import type { Json } from '../../kube-client';
import type { AwsCall } from '../calls';
import { domainOf, partitionOf } from '../identities';
import type { Policies } from './policies';
import type { Request } from './simulator';

/** Stands for a customer's key with the default policy, which asks more of a reader than the key that AWS manages. */
export const SECRETS_KEY = 'key/secrets';

const ANY_ID = '0123456789';

function partsOf({ service, region, account, url, body }: AwsCall) {
  return {
    arn: (resource: string, of = service) => `arn:${partitionOf(region)}:${of}:${region}:${account}:${resource}`,
    path: url.pathname.split('/').slice(1).map(decodeURIComponent),
    field: (name: string) => new URLSearchParams(body.toString()).get(name) ?? undefined,
    json: (): Json => JSON.parse(body.toString()),
  };
}

/** The ARN that a call acts on. A call that is not known here gets `*`, which is refused unless its action takes no resource. */
export function resourceOf(call: AwsCall): string {
  const { arn, path, field, json } = partsOf(call);
  const orArn = (name: string, resource: string) => (name.startsWith('arn:') ? name : arn(resource));
  const global = `arn:${partitionOf(call.region)}:${call.service}:`;
  if (call.service === 's3') return `${global}::${path.filter(Boolean).join('/')}`;
  switch (`${call.service}:${call.action}`) {
    case 'sns:Publish':
    case 'sns:ListSubscriptionsByTopic':
      return field('TopicArn') ?? '*';
    case 'sts:AssumeRole':
      return field('RoleArn') ?? '*';
    case 'ses:SendEmail':
      return arn(`identity/${senderOf(call)}`);
    case 'lambda:Invoke':
      return orArn(path[2] ?? '', `function:${path[2]}`);
    case 'secretsmanager:GetSecretValue':
      return orArn(json().SecretId, `secret:${json().SecretId}-AbCdEf`);
    case 'eks:DescribeCluster':
    case 'eks:ListAddons':
      return arn(`cluster/${path[1]}`);
    case 'eks:DescribeAddon':
      return arn(`addon/${path[1]}/${path[3]}/${ANY_ID}`);
    case 'ec2:GetManagedPrefixListEntries':
      return arn(`prefix-list/${field('PrefixListId')}`);
    case 'ec2:DescribeInstanceAttribute':
      return arn(`instance/${field('InstanceId')}`);
    case 'organizations:ListAccountsForParent':
    case 'organizations:ListOrganizationalUnitsForParent': {
      const { ParentId } = json();
      return `${global}:${call.account}:${ParentId.startsWith('r-') ? 'root' : 'ou'}/o-${ANY_ID}/${ParentId}`;
    }
    default:
      return '*';
  }
}

const senderOf = (call: AwsCall) => /<(.*)>/.exec(partsOf(call).json().FromEmailAddress)?.[1];

/** Publishing to an encrypted topic uses its key in the publisher's name. */
export function publishRequests(topicArn: string, policies: Policies, context?: Request['context']): Request[] {
  const key = policies.keyOfTopic.get(topicArn);
  const ofKey =
    key === undefined
      ? []
      : ['kms:GenerateDataKey', 'kms:Decrypt'].map((action) => ({ action, resource: key, context }));
  return [{ action: 'sns:Publish', resource: topicArn, context }, ...ofKey];
}

/** A call is allowed only if all of these are. */
export function requestsOf(call: AwsCall, policies: Policies): Request[] {
  const { arn, field, json } = partsOf(call);
  const [action, resource] = [`${call.service}:${call.action}`, resourceOf(call)];
  const each = (actions: string[], context?: Request['context']) =>
    actions.map((action) => ({ action, resource, context }));
  switch (action) {
    case 'sts:GetCallerIdentity':
      return [];
    case 'sts:AssumeRole':
      return each([action], { 'sts:ExternalId': field('ExternalId') });
    case 's3:HeadObject':
      return each(['s3:GetObject']);
    case 's3:ListObjectsV2':
      return each(['s3:ListBucket']);
    case 's3:PutObject':
      return each(call.headers['if-match'] ? [action, 's3:GetObject'] : [action]);
    case 'lambda:Invoke':
      return each(['lambda:InvokeFunction']);
    case 'ses:SendEmail':
      return each(json().Content.Raw ? [action, 'ses:SendRawEmail'] : [action], { 'ses:FromAddress': senderOf(call) });
    case 'sns:Publish':
      return publishRequests(resource, policies);
    case 'secretsmanager:GetSecretValue': {
      const context = {
        'kms:ViaService': `secretsmanager.${call.region}.${domainOf(call.region)}`,
        'kms:EncryptionContext:SecretARN': resource,
      };
      return [...each([action]), { action: 'kms:Decrypt', resource: arn(SECRETS_KEY, 'kms'), context }];
    }
    default:
      return each([action]);
  }
}
