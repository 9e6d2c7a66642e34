import { createdAt, type Json, listing, minutesAgo, node, pod, service, slice } from '../../../support/objects';
import { onEks, ruleUnderTest, type Scene } from '../../../support/rules';
import { arnOf, binding, target } from '../../../support/target-groups';

const { finding, run, verdict } = ruleUnderTest('load-balancer-targets');

const APP = { app: 'web' };
const [A, B] = ['10.244.0.1', '10.244.0.2'];
const pods = (rest: Json = {}) => [pod('shop/web-a', APP, { ips: [A] }), pod('shop/web-b', APP, { ips: [B], ...rest })];
const web = (spec: Json = {}, own = pods()) => [
  service('shop/web', { selector: APP }),
  ...own,
  ...listing('shop/web', own),
  binding('shop/web', spec),
];

const inAws = (...items: Json[]): Scene => ({
  inputs: { ...onEks().inputs, targetGroups: { state: 'read', items } } as Json,
});
const holding = (targets: Json[], rest: Json = {}) => inAws({ id: arnOf('web'), arn: arnOf('web'), targets, ...rest });
const failing = (at: string, reason = 'Target.Timeout') => target(at, 'unhealthy', reason);
const unused = (at: string) => target(at, 'unused', 'Target.NotInUse');

