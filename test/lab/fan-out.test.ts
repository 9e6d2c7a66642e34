// One fleet, audited by the synthesized state machine and by the single function, with the real bundles.
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { CreateSecretCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { AssumeRoleCommand, STSClient } from '@aws-sdk/client-sts';
import { App, Stack } from 'aws-cdk-lib/core';
import { Vpc } from 'aws-cdk-lib/aws-ec2';
import { CfnPermission } from 'aws-cdk-lib/aws-lambda';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rbacObjects } from '../../cli/commands/access/manifest';
import { ClusterRelay, MemberRole } from '../../infra';
import type { Finding, Report } from '../../lambda/model/report';
import type { SettingsInput } from '../../lambda/settings';
import { memberRoleTemplate } from '../../lambda/settings/member-role-template';
import { svcaudit } from '../support/cli';
import {
  type Aws,
  type ControlPlane,
  DEFAULT_ACCOUNT as HOME,
  deployAuditor,
  type Deployment,
  deployTemplate,
  labSize,
  scenarios,
  startAws,
  startControlPlane,
  tempDir,
} from './support';
import { referToAws, serveAroundClusters } from './support/aws/around-clusters';
import { resourceOf } from './support/aws/iam/requests';
import { stackOf } from './support/aws/intrinsics';
import { enforceEdited } from './support/aws/template';
import { namespace, service } from './support/objects';
import { createOrganization, createRoutedVpc } from './support/organization';
import { executeStateMachine, starveWorker } from './support/state-machine';

const CLUSTERS = labSize(12, 250);
const REGIONS = ['us-east-1', 'eu-west-1'] as const;
const PATIENCE_MS = labSize(600_000, 3_000_000);
const externalId = 'shared-word';
const inspect = { nodeUserData: true };
const ROLE_WITH_PATH = 'audit/svcaudit-member-large';
const roleIn = (account = '', name = 'svcaudit-member') => `arn:aws:iam::${account}:role/${name}`;

/** The clusters on the first control plane are siblings of "isolated", which is on the second and lacks this Service. */
const tags = { role: 'shop' };
const twin = service('twins/cart', { clusterIP: 'None', annotations: { 'example.com/team': 'sellers' } });

const scratch = tempDir();
const planes: ControlPlane[] = [];
let aws: Aws;
let organization: Awaited<ReturnType<typeof createOrganization>>;
let relayed: Awaited<ReturnType<typeof deployTemplate>>;
let refused: string;
let relay: { vpc: string; function: string };
let fanOut: Awaited<ReturnType<typeof audit>>;
let single: typeof fanOut;

type Isolated = Awaited<ReturnType<typeof addClusters>>;

async function addClusters(accounts: string[]) {
  for (const [version, cause] of [
    ['1.31', scenarios.rangeChanged],
    ['1.34', scenarios.endpointsStayEmpty],
  ] as const) {
    const plane = await startControlPlane({ version });
    planes.push(plane);
    await plane.api.createAll(rbacObjects());
    await plane.api.create(namespace('twins'));
    await cause(plane);
    await referToAws(plane);
  }
  await planes[0]?.api.create(twin);
  const places = accounts.flatMap((account) => REGIONS.map((region) => ({ account, region })));
  for (const [position, place] of places.entries()) {
    const resourcesVpcConfig = await createRoutedVpc(aws, place);
    // Two more are added below.
    for (let index = position; index < CLUSTERS - 2; index += places.length) {
      const serial = Math.floor(index / places.length);
      const controlPlane = planes[(serial + position) % planes.length];
      const ownTags = controlPlane === planes[0] ? tags : {};
      await aws.addCluster({ ...place, name: `cluster-${serial}`, controlPlane, resourcesVpcConfig, tags: ownTags });
    }
  }
  await aws.addCluster({
    name: 'crashes',
    controlPlane: planes[0],
    resourcesVpcConfig: await createRoutedVpc(aws, {}),
  });

  const place = { account: accounts[1], region: REGIONS[1] };
  const vpc = { ...(await createRoutedVpc(aws, place)), endpointPublicAccess: false, endpointPrivateAccess: true };
  await aws.addCluster({ ...place, name: 'isolated', controlPlane: planes[1], resourcesVpcConfig: vpc, tags });
  return { place, vpc };
}

