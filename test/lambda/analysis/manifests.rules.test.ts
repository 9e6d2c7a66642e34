import { svcaudit } from '../../support/cli';
import { deploymentYaml, folderWith, joined, scanFolder, serviceYaml } from '../../support/repository';

const object = (apiVersion: string, kind: string, name: string, rest: string) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: ${name} }\n${rest}\n`;
const service = (name: string, spec: string) =>
  object('v1', 'Service', name, `spec: { ports: [{ port: 80 }], ${spec} }`);
const LEDGER = joined(serviceYaml({ name: 'ledger' }), deploymentYaml({ name: 'ledger' }));
const webhook = (target: string, policy = 'Fail') =>
  object(
    'admissionregistration.k8s.io/v1',
    'ValidatingWebhookConfiguration',
    'check',
    `webhooks:\n- name: a.test\n  failurePolicy: ${policy}\n  rules: [{ operations: [CREATE], apiGroups: [''], resources: [pods] }]\n  clientConfig:\n    service: { ${target} }`,
  );
const apiService = (name: string) =>
  object(
    'apiregistration.k8s.io/v1',
    'APIService',
    'v1.a.test',
    `spec: { service: { name: ${name}, namespace: default, port: 80 } }`,
  );
const prometheus = object(
  'monitoring.coreos.com/v1',
  'Prometheus',
  'main',
  'spec: { podMetadata: { labels: { app: metrics } } }',
);
const endpoints = (name: string, address: string, port = '{ port: 80 }') =>
  object('v1', 'Endpoints', name, `subsets: [{ addresses: [{ ip: ${address} }], ports: [${port}] }]`);
const withLabels = (labels: string) =>
  deploymentYaml({ name: 'index' }).replaceAll('app: index', `app: index, ${labels}`);
const calling = (host: string) =>
  deploymentYaml().replace('image: main', `env: [{ name: URL, value: 'http://${host}' }]`);

test.each<[string, string[], string[]]>([
  ['a webhook that works', [webhook('name: ledger, namespace: default, port: 80')], []],
  ['a webhook with a typo', [webhook('name: legder, namespace: default')], ['high webhook-backend-down']],
  ['one that fails open', [webhook('name: legder, namespace: default', 'Ignore')], ['medium webhook-backend-down']],
  ['one with a wrong port', [webhook('name: ledger, namespace: default')], ['high webhook-backend-down']],
  ['one without its Service', [webhook('name: gate, namespace: default')], ['medium webhook-backend-down']],
  ['one into another namespace', [webhook('name: gate, namespace: other')], ['low webhook-backend-down']],
  ['an APIService that works', [apiService('ledger')], []],
  ['an APIService with a typo', [apiService('legder')], ['high apiservice-backend-down']],
  ['a name that no Service has', [calling('cache.default.svc')], ['medium service-reference-missing']],
  ['the same beside an operator', [calling('cache.default.svc'), prometheus], ['low service-reference-missing']],
  [
    'an alias of no Service',
    [service('a', 'type: ExternalName, externalName: cache.default.svc.cluster.local')],
    ['medium external-name-unresolvable'],
  ],
  ["an operator's Pods", [prometheus, serviceYaml({ name: 'metrics' })], []],
  [
    'a typo of their label',
    [prometheus, serviceYaml({ name: 'metrics', app: 'metrisc' })],
    ['high selector-matches-no-pods'],
  ],
  [
    'a label that the operator may add',
    [prometheus, service('a', 'selector: { app: metrics, shard: a }')],
    ['low selector-matches-no-pods'],
  ],
  [
    'another role',
    [withLabels('role: master'), service('a', 'selector: { app: index, role: data }')],
    ['medium selector-matches-no-pods'],
  ],
  [
    'another version',
    [withLabels('version: v1'), service('a', 'selector: { app: index, version: v2 }')],
    ['high selector-matches-no-pods'],
  ],
  [
    'a forgotten selector',
    [deploymentYaml(), service('web', '').replace('port: 80', 'port: 8080')],
    ['medium selectorless-no-endpoints'],
  ],
  ['endpoints that work', [service('db', ''), endpoints('db', '192.0.2.1')], []],
  [
    'endpoints with another port',
    [service('db', ''), endpoints('db', '192.0.2.1', '{ name: sql, port: 80 }')],
    ['high endpoint-port-mismatch'],
  ],
  [
    'an endpoint at a ClusterIP',
    [
      service('db', ''),
      endpoints('db', '10.96.0.9'),
      service('a', 'clusterIP: 10.96.0.9, selector: { app: ledger }').replace('port: 80', 'port: 8080'),
    ],
    ['high endpoint-is-cluster-ip'],
  ],
  [
    'a Service named kubernetes',
    [serviceYaml({ name: 'kubernetes-service', app: 'ledger' })],
    ['high kubernetes-env-shadowed'],
  ],
  [
    'one ClusterIP twice',
    ['a', 'b'].map((name) => `${serviceYaml({ name, app: 'ledger' })}  clusterIP: 10.96.0.9\n`),
    ['critical duplicate-cluster-ip', 'critical duplicate-cluster-ip'],
  ],
  [
    'one external IP twice',
    ['a', 'b'].map((name) => `${serviceYaml({ name, app: 'ledger' })}  externalIPs: [192.0.2.1]\n`),
    ['high external-ip-conflict', 'high external-ip-conflict'],
  ],
])('manifests with %s', async (_, documents, expected) => {
  const { findings, cluster } = await scanFolder(folderWith({ 'a.yaml': joined(...documents, LEDGER) }));
  expect(cluster?.origin).toBe('manifests');
  expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(expected);
  expect(findings.flatMap(({ fix }) => fix.flatMap(({ command }) => command ?? []))).toEqual([]);
});

test('SARIF points at the field, and the JSON keeps the start of the object', async () => {
  const folder = folderWith({ 'a.yaml': joined(LEDGER, webhook('name: legder, namespace: default')) });
  const { results } = JSON.parse((await svcaudit(['scan', folder, '--format', 'sarif'])).stdout).runs[0];
  expect(results[0].locations[0].physicalLocation.region).toEqual({ startLine: 29 });
  expect((await scanFolder(folder)).findings[0]?.source?.line).toBe(21);
});
