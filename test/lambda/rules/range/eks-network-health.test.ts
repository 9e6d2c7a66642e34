import { type Json, minutesAgo, pod } from '../../../support/objects';
import { onEks, ruleUnderTest, type Scene } from '../../../support/rules';

const { finding, run, verdict } = ruleUnderTest('eks-network-health');

const issue = (code: string, ...resourceIds: string[]) => ({ code, message: 'As EKS puts it.', resourceIds });
const ofCluster = (...healthIssues: Json[]) => onEks(undefined, { healthIssues });
const ofAddon = (name: string, code: string, status = 'DEGRADED'): Scene => ({
  inputs: {
    ...ofCluster().inputs,
    addons: { state: 'read', items: [{ name, status, issues: [issue(code)] }] },
  } as Json,
});
const FEW = ofAddon('vpc-cni', 'InsufficientNumberOfReplicas');
const cni = (rest: Json) => [pod('kube-system/aws-node-1', { 'k8s-app': 'aws-node' }, rest)];

test.each([
  [issue('Ec2SubnetNotFound', 'subnet-0a'), 'high'],
  [issue('Ec2SecurityGroupNotFound'), 'high'],
  [issue('VpcNotFound'), 'high'],
  [issue('ResourceLimitExceeded', 'eni-0a'), 'high'],
  [issue('InsufficientFreeAddresses'), 'medium'],
  [issue('KmsKeyDisabled', 'arn:aws:kms:us-east-1:111122223333:key/1'), 'quiet'],
  [issue('UnsupportedVersion'), 'quiet'],
])("the cluster's $code", (reported, expected) => expect(verdict([], ofCluster(reported))).toBe(expected));

test('a finding quotes EKS, and each code is a finding of its own', () => {
  const found = finding([], ofCluster(issue('Ec2SubnetNotFound', 'subnet-0a')));
  expect(found).toMatchObject({
    message: expect.stringContaining('"As EKS puts it."'),
    evidence: { resources: ['subnet-0a'] },
  });
  expect(verdict([], ofCluster(issue('Ec2SubnetNotFound'), issue('Ec2SecurityGroupNotFound')))).toBe('high,high');
});

test("an add-on's missing replicas are held against its Pods", () => {
  expect(finding(cni({ ready: false }), FEW)).toMatchObject({ severity: 'high', object: { name: 'vpc-cni' } });
  expect(verdict([], FEW)).toBe('high');
  expect(verdict(cni({}), FEW)).toBe('low');
  expect(verdict(cni({ ready: false, readyAt: minutesAgo(1) }), FEW)).toBe('quiet');
  expect(verdict([], { ...FEW, noNodes: true })).toBe('quiet');
});

test('its other issues are medium, unless it is being removed', () => {
  expect(verdict([], ofAddon('coredns', 'ConfigurationConflict', 'UPDATE_FAILED'))).toBe('medium');
  expect(verdict([], ofAddon('coredns', 'ConfigurationConflict', 'DELETING'))).toBe('quiet');
});

test('the cluster is judged where add-ons are refused, and files without its description skip nothing', () => {
  const { findings, skip } = run([], { ...ofCluster(issue('VpcNotFound')), without: ['addons'] });
  expect([findings.length, skip]).toEqual([1, expect.stringContaining("ran without EKS's add-ons")]);
  expect(verdict([], { origin: 'files', version: 'v1.31.4-eks-1', without: ['eks', 'addons'] })).toBe('quiet');
  expect(verdict([], { ...ofCluster(issue('VpcNotFound')), origin: 'files', without: ['addons'] })).toBe('high');
});
