import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import type { Report } from '../../lambda/model/report';
import { PROJECT_ROOT, run, startSilentListener } from './support';
import { BROKEN, brokenIn, type FleetLab, startFleetLab } from './support/fleet';

const MEMBER = '444455556666';
let lab: FleetLab;

beforeAll(async () => {
  lab = await startFleetLab();
  const controlPlane = lab.plane;
  const resourcesVpcConfig = { endpointPublicAccess: false, endpointPrivateAccess: true, vpcId: 'vpc-0a' };
  for (const cluster of [
    { name: 'prod' },
    { name: 'outpost', id: 'an-id', outpostConfig: { outpostArns: [], controlPlaneInstanceType: 'm5.large' } },
    { name: 'private', endpoint: 'https://127.0.0.1:1', resourcesVpcConfig },
    { name: 'no-entry', groupsOf: () => undefined },
    { name: 'no-role', groupsOf: () => ['others'] },
    { name: 'wrong-ca', ca: rootCertificates[0] },
    { name: 'new', status: 'CREATING' as const },
    { name: 'prod', region: 'eu-west-1' },
    { name: 'shop', region: 'eu-west-1', account: MEMBER },
  ]) {
    await lab.aws.addCluster({ controlPlane, ...cluster });
  }
});
afterAll(() => lab.stop());

function fileOf(name: string, text: string) {
  writeFileSync(join(lab.plane.dir, name), text);
  return join(lab.plane.dir, name);
}

async function fleet(args: string[], env: NodeJS.ProcessEnv = {}) {
  const command = [join(PROJECT_ROOT, 'dist/cli/svcaudit.js'), 'fleet', '--format', 'json', '--grace', '0s', ...args];
  const result = await run(process.execPath, command, { cwd: lab.plane.dir, env: { ...lab.aws.env, ...env } });
  const report: Report = JSON.parse((!args.includes('text') && result.stdout) || '{}');
  return { ...result, report, named: (name: string) => report.clusters.find((cluster) => cluster.name === name) };
}

test('audits its own account and region, and goes on past each cluster that it cannot read', async () => {
  const { status, report, named, stdout, stderr } = await fleet([]);
  expect(status).toBe(1);
  expect(report.clusters).toHaveLength(7);
  for (const name of ['prod', 'outpost']) {
    expect([named(name)?.status, brokenIn(named(name))]).toEqual(['complete', BROKEN]);
  }
  expect(stdout).toContain('kubectl --context arn:aws:eks:us-east-1:123456789012:cluster/prod ');
  expect(named('new')?.status).toBe('not-audited');
  const failures = {
    private: /refused\. Its endpoint is private.*ClusterRelay in vpc-0a/,
    'no-entry': /HTTP 401.*an access entry/,
    'no-role': /HTTP 403.*ClusterRole/,
    'wrong-ca': /not signed by the cluster's CA/,
  };
  for (const [name, error] of Object.entries(failures)) {
    expect(named(name)).toMatchObject({ status: 'failed', error: expect.stringMatching(error), findings: [] });
  }
  expect(stdout + stderr).not.toMatch(/k8s-aws-v1|Warning/);
});

test('stores the run and keeps its status when nobody reads its output any more', async () => {
  const config = fileOf('closed.yaml', 'discovery: { regions: [eu-west-1] }');
  const command = [join(PROJECT_ROOT, 'dist/cli/svcaudit.js'), 'fleet', '--grace', '0s', '--config', config];
  const child = spawn(process.execPath, [...command, '--out', 'closed'], { cwd: lab.plane.dir, env: lab.aws.env });
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([1, null]);
  expect(existsSync(join(lab.plane.dir, 'closed/latest.json'))).toBe(true);
});

test("takes --region more than once, and signs a member's tokens with the member role", async () => {
  const config = fileOf('members.yaml', `discovery: { accounts: ["${MEMBER}"], regions: all }`);
  const { report } = await fleet(['--config', config, '--region', 'eu-west-1', '--region', 'eu-north-1']);
  expect(report.clusters).toMatchObject([{ name: 'shop', account: MEMBER, region: 'eu-west-1', status: 'complete' }]);
  const listed = lab.aws.calls.filter(({ action, account }) => action === 'ListClusters' && account === MEMBER);
  expect(listed.map(({ region }) => region).sort()).toEqual(['eu-north-1', 'eu-west-1']);
  const principal = `arn:aws:iam::${MEMBER}:role/svcaudit-member`;
  expect(lab.aws.tokenReviews).toContainEqual({ accepted: true, cluster: 'shop', principal });
});

