// The README's steps for a fleet, with the real CDK command line, against moto and a real API server. Each test goes on from the last.
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { ListTopicsCommand, SNSClient, SubscribeCommand } from '@aws-sdk/client-sns';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  type Aws,
  createVpc,
  DEFAULT_ACCOUNT,
  type Json,
  labSize,
  PROJECT_ROOT,
  serveAccessEntries,
  scenarios,
  startAws,
  startControlPlane,
  type ControlPlane,
} from './support';
import { callCloudFormation, outputsOf, serveStack } from './support/aws/cloudformation';
import { stackOf } from './support/aws/intrinsics';
import { cloneProject } from './support/clone';
import { BROKEN, brokenIn } from './support/fleet';

const STACK = 'svcaudit';
const RELEASED = join(PROJECT_ROOT, 'test/fixtures/released-0.1.0');
const readJson = (file: string): Json => JSON.parse(readFileSync(file, 'utf8'));

const [, readmeSteps = ''] =
  /## Audit a fleet every night[^]*?```sh\n([^]*?)\n```/.exec(readFileSync(join(PROJECT_ROOT, 'README.md'), 'utf8')) ??
  [];
const [WRITE_SETTINGS = '', BOOTSTRAP = '', DEPLOY = '', ...furtherSteps] = readmeSteps.split('\n');

/** At CI's size the app is synthesized only by the first command, and the others take what that left. */
const REUSE_ASSEMBLY = labSize<Record<string, string>>({ CDK_APP: 'cdk.out', CDK_BUILD: 'true' }, {});

let aws: Aws;
let plane: ControlPlane;
let clone: Awaited<ReturnType<typeof cloneProject>>;
let access: ReturnType<ReturnType<typeof serveAccessEntries>['of']>;
let outputs: Record<string, string>;

beforeAll(async () => {
  [aws, plane] = await Promise.all([startAws({ hasManagedPolicies: true }), startControlPlane({ version: '1.34' })]);
  [clone] = await Promise.all([cloneProject(aws), scenarios.endpointsStayEmpty(plane)]);
  access = serveAccessEntries(aws).of(DEFAULT_ACCOUNT, 'prod', [`arn:aws:iam::${DEFAULT_ACCOUNT}:user/lab`]);
  const { resourcesVpcConfig } = await createVpc(aws);
  await aws.addCluster({ name: 'prod', controlPlane: plane, groupsOf: access.groupsOf, resourcesVpcConfig });
});
afterAll(() => Promise.all([aws.stop(), plane.stop(), clone.remove()]));

const synthesized = () => readJson(clone.at(`cdk.out/${STACK}.template.json`));

async function deploy() {
  await clone.shell(DEPLOY, REUSE_ASSEMBLY);
  await serveStack(aws, STACK, synthesized());
  outputs = await outputsOf(aws, STACK);
}

async function stored(Key: string): Promise<Json> {
  const { Body } = await new S3Client(aws.setupConfig()).send(
    new GetObjectCommand({ Bucket: outputs.BucketName, Key }),
  );
  return JSON.parse((await Body?.transformToString()) ?? '');
}

/** Gives the function's reply. Only the full size installs the AWS CLI; at CI's size the SDK does as the command says. */
async function runNow(): Promise<Json> {
  const { RunNow = '' } = outputs;
  if (labSize(false, true)) {
    await clone.shell(RunNow);
    return readJson(clone.at('svcaudit-run.json'));
  }
  const [, region, FunctionName] = /^aws lambda invoke --region (\S+) .*--function-name (\S+) /.exec(RunNow) ?? [];
  const { Payload } = await new LambdaClient(aws.clientConfig(region)).send(new InvokeCommand({ FunctionName }));
  return JSON.parse(Payload?.transformToString() ?? '');
}

test('bootstrap and deploy give the outputs that the README names', async () => {
  expect(furtherSteps).toEqual([]);
  await clone.shell(WRITE_SETTINGS);
  // The dashboard refers to alarms, which moto's CloudFormation does not make. The faults are seconds old.
  appendFileSync(clone.at('svcaudit.yaml'), 'deploy: { dashboard: false }\ngrace: 0s\n');
  await clone.shell(BOOTSTRAP);
  await deploy();
  expect(Object.keys(outputs).sort()).toEqual(['BucketName', 'GrantAccess', 'RoleArn', 'RunNow', 'TopicArn']);
});

