import { DescribeVpcsCommand, EC2Client } from '@aws-sdk/client-ec2';
import { DescribeClusterCommand, EKS, EKSClient, paginateListClusters } from '@aws-sdk/client-eks';
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import {
  CreateStateMachineCommand,
  DescribeExecutionCommand,
  SFNClient,
  StartExecutionCommand,
} from '@aws-sdk/client-sfn';
import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import { AssumeRoleCommand, STSClient } from '@aws-sdk/client-sts';
import { fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import { SignatureV4 } from '@smithy/signature-v4';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Aws,
  cfnLint,
  type ControlPlane,
  deployTemplate,
  type LambdaFunction,
  runLambda,
  startAws,
  startControlPlane,
  tempDir,
  NEWEST_IN_CI,
  waitFor,
} from './support';
import { simulate } from './support/aws/iam/simulator';
import { stackOf } from './support/aws/intrinsics';

const MEMBER = '222222222222';
const MEMBER_ROLE = `arn:aws:iam::${MEMBER}:role/member`;

let aws: Aws;
beforeAll(async () => {
  aws = await startAws({ pageSize: 2 });
});
afterAll(() => aws.stop());

const asMember = () =>
  fromTemporaryCredentials({
    params: { RoleArn: MEMBER_ROLE },
    masterCredentials: aws.clientConfig().credentials,
    clientConfig: aws.clientConfig(),
  })();

async function eksToken(cluster: string, changes = {}) {
  const { credentials, hostname, query, ...timing } = {
    credentials: aws.clientConfig().credentials,
    hostname: 'sts.us-east-1.amazonaws.com',
    query: {},
    expiresIn: 60,
    ...changes,
  };
  const { sha256 } = new STSClient(aws.clientConfig()).config;
  const signed = await new SignatureV4({ credentials, region: 'us-east-1', service: 'sts', sha256 }).presign(
    {
      method: 'GET',
      protocol: 'https:',
      hostname,
      path: '/',
      query: { Action: 'GetCallerIdentity', Version: '2011-06-15', ...query },
      headers: { host: hostname, 'x-k8s-aws-id': cluster },
    },
    timing,
  );
  const url = `https://${hostname}/?${new URLSearchParams(signed.query as Record<string, string>)}`;
  return `k8s-aws-v1.${Buffer.from(url).toString('base64url')}`;
}

describe.each(NEWEST_IN_CI)('an EKS cluster on %s', (version) => {
  const name = `prod-${version.replace('.', '-')}`;
  let plane: ControlPlane;
  beforeAll(async () => {
    plane = await startControlPlane({ version, controllerManager: false });
    await aws.addCluster({ name, controlPlane: plane, tags: { team: 'shop' } });
    await aws.addCluster({ name: `member-${name}`, account: MEMBER, controlPlane: plane });
  });
  afterAll(() => plane.stop());

  async function signIn(token: string) {
    const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
    return (await plane.clientFor(token).request('POST', path, {})).status.userInfo;
  }

  test('is described as its control plane', async () => {
    const { cluster } = await new EKSClient(aws.clientConfig()).send(new DescribeClusterCommand({ name }));
    expect(cluster).toMatchObject({
      status: 'ACTIVE',
      version,
      endpoint: plane.url,
      certificateAuthority: { data: btoa(plane.ca) },
      kubernetesNetworkConfig: { serviceIpv4Cidr: '10.96.0.0/12' },
      tags: { team: 'shop' },
    });
  });

  test('accepts the tokens of a user and of an assumed role', async () => {
    expect((await signIn(await eksToken(name))).groups).toContain('svcaudit');
    const token = await eksToken(`member-${name}`, { credentials: await asMember() });
    expect((await signIn(token)).username).toBe(MEMBER_ROLE);
    expect(aws.tokenReviews.at(-1)).toEqual({ accepted: true, cluster: `member-${name}`, principal: MEMBER_ROLE });
  });

  test.each([
    ['a wrong secret', name, { credentials: { accessKeyId: 'testing', secretAccessKey: 'wrong' } }, 'signature'],
    ['another cluster', 'other', {}, 'signature'],
    ['a cluster in another account', `member-${name}`, {}, 'no access entry'],
    ["the signer's default expiry", name, { expiresIn: 3600 }, 'X-Amz-Expires'],
    ['an old date', name, { signingDate: new Date(Date.now() - 16 * 60_000) }, '15 minutes'],
    ['another parameter', name, { query: { Extra: '1' } }, 'Extra is not allowed'],
    ['another host', name, { hostname: '127.0.0.1' }, 'not addressed to'],
  ])('refuses a token with %s', async (_, cluster, changes, reason) => {
    await expect(signIn(await eksToken(cluster, changes))).rejects.toMatchObject({ status: 401 });
    expect(aws.tokenReviews.at(-1)).toEqual({ accepted: false, reason: expect.stringContaining(reason) });
  });
});

