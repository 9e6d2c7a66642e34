// Target groups, EKS's health and Nodes' user data, from moto and a real API server to the report.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { RunInstancesCommand } from '@aws-sdk/client-ec2';
import { readAwsInputs } from '../../lambda/collect/aws';
import { ownAwsConfig } from '../../lambda/discover/session';
import { eksClusterFrom } from '../../lambda/inputs/aws/eks-description';
import { svcaudit } from '../support/cli';
import { snapshotOf } from '../support/rules';
import { binding } from '../support/target-groups';
import { al2023, nodeConfig, USER_DATA_SECRET } from '../support/user-data';
import {
  type Aws,
  type ControlPlane,
  createVpc,
  type Json,
  node,
  pod,
  scenarios,
  service,
  startAws,
  startControlPlane,
  waitFor,
  waitForEndpoints,
} from './support';
import { errorReply } from './support/aws/calls';
import { grantAuditor } from './support/live';
import { customResourceDefinition } from './support/rich-objects';
import { labSize } from './support/size';

const POD_IP = '192.168.10.40';
const HEALTH = { action: 'DescribeTargetHealth' };

let aws: Aws;
let plane: ControlPlane;
let cluster: Awaited<ReturnType<Aws['addCluster']>>;
let inspecting: string[];
/** The state of the one target at each look. The last one stays. */
let states = ['healthy'];

const healthReply = (state = '') => ({
  body: `<R><DescribeTargetHealthResult><TargetHealthDescriptions><member><Target><Id>${POD_IP}</Id><Port>8080</Port></Target><TargetHealth><State>${state}</State><Reason>Target.Timeout</Reason></TargetHealth></member></TargetHealthDescriptions></DescribeTargetHealthResult></R>`,
});

async function auditFleet(...args: string[]) {
  aws.calls.length = 0;
  const { status, stdout, stderr } = await svcaudit(['fleet', '--format', 'json', '--grace', '0s', ...args]);
  expect(stdout + stderr).not.toContain(USER_DATA_SECRET);
  const [audit] = JSON.parse(stdout).clusters;
  return { ...audit, exit: status, rules: audit.findings.map(({ rule }: Json) => rule) };
}
const callsOf = (action: string) => aws.calls.filter((call) => call.action === action).length;

beforeAll(async () => {
  [aws, plane] = await Promise.all([startAws(), startControlPlane()]);
  Object.assign(process.env, aws.env);
  await scenarios.base(plane);
  await grantAuditor(plane);
  const vpc = await createVpc(aws);
  const UserData = gzipSync(al2023(nodeConfig('172.20.0.0/16'))).toString('base64');
  const { Instances } = await vpc.ec2.send(
    new RunInstancesCommand({ ImageId: 'ami-0a1b', MinCount: 1, MaxCount: 1, SubnetId: vpc.subnetId, UserData }),
  );
  const blue = node('blue-1', { ips: ['192.168.10.12'], labels: { 'eks.amazonaws.com/nodegroup': 'blue' } });
  const labels = { app: 'front' };
  await plane.api.createAll([
    { ...blue, spec: { providerID: `aws:///us-east-1a/${Instances?.[0]?.InstanceId}` } },
    pod('shop/front-1', { labels, ips: [POD_IP] }),
    service('shop/front', { selector: labels, ports: [{ port: 80, targetPort: 8080 }] }),
    customResourceDefinition('TargetGroupBinding', 'targetgroupbindings', 'elbv2.k8s.aws', ['v1beta1']),
  ]);
  const { metadata, spec, kind, apiVersion } = binding('shop/front');
  spec.targetGroupARN = spec.targetGroupARN.replace(
    /\d{12}/,
    (cluster = await aws.addCluster({
      name: 'prod',
      controlPlane: plane,
      resourcesVpcConfig: vpc.resourcesVpcConfig,
    })).arn.split(':')[4],
  );
  const manifest = JSON.stringify({ apiVersion, kind, metadata: { name: metadata.name, namespace: 'shop' }, spec });
  await waitFor('the binding', () => plane.kubectl(['apply', '--validate=false', '-f', '-'], manifest));
  await waitForEndpoints(plane, 'shop/front', 1);
  aws.intercept(HEALTH, () => healthReply(states.length > 1 ? states.shift() : states[0]));
  inspecting = ['--config', join(plane.dir, 'inspect.yaml')];
  writeFileSync(join(plane.dir, 'inspect.yaml'), 'inspect: { nodeUserData: true }');
});
afterEach(() => (states = ['healthy']));
afterAll(() => Promise.all([aws.stop(), plane.stop()]));

