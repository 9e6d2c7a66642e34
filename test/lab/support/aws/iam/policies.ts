// The policies that templates hold, by the ARN of what they are attached to.
import type { Json } from '../../kube-client';
import type { Stack } from '../intrinsics';

const statementsIn = (document: Json): Json[] => [document.Statement].flat();

export class Policies {
  /** By role. Only the roles in here are judged. */
  readonly ofIdentity = new Map<string, Json[]>();
  /** By bucket, topic, queue, key or function, and by role for its trust policy. */
  readonly ofResource = new Map<string, Json[]>();
  readonly keyOfTopic = new Map<string, string>();

  /** Takes in a stack's policies. They replace those of an earlier version of the stack. */
  load({ resourcesOf, resolve, lookUp }: Stack): void {
    const loaded = { ofIdentity: new Map<string, Json[]>(), ofResource: new Map<string, Json[]>() };
    const add = (kind: keyof typeof loaded, arn: string, statements: Json[]) =>
      loaded[kind].set(arn, [...(loaded[kind].get(arn) ?? []), ...resolve(statements)]);
    const arnOf = ({ Ref }: Json): string => lookUp(Ref, 'Arn');

    for (const { id, AssumeRolePolicyDocument, Policies: inline = [] } of resourcesOf('AWS::IAM::Role')) {
      const statements = inline.flatMap(({ PolicyDocument }: Json) => statementsIn(PolicyDocument));
      add('ofIdentity', lookUp(id, 'Arn'), statements);
      add('ofResource', lookUp(id, 'Arn'), statementsIn(AssumeRolePolicyDocument));
    }
    for (const { Roles, PolicyDocument } of resourcesOf('AWS::IAM::Policy', 'AWS::IAM::ManagedPolicy')) {
      for (const role of Roles) add('ofIdentity', arnOf(role), statementsIn(PolicyDocument));
    }
    const attached = resourcesOf('AWS::S3::BucketPolicy', 'AWS::SNS::TopicPolicy', 'AWS::SQS::QueuePolicy');
    for (const { Bucket, Topics, Queues, PolicyDocument } of attached) {
      for (const target of Topics ?? Queues ?? [Bucket]) add('ofResource', arnOf(target), statementsIn(PolicyDocument));
    }
    for (const { id, KeyPolicy } of resourcesOf('AWS::KMS::Key')) {
      add('ofResource', lookUp(id, 'Arn'), statementsIn(KeyPolicy));
    }
    for (const { FunctionName: Resource, Principal: AWS, Action } of resourcesOf('AWS::Lambda::Permission')) {
      add('ofResource', resolve(Resource), [{ Effect: 'Allow', Principal: { AWS }, Action, Resource }]);
    }
    for (const { id, KmsMasterKeyId } of resourcesOf('AWS::SNS::Topic')) {
      if (KmsMasterKeyId) this.keyOfTopic.set(lookUp(id), resolve(KmsMasterKeyId));
    }
    for (const kind of ['ofIdentity', 'ofResource'] as const) {
      for (const [arn, statements] of loaded[kind]) this[kind].set(arn, statements);
    }
  }
}