test('clusters are listed in pages, by account and region, and each call is recorded', async () => {
  const region = 'eu-west-1';
  for (const name of ['a', 'b', 'c']) await aws.addCluster({ name, region, account: MEMBER });
  await aws.addCluster({ name: 'connected', region, account: MEMBER, connectorConfig: { provider: 'OTHER' } });
  await aws.addCluster({ name: 'elsewhere', region });

  const client = new EKSClient({ ...aws.clientConfig(region), credentials: await asMember() });
  const pages = [];
  for await (const { clusters } of paginateListClusters({ client }, {})) pages.push(clusters);
  expect(pages).toEqual([['a', 'b'], ['c']]);
  const listing = { service: 'eks', action: 'ListClusters', account: MEMBER, principal: MEMBER_ROLE };
  expect(aws.calls.filter((call) => call.region === region)).toMatchObject([listing, listing]);
});

test('a cluster can change and vanish', async () => {
  const cluster = await aws.addCluster({ name: 'brief', endpoint: 'https://127.0.0.1' });
  const fetchCluster = () => new EKSClient(aws.clientConfig()).send(new DescribeClusterCommand({ name: 'brief' }));
  cluster.update({ status: 'DELETING', endpoint: undefined });
  const described = (await fetchCluster()).cluster;
  expect([described?.arn, described?.status, described?.endpoint]).toEqual([cluster.arn, 'DELETING', undefined]);
  await cluster.remove();
  await expect(fetchCluster()).rejects.toMatchObject({ name: 'ResourceNotFoundException' });
});

test('a call can be failed in each protocol, and for a while only', async () => {
  const config = aws.clientConfig();
  const assume = new AssumeRoleCommand({ RoleArn: MEMBER_ROLE, RoleSessionName: 'test' });
  const calls = {
    DescribeCluster: () => new EKSClient(config).send(new DescribeClusterCommand({ name: 'a' })),
    DescribeVpcs: () => new EC2Client(config).send(new DescribeVpcsCommand()),
    GetObject: () => new S3Client(config).send(new GetObjectCommand({ Bucket: 'bucket', Key: 'key' })),
    AssumeRole: () => new STSClient(config).send(assume),
  };
  for (const [action, call] of Object.entries(calls)) {
    aws.fail({ action }, { code: 'Refused', times: 1 });
    await expect(call()).rejects.toMatchObject({ name: 'Refused' });
  }
  await expect(calls.AssumeRole()).resolves.toHaveProperty('Credentials');
});

describe('IAM', () => {
  const role = 'arn:aws:iam::123456789012:role/admin';
  const allow = { Effect: 'Allow', Action: '*', Resource: '*' };

  test('refuses a call that it cannot judge, even to a role that may do anything', async () => {
    const Properties = {
      RoleName: 'admin',
      AssumeRolePolicyDocument: { Statement: [] },
      Policies: [{ PolicyDocument: { Statement: [allow] } }],
    };
    await aws.iam.enforce(stackOf({ Resources: { Role: { Type: 'AWS::IAM::Role', Properties } } }, 'Stack'));
    const eks = new EKS({ ...aws.clientConfig(), credentials: aws.credentialsFor(role) });
    await eks.listClusters();
    await expect(eks.listNodegroups({ clusterName: 'prod' })).rejects.toThrow('add its resource');
    await expect(eks.listUpdates({ name: 'prod' })).rejects.toThrow('invalid.action');
    expect(aws.iam.takeDenials()).toHaveLength(2);
  });

  test("heeds a key's encryption context, and refuses where the simulator would ignore a condition key", async () => {
    const decrypt = (context: Record<string, string>) =>
      simulate({
        ...{ principal: role, action: 'kms:Decrypt', resource: 'arn:aws:kms:us-east-1:123456789012:key/1', context },
        resourceAccount: '123456789012',
        identityStatements: [{ ...allow, Condition: { Null: { 'kms:EncryptionContext:SecretARN': 'false' } } }],
        resourceStatements: [{ ...allow, Principal: { AWS: 'arn:aws:iam::123456789012:root' } }],
      });
    const secret = { 'kms:EncryptionContext:SecretARN': 'secret' };
    expect(await decrypt(secret)).toEqual({ allowedBy: [0] });
    expect(await decrypt({})).toEqual({ refusal: 'no policy allows it' });
    expect(await decrypt({ ...secret, 's3:prefix': 'runs' })).toEqual({
      refusal: expect.stringContaining('s3:prefix'),
    });
  });
});

