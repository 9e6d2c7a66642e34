import { existsSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { svcaudit } from '../../../support/cli';
import { applied, json, list } from '../../../support/files';
import { chartYaml, deploymentYaml, folderWith, joined, scanFolder, serviceYaml } from '../../../support/repository';

const GOOD = joined(serviceYaml(), deploymentYaml());
const TYPO = joined(serviceYaml({ name: 'ledger', app: 'legder' }), deploymentYaml({ name: 'ledger' }));
const CHART = { 'chart/Chart.yaml': chartYaml('shop'), 'chart/templates/web.yaml': '{{ include "web" . }}\n' };
const script = (body: string) => `#!/bin/sh\n${body}\n`;
const LEAVES_MARK = script('echo > "$0.ran"');

describe('files that are not read', () => {
  test.each([
    ['CloudFormation', 'Statement:\n  - Resource: !Sub arn:aws:eks:${AWS::Region}:1:cluster/a\n'],
    [
      'a playbook that embeds an object',
      '- hosts: a\n  tasks:\n    - k8s:\n        apiVersion: v1\n      x: !vault y\n',
    ],
    ['a redacted custom resource', '- apiVersion: a.test/v1\n  kind: Engine\n  address: ***HIDDEN***\n'],
    ['a redacted namesake of a kind', '- apiVersion: a.test/v1\n  kind: Node\n  address: ***HIDDEN***\n'],
    [
      'a redacted resource that such a namesake owns',
      'kind: Engine\nowners:\n- apiVersion: a.test/v1\n  controller: true\n  kind: Node\nip: ***HIDDEN***\n',
    ],
    ['a list of no known kind', json({ items: [{ metadata: { name: 'a', uid: 'b' } }] })],
    ["a chart's values", 'kind: Deployment\nreplicas: 2\n'],
    ['a template of a Secret', 'apiVersion: v1\nkind: Secret\n{{ if .a }}\ndata: {}\n{{ end }}\n'],
  ])('%s is passed over and counted', async (_, text) => {
    const { status, stderr } = await scanFolder(folderWith({ 'web.yaml': GOOD, 'other.yaml': text }));
    expect([status, stderr]).toEqual([0, expect.stringMatching(/Passed over 1 (file|document) .*other.yaml/)]);
  });

  test('a template is named, none of it is judged, and what it may hold is no alarm', async () => {
    const half = joined(serviceYaml({ name: 'cart', app: 'wbe' }), deploymentYaml({ name: '{{ name }}' }));
    const folder = folderWith({ 'a.yaml': joined(serviceYaml({ name: 'jobs' }), GOOD), 'b.yaml': half });
    const { status, found, unchecked } = await scanFolder(folder);
    expect([status, found]).toEqual([3, ['low selector-matches-no-pods a.yaml:6']]);
    expect(unchecked).toEqual({ 'b.yaml': expect.stringContaining('it is a template') });
  });

  test('a malformed file among manifests is named, and the rest go on', async () => {
    const files = { 'web.yaml': GOOD, 'bad.yaml': serviceYaml({ name: 'a' }).replace('targetPort', 'targetport') };
    const named = { status: 3, unchecked: { 'bad.yaml': expect.stringContaining('bad.yaml:10:') } };
    expect(await scanFolder(folderWith(files))).toMatchObject(named);
    expect(await scanFolder(folderWith({ ...files, '.git/HEAD': '' }))).toMatchObject(named);
  });

  test.each([
    ['cut short', '{"kind": "List", "items": [{"kind": "Pod"'],
    ['cut at a variable', 'kind: Pod\nmetadata:\n  resourceVersion: "7"\nargs: ["$(POD_IP)'],
  ])('nothing is judged of a dump with a file that is %s', async (_, text) => {
    const service = applied('Service', 'default/web', { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } });
    const pod = applied('Pod', 'default/old', { status: { phase: 'Running' } });
    const files = { 'a.json': json(list([service, pod])), 'b.yaml': text };
    expect(await scanFolder(folderWith(files))).toMatchObject({ status: 2, stderr: expect.stringContaining('b.yaml') });
    const { status, found, unchecked } = await scanFolder(folderWith({ ...files, '.gitignore': '' }));
    expect([status, found, Object.keys(unchecked).sort()]).toEqual([3, [], ['a.json', 'b.yaml']]);
  });

  test('a fault is not resolved while the file of its workload cannot be read', async () => {
    const others = joined(serviceYaml({ name: 'ledger' }), deploymentYaml({ name: 'ledger' }));
    const folder = folderWith({
      'a.yaml': joined(serviceYaml({ target: 'htpt' }), others),
      'b.yaml': deploymentYaml(),
    });
    const args = ['--out', folderWith({})];
    const unverified = async () =>
      (await scanFolder(folder, args)).findings
        .filter(({ rule }) => rule === 'target-port-unresolved')
        .map((finding) => Boolean(finding.unverified));
    expect(await unverified()).toEqual([false]);
    writeFileSync(join(folder, 'b.yaml'), `${deploymentYaml()}x: [`);
    expect([await unverified(), await unverified()]).toEqual([[true], [true]]);
    writeFileSync(join(folder, 'b.yaml'), deploymentYaml({ port: 'htpt' }));
    expect(await unverified()).toEqual([]);
  });

  test('a folder with only an archive says to unpack it', async () => {
    const { status, stderr } = await scanFolder(folderWith({ 'bundle.tar.gz': 'x' }));
    expect([status, stderr]).toEqual([2, expect.stringContaining('or unpack bundle.tar.gz')]);
  });

  test("a dump does not make a repository's manifests a cluster without Pods", async () => {
    const dump = json(list([applied('Pod', 'default/old', { status: { phase: 'Running' } })]));
    const { found, stderr } = await scanFolder(folderWith({ '.git/HEAD': '', 'web.yaml': GOOD, 'old.json': dump }));
    expect([found, stderr]).toEqual([[], expect.stringContaining('Passed over 1 dump')]);
  });

  test.each(['old', 'old/', 'apps/old', './apps/old', 'apps/*/a.yaml', '**/old/**', 'a.*'])(
    '--exclude %s',
    async (glob) => {
      const { status, stderr } = await scanFolder(folderWith({ 'web.yaml': GOOD, 'apps/old/a.yaml': TYPO }), [
        '--exclude',
        glob,
      ]);
      expect([status, stderr]).toEqual([0, expect.stringContaining('Left out by --exclude: apps/old')]);
    },
  );

  test.each(['', 'kind: ConfigMap\napiVersion: v1\nmetadata: { name: a }\n'])(
    '--allow-empty takes %j',
    async (stdin) => {
      expect((await svcaudit(['scan', '-'], { stdin })).status).toBe(2);
      const { status, stdout } = await svcaudit(['scan', '-', '--allow-empty'], { stdin });
      expect([status, stdout]).toEqual([0, expect.stringContaining('hold no Service')]);
    },
  );
});

