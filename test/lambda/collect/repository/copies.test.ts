import { deploymentYaml, folderWith, joined, scanFolder, serviceYaml } from '../../../support/repository';

const scan = (files: Record<string, string>) => scanFolder(folderWith(files));
const GOOD = joined(serviceYaml(), deploymentYaml());
const BROKEN = joined(serviceYaml({ target: 'htp' }), deploymentYaml());

test.each(['prod', 'zone'])('a broken copy in %s is found, wherever it comes in the order', async (folder) => {
  const { found, status, stderr } = await scan({ [`${folder}/web.yaml`]: BROKEN, 'staging/web.yaml': GOOD });
  expect([status, found]).toEqual([1, [`high target-port-unresolved ${folder}/web.yaml:10`]]);
  expect(stderr).not.toContain('Only the latter counts');
});

test('each broken copy is a problem of its own, whose id outlasts the mending of the other', async () => {
  const other = joined(serviceYaml({ target: 'htt' }), deploymentYaml());
  const { findings } = await scan({ 'prod/web.yaml': BROKEN, 'staging/web.yaml': other });
  expect(new Set(findings.map(({ problem }) => problem)).size).toBe(2);
  const alone = [
    await scan({ 'prod/web.yaml': BROKEN, 'staging/web.yaml': GOOD }),
    await scan({ 'web.yaml': other }),
  ].map((each) => each.findings[0]?.id);
  expect(findings.map(({ id }) => id).sort()).toEqual(alone.sort());
});

const environment = (service: string, workload: string, app: string) => ({
  [service]: serviceYaml({ app }),
  [workload]: deploymentYaml({ app }),
});

test.each([
  ['folders', 'prod/s.yaml', 'prod/d.yaml', 'test/s.yaml', 'test/d.yaml'],
  ['files of one folder', 'service-prod.yaml', 'deploy-prod.yaml', 'service-test.yaml', 'deploy-test.yaml'],
  ['folders by kind', 'services/prod/a.yaml', 'apps/prod/a.yaml', 'services/test/a.yaml', 'apps/test/a.yaml'],
])('environments in %s are not mixed', async (_, ...[a, b, c, d]) => {
  expect((await scan({ ...environment(a, b, 'blue'), ...environment(c, d, 'green') })).found).toEqual([]);
});

test("one environment's extra objects do not reach another", async () => {
  const { found } = await scan({
    'prod/web.yaml': joined(GOOD, serviceYaml({ name: 'jobs' })),
    'staging/web.yaml': joined(serviceYaml({ target: '8080' }), deploymentYaml(), deploymentYaml({ name: 'jobs' })),
  });
  expect(found).toEqual(['medium selector-matches-no-pods prod/web.yaml:26']);
});

test('a copy of only the Service is judged with the workload beside the original', async () => {
  const { found } = await scan({ 'common/web.yaml': GOOD, 'prod/web.yaml': serviceYaml({ target: 'htp' }) });
  expect(found).toEqual(['high target-port-unresolved prod/web.yaml:10']);
});

test('a fault in a file that all environments share is told once', async () => {
  const shared = joined(serviceYaml({ name: 'ledger', app: 'legder' }), deploymentYaml({ name: 'ledger' }));
  const { found } = await scan({
    'a/web.yaml': GOOD,
    'b/web.yaml': joined(serviceYaml({ target: '8080' }), deploymentYaml()),
    'shared.yaml': shared,
  });
  expect(found).toEqual(['high selector-matches-no-pods shared.yaml:7']);
});

test.each([
  ['another folder with its own Service', 'b/app.yaml', true, 'low'],
  ['another folder', 'b/app.yaml', false, 'medium'],
  ['the same folder', 'a/more.yaml', true, 'medium'],
])('a selector that takes in a workload of %s', async (_, file, hasService, severity) => {
  const other = deploymentYaml({ name: 'other', app: 'web' }).replace('8080', '9090');
  const folder = folderWith({
    'a/app.yaml': joined(serviceYaml({ target: '8080' }), deploymentYaml()),
    [file]: hasService ? joined(other, serviceYaml({ name: 'other', app: 'web' })) : other,
  });
  expect((await scanFolder(folder)).found).toEqual([`${severity} selector-too-broad a/app.yaml:6`]);
});

const INGRESS = `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: front }
spec: { defaultBackend: { service: { name: web, port: { number: 80 } } } }
`;

test.each([
  ['ingress.yaml', 'b/web.yaml', 'high'],
  ['common/ingress.yaml', 'b/web.yaml', 'high'],
  ['edge/ingress.yaml', 'prod-eu/web.yaml', 'high'],
  ['istio/ingress.yaml', 'postgres/web.yaml', 'low'],
])('%s, which fails only with %s, is %s', async (file, copy, severity) => {
  const { found, findings } = await scan({
    [file]: INGRESS,
    'a/web.yaml': GOOD,
    [copy]: GOOD.replace('port: 80', 'port: 81'),
  });
  expect(found).toEqual([`${severity} route-backend-missing ${file}:4`]);
  expect(findings[0]?.message).toContain(`with the copy in ${copy}`);
});

test('a file that fails with every copy keeps its severity', async () => {
  const { found } = await scan({
    'edge/ingress.yaml': INGRESS,
    'a/web.yaml': GOOD.replace('port: 80', 'port: 81'),
    'b/web.yaml': GOOD.replace('port: 80', 'port: 82'),
  });
  expect(found).toEqual(['high route-backend-missing edge/ingress.yaml:4']);
});

test.each([
  ['a base that it can be applied beside', GOOD, 'low'],
  ['another environment', joined(GOOD, serviceYaml({ name: 'canary', app: 'web' })), 'medium'],
])('a route to a Service of %s', async (_, other, severity) => {
  const { found } = await scan({
    'canary/kustomization.yaml': 'resources: [app.yaml]\n',
    'canary/app.yaml': joined(INGRESS, serviceYaml({ name: 'canary' }), deploymentYaml({ name: 'canary' })),
    'other/web.yaml': other,
  });
  expect(found).toEqual([`${severity} route-backend-missing canary/app.yaml:4`]);
});
