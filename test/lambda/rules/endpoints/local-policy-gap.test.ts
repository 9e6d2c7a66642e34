import { node, ownedBy, pod, service, slice, workload } from '../../../support/objects';
import { ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('local-policy-gap');
const labels = { app: 'agent' };
const agent = (nodeName: string) =>
  pod(`ops/agent-${nodeName}`, labels, { nodeName, metadata: ownedBy('DaemonSet', 'agent') });
const base = [
  service('ops/agent', { selector: labels, internalTrafficPolicy: 'Local' }),
  agent('a'),
  pod('shop/x', {}, { nodeName: 'a' }),
];

const nodes = [node('a'), node('b')];

test('names the Nodes whose workloads have no endpoint', () => {
  expect(
    rule.finding([...base, ...nodes, pod('shop/y', {}, { nodeName: 'b' })]).evidence['Nodes without an endpoint'],
  ).toEqual(['b']);
});

test("rests on the Pods of all namespaces, so a scan of the Service's alone cannot resolve it", () => {
  expect(rule.finding([...base, ...nodes, pod('shop/y', {}, { nodeName: 'b' })]).restsOn).toContain('pods');
});

test('is quiet for a Node that runs only daemons', () => {
  expect(
    rule.verdict([...base, ...nodes, pod('ops/cni', {}, { nodeName: 'b', metadata: ownedBy('DaemonSet', 'cni') })]),
  ).toBe('quiet');
});

const client = pod('shop/y', {}, { nodeName: 'b' });
const daemons = workload('DaemonSet', 'ops/agent', labels);

test.each([
  ['on Fargate', node('b', { metadata: { labels: { 'eks.amazonaws.com/compute-type': 'fargate' } } }), 'quiet'],
  ['that the DaemonSet does not tolerate', node('b', { taints: [{ key: 'gpu', effect: 'NoSchedule' }] }), 'quiet'],
  ['that is gone', node('c'), 'quiet'],
  ['that the DaemonSet wants', node('b'), 'low'],
])('judges a Node %s', (_name, other, verdict) => {
  expect(rule.verdict([...base, client, daemons, node('a'), other])).toBe(verdict);
});

test.each([
  ['is ready', { ready: true }, 'quiet'],
  ['is draining', { ready: false, serving: true, terminating: true }, 'quiet'],
  ['is not ready', { ready: false }, 'low'],
])('judges a hand-written endpoint that %s', (_name, conditions, verdict) => {
  const endpoints = [
    { addresses: ['192.0.2.1'], nodeName: 'a' },
    { addresses: ['192.0.2.2'], nodeName: 'b', conditions },
  ];
  const listed = { ...slice('ops/agent', [], { managedBy: null }), endpoints };
  expect(rule.verdict([service('ops/agent', { internalTrafficPolicy: 'Local' }), listed, client, ...nodes])).toBe(
    verdict,
  );
});
