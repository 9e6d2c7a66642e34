import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { load } from 'js-yaml';
import { chartYaml, deploymentYaml, folderWith, joined, scanFolder, serviceYaml } from '../support/repository';
import { kubernetesPrograms, tool } from './support/install';

const TYPO = joined(serviceYaml({ name: 'ledger', app: 'legder' }), deploymentYaml({ name: 'ledger' }));
const patch = (name: string, spec: string) =>
  `apiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\nspec:\n  ${spec}\n`;
const OVERLAYS = {
  'base/kustomization.yaml': 'resources: [ledger.yaml, web.yaml]',
  'base/ledger.yaml': TYPO,
  // Only the component gives the Pods the label that this Service selects.
  'base/web.yaml': joined(serviceYaml().replace('app: web', 'tier: front'), deploymentYaml()),
  'front/kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { kind: Deployment, name: web }
    patch: '[{ "op": "add", "path": "/spec/template/metadata/labels/tier", "value": "front" }]'`,
  'prod/kustomization.yaml':
    'namespace: prod\nresources: [../base]\ncomponents: [../front]\npatches: [{ path: port.yaml }]',
  'prod/port.yaml': patch('web', 'ports: [{ port: 80, targetPort: htp }]'),
  'test/kustomization.yaml': 'namespace: test\nnamePrefix: test-\nresources: [../base]\ncomponents: [../front]',
  'broken/kustomization.yaml': 'patches: [{ path: none.yaml }]',
  'broken/none.yaml': patch('none', 'type: NodePort'),
};

let PATH: string;
beforeAll(async () => {
  PATH = [await tool('helm'), await tool('kustomize')].map((file) => dirname(file)).join(':');
});

test.each(['kustomize', 'kubectl'])(
  '%s renders each overlay, and a fault of their base is told once',
  async (program) => {
    const env = { PATH: program === 'kubectl' ? await kubernetesPrograms('1.34') : PATH };
    const { found, findings, unchecked } = await scanFolder(folderWith(OVERLAYS), [], env);
    expect(found).toEqual([
      'high selector-matches-no-pods base/ledger.yaml:7',
      'high target-port-unresolved prod/port.yaml:6',
    ]);
    expect(findings.map(({ renderedBy }) => renderedBy)).toEqual([['prod', 'test'], ['prod']]);
    expect(unchecked).toEqual({ broken: expect.stringMatching(`^${program} failed: no .*Service.v1.*none`) });
  },
);

test("a kustomization's plugin is not run", async () => {
  const folder = folderWith({
    'app/kustomization.yaml': 'generators: [plugin.yaml]',
    'app/plugin.yaml': `apiVersion: a.test/v1\nkind: A\nmetadata:\n  name: a\n  annotations:\n    config.kubernetes.io/function: 'exec: { path: ./run }'`,
    'app/run': '#!/bin/sh\necho > "$0.ran"\n',
  });
  expect((await scanFolder(folder, [], { PATH })).unchecked.app).toContain('plugins disabled');
  expect(existsSync(join(folder, 'app/run.ran'))).toBe(false);
});

test('each chart is judged apart, with its subcharts, and one that cannot be rendered is named', async () => {
  const folder = folderWith({
    'shop/Chart.yaml': chartYaml('store'),
    'shop/values.yaml': 'port: htp',
    'shop/values.schema.json': '{ "$ref": "file:///none.json" }',
    'shop/templates/web.yaml': serviceYaml({ target: '{{ .Values.port }}' }),
    'shop/charts/pods/Chart.yaml': chartYaml('pods'),
    'shop/charts/pods/templates/web.yaml': joined(deploymentYaml(), serviceYaml({ name: 'ledger' })),
    'shop/templates/ledger.yaml': deploymentYaml({ name: 'ledger' }),
    'other/Chart.yaml': chartYaml('other'),
    'other/templates/web.yaml': joined(serviceYaml({ target: 'htp' }), deploymentYaml({ port: 'htp' })),
    'library/Chart.yaml': chartYaml('library', 'type: library'),
    'needy/Chart.yaml': chartYaml('needy', 'dependencies: [{ name: db, version: 1.0.0, repository: "file://../db" }]'),
    'strict/Chart.yaml': chartYaml('strict'),
    'strict/templates/a.yaml': '{{ required "give a host" .Values.host }}',
  });
  const { found, unchecked } = await scanFolder(folder, [], { PATH });
  expect(found).toEqual(['high target-port-unresolved shop/templates/web.yaml:10']);
  expect(unchecked).toEqual({
    needy: expect.stringContaining('depends on (db). Run "helm dependency build"'),
    strict: expect.stringMatching(/^helm failed: .*give a host$/),
  });
});

test("the docs' job and hook stop a broken overlay, and the hook passes a mended one", () => {
  const blocks = [...readFileSync('docs/repositories.md', 'utf8').matchAll(/```\w+\n(.*?)```/gs)].map(
    ([, text = '']) => text,
  );
  const workflow = load(blocks.find((text) => text.includes('runs-on')) ?? '') as {
    jobs: { scan: { steps: Record<string, string>[] } };
  };
  const tools = folderWith({
    svcaudit: `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/cli/svcaudit.js')}" "$@"\n`,
  });
  const cwd = folderWith({
    'app/kustomization.yaml': 'resources: [ledger.yaml]',
    'app/ledger.yaml': TYPO,
    '.git/hooks/pre-commit': blocks.find((text) => text.startsWith('#!')) ?? '',
  });
  const env = { PATH: `${tools}:${PATH}:${process.env.PATH}`, RUNNER_TEMP: tools };
  const run = (script = '') => spawnSync('bash', ['-e', '-c', script], { cwd, env, encoding: 'utf8' });

  expect(run(workflow.jobs.scan.steps.find(({ name }) => name === 'Scan')?.run).status).toBe(1);
  expect(
    JSON.parse(readFileSync(join(tools, 'svcaudit.sarif'), 'utf8')).runs[0].results[0].locations[0].physicalLocation,
  ).toEqual({
    artifactLocation: { uri: 'app/ledger.yaml' },
    region: { startLine: 7 },
  });

  const commit = 'git init -q . && git add . && git -c user.name=a -c user.email=a@example.test commit -qm a';
  expect(run(commit)).toMatchObject({ status: 1, stderr: expect.stringContaining('app/ledger.yaml:7') });
  writeFileSync(join(cwd, 'app/ledger.yaml'), TYPO.replace('legder', 'ledger'));
  expect(run(commit).status).toBe(0);
});