describe('IP targets', () => {
  test.each([
    ['all healthy', [target(A), target(B)], 'quiet'],
    [
      'a draining leftover',
      [target(A), target(B), target('10.9.9.9', 'draining'), target('10.9.9.8', 'unhealthy.draining')],
      'quiet',
    ],
    ['first health checks', [target(A, 'initial'), target(B, 'initial')], 'quiet'],
    ['a target newer than the endpoints', [target(A), target(B), target('10.9.9.9', 'initial')], 'quiet'],
    ['a Pod in a zone that is not served', [target(A), unused(B)], 'medium'],
    ['no health check', [A, B].map((at) => target(at, 'unavailable', 'Target.HealthCheckDisabled')), 'quiet'],
    ['none', [], 'high'],
    ['only old addresses', [target('10.9.9.9')], 'high'],
    ['the wrong port', [target(`${A} 80`), target(`${B} 80`)], 'high'],
    ['all failing', [failing(A), failing(B)], 'high'],
    ['one failing', [target(A), failing(B)], 'medium'],
    ['one failing and one new', [target(A, 'initial'), failing(B)], 'medium'],
    ['one missing', [target(A)], 'medium'],
    ['one too many', [target(A), target(B), failing('10.9.9.9')], 'medium'],
  ])('%s', (_, targets, expected) => expect(verdict(web(), holding(targets))).toBe(expected));

  test("a finding gives AWS's reason, the health check and where to change it", () => {
    const healthCheck = { protocol: 'HTTP', port: 'traffic-port', path: '/', codes: '200' };
    const objects = web({ metadata: { labels: { 'ingress.k8s.aws/stack-name': 'web' } } });
    const found = finding(
      objects,
      holding(
        [A, B].map((at) => failing(at, 'Target.ResponseCodeMismatch')),
        { healthCheck },
      ),
    );
    expect(found).toMatchObject({ variant: 'noneHealthy', object: { kind: 'Service', name: 'web' } });
    expect(found.message).toContain('Target.ResponseCodeMismatch: "As AWS puts it"');
    expect(found.steps).toMatch(/HTTP \/ on the target's port for 200.*alb\.ingress\.kubernetes\.io\/healthcheck/);
  });

  test('a missing Pod and a stranger are one finding that names both', () => {
    expect(finding(web(), holding([target(A), target('10.9.9.9')])).message).toMatch(/web-b.*10\.9\.9\.9:8080/);
  });

  test('a group that is gone, and one that no load balancer uses', () => {
    expect(finding(web(), holding([], { missing: true }))).toMatchObject({ severity: 'high', variant: 'noGroup' });
    const idle = [A, B].map(unused);
    expect(finding(web(), holding(idle, { hasLoadBalancer: false }))).toMatchObject({
      severity: 'medium',
      variant: 'notInUse',
    });
    expect(finding(web(), holding(idle, { hasLoadBalancer: true })).steps).toContain('each zone');
  });

  test('an unready Pod may be registered or not, and a Service with no ready Pod is left to other rules', () => {
    const own = pods({ ready: false });
    for (const targets of [[target(A)], [target(A), failing(B)]])
      expect(verdict(web({}, own), holding(targets))).toBe('quiet');
    expect(verdict(web({}, []), holding([]))).toBe('quiet');
  });

  test('a dual-stack Pod needs a target in one family', () => {
    const own = [pod('shop/web-a', APP, { ips: [A, 'fd00::1'] })];
    const objects = [...web({}, own), slice('shop/web', own, { family: 'IPv6', suffix: 'v6' })];
    expect(verdict(objects, holding([target('fd00::1')]))).toBe('quiet');
  });

  test('a new Pod or binding is within grace', () => {
    expect(run(web({}, pods({ readyAt: minutesAgo(1) })), holding([target(A)]))).toMatchObject({
      findings: [],
      heldBack: [expect.any(String)],
    });
    expect(verdict(web({ metadata: createdAt(minutesAgo(1)) }), holding([]))).toBe('quiet');
  });

  test('a shared group is an alarm only if it has no healthy target at all', () => {
    const shared = web({ multiClusterTargetGroup: true });
    const verdicts = [[target(A), target(B), target('10.9.9.9')], [target('10.9.9.9')], [failing(A), failing(B)]];
    expect(verdicts.map((targets) => verdict(shared, holding(targets)))).toEqual(['quiet', 'low', 'high']);
  });
});

describe('instance targets', () => {
  const machine = (nth: number, rest: Json = {}) => ({
    ...node(`worker-${nth}`, { providerID: `aws:///us-east-1a/i-0${nth}`, ...rest }),
    status: { conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: minutesAgo(600) }] },
  });
  function cluster(spec: Json = {}, second: Json = {}, bound: Json = {}) {
    const [own] = pods();
    const listed = slice('shop/web', [own ?? {}]);
    listed.endpoints[0].nodeName = 'worker-1';
    const ports = [{ name: 'http', port: 80, targetPort: 8080, nodePort: 30080 }];
    return [
      service('shop/web', { selector: APP, type: 'NodePort', ports, ...spec }),
      own ?? {},
      listed,
      machine(1),
      machine(2, second),
      binding('shop/web', { targetType: 'instance', ...bound }),
    ];
  }
  const [ONE, TWO] = ['i-01 30080', 'i-02 30080'];
  const LOCAL = { externalTrafficPolicy: 'Local' };

  test.each([
    ['all healthy', cluster(), [target(ONE), target(TWO)], 'quiet'],
    ['a Node missing', cluster(), [target(ONE)], 'medium'],
    ['a Node failing', cluster(), [target(ONE), failing(TWO)], 'medium'],
    ['a Node in a zone that is not served', cluster(), [target(ONE), unused(TWO)], 'quiet'],
    ['every Node in such a zone', cluster(), [unused(ONE), unused(TWO)], 'high'],
    ["the Pod's Node in such a zone under Local", cluster(LOCAL), [unused(ONE), failing(TWO)], 'high'],
    ['a binding that states no type', cluster({}, {}, { targetType: undefined }), [target(ONE), target(TWO)], 'quiet'],
    ['an instance that is no Node', cluster(), [target(ONE), target(TWO), target('i-09 30080')], 'medium'],
    ['an old node port', cluster(), [failing('i-01 31000'), failing('i-02 31000')], 'high'],
    ['a Node without a Pod under Local', cluster(LOCAL), [target(ONE), failing(TWO)], 'quiet'],
    ["the Pod's Node failing under Local", cluster(LOCAL), [failing(ONE), failing(TWO)], 'high'],
    [
      'an excluded Node',
      cluster({}, { metadata: { labels: { 'node.kubernetes.io/exclude-from-external-load-balancers': '' } } }),
      [target(ONE)],
      'quiet',
    ],
    [
      'a Node that is being removed',
      cluster({}, { taints: [{ key: 'karpenter.sh/disrupted' }] }),
      [target(ONE)],
      'quiet',
    ],
    ['a node selector', cluster({}, {}, { nodeSelector: { matchLabels: { edge: 'yes' } } }), [target(ONE)], 'quiet'],
  ])('%s', (_, objects, targets, expected) => expect(verdict(objects, holding(targets))).toBe(expected));

  test('a run without Nodes cannot resolve a finding about them', () => {
    expect(finding(cluster(), holding([target(ONE)])).restsOn).toContain('nodes');
  });

  test('a Service without a node port is told so, and without Nodes nothing is judged', () => {
    expect(finding(cluster({ ports: [{ name: 'http', port: 80 }] }), holding([])).steps).toContain('NodePort');
    expect(verdict(cluster(), { ...holding([target(ONE)]), without: ['nodes'] })).toBe('skipped');
  });
});

test('a group that was not read is a skip, and where AWS is not asked the rule does not apply', () => {
  expect(run(web(), holding([], { unread: 'AWS kept throttling' }))).toMatchObject({
    findings: [],
    skip: expect.stringContaining('web: AWS kept throttling'),
  });
  expect(verdict(web(), { version: 'v1.31.4-eks-1' })).toBe('quiet');
  expect(verdict(web(), { version: 'v1.31.4-eks-1', inputs: { targetGroups: undefined } })).toBe('quiet');
});

test('a binding to a Service or a port that is not there is left to route-backend-missing', () => {
  for (const serviceRef of [
    { name: 'gone', port: 80 },
    { name: 'web', port: 81 },
  ])
    expect(verdict(web({ serviceRef }), holding([]))).toBe('quiet');
});
