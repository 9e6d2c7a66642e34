// Stacks that moto's own CloudFormation holds, as `cdk deploy` leaves them.
import { GetFunctionCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tool } from '../install';
import type { Json } from '../kube-client';
import { output, tempDir } from '../processes';
import { stackOf } from './intrinsics';
import { serveLambda } from './lambda';
import type { Aws } from './start';

/** Calls CloudFormation, for which the project has no client, and gives the XML of its answer. */
export async function callCloudFormation(aws: Aws, Action: string, fields: Record<string, string>): Promise<string> {
  const { region, credentials } = aws.setupConfig();
  const authorization = `AWS4-HMAC-SHA256 Credential=${credentials.accessKeyId}/20270101/${region}/cloudformation/aws4_request, SignedHeaders=host, Signature=0`;
  const body = new URLSearchParams({ Action, Version: '2010-05-15', ...fields });
  const response = await fetch(aws.endpoint, { method: 'POST', headers: { authorization }, body });
  const text = await response.text();
  if (!response.ok) throw new Error(`${Action} failed: ${text}`);
  return text;
}

/** Two fields of each member of a list, as keys and values. */
function pairsIn(xml: string, key: string, value: string): Record<string, string> {
  const field = (member: string, name: string) => new RegExp(`<${name}>([^<]*)`).exec(member)?.[1];
  const pairs = xml.split('<member>').map((member) => [field(member, key), field(member, value)]);
  return Object.fromEntries(pairs.filter((pair) => pair.every(Boolean)));
}

export const outputsOf = async (aws: Aws, StackName: string) =>
  pairsIn(await callCloudFormation(aws, 'DescribeStacks', { StackName }), 'OutputKey', 'OutputValue');

/** Enforces a deployed stack's policies, and answers Invoke with the uploaded zip and the deployed configuration. */
export async function serveStack(aws: Aws, StackName: string, template: Json) {
  const listed = await callCloudFormation(aws, 'DescribeStackResources', { StackName });
  const ids = Object.entries(pairsIn(listed, 'LogicalResourceId', 'PhysicalResourceId'));
  const names = Object.fromEntries(ids.map(([id, physical]) => [id, physical.replace(/.*[:/]/, '')]));
  const stack = stackOf(template, StackName, { names });
  await aws.iam.enforce(stack);

  for (const { id, Code } of stack.resourcesOf('AWS::Lambda::Function')) {
    const { S3Bucket: Bucket, S3Key: Key } = stack.resolve(Code);
    const { Body } = await new S3Client(aws.setupConfig()).send(new GetObjectCommand({ Bucket, Key }));
    const folder = tempDir();
    const [zip, dir] = [join(folder.path, 'code.zip'), join(folder.path, 'code')];
    writeFileSync(zip, (await Body?.transformToByteArray()) ?? '');
    await output(await tool('python'), ['-m', 'zipfile', '--extract', zip, dir]);
    const described = new GetFunctionCommand({ FunctionName: stack.lookUp(id) });
    const { Configuration = {} } = await new LambdaClient(aws.setupConfig()).send(described);
    serveLambda(aws, {
      dir,
      arn: Configuration.FunctionArn ?? '',
      handler: Configuration.Handler,
      env: Configuration.Environment?.Variables,
      role: Configuration.Role,
      timeoutSeconds: Configuration.Timeout,
      memoryMb: Configuration.MemorySize,
    });
  }
}
