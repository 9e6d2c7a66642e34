import { qualifiedName } from '../../../lambda/model/finding';
import { clusterOf } from '../../../lambda/engine/cluster';
import { explainService } from '../../../lambda/explain';
import type { LinkName } from '../../../lambda/rules/rule';
import {
  ACCEPTED,
  attachedRoute,
  controllerWarning,
  gateway,
  ingressClass,
  ingressOf,
  listenerStatus,
  refusal,
  SERVED,
} from '../../support/edge';
import {
  apiServer,
  createdAt,
  HEADLESS,
  ingress,
  type Json,
  kubernetesService,
  listing,
  minutesAgo,
  object,
  ownedBy,
  pod,
  service,
  serviceCidr,
  TERMINATING,
  webhookConfiguration,
  workload,
} from '../../support/objects';
import { audit, onEks, type Scene, snapshotOf } from '../../support/rules';
import { arnOf, binding, target } from '../../support/target-groups';

const BASE = [
  apiServer('10.96.0.0/12'),
  kubernetesService('10.96.0.1'),
  ...listing('default/kubernetes', ['192.168.0.2'], { ports: [{ name: 'https', port: 6443 }], managedBy: '' }),
];
const WEB = { app: 'web', track: 'stable' };

function explained(name: string, objects: Json[], scene: Scene = {}) {
  const cluster = clusterOf(snapshotOf(objects, scene), 'prod');
  const [subject] = cluster.services.filter((one) => qualifiedName(one) === name);
  if (!subject) throw new Error(`The scene has no ${name}.`);
  const explanation = explainService(
    cluster,
    subject,
    audit(objects, { ...scene, settings: { grace: '0s' } }).findings,
  );
  const link = (wanted: LinkName) => explanation.chain.find((one) => one.name === wanted);
  return {
    ...explanation,
    facts: (wanted: LinkName) => link(wanted)?.facts.map(({ mark, text }) => `${mark}: ${text}`),
    rules: (wanted: LinkName) => link(wanted)?.findings.map(({ rule }) => rule),
    status: (wanted: LinkName) => link(wanted)?.status,
  };
}

test('says of each Pod why it is in or out', () => {
  const ready = pod('shop/ready', WEB, { ips: ['10.244.0.1'] });
  const { facts } = explained('shop/web', [
    ...BASE,
    service('shop/web', { selector: WEB }),
    ready,
    pod('shop/crashing', WEB, {
      ready: false,
      status: { containerStatuses: [{ state: { waiting: { reason: 'CrashLoopBackOff' } } }] },
    }),
    pod('shop/pending', WEB, { ready: false, phase: 'Pending', ips: [] }),
    pod('shop/six', WEB, { ips: ['fd00::1'] }),
    pod('shop/lost', WEB, { nodeName: 'worker-9' }),
    pod('shop/leaving', WEB, { metadata: TERMINATING }),
    pod('shop/done', WEB, { phase: 'Succeeded' }),
    pod('shop/canary', { ...WEB, track: 'canary' }),
    pod('shop/stranger', { ...WEB, app: 'db' }),
    ...listing('shop/web', [ready]),
  ]);
  expect(facts('selector')).toEqual([
    'info: It selects app=web,track=stable.',
    'wrong: six is out: it matches, but it has no IPv4 address.',
    'doubtful: crashing is out: it matches, but it is not ready (CrashLoopBackOff).',
    'doubtful: pending is out: it matches, but it has no address yet.',
    'doubtful: lost is out: it matches, but its Node worker-9 does not exist.',
    'info: leaving is out: it matches, but it is terminating.',
    'info: done is out: it matches, but it has finished (Succeeded).',
    'ok: ready is in, at 10.244.0.1: it matches and is ready.',
    'info: canary is out: it matches all but track=stable: it has track=canary.',
  ]);
});

test('names the Pods that a mistyped selector nearly matches', () => {
  const { breaksAt, facts } = explained('shop/web', [
    ...BASE,
    service('shop/web', { selector: { app: 'frontned' } }),
    pod('shop/a', { app: 'frontend' }),
  ]);
  expect(breaksAt).toBe('selector');
  expect(facts('selector')?.slice(1)).toEqual([
    'wrong: No live Pod in shop matches.',
    'doubtful: a is out: it has app=frontend, not app=frontned.',
  ]);
});

