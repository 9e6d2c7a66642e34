// What node groups were started with, through the two rules that judge it.
import { dnsService, type Json, kubernetesService, node, object } from '../../../support/objects';
import { audit, onEks, ruleUnderTest, type Scene } from '../../../support/rules';

const [range, dns] = [ruleUnderTest('service-range-mismatch'), ruleUnderTest('cluster-dns-ip')];

const CLUSTER = [kubernetesService('10.96.0.1'), dnsService('10.96.0.10')];
const WRONG_RANGE = { format: 'nodeadm', serviceCidr: '172.20.0.0/16', clusterDns: ['172.20.0.10'], dnsFrom: 'range' };
const RIGHT = { ...WRONG_RANGE, serviceCidr: '10.96.0.0/12', clusterDns: ['10.96.0.10'] };
const WRONG_DNS = { format: 'bottlerocket', clusterDns: ['10.100.0.10'], dnsFrom: 'setting' };

const group = (startup: Json | undefined, rest: Json = {}) => ({
  kind: 'NodeGroup',
  name: 'blue',
  launchTemplate: { id: 'lt-0a', version: '2' },
  nodes: ['worker-1'],
  startup,
  ...rest,
});
const started = (...items: Json[]): Scene => ({
  inputs: { ...onEks().inputs, nodeGroups: { state: 'read', items } } as Json,
});

test.each([
  ['the right range', RIGHT, ['quiet', 'quiet']],
  ['nothing, as it asks EKS', { format: 'bottlerocket', clusterDns: [] }, ['quiet', 'quiet']],
  ['a cache on the Node', { ...WRONG_DNS, clusterDns: ['169.254.20.10', '10.96.0.10'] }, ['quiet', 'quiet']],
  ['another range', WRONG_RANGE, ['high', 'critical']],
  ['a narrower range', { ...RIGHT, serviceCidr: '10.96.0.0/16' }, ['low', 'quiet']],
  [
    'another range and the right address',
    { ...WRONG_RANGE, clusterDns: ['10.96.0.10'], dnsFrom: 'setting' },
    ['low', 'quiet'],
  ],
  ['another address', WRONG_DNS, ['quiet', 'critical']],
])('a group that was told %s', (_, startup, expected) => {
  expect([range, dns].map(({ verdict }) => verdict(CLUSTER, started(group(startup))))).toEqual(expected);
});

test('the wrong range names the group, and is the cause of its DNS fault', () => {
  const scene = started(group(WRONG_RANGE), group(RIGHT, { name: 'green' }));
  const [cause, effect] = [range.finding(CLUSTER, scene), dns.finding(CLUSTER, scene)];
  expect(cause).toMatchObject({ object: { kind: 'NodeGroup', name: 'blue' }, variant: 'nodeGroup' });
  expect(effect).toMatchObject({ causedBy: cause.id, message: expect.stringContaining('managed node group blue') });
  for (const { steps } of [cause, effect])
    expect(steps).toContain('spec.cluster.cidr of the NodeConfig to 10.96.0.0/12');
});

test.each([
  [{ kind: 'NodeGroup' }, /describe-nodegroup --cluster-name prod --nodegroup-name blue/],
  [{ kind: 'AutoScalingGroup' }, /launch template lt-0a[^]*start-instance-refresh --auto-scaling-group-name blue/],
  [{ kind: 'NodePool', nodeClass: 'default' }, /kubectl edit ec2nodeclass default/],
  [{ kind: 'Instance', launchTemplate: undefined }, /drain worker-1/],
])('the fix fits a $kind', (kind, expected) => {
  const { steps, commands } = dns.finding(CLUSTER, started(group(WRONG_DNS, kind)));
  expect([steps, ...commands].join('\n')).toMatch(expected);
  expect(steps).toContain('cluster-dns-ip to "10.96.0.10"');
});

test("bootstrap.sh's guess is called one, and is mended with the range", () => {
  const { message, steps } = dns.finding(
    CLUSTER,
    started(group({ ...WRONG_DNS, format: 'bootstrap.sh', dnsFrom: 'guess' })),
  );
  expect([message, steps]).toEqual([
    expect.stringContaining('guess'),
    expect.stringContaining('--service-ipv4-cidr 10.96.0.0/12'),
  ]);
});

test('where a newer version is right, only the older Nodes are to be replaced', () => {
  const newer = group(RIGHT, { launchTemplate: { id: 'lt-0a', version: '10' }, nodes: ['worker-2'] });
  expect(range.finding(CLUSTER, started(group(WRONG_RANGE), newer)).fix).toMatchObject([
    { text: expect.stringMatching(/Version 10 .*: worker-1\.$/) },
  ]);
});

test('an address that Karpenter copied from its class is mended in the class', () => {
  const nodeClass = object('EC2NodeClass', 'default', { spec: { kubelet: { clusterDNS: ['10.100.0.10'] } } });
  const { fix } = dns.finding(
    [...CLUSTER, nodeClass],
    started(group(WRONG_DNS, { kind: 'NodePool', nodeClass: 'default' })),
  );
  expect(fix).toMatchObject([
    { text: expect.stringContaining('clusterDNS to 10.96.0.10 in the EC2NodeClass default') },
  ]);
});

test("user data replaces EKS's default for the Nodes that it covers", () => {
  const moved = [kubernetesService('10.96.0.1'), dnsService('10.96.0.53'), node('worker-1')];
  const scene = started(group({ ...WRONG_DNS, clusterDns: ['10.96.0.53'] }));
  expect(dns.verdict(moved, scene)).toBe('quiet');
  expect(dns.verdict([...moved, node('worker-2')], scene)).toBe('high');
});

test('a group that could not be read is named, and a refusal waits for the right', () => {
  const unread = started(group(undefined, { unread: 'its user data could not be parsed' }));
  expect(range.run(CLUSTER, unread).skip).toMatch(/managed node group blue: its user data could not be parsed/);
  const refused = audit(CLUSTER, { ...onEks(), without: ['nodeGroups'] });
  expect(refused).toMatchObject({
    status: 'complete',
    skipped: [
      { waiting: true, partly: true },
      { waiting: true, partly: true },
    ],
  });
  expect(refused.coverage?.rules).toEqual(expect.arrayContaining(['service-range-mismatch', 'cluster-dns-ip']));
});

test('a group that AWS did not answer for leaves what earlier findings rest on uncovered', () => {
  const throttled = group(undefined, { name: 'green', unread: 'AWS kept throttling', unanswered: true });
  const scene = started(group(WRONG_RANGE), throttled);
  for (const { finding } of [range, dns]) expect(finding(CLUSTER, scene).restsOn).toContain('nodeGroups');
  expect(audit(CLUSTER, scene).coverage?.inputs).not.toContain('nodeGroups');
  const foreign = group(undefined, { unread: 'its user data could not be parsed' });
  expect(audit(CLUSTER, started(foreign)).coverage?.inputs).toContain('nodeGroups');
});

test('without the setting nothing is missed', () => {
  expect(audit(CLUSTER, { inputs: { ...onEks().inputs, nodeGroups: undefined } })).toMatchObject({
    skipped: [],
    unread: [],
  });
});