test('a difference that is gone at the second look is not reported, and no user data is asked for', async () => {
  states = ['unhealthy', 'healthy'];
  const { status, rules } = await auditFleet();
  expect([status, callsOf(HEALTH.action), callsOf('DescribeInstanceAttribute')]).toEqual(['complete', 2, 0]);
  expect(rules).not.toContain('load-balancer-targets');
});

test("a failing target, an add-on's issue and a group's wrong range are found", async () => {
  states = ['unhealthy'];
  cluster.update({ addons: [{ addonName: 'coredns', health: { issues: [{ code: 'ConfigurationConflict' }] } }] });
  const { status, findings } = await auditFleet(...inspecting).finally(() => cluster.update({ addons: [] }));
  expect(status).toBe('complete');
  const lines = findings.map(({ severity, rule, message }: Json) => `${severity} ${rule}: ${message}`);
  for (const line of [
    'high load-balancer-targets: .*front has no healthy target.*Target.Timeout',
    'medium eks-network-health: .*coredns.*ConfigurationConflict',
    'high service-range-mismatch: .*node group blue has 172.20.0.0/16',
    'critical cluster-dns-ip: .*node group blue.*172.20.0.10',
  ])
    expect(lines).toContainEqual(expect.stringMatching(line));
});

test('an old member role leaves the cluster complete, with the same exit status, and the new checks wait', async () => {
  const before = await auditFleet();
  const undo = ['ListAddons', 'DescribeTargetHealth', 'DescribeInstances'].map((action) => aws.fail({ action }));
  const after = await auditFleet(...inspecting).finally(() => undo.map((end) => end()));
  expect(after).toMatchObject({ status: 'complete', exit: before.exit, rules: before.rules });
  expect(after.skipped.map(({ rule, waiting }: Json) => waiting && rule).sort()).toEqual([
    'cluster-dns-ip',
    'eks-network-health',
    'load-balancer-targets',
    'service-range-mismatch',
  ]);
});

test('with --aws, explain shows the targets, and a snapshot keeps only the two values of the user data', async () => {
  const live = ['--kubeconfig', plane.kubeconfig({ context: cluster.arn }), '--aws', ...inspecting];
  expect((await svcaudit(['explain', 'shop/front', ...live])).stdout).toContain('The targets of front: 1 healthy.');
  const { stdout } = await svcaudit(['snapshot', ...live]);
  expect(stdout).not.toContain(USER_DATA_SECRET);
  expect(JSON.parse(stdout).inputs.nodeGroups.items[0].startup).toEqual({
    format: 'nodeadm',
    serviceCidr: '172.20.0.0/16',
    clusterDns: ['172.20.0.10'],
    dnsFrom: 'range',
  });
  expect((await svcaudit(['scan', '-'], { stdin: stdout })).stdout).toContain('service-range-mismatch');
});

test('many bound groups are all read through throttling, four at a time', async () => {
  const count = labSize(200, 2000);
  const throttled = new Set<string>();
  const load = { now: 0, most: 0 };
  const undo = aws.intercept(HEALTH, async (call) => {
    load.most = Math.max(load.most, ++load.now);
    await new Promise(setImmediate);
    load.now--;
    const body = call.body.toString();
    if (!/%2Fg\d*0%2F/.test(body) || throttled.has(body)) return undefined;
    throttled.add(body);
    return errorReply(call, 'Throttling', 400);
  });
  const { inputs } = snapshotOf(Array.from({ length: count }, (_, nth) => binding(`shop/g${nth}`)));
  aws.calls.length = 0;
  const read: Json = await readAwsInputs(
    await ownAwsConfig(),
    eksClusterFrom({ name: 'any' }),
    ['targetGroups'],
    new AbortController().signal,
    inputs,
  ).finally(undo);
  expect(read.targetGroups.items.filter(({ targets }: Json) => targets.length === 1)).toHaveLength(count);
  expect(aws.calls).toHaveLength(count + count / 10);
  expect(load.most).toBeLessThanOrEqual(4);
}, 180_000);