test('looks a named port up Pod by Pod', () => {
  const withPort = (name: string, port: string, containerPort: number) =>
    pod(`shop/${name}`, WEB, { ports: [{ name: port, containerPort }] });
  const web = service('shop/web', { selector: WEB, ports: [{ port: 80, targetPort: 'http' }] });
  const { breaksAt, facts } = explained('shop/web', [
    ...BASE,
    web,
    withPort('a', 'http', 8080),
    withPort('b', 'http', 9090),
    withPort('c', 'web', 80),
  ]);
  expect(breaksAt).toBe('ports');
  expect(facts('ports')).toEqual([
    'ok: 80/TCP goes to the port named "http", which is 8080 on a.',
    'ok: 80/TCP goes to the port named "http", which is 9090 on b.',
    'wrong: 80/TCP goes to the port named "http", which is missing from c. c declares web (80/TCP).',
  ]);
});

test("does not hold a named port against a Job's Pod", () => {
  const { status, facts } = explained('shop/web', [
    ...BASE,
    service('shop/web', { selector: WEB, ports: [{ port: 80, targetPort: 'http' }] }),
    pod('shop/a', WEB, { ports: [{ name: 'http', containerPort: 8080 }] }),
    pod('shop/migrate', WEB, { metadata: ownedBy('Job', 'migrate') }),
  ]);
  expect([status('ports'), facts('ports')?.[1]]).toEqual(['ok', expect.stringMatching(/^info: .*from migrate/)]);
});

test('compares both lists of endpoints with the Pods', () => {
  const [gone, now] = [pod('shop/old', WEB, { ips: ['10.244.0.1'] }), pod('shop/new', WEB)];
  const { breaksAt, facts } = explained('shop/web', [
    ...BASE,
    service('shop/web', { selector: WEB }),
    now,
    ...listing('shop/web', [gone]),
  ]);
  expect(breaksAt).toBe('endpoints');
  expect(facts('endpoints')).toEqual(
    expect.arrayContaining([
      'wrong: The EndpointSlices list 1 address, 1 ready, but not the right ones.',
      'wrong: The Endpoints list 10.244.0.1 (old), which is gone.',
      'wrong: new is ready, but absent from the EndpointSlices.',
    ]),
  );
});

describe('dependents', () => {
  const backend = pod('shop/a', WEB);
  const healthy = [...BASE, service('shop/web', { selector: WEB }), backend, ...listing('shop/web', [backend])];

  test('are listed, and one that names a missing port breaks the chain', () => {
    const alias = service('other/web', { type: 'ExternalName', externalName: 'web.shop.svc.cluster.local' });
    const { breaksAt, facts } = explained('shop/web', [
      ...healthy,
      alias,
      ingress('shop/site', 'web', { number: 81 }),
      webhookConfiguration('policy', 'shop/web'),
    ]);
    expect(breaksAt).toBe('dependents');
    expect(facts('dependents')).toEqual([
      'info: The ExternalName Service other/web points to it.',
      'wrong: Ingress shop/site routes to port 81, a port that the Service does not have.',
      'ok: ValidatingWebhookConfiguration policy has the webhook check.example.com, which fails requests when it gets no answer on port 80.',
    ]);
  });

  test("do not bring another backend's fault with them", () => {
    const site = ingress('shop/site', 'web');
    site.spec.defaultBackend = { service: { name: 'web-old', port: { number: 80 } } };
    expect(audit([...healthy, site]).findings.map(({ rule }) => rule)).toContain('route-backend-missing');
    expect(explained('shop/web', [...healthy, site]).breaksAt).toBeUndefined();
  });
});