describe('a deployed template', () => {
  const assembly = tempDir();
  const file = join(assembly.path, 'Stack.template.json');
  const handler = `export async function handler(event, context) {
    console.log('invoked');
    if (event.throw) throw new RangeError('out of range');
    if (event.exit) process.exit(3);
    while (event.spin);
    // Either child would fit by itself, and neither fills a JavaScript heap.
    for (const megabytes of event.children ?? []) {
      const hold = \`const held = Buffer.alloc(\${megabytes} * 2 ** 20, 1); setInterval(() => held, 1000)\`;
      (await import('node:child_process')).spawn(process.execPath, ['-e', hold]);
    }
    if (event.hang) await new Promise(() => {});
    return { node: process.version, env: process.env, remaining: context.getRemainingTimeInMillis() };
  }`;
  const Variables = {
    BUCKET: { Ref: 'Bucket' },
    TOPIC: { 'Fn::GetAtt': ['Topic', 'TopicArn'] },
    LINK: { 'Fn::Join': ['/', [{ 'Fn::Sub': '${AWS::Region}/${Bucket}' }, 'runs']] },
  };
  const Resources = {
    Bucket: { Type: 'AWS::S3::Bucket' },
    Topic: { Type: 'AWS::SNS::Topic' },
    Function: {
      Type: 'AWS::Lambda::Function',
      Properties: {
        Code: { S3Bucket: 'assets', S3Key: 'abc.zip' },
        Handler: 'index.handler',
        Runtime: 'no-such-runtime',
        Role: MEMBER_ROLE,
        Timeout: 60,
        Environment: { Variables },
      },
    },
  };

  let fn: Required<LambdaFunction>;
  beforeAll(async () => {
    mkdirSync(join(assembly.path, 'asset.abc'));
    writeFileSync(join(assembly.path, 'asset.abc/index.mjs'), handler);
    writeFileSync(file, JSON.stringify({ Resources }));
    fn = (await deployTemplate(aws, file)).functions.Function as typeof fn;
  });
  afterAll(() => assembly.remove());

  test('runs its function on Node.js 24 with only its own environment', async () => {
    const { result, logs } = await runLambda(aws, fn);
    expect(logs).toBe('invoked\n');
    expect(result.node).toMatch(/^v24\./);
    expect(result.remaining).toBeLessThanOrEqual(60_000);
    expect(result.env).toMatchObject({ LINK: `us-east-1/${fn.env.BUCKET}/runs`, AWS_ENDPOINT_URL: aws.endpoint });
    expect(result.env).not.toHaveProperty('HOME');
  });

  test.each([
    [{ throw: true }, 'RangeError'],
    [{ exit: true }, 'Runtime.ExitError'],
    [{ hang: true }, 'Sandbox.Timedout'],
    [{ spin: true }, 'Sandbox.Timedout'],
  ])('reports %j as %s', async (event, errorType) => {
    expect((await runLambda(aws, { ...fn, timeoutSeconds: 1 }, event)).error).toMatchObject({ errorType });
  });

  test('counts the memory of all its processes', async () => {
    const { error } = await runLambda(aws, { ...fn, memoryMb: 256 }, { children: [120, 120], hang: true });
    expect(error).toMatchObject({ errorType: 'Runtime.OutOfMemory' });
  });

  test('has a bucket, and a topic that reaches a queue', async () => {
    const s3 = new S3Client(aws.clientConfig());
    const object = { Bucket: fn.env.BUCKET, Key: 'runs/report.json' };
    await s3.send(new PutObjectCommand({ ...object, Body: 'stored' }));
    expect(await (await s3.send(new GetObjectCommand(object))).Body?.transformToString()).toBe('stored');

    const inbox = await aws.subscribe(fn.env.TOPIC ?? '');
    const MessageAttributes = { severity: { DataType: 'String', StringValue: 'high' } };
    const publish = new PublishCommand({ TopicArn: fn.env.TOPIC, Subject: 'Hi', Message: 'Text', MessageAttributes });
    await new SNSClient(aws.clientConfig()).send(publish);
    expect(await inbox.take()).toEqual([{ subject: 'Hi', message: 'Text', attributes: { severity: 'high' } }]);
    expect(await inbox.take()).toEqual([]);
  });

  test('answers Invoke, from the SDK and from a state machine', async () => {
    const invoke = new InvokeCommand({ FunctionName: fn.arn, Payload: '{"throw": true}' });
    expect(await new LambdaClient(aws.clientConfig()).send(invoke)).toMatchObject({ FunctionError: 'Unhandled' });

    const sfn = new SFNClient(aws.setupConfig());
    const definition = JSON.stringify({
      StartAt: 'Run',
      States: { Run: { Type: 'Task', Resource: fn.arn, End: true } },
    });
    const machine = await sfn.send(new CreateStateMachineCommand({ name: 'run', definition, roleArn: fn.role }));
    const { executionArn } = await sfn.send(new StartExecutionCommand({ stateMachineArn: machine.stateMachineArn }));
    const execution = await waitFor('the execution to end', async () => {
      const described = await sfn.send(new DescribeExecutionCommand({ executionArn }));
      return described.status !== 'RUNNING' && described;
    });
    expect(execution).toMatchObject({ status: 'SUCCEEDED', output: expect.stringContaining('v24.') });
  });

  test('is checked by cfn-lint', async () => {
    expect(await cfnLint([file])).toContainEqual(
      expect.objectContaining({ Level: 'Error', Message: expect.stringContaining('no-such-runtime') }),
    );
  });
});