test("--profile gives the credentials and the region, over the environment's keys", async () => {
  const principal = `arn:aws:iam::${MEMBER}:role/operator`;
  const { accessKeyId, secretAccessKey, sessionToken } = lab.aws.credentialsFor(principal);
  const profile = `[profile shop]\nregion = eu-west-1\naws_access_key_id = ${accessKeyId}\naws_secret_access_key = ${secretAccessKey}\naws_session_token = ${sessionToken}\n`;
  const { report, stderr } = await fleet(['--profile', 'shop'], {
    AWS_CONFIG_FILE: fileOf('aws', profile),
    AWS_REGION: undefined,
  });
  expect(report.clusters).toMatchObject([{ name: 'shop', status: 'complete' }]);
  expect(stderr).not.toMatch(/warning/i);
  expect(lab.aws.tokenReviews).toContainEqual({ accepted: true, cluster: 'shop', principal });
});

test('--cluster checks some clusters again, and its text and exit status are about those alone', async () => {
  const out = ['--out', join(lab.plane.dir, 'store')];
  const { report: first } = await fleet(out);
  const before = lab.aws.calls.length;
  const { status, stdout } = await fleet([...out, '--cluster', 'prod', '--fail-on', 'critical', '--format', 'text']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Recheck of 1 cluster/);
  expect(stdout).toContain('Checked again: prod');
  expect(stdout).not.toMatch(/outpost|no-role/);
  expect(lab.aws.calls.slice(before).filter(({ action }) => action === 'DescribeCluster')).toHaveLength(1);

  const unread = await fleet([...out, '--cluster', 'no-*']);
  expect([unread.status, unread.report.clusters.length]).toEqual([3, 7]);
  expect([unread.named('outpost')?.keptFrom, brokenIn(unread.named('outpost'))]).toEqual([first.runId, BROKEN]);
});

test('--rule runs only those rules, and resolves no finding of another', async () => {
  const flags = ['--region', 'eu-west-1', '--out', join(lab.plane.dir, 'by-rule')];
  await fleet(flags);
  const cluster = (await fleet([...flags, '--rule', 'selector-matches-*'])).named('prod');
  expect(cluster).toMatchObject({ status: 'complete', focus: { rules: ['selector-matches-no-pods'] }, resolved: [] });
  expect(brokenIn(cluster)).toEqual(BROKEN);
  expect(cluster?.findings.filter(({ unverified }) => !unverified)).toMatchObject([{ object: { name: 'typo' } }]);
});

test('--timeout holds for a cluster that stays silent', async () => {
  const silent = await startSilentListener();
  await lab.aws.addCluster({ name: 'silent', region: 'sa-east-1', endpoint: silent.url, ca: lab.plane.ca });
  const { status, report } = await fleet(['--region', 'sa-east-1', '--timeout', '1s']).finally(() => silent.stop());
  expect(status).toBe(3);
  expect(report.clusters).toMatchObject([{ status: 'failed', error: expect.stringContaining('time allowed') }]);
});

test('a region without clusters, and an AWS that does not answer, are no all-clear', async () => {
  expect(await fleet(['--region', 'eu-north-1'])).toMatchObject({ status: 3, report: { clusters: [], gaps: [] } });
  expect(await fleet([], { AWS_ENDPOINT_URL: 'http://127.0.0.1:1' })).toMatchObject({
    status: 3,
    report: { gaps: [{ error: expect.stringContaining('AWS did not answer sts:GetCallerIdentity') }] },
  });
});

test.each([
  [['--region', 'eu-west1'], {}, 'did you mean eu-west-1?'],
  [['--cluster', 'prud'], {}, 'no cluster matches "prud"; did you mean "prod"?'],
  [['--profile', 'nobody', '--region', 'eu-west-1'], {}, '[nobody]'],
  [[], { AWS_REGION: undefined }, 'No AWS region is set'],
  [[], { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined }, 'Sign in to AWS'],
])('%j with %p is a wrong call', async (args, env, message) => {
  expect(await fleet(args, env)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