/**
 * Lets both auditors into the member accounts: one by the construct, and one by the printed template. The account
 * of the isolated VPC also gets a relay.
 */
async function deployMembers(accounts: string[], { place, vpc }: Isolated, large: Deployment, small: Deployment) {
  const app = new App({ outdir: scratch.path });
  const roleStack = new Stack(app, 'member');
  new MemberRole(roleStack, 'Member', { auditorRoleArn: large.roleArn, roleName: ROLE_WITH_PATH, externalId, inspect });
  const relayStack = new Stack(app, 'relay', { env: place });
  const { functionArn: functionName } = new ClusterRelay(relayStack, 'Relay', {
    auditorRoleArn: large.roleArn,
    endpoints: [planes[1]?.url ?? ''],
    vpc: Vpc.fromVpcAttributes(relayStack, 'Vpc', {
      vpcId: vpc.vpcId,
      availabilityZones: [`${place.region}a`],
      isolatedSubnetIds: vpc.subnetIds,
    }),
  });
  new CfnPermission(relayStack, 'Second', { functionName, action: 'lambda:InvokeFunction', principal: small.roleArn });
  app.synth();
  const template = join(scratch.path, 'member-role.yaml');
  writeFileSync(template, memberRoleTemplate({ inspect }));
  const parameters = { AuditorRoleArn: small.roleArn, ExternalId: externalId };
  for (const account of accounts) {
    await deployTemplate(aws, join(scratch.path, roleStack.templateFile), { account });
    await deployTemplate(aws, template, { account, parameters });
  }
  relayed = await deployTemplate(aws, join(scratch.path, relayStack.templateFile), place);
}

function relaySetting({ place, vpc }: Isolated) {
  const stack = new Stack(new App({ outdir: scratch.path }), 'relay', { env: place });
  return stackOf({}, 'relay', place).resolve(stack.resolve(ClusterRelay.settingFor(stack, vpc.vpcId)));
}

async function invoke(deployment: Deployment, event?: object): Promise<string> {
  const { result, error, logs } = await deployment.run(event);
  if (error) throw new Error(`${error.errorMessage}\n${logs}`);
  return result.runId;
}

async function audit(deployment: Deployment, start: typeof invoke) {
  aws.calls.length = 0;
  const report = await deployment.report(await start(deployment));
  return { deployment, report, calls: [...aws.calls], denials: aws.iam.takeDenials() };
}

beforeAll(async () => {
  aws = await startAws();
  organization = await createOrganization(aws, ['shop', 'data', 'locked']);
  const [shop = '', data = '', locked = ''] = organization.members;
  refused = locked;
  const isolated = await addClusters([HOME, shop, data]);
  relay = relaySetting(isolated);

  const [external] = planes;
  const SecretString = readFileSync(external?.kubeconfig({ token: external.tokens.auditor }) ?? '', 'utf8');
  await new SecretsManagerClient(aws.setupConfig()).send(new CreateSecretCommand({ Name: 'kubeconfig', SecretString }));
  serveAroundClusters(aws);
  const enabled = REGIONS.map((name) => `<item><regionName>${name}</regionName></item>`).join('');
  aws.intercept({ action: 'DescribeRegions' }, () => ({
    body: `<DescribeRegionsResponse><regionInfo>${enabled}</regionInfo></DescribeRegionsResponse>`,
  }));

  // The two name the same fleet in different ways, so that between them they make every call of discovery.
  const settings: SettingsInput = {
    grace: '0s',
    timeout: '10m',
    inspect,
    relays: [relay],
    externalClusters: [{ name: 'on-premises', secret: 'kubeconfig', tags }],
    siblings: { tags: ['role'] },
    owners: { keys: ['example.com/team'] },
    notify: { routes: [{ name: 'shop', accounts: [shop] }] },
  };
  const large = await deployAuditor(aws, {
    ...settings,
    discovery: { organization: true, regions: [...REGIONS], externalId, roleName: ROLE_WITH_PATH },
    deploy: { stackName: 'large', fanOut: { concurrency: 3 } },
  });
  const discovery = { organization: { units: [organization.root] }, regions: 'all' as const, externalId };
  const small = await deployAuditor(aws, { ...settings, discovery });
  await deployMembers([shop, data], isolated, large, small);

  starveWorker(aws, large, 'crashes');
  fanOut = await audit(large, () => executeStateMachine(aws, large, PATIENCE_MS));
  single = await audit(small, invoke);
}, PATIENCE_MS);