describe('variables', () => {
  test('are those of the kubelet, with who lacks them', () => {
    const ports = [{ name: 'read-only', port: 6379 }];
    const redis = service('shop/redis-1', { ips: ['10.96.0.7'], ports, metadata: createdAt(minutesAgo(5)) });
    const others = [
      pod('shop/early', {}, { status: { startTime: minutesAgo(9) } }),
      pod('shop/off', {}, { enableServiceLinks: false }),
    ];
    const { variables, facts } = explained('shop/redis-1', [...BASE, redis, ...others]);
    expect(variables.map(({ name, value }) => `${name}=${value}`)).toEqual([
      'REDIS_1_SERVICE_HOST=10.96.0.7',
      'REDIS_1_SERVICE_PORT=6379',
      'REDIS_1_SERVICE_PORT_READ_ONLY=6379',
      'REDIS_1_PORT=tcp://10.96.0.7:6379',
      'REDIS_1_PORT_6379_TCP=tcp://10.96.0.7:6379',
      'REDIS_1_PORT_6379_TCP_PROTO=tcp',
      'REDIS_1_PORT_6379_TCP_PORT=6379',
      'REDIS_1_PORT_6379_TCP_ADDR=10.96.0.7',
    ]);
    expect(facts('variables')?.slice(1)).toEqual([
      'info: Service links are off in shop/off.',
      'info: shop/early started before this Service was created, and so may lack them.',
    ]);
  });

  test('do not exist for a headless Service', () => {
    expect(explained('shop/db', [...BASE, service('shop/db', HEADLESS)]).variables).toEqual([]);
  });

  test('of default/kubernetes may be replaced by a namesake', () => {
    const { breaksAt, facts } = explained('default/kubernetes', [
      ...BASE,
      service('shop/kubernetes', { ips: ['10.96.0.9'] }),
      pod('shop/a'),
    ]);
    expect(breaksAt).toBe('variables');
    expect(facts('variables')).toContain(
      'wrong: In shop, Pods with service links on get 10.96.0.9 instead, from the Service shop/kubernetes.',
    );
  });

  test('of default/kubernetes are right if a ServiceCIDR overrules the flag', () => {
    const objects = [
      apiServer('10.1.0.0/24'),
      serviceCidr('kubernetes', ['10.96.0.0/12']),
      kubernetesService('10.96.0.1'),
    ];
    const { variables, facts, rules } = explained('default/kubernetes', objects, { version: 'v1.34.3' });
    expect(variables.filter(({ shouldBe }) => shouldBe)).toEqual([]);
    expect(facts('range')).toEqual([
      'ok: 10.96.0.0/12, says the ServiceCIDR "kubernetes". That is in force.',
      'doubtful: 10.1.0.0/24, says the API server on control-1. That is not in force.',
    ]);
    expect(rules('range')).toEqual(['service-range-mismatch']);
  });
});

test('shows the cause of a finding, though it is on another object', () => {
  const { breaksAt, rules } = explained('shop/web', [
    apiServer('10.1.0.0/24'),
    kubernetesService('10.96.0.1'),
    service('shop/web'),
  ]);
  expect(breaksAt).toBe('clusterIp');
  expect(rules('clusterIp')).toEqual(['kubernetes-service-ip', 'cluster-ip-out-of-range']);
});

test('what the files lack is unknown, not broken', () => {
  const scene: Scene = { origin: 'files', without: ['pods', 'controlPlanePods', 'endpoints', 'endpointSlices'] };
  const { breaksAt, status } = explained('shop/web', [service('shop/web', { selector: WEB })], scene);
  expect(breaksAt).toBeUndefined();
  expect((['range', 'clusterIp', 'selector', 'endpoints'] as const).map(status)).toEqual(Array(4).fill('unknown'));
});

test('in manifests, templates stand in for Pods', () => {
  const objects = [service('shop/web', { selector: WEB, ips: [] }), workload('Deployment', 'shop/web', WEB)];
  const { breaksAt, facts } = explained('shop/web', objects, { origin: 'manifests', without: ['pods'] });
  expect([breaksAt, facts('selector')?.[1]]).toEqual([undefined, 'ok: Deployment web is in: its labels match.']);
});

test('in manifests, a Service has the variables that it will get', () => {
  const on = (options: object) => explained('shop/web', [service('shop/web', options)], { origin: 'manifests' });
  const { variables, facts } = on({ ips: [] });
  expect(variables[0]).toMatchObject({ name: 'WEB_SERVICE_HOST', value: '<ClusterIP>' });
  expect(facts('variables')).toEqual([expect.stringContaining('Once it is applied')]);
  expect(on(HEADLESS).variables).toEqual([]);
});

test.each([
  ['v1.34.1', false, undefined],
  [null, false, '10.1.0.1'],
  ['v1.31.4', true, '10.1.0.1'],
])('without the ServiceCIDRs on %s, that the flag is in force is %s', (version, isSure, shouldBe) => {
  const objects = [apiServer('10.1.0.0/24'), kubernetesService('10.96.0.1')];
  const { facts, variables } = explained('default/kubernetes', objects, {
    origin: 'files',
    version,
    without: ['serviceCidrs'],
  });
  expect(facts('range')).toEqual([
    expect.stringMatching(isSure ? /^ok: .* That is in force/ : /^unknown: .* not read/),
  ]);
  expect(variables[0]?.shouldBe).toBe(shouldBe);
  expect(facts('variables')?.join().includes('in force')).toBe(isSure);
});