describe('rendering', () => {
  test('without helm the chart is named, and the rest goes on', async () => {
    const folder = folderWith({ ...CHART, 'ledger.yaml': TYPO });
    expect(await scanFolder(folder)).toMatchObject({
      status: 1,
      found: ['high selector-matches-no-pods ledger.yaml:7'],
      unchecked: { chart: 'helm is not on the PATH' },
    });
    const { status, stdout } = await svcaudit(['scan', folder, '--exclude', 'ledger.yaml']);
    expect([status, stdout]).toEqual([3, expect.stringContaining('1 chart not checked')]);
  });

  test('--no-render runs nothing', async () => {
    const PATH = folderWith({ helm: LEAVES_MARK });
    const { status, unchecked } = await scanFolder(folderWith({ ...CHART, 'a.yaml': GOOD }), ['--no-render'], { PATH });
    expect([status, unchecked]).toEqual([0, { chart: '--no-render is set' }]);
    expect(existsSync(join(PATH, 'helm.ran'))).toBe(false);
  });

  test('no program is taken from the checkout, from npx or from a relative entry', async () => {
    const checkout = folderWith({ '.git/HEAD': '', ...CHART, 'bin/helm': LEAVES_MARK });
    const outside = folderWith({ helm: LEAVES_MARK, 'node_modules/.bin/helm': LEAVES_MARK });
    const PATH = [join(checkout, 'bin'), relative('.', outside), join(outside, 'node_modules/.bin'), ''].join(':');
    const { unchecked } = await scanFolder(join(checkout, 'chart'), [], { PATH });
    expect(Object.values(unchecked)).toEqual(['helm is not on the PATH']);
  });

  test.each([
    ['exec /bin/sleep 60', '1s', 'helm did not finish within the time'],
    ['exec /usr/bin/head -c 70000000 /dev/zero', '1m', 'helm printed more than the limit of 64 MB'],
    ['echo "Error: no value [$TOKEN]" >&2; exit 1', '1m', 'helm failed: no value []'],
  ])('a helm that does %s is named', async (body, timeout, cause) => {
    const env = { PATH: folderWith({ helm: script(body) }), TOKEN: 'secret' };
    const { status, unchecked } = await scanFolder(folderWith(CHART), ['--timeout', timeout], env);
    expect([status, unchecked.chart]).toEqual([3, expect.stringContaining(cause)]);
  });

  test('a finding is not resolved while its chart cannot be rendered', async () => {
    const [folder, out] = [folderWith({ ...CHART, 'web.yaml': GOOD }), ['--out', folderWith({})]];
    const PATH = folderWith({ helm: script(`echo '${TYPO}'`) });
    expect((await scanFolder(folder, out, { PATH })).findings).toMatchObject([{ renderedBy: ['chart'] }]);
    expect((await scanFolder(folder, out)).cluster).toMatchObject({ resolved: [], findings: [{ unverified: true }] });
  });

  const URL = 'https://example.test/a.yaml';
  test.each<[string, Record<string, string>?]>([
    [`resources: [${URL}]`],
    ['Resources: [git@example.test:a/b]'],
    ['components: [github.com/a/b]', { 'app/github.com/a/b/kustomization.yaml': 'kind: Component' }],
    ['resources: [../base]', { 'base/kustomization.yaml': 'bases: ["ssh://me:secret@example.test/a?t=secret"]' }],
    [`patches: [{ path: "${URL}" }]`],
    [`configMapGenerator: [{ name: a, files: ["key=${URL}"] }]`],
    [`openapi: { path: "${URL}" }`],
    ['transformers: [t.yaml]', { 'app/t.yaml': `apiVersion: builtin\nkind: PatchTransformer\npath: ${URL}\n` }],
    [`transformers: ["kind: PatchTransformer\\npath: ${URL}"]`],
    ['helmCharts: [{ name: a }]'],
  ])('kustomize is not run on %s', async (...[kustomization, more]) => {
    const PATH = folderWith({ kustomize: LEAVES_MARK });
    const { status, unchecked } = await scanFolder(
      folderWith({ 'app/kustomization.yaml': kustomization, ...more }),
      [],
      { PATH },
    );
    expect([status, unchecked]).toEqual([3, { app: expect.stringMatching(/fetches nothing|enables no plugin/) }]);
    expect(unchecked.app).not.toContain('secret');
    expect(existsSync(join(PATH, 'kustomize.ran'))).toBe(false);
  });

  test.each([
    ['spec: { type: LoadBalancer }', ['high selector-matches-no-pods base/app.yaml:7']],
    ['spec: { selector: { app: ledger } }', []],
  ])('without kustomize, a base is judged as written only if %s leaves that true', async (patch, found) => {
    const folder = folderWith({
      'base/kustomization.yaml': 'resources: [app.yaml]',
      'base/app.yaml': TYPO,
      'prod/kustomization.yaml': 'resources: [../base]\npatches: [{ path: patch.yaml }]',
      'prod/patch.yaml': `apiVersion: v1\nkind: Service\nmetadata: { name: ledger }\n${patch}`,
    });
    expect(await scanFolder(folder)).toMatchObject({
      found,
      unchecked: { prod: expect.stringContaining('on the PATH') },
    });
  });
});
