import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { CreateTopicCommand, SNSClient } from '@aws-sdk/client-sns';
import { load } from 'js-yaml';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Stack, stackOf, type StackOptions } from './intrinsics';
import { type LambdaFunction, serveLambda } from './lambda';
import type { Aws } from './start';

/** The CDK may add a suffix to the hash that names an asset's folder. */
const assetFolder = (assembly: string, hash: string) =>
  join(assembly, readdirSync(assembly).find((name) => name.startsWith(`asset.${hash}`)) ?? `asset.${hash}`);

/**
 * Stands in for deploying a template, such as `cdk.out/<stack>.template.json`: its buckets and topics are created in
 * moto, its policies are enforced, and its functions answer Invoke calls. `functions` is keyed by logical id.
 */
export async function deployTemplate(aws: Aws, file: string, options: StackOptions = {}) {
  const stack = stackOf(load(readFileSync(file, 'utf8')), basename(file, '.template.json'), options);
  const { resourcesOf, resolve, lookUp } = stack;

  const config = aws.setupConfig(stack);
  for (const { id } of resourcesOf('AWS::S3::Bucket')) {
    await new S3Client(config).send(new CreateBucketCommand({ Bucket: lookUp(id) }));
  }
  for (const { id } of resourcesOf('AWS::SNS::Topic')) {
    await new SNSClient(config).send(new CreateTopicCommand({ Name: lookUp(id, 'Name') }));
  }
  await aws.iam.enforce(stack);

  const functions: Record<string, Required<LambdaFunction>> = {};
  for (const { id, ...properties } of resourcesOf('AWS::Lambda::Function')) {
    functions[id] = {
      dir: assetFolder(dirname(file), basename(resolve(properties.Code.S3Key) ?? '', '.zip')),
      handler: properties.Handler,
      env: resolve(properties.Environment?.Variables ?? {}),
      arn: lookUp(id, 'Arn'),
      role: resolve(properties.Role),
      timeoutSeconds: properties.Timeout ?? 3,
      memoryMb: properties.MemorySize ?? 128,
    };
    serveLambda(aws, functions[id]);
  }

  return { ...stack, functions };
}

/** Enforces a stack's policies as they would be with its template's JSON edited, and gives the function that ends this. */
export async function enforceEdited(aws: Aws, stack: Stack, edit: (json: string) => string) {
  const original = JSON.stringify(stack.template);
  if (edit(original) === original) throw new Error('The edit changes nothing in the template.');
  await aws.iam.enforce(stack.withTemplate(JSON.parse(edit(original))));
  return () => aws.iam.enforce(stack);
}