afterAll(() => Promise.all([aws.stop(), ...planes.map((plane) => plane.stop()), scratch.remove()]));

const named = ({ clusters }: Report, name: string) => clusters.find((cluster) => cluster.name === name);

test('both find the same, in every cluster of three accounts and two regions', () => {
  const essence = ({ clusters }: Report) =>
    clusters
      .filter(({ name }) => name !== 'crashes')
      .map(({ id, status, findings }) => ({
        id,
        status,
        findings: findings.map(({ firstSeen, lastSeen, ...rest }) => rest),
      }));
  expect(essence(fanOut.report)).toEqual(essence(single.report));

  expect(single.report.clusters).toHaveLength(CLUSTERS + 1);
  expect(
    new Set(single.report.clusters.flatMap(({ account, region }) => (account ? `${account} ${region}` : []))).size,
  ).toBe(6);
  for (const { id, status, error, skipped, findings } of single.report.clusters) {
    expect({ id, status, error, skipped }).toEqual({ id, status: 'complete', skipped: [] });
    expect(findings.filter(({ severity }) => severity !== 'low').length).toBeGreaterThanOrEqual(3);
  }
});

test('the refused role is a row in both reports', () => {
  for (const { report } of [fanOut, single]) {
    expect(report.gaps).toMatchObject([{ account: refused, error: expect.stringContaining('svcaudit-member') }]);
  }
});

test('the starved worker becomes a failed cluster, and the report still goes out', async () => {
  expect(named(fanOut.report, 'crashes')).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('ran out of memory'),
  });
  const messages = await fanOut.deployment.inbox.take();
  expect(messages).toMatchObject([{ message: expect.stringContaining('crashes') }]);
});

test('the isolated cluster is read through its relay, which calls no AWS API', () => {
  const [relayFunction] = Object.values(relayed.functions);
  for (const { report, calls } of [fanOut, single]) {
    expect(named(report, 'isolated')?.status).toBe('complete');
    const invoked = calls.filter((call) => call.action === 'Invoke' && resourceOf(call) === relay.function);
    expect(invoked.map(({ body }) => JSON.parse(body.toString()).path)).toContainEqual(
      expect.stringContaining('/api/v1/pods'),
    );
    expect(calls.filter(({ principal }) => principal === relayFunction?.role)).toEqual([]);
  }
});

describe('the synthesized policies, which every call was judged by', () => {
  test('denied nothing but the way into the account that has no member role', () => {
    expect([fanOut.denials, single.denials]).toEqual(
      [ROLE_WITH_PATH, undefined].map((name) => [
        expect.stringContaining(`sts:AssumeRole on ${roleIn(refused, name)}:`),
      ]),
    );
  });

  const asAuditor = () => ({ ...aws.clientConfig(), credentials: aws.credentialsFor(fanOut.deployment.roleArn) });

  test.each([
    ['without the external id', ROLE_WITH_PATH, undefined],
    ["that trusts another auditor's role", undefined, externalId],
  ])('keep the auditor out of a member role %s', async (_, name, ExternalId) => {
    const RoleArn = roleIn(organization.members[0], name);
    const assume = new AssumeRoleCommand({ RoleArn, RoleSessionName: 'lab', ExternalId });
    await expect(new STSClient(asAuditor()).send(assume)).rejects.toMatchObject({ name: 'AccessDenied' });
    expect(aws.iam.takeDenials()).toEqual([expect.stringContaining(RoleArn)]);
  });

  test("keep the auditor out of a relay that lacks the function's permission", async () => {
    const restore = await enforceEdited(aws, relayed, (json) =>
      json.replaceAll(fanOut.deployment.roleArn, roleIn(HOME)),
    );
    const lambda = new LambdaClient({ ...asAuditor(), region: REGIONS[1] });
    const invocation = lambda.send(new InvokeCommand({ FunctionName: relay.function })).finally(restore);
    await expect(invocation).rejects.toMatchObject({ name: 'AccessDeniedException' });
    expect(aws.iam.takeDenials()).toEqual([expect.stringContaining(`lambda:InvokeFunction on ${relay.function}`)]);
  });

  test.each([
    ["the auditor's role, with a fan-out", () => fanOut.deployment.roleArn, []],
    ["the auditor's role, with the single function", () => single.deployment.roleArn, []],
    ["the state machine's role", () => fanOut.deployment.lookUp('FanOutRole3B47381B', 'Arn'), []],
    ["the template's member role", () => roleIn(organization.members[0]), []],
    // The fan-out is given its regions.
    ["the construct's member role", () => roleIn(organization.members[0], ROLE_WITH_PATH), ['ec2:DescribeRegions']],
  ])('give %s no right that it does not use', (_, role, unused) => {
    expect(aws.iam.unusedActions(role())).toEqual(unused);
  });
});