describe('the way in', () => {
  const wayIn = (objects: Json[], scene?: Scene) =>
    explained('shop/web', [...BASE, service('shop/web'), ...objects], scene);
  const route = (verdict?: Json) => attachedRoute('shop/door', { name: 'main' }, [{ name: 'web', port: 80 }], verdict);

  test("gives each Ingress's class, address and warning", () => {
    const { facts, rules } = wayIn([
      ingressClass('proxy'),
      ingressOf('shop/open', 'web', { className: 'proxy', status: SERVED }),
      ingressOf('shop/stuck', 'web'),
      ingressOf('shop/unrelated', 'cart'),
      controllerWarning('Ingress', 'shop/stuck', 'FailedDeployModel'),
    ]);
    expect(facts('edge')).toEqual([
      'ok: Ingress shop/open, of the class proxy (example.com/proxy), is at lb.example.',
      'info: Ingress shop/stuck has no address.',
      'doubtful: Its latest warning is FailedDeployModel: "AccessDenied"',
    ]);
    expect(rules('edge')).toEqual(['ingress-pending']);
  });

  test('follows a route to its Gateway, and leaves out the finding of a listener', () => {
    const status = {
      addresses: [{ value: '192.0.2.1' }],
      ...listenerStatus('tls', refusal('Accepted', 'PortUnavailable')),
    };
    const { facts, rules } = wayIn([gateway('shop/main', status), route(ACCEPTED)]);
    expect(facts('edge')).toEqual([
      'ok: HTTPRoute shop/door attaches to the Gateway shop/main, which accepts it.',
      'ok: Gateway shop/main, of the class proxy, is at 192.0.2.1.',
    ]);
    expect(rules('edge')).toEqual([]);
  });

  test.each([
    ['shop/main, which does not exist.', [route()]],
    [
      'Accepted is False with the reason NotAllowedByListeners.',
      [gateway('shop/main'), route(refusal('Accepted', 'NotAllowedByListeners'))],
    ],
    [
      'is not served. Programmed is False',
      [gateway('shop/main', refusal('Programmed', 'AddressNotAssigned')), route(ACCEPTED)],
    ],
  ])('says "%s"', (text, objects) => {
    const { facts, rules } = wayIn(objects);
    expect(facts('edge')?.filter((fact) => fact.startsWith('wrong'))).toEqual([expect.stringContaining(text)]);
    expect(rules('edge')).toEqual(['route-not-accepted']);
  });

  test("names a VirtualService's sources, and the subsets that get requests", () => {
    const to = (subset: string, weight: number) => ({ destination: { host: 'web', subset }, weight });
    const spec = { gateways: ['mesh', 'edge/public'], http: [{ route: [to('v1', 100), to('v2', 0)] }] };
    expect(wayIn([object('VirtualService', 'shop/split', { spec })]).facts('edge')).toEqual([
      "info: VirtualService shop/split sends the requests of the mesh's clients and Istio's Gateway edge/public to its subset v1.",
    ]);
  });

  test('takes nothing that was refused for missing', () => {
    expect(wayIn([route()], { without: ['gateways'] }).facts('edge')).toEqual([
      'unknown: Not read: gateways.gateway.networking.k8s.io.',
      'info: HTTPRoute shop/door attaches to the Gateway shop/main. No controller has reported on it as it is now.',
    ]);
  });
});

test("gives AWS's reason for a Pod that is unready while its target fails", () => {
  const gated = pod('shop/gated', WEB, { ips: ['10.244.0.1'], ready: false });
  const objects = [service('shop/web', { selector: WEB }), gated, ...listing('shop/web', [gated]), binding('shop/web')];
  const items = [{ id: arnOf('web'), targets: [target('10.244.0.1', 'unhealthy', 'Target.Timeout')] }];
  const inputs: Json = { ...onEks().inputs, targetGroups: { state: 'read', items } };
  expect(explained('shop/web', objects, { inputs }).facts('edge')).toContainEqual(
    expect.stringContaining('doubtful: Of 10.244.0.1:8080, AWS says Target.Timeout'),
  );
});
