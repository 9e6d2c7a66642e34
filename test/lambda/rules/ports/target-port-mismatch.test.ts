import { HEADLESS, type Json, ownedBy, pod, service, slice, TERMINATING, workload } from '../../../support/objects';
import { ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('target-port-mismatch');
const labels = { app: 'web' };
const serviceWith = (...ports: Json[]) => service('shop/web', { selector: labels, ports });
const web = serviceWith({ port: 80, targetPort: 8080 });
const running = (container: Json, rest: Json = {}, name = 'a') =>
  pod(`shop/${name}`, labels, { containers: [{ name: 'app', ...container }], ...rest });
const probe = (port: number | string) => ({ readinessProbe: { httpGet: { port } } });
const probedOn3000 = (name?: string) => ({ ports: [{ name, containerPort: 3000 }], ...probe(name ?? 3000) });
const declaring = (containerPort: number, protocol?: string) => ({ ports: [{ containerPort, protocol }] });

test('targets the port on which the probe passes', () => {
  const finding = rule.finding([web, running(probedOn3000('http'))]);
  expect(finding).toMatchObject({ variant: 'probedElsewhere', severity: 'high' });
  expect(finding.commands).toEqual([
    `kubectl -n shop patch service web --type json -p '[{"op":"replace","path":"/spec/ports/0/targetPort","value":3000}]'`,
  ]);
});

test.each([
  ['a defaulted target', [serviceWith({ port: 80 }), running(probedOn3000())], 'high'],
  ['Pods that are all draining', [web, running(declaring(3000), { metadata: TERMINATING })], 'low'],
  ['a probe on a metrics port', [web, running(probedOn3000('metrics'))], 'medium'],
  ['a probe on a health port', [web, running(probedOn3000('healthz'))], 'low'],
  ['a probe on an admin port', [web, running(probedOn3000('admin'))], 'low'],
  ['a probe that fails', [web, running(probedOn3000(), { ready: false })], 'low'],
  [
    "a helper's probe, beside an application that declares no port",
    [web, running({}, { containers: [{ name: 'app' }, { name: 'agent', ...probedOn3000() }] })],
    'low',
  ],
  [
    "the application's probe, beside a helper that declares no port",
    [web, running({}, { containers: [{ name: 'app', ...probedOn3000() }, { name: 'agent' }] })],
    'high',
  ],
  ['no probe', [web, running(declaring(3000))], 'low'],
  ['no declared ports', [web, running(probe(3000))], 'quiet'],
  ['a probe on the target', [web, running({ ...declaring(3000), ...probe(8080) })], 'quiet'],
  ['an argument that listens on the target', [web, running({ ...probedOn3000(), args: ['--listen=:8080'] })], 'quiet'],
  ['another Pod that declares it', [web, running(probedOn3000()), running(declaring(8080), {}, 'b')], 'quiet'],
  [
    'an unready Pod that declares it',
    [web, running(probedOn3000()), running(declaring(8080), { ready: false }, 'b')],
    'low',
  ],
  [
    'a probed port that another Service reaches by name',
    [
      web,
      service('shop/ui', { selector: labels, ports: [{ port: 80, targetPort: 'ui' }] }),
      running(probedOn3000('ui')),
    ],
    'low',
  ],
  ...(
    [
      [[8080], 'high'],
      [[8080, 8081], 'low'],
      [[8080, 8081, 8082], 'high'],
    ] as const
  ).map(([undeclared, verdict]): [string, Json[], string] => [
    `${undeclared.length} undeclared ports beside three that work`,
    [
      serviceWith(...[9090, 9091, 9092, ...undeclared].map((port) => ({ name: `p${port}`, port }))),
      running({ ports: [9090, 9091, 9092, 3000].map((containerPort) => ({ containerPort })), ...probe(3000) }),
    ],
    verdict,
  ]),
  ['the number under another protocol', [web, running(declaring(8080, 'UDP'))], 'medium'],
  [
    'both protocols, of which one is declared',
    [serviceWith({ name: 'a', port: 7946 }, { name: 'b', port: 7946, protocol: 'UDP' }), running(declaring(7946))],
    'low',
  ],
  ['a name that is missing', [serviceWith({ port: 80, targetPort: 'web' }), running(probedOn3000())], 'quiet'],
])('judges %s', (_name, objects, verdict) => {
  expect(rule.verdict(objects)).toBe(verdict);
});

test.each([
  ['may work as it is', [web, running(declaring(3000))]],
  [
    'is one of two that could be meant',
    [serviceWith({ name: 'a', port: 1 }, { name: 'b', port: 2 }), running(probedOn3000())],
  ],
  ['would be sent to metrics', [web, running(probedOn3000('metrics'))]],
])('prints no command for a port that %s', (_name, objects) => {
  expect(rule.finding(objects).commands).toEqual([]);
});

test('judges templates among manifests', () => {
  const finding = rule.finding([web, workload('Deployment', 'shop/web', labels, probedOn3000())], {
    origin: 'manifests',
  });
  expect(finding.severity).toBe('high');
  expect(finding.steps).toContain('set spec.ports[0].targetPort to 3000');
});

describe('a port that is bound to loopback', () => {
  const bound = { ports: [{ name: 'http', containerPort: 8080 }], args: ['--metrics-bind-address=127.0.0.1:8080'] };

  test("is found in the template of the Pod's workload", () => {
    const made = running({ ports: bound.ports }, { metadata: ownedBy('StatefulSet', 'web') });
    const finding = rule.finding([web, made, workload('StatefulSet', 'shop/web', labels, bound)]);
    expect(finding).toMatchObject({ variant: 'loopback', severity: 'medium' });
    expect(finding.message).toContain('StatefulSet web listens on 127.0.0.1:8080, as its --metrics-bind-address says');
  });

  test.each([
    ['under its name', [serviceWith({ port: 80, targetPort: 'http' }), running(bound)], 'medium'],
    ['beside another container', [web, pod('shop/a', labels, { containers: [bound, { name: 'proxy' }] })], 'quiet'],
    ['and probed from outside', [web, running({ ...bound, ...probe(8080) })], 'quiet'],
    ['and to the Pod too', [web, running({ ...bound, args: [...bound.args, '--bind=$(POD_IP):8080'] })], 'quiet'],
    ['only by an init container', [web, running({ ports: bound.ports }, { initContainers: [bound] })], 'quiet'],
    [
      'behind a monitoring stub',
      [
        service('kube-system/web', { selector: labels, ...HEADLESS }),
        pod('kube-system/a', labels, { containers: [bound] }),
      ],
      'low',
    ],
  ])('%s', (_name, objects, verdict) => {
    expect(rule.verdict(objects)).toBe(verdict);
  });
});

test.each([
  ['a Pod that declares another port', [running(probedOn3000())], 'low'],
  ['a Pod that declares theirs', [running(declaring(8080))], 'quiet'],
  ['a Pod that declares none', [running({})], 'quiet'],
  ['one Pod of each kind', [running(declaring(3000)), running(declaring(8080), {}, 'b')], 'quiet'],
])('judges hand-written endpoints that lead to %s', (_, pods, verdict) => {
  expect(rule.verdict([service('shop/web'), slice('shop/web', pods, { managedBy: null }), ...pods])).toBe(verdict);
});

test("a finding on borrowed Pods rests on their namespace too, so a scan of the Service's alone cannot resolve it", () => {
  const borrowed = pod('ledger/a', labels, declaring(3000));
  const { restsOn } = rule.finding([service('shop/web'), slice('shop/web', [borrowed], { managedBy: null }), borrowed]);
  expect(restsOn).toContain('pods/ledger');
});

test('a UDP port that works does not excuse TCP ports of which none does', () => {
  const ports = [{ port: 514, protocol: 'UDP' }, { port: 8080 }, { port: 8081 }];
  const app = running({ ports: [{ containerPort: 514, protocol: 'UDP' }, { containerPort: 3000 }], ...probe(3000) });
  expect(rule.verdict([serviceWith(...ports), app])).toBe('high');
});

test('prints no command where a container that declares no ports may be the one that listens', () => {
  const containers = [{ name: 'app' }, { name: 'sql-proxy', ...probedOn3000() }];
  expect(rule.finding([web, pod('shop/a', labels, { containers })]).commands).toEqual([]);
});