test('GrantAccess shows its plan, and with --apply lets the role in', async () => {
  expect(await clone.shell(outputs.GrantAccess ?? '')).toContain('--apply');
  expect(access.entries.size).toBe(0);
  await clone.shell(`${outputs.GrantAccess} --apply`);
  expect([...access.entries.keys()]).toEqual([outputs.RoleArn]);
});

test('RunNow audits the cluster, and says that the email is not confirmed', async () => {
  const inbox = await aws.subscribe(outputs.TopicArn ?? '');
  const reply = await runNow();
  expect(reply).toMatchObject({ notified: ['main'], warnings: [expect.stringContaining('oncall@example.com')] });
  const [cluster] = (await stored(`runs/${reply.runId}/report.json`)).clusters;
  expect(cluster).toMatchObject({ status: 'complete', skipped: [] });
  expect(brokenIn(cluster)).toEqual(BROKEN);
  expect(await inbox.take()).toMatchObject([{ message: expect.stringContaining('monitoring/typo') }]);
});

test('destroy removes the stack, and leaves the reports', async () => {
  await clone.shell('npx cdk destroy', REUSE_ASSEMBLY);
  await expect(outputsOf(aws, STACK)).rejects.toThrow('does not exist');
  expect((await new SNSClient(aws.setupConfig()).send(new ListTopicsCommand())).Topics).toEqual([]);
  expect(await stored('latest.json')).toHaveProperty('runId');
});

/** The stack of 0.1.0 with that release's store in its bucket. Its function never runs, so its code is a placeholder. */
async function deployReleased(template: Json) {
  const s3 = new S3Client(aws.setupConfig());
  const stack = stackOf(template, STACK);
  for (const { Code } of stack.resourcesOf('AWS::Lambda::Function')) {
    const { S3Bucket: Bucket, S3Key: Key } = stack.resolve(Code);
    await s3.send(new PutObjectCommand({ Bucket, Key, Body: 'placeholder' }));
  }
  await callCloudFormation(aws, 'CreateStack', { StackName: STACK, TemplateBody: JSON.stringify(template) });
  const released = await outputsOf(aws, STACK);
  const store = join(RELEASED, 'store');
  for (const file of readdirSync(store, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())) {
    const path = join(file.parentPath, file.name);
    await s3.send(
      new PutObjectCommand({ Bucket: released.BucketName, Key: relative(store, path), Body: readFileSync(path) }),
    );
  }
  return released;
}

test('an upgrade from 0.1.0 keeps the bucket, the topic and the role, and so the history, the subscribers and the access', async () => {
  const template = readJson(join(RELEASED, 'stack.template.json'));
  const released = await deployReleased(template);
  const { TopicArn = '', RoleArn = '' } = released;
  access.add(RoleArn, { kubernetesGroups: ['svcaudit'] });
  const inbox = await aws.subscribe(TopicArn);
  const confirmed = new SubscribeCommand({ TopicArn, Protocol: 'email', Endpoint: 'oncall@example.com' });
  await new SNSClient(aws.setupConfig()).send(confirmed);

  await deploy();
  expect(outputs).toEqual(released);
  // moto does not know which changes make CloudFormation replace a resource, so these must have none.
  const kept = (of: Json) =>
    stackOf(of, STACK).resourcesOf(
      'AWS::S3::Bucket',
      'AWS::SNS::Topic',
      'AWS::SNS::Subscription',
      'AWS::KMS::Key',
      'AWS::IAM::Role',
    );
  expect(kept(synthesized())).toEqual(kept(template));

  const { runId } = await runNow();
  const report = await stored(`runs/${runId}/report.json`);
  expect(report).toMatchObject({ previousRunId: readJson(join(RELEASED, 'store/latest.json')).runId, warnings: [] });
  expect(report.clusters).toContainEqual(expect.objectContaining({ name: 'prod', status: 'complete' }));
  expect(await inbox.take()).toHaveLength(1);
});