describe('sibling-differs', () => {
  const ofTwin = (findings: Finding[] = []) =>
    findings.filter(({ rule, object }) => rule === 'sibling-differs' && object.namespace === 'twins');

  async function recheckInBoth() {
    const event = { clusters: ['isolated'] };
    const reports = await Promise.all([
      executeStateMachine(aws, fanOut.deployment, PATIENCE_MS, event).then(fanOut.deployment.report),
      invoke(single.deployment, event).then(single.deployment.report),
    ]);
    return reports.map((report) => named(report, 'isolated'));
  }

  /** Lambda's clock is the real one, so the dates on which differences were first seen move instead. */
  async function passOneNight({ bucket, read }: Deployment) {
    const dayBefore = (time: string) => new Date(Date.parse(time) - 86_400_000).toISOString();
    const Body = (await read('siblings.json')).replace(/"differsSince":\{[^}]*/g, (dates) =>
      dates.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, dayBefore),
    );
    await new S3Client(aws.setupConfig()).send(new PutObjectCommand({ Bucket: bucket, Key: 'siblings.json', Body }));
  }

  test(
    'scan compares contexts, and tells a difference on its second night',
    async () => {
      const [config, kubeconfig, out] = ['siblings.yaml', 'kubeconfig', 'audits'].map((name) =>
        join(scratch.path, name),
      ) as [string, string, string];
      const contexts = [0, 0, 0, 0, 1].map((plane, index) => ({ name: `c${index}`, plane: planes[plane] }));
      writeFileSync(config, 'siblings: { tags: [] }');
      writeFileSync(
        kubeconfig,
        JSON.stringify({
          clusters: contexts.map(({ name, plane }) => ({
            name,
            cluster: { server: plane?.url, 'certificate-authority-data': btoa(plane?.ca ?? '') },
          })),
          users: contexts.map(({ name, plane }) => ({ name, user: { token: plane?.tokens.auditor } })),
          contexts: contexts.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
        }),
      );
      const scanIn = async (days: number) => {
        const args = ['scan', '--all-contexts', '--kubeconfig', kubeconfig, '--config', config, '--out', out];
        const { stdout } = await svcaudit([...args, '--format', 'json'], {
          now: new Date(Date.now() + days * 86_400_000),
        });
        return ofTwin(named(JSON.parse(stdout), 'c4')?.findings);
      };
      expect(await scanIn(0)).toEqual([]);
      expect(await scanIn(1)).toMatchObject([{ severity: 'medium', state: 'new' }]);
    },
    PATIENCE_MS,
  );

  test(
    'both hold it back for a night, then tell the same finding, and resolve it in a recheck',
    async () => {
      for (const { report, deployment } of [fanOut, single]) {
        expect(ofTwin(named(report, 'isolated')?.findings)).toEqual([]);
        expect(named(report, 'isolated')?.heldBack).toBeGreaterThan(0);
        await passOneNight(deployment);
      }
      const [inFanOut, inSingle] = (await recheckInBoth()).map((cluster) =>
        ofTwin(cluster?.findings).map(({ firstSeen, lastSeen, ...rest }) => rest),
      );
      expect(inFanOut).toMatchObject([{ variant: 'missing', severity: 'medium', state: 'new', owner: 'sellers' }]);
      expect(inFanOut).toEqual(inSingle);

      await planes[1]?.api.create(twin);
      for (const cluster of await recheckInBoth()) {
        expect([ofTwin(cluster?.findings), ofTwin(cluster?.resolved)]).toMatchObject([[], [{ id: inFanOut?.[0]?.id }]]);
      }
      expect(aws.iam.takeDenials().filter((denial) => !denial.includes(roleIn(refused, '')))).toEqual([]);
    },
    PATIENCE_MS,
  );
});
