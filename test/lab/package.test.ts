// The package as its users get it. Only this file reaches the npm registry, for what the local cache lacks.
import { cpSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ACCOUNT, described, fakeAws } from '../support/aws-stubs';
import {
  type ControlPlane,
  kubernetesPrograms,
  ref,
  scenarios,
  startControlPlane,
  waitFor,
  labSize,
  output,
  PROJECT_ROOT,
  run,
  tempDir,
} from './support';

const manifest = JSON.parse(readFileSync(join(PROJECT_ROOT, 'package.json'), 'utf8'));
// An install from git fetches and builds everything once more, which takes minutes.
const FOLDERS = labSize(['packed'], ['packed', 'git']);
const scratch = tempDir();
const at = (...path: string[]) => join(scratch.path, ...path);
const tool = (path: string) => join(PROJECT_ROOT, 'node_modules', path);

// `npm run` hands down variables that would tie a child npm to this project.
const OWN = /^npm_(package_|lifecycle_|config_local_prefix)/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN.test(name)));
const inFolder = (folder: string) => ({ cwd: at(folder), env, timeoutMs: 600_000 });

async function install(folder: string, ...packages: string[]) {
  mkdirSync(at(folder), { recursive: true });
  if (!existsSync(at(folder, 'package.json'))) writeFileSync(at(folder, 'package.json'), '{}');
  await output('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...packages], inFolder(folder));
}

/** A repository of the work tree as it stands, with nothing built. */
async function makeRepository() {
  const listed = await output('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: PROJECT_ROOT,
  });
  for (const file of listed.split('\0').filter((name) => name !== '' && existsSync(join(PROJECT_ROOT, name)))) {
    cpSync(join(PROJECT_ROOT, file), at('repository', file));
  }
  const identity = ['-c', 'user.name=lab', '-c', 'user.email=lab@example.com', '-c', 'commit.gpgsign=false'];
  for (const command of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'The work tree']]) {
    await output('git', command, inFolder('repository'));
  }
}

const app = (imports: string) => `${imports}
const app = new App({ outdir: 'cdk.out' });
const stack = new Stack(app, 'Audit');
new ServiceAuditor(stack, 'Single', { notify: { emails: ['ops@example.com'] } });
const { role } = new ServiceAuditor(stack, 'Large', { fanOut: true, discovery: { organization: true } });
new MemberRoleStackSet(stack, 'Members', { auditorRoleArn: role.roleArn, units: ['r-abcd'] });
const { Resources } = app.synth().getStackByName('Audit').template;
`;
const REQUIRES = `const { App, Stack } = require('aws-cdk-lib');
const { MemberRoleStackSet, ServiceAuditor } = require('svcaudit');`;
const IMPORTS = `import { App, Stack } from 'aws-cdk-lib';
import { MemberRoleStackSet, ServiceAuditor } from 'svcaudit';`;

beforeAll(async () => {
  await makeRepository();
  if (FOLDERS.includes('git')) await install('git', `git+${pathToFileURL(at('repository')).href}`);
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), at('repository/node_modules'));
  await output('npm', ['pack'], inFolder('repository'));
  await install('packed', at('repository', `svcaudit-${manifest.version}.tgz`));
}, 900_000);
afterAll(() => scratch.remove());

test('npx in a clone that is built runs the command, and builds nothing', async () => {
  const builtAt = () => statSync(at('repository/dist/cli/svcaudit.js')).mtimeMs;
  const before = builtAt();
  const args = ['--offline', '--cache', at('npx-cache'), 'svcaudit', '--version'];
  expect(await output('npx', args, inFolder('repository'))).toContain(manifest.version);
  expect(builtAt()).toBe(before);
});

describe.each(FOLDERS)('the command, from the %s package', (folder) => {
  const svcaudit = (...args: string[]) => run(at(folder, 'node_modules/.bin/svcaudit'), args, inFolder(folder));

  test("audits a fleet in its workers' processes", async () => {
    const caller = `<GetCallerIdentityResult><Arn>arn:aws:iam::${ACCOUNT}:user/me</Arn></GetCallerIdentityResult>`;
    const aws = await fakeAws(({ method, url = '' }, response) => {
      if (method === 'POST') response.end(`<GetCallerIdentityResponse>${caller}</GetCallerIdentityResponse>`);
      else response.end(JSON.stringify(url.includes('?') ? { clusters: ['prod'] } : { cluster: described() }));
    });
    const { stdout } = await run(at(folder, 'node_modules/.bin/svcaudit'), ['fleet', '--format', 'json'], {
      env: { ...env, AWS_ENDPOINT_URL: aws.endpoint },
    }).finally(() => aws.stop());
    // Only a worker dials the cluster, whose port is closed.
    expect(JSON.parse(stdout).clusters).toMatchObject([{ error: expect.stringContaining('refused') }]);
  });

  test('scans a dump, with no CDK installed', async () => {
    expect(existsSync(at(folder, 'node_modules/aws-cdk-lib'))).toBe(false);
    const dump = join(PROJECT_ROOT, 'test/fixtures/cases/range-changed-1.31.yaml');
    const { status, stdout, stderr } = await svcaudit('scan', dump, '--out', 'reports');
    expect({ status, stdout, stderr }).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('kubernetes-service-ip'),
    });
  });

  test("has the rules' pages, the schemas and the licences", async () => {
    expect(await svcaudit('rules', 'kubernetes-service-ip')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('default/kubernetes'),
    });
    const shipped = (path: string) => readFileSync(at(folder, 'node_modules/svcaudit', path), 'utf8');
    expect(shipped('schemas/report.schema.json')).toContain('schemaVersion');
    expect(shipped('dist/lambda/auditor/THIRD-PARTY-NOTICES.txt')).toMatch(/@aws-sdk\/client-eks [^]*Apache License/);
  });
});

describe('a developer with a Role in one namespace', () => {
  let plane: ControlPlane;
  let PATH: string;
  let developer: string;
  const shell = (command: string, KUBECONFIG = developer) =>
    run('bash', ['-c', command], { ...inFolder('packed'), env: { ...env, PATH, KUBECONFIG, KUBECACHEDIR: plane.dir } });
  const asAdmin = (command: string) => shell(command, plane.kubeconfig());
  const clusterIn = ({ stdout }: { stdout: string }) => JSON.parse(stdout).clusters[0];
  const names = (findings: { object: { namespace: string; name: string } }[]) =>
    findings.map(({ object }) => `${object.namespace}/${object.name}`).sort();
  const oneLine = (text: string) => text.replace(/\s+/g, ' ');

  beforeAll(async () => {
    plane = await startControlPlane();
    await scenarios.healthy(plane);
    await scenarios.endpointsStayEmpty(plane);
    PATH = [at('packed/node_modules/.bin'), await kubernetesPrograms(plane.version), env.PATH].join(delimiter);
    developer = plane.kubeconfig({ token: plane.tokens.nobody });
    const granted = await asAdmin(`set -e; for team in shop monitoring; do
      svcaudit access -n $team | kubectl apply -f -
      kubectl -n $team create rolebinding svcaudit --role svcaudit --user nobody
    done`);
    expect(granted).toMatchObject({ status: 0 });
    await shell('kubectl config set-context --current --namespace monitoring');
    await waitFor('the binding', async () => (await shell('kubectl get services')).status === 0);
  }, 300_000);
  afterAll(() => plane.stop());

  test('is led from a refused scan to -n, in the words that were typed', async () => {
    const refused = await shell('kubectl svcaudit scan');
    expect(refused.status).toBe(3);
    expect(oneLine(refused.stdout)).toContain('"kubectl svcaudit scan -n monitoring"');
    const elsewhere = await shell('svcaudit scan -n apps');
    expect([elsewhere.status, oneLine(elsewhere.stdout)]).toEqual([3, expect.stringContaining('access -n apps')]);
  });

  test('passes a healthy namespace, and is told in one line what was not seen', async () => {
    const { status, stdout } = await shell('kubectl svcaudit --context lab scan -nshop --grace 0s');
    expect(stdout).toMatch(
      /Not checked\n- All but the namespace shop\. Not seen: other namespaces, .*\n\nNo findings in/,
    );
    expect(status).toBe(0);
  });

  test('sees what an admin sees of it, live, through --as and in a snapshot', async () => {
    const scan = 'svcaudit scan --grace 0s -o=json';
    const [own, whole, impersonated, saved] = [
      await shell(`${scan} -n monitoring`),
      await asAdmin(`${scan} -A`),
      await asAdmin(`${scan} -n monitoring --as nobody --as-group staff --as-uid 3`),
      await shell(`set -o pipefail; svcaudit snapshot -n monitoring >own.json && ${scan} -f - <own.json`),
    ].map(clusterIn);
    expect(names(own.findings)).toContain('monitoring/typo');
    expect(names(own.findings)).toEqual(names(whole.findings).filter((name) => name.startsWith('monitoring/')));
    for (const other of [impersonated, saved])
      expect([names(other.findings), other.focus, other.status]).toEqual([names(own.findings), own.focus, 'complete']);
  });

  test('explains a Service by its name, its DNS name and its ClusterIP', async () => {
    const broken = await shell('kubectl svcaudit explain svc/typo');
    expect(broken).toMatchObject({ status: 1, stdout: expect.stringContaining('The chain breaks at: Selector') });
    const { spec } = await plane.api.get(ref('Service', 'shop/cart'));
    for (const name of ['cart.shop.svc.cluster.local', `${spec.clusterIP} -n shop`]) {
      const healthy = await shell(`svcaudit explain ${name}`);
      expect(healthy).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Service shop\/cart[^]*No break/) });
    }
    expect(await shell('svcaudit explain apps/idle')).toMatchObject({ status: 3, stdout: '' });
  });

  test('resolves a mended fault in a store, and nothing that was not asked for', async () => {
    const scan = 'svcaudit scan --grace 0s -o json --out store';
    const before = clusterIn(await asAdmin(scan));
    const ofShop = await shell(`${scan} -n shop`);
    expect([ofShop.status, clusterIn(ofShop).resolved]).toEqual([0, []]);
    expect(names(clusterIn(ofShop).findings)).toEqual(names(before.findings));

    await plane.kubectl(['-n', 'monitoring', 'set', 'selector', 'service', 'typo', 'app=operator']);
    expect(clusterIn(await shell(`${scan} -n monitoring --rule 'target-*'`)).resolved).toEqual([]);
    expect(names(clusterIn(await shell(`${scan} -n monitoring`)).resolved)).toEqual(['monitoring/typo']);
  });

  test('finds a typo with rights to Services and Pods alone, and is never told that all is well', async () => {
    await plane.kubectl(['-n', 'shop', 'create', 'role', 'least', '--verb=list', '--resource=services,pods']);
    await plane.kubectl(['-n', 'shop', 'create', 'rolebinding', 'least', '--role=least', '--user=junior']);
    await waitFor('the binding', async () => (await asAdmin('kubectl -n shop get pods --as junior')).status === 0);
    const scan = () => asAdmin('svcaudit --as junior -n shop scan --grace 0s');
    expect(await scan()).toMatchObject({ status: 3, stdout: expect.stringContaining('svcaudit access -n shop') });
    const { spec } = await plane.api.get(ref('Service', 'shop/cart'));
    const selector = Object.fromEntries(
      Object.entries<string>(spec.selector).map(([key, value]) => [key, `${value}t`]),
    );
    await plane.kubectl(['-n', 'shop', 'patch', 'service', 'cart', '-p', JSON.stringify({ spec: { selector } })]);
    expect(await scan()).toMatchObject({ status: 1, stdout: expect.stringContaining('selector-matches-no-pods') });
  });

  test('has completion in bash, and through kubectl', async () => {
    const typed = 'svcaudit scan --rule=no-re';
    const inBash = await shell(`source <(svcaudit completion bash); COMP_LINE='${typed}' COMP_POINT=${typed.length}
      _svcaudit svcaudit no-re =; echo "\${COMPREPLY[@]}"`);
    expect(inBash.stdout).toBe('no-ready-endpoints\n');
    expect((await shell('kubectl __complete svcaudit expl')).stdout).toBe('explain\n:4\n');
  });
});

describe('the constructs', () => {
  const write = (folder: string, file: string, text: string) => writeFileSync(at(folder, file), text);

  beforeAll(async () => {
    // One app has the oldest peers that the package accepts, and the other those that it is developed with.
    const oldest = Object.entries<string>(manifest.peerDependencies).map(
      ([name, range]) => `${name}@${range.slice(1)}`,
    );
    await install('packed', ...oldest);
    if (!FOLDERS.includes('git')) return;
    for (const peer of Object.keys(manifest.peerDependencies)) symlinkSync(tool(peer), at('git/node_modules', peer));
  });

  test.each([
    ['packed', 'app.cjs', REQUIRES],
    [labSize('packed', 'git'), 'app.mjs', IMPORTS],
  ])('of the %s package synthesize in %s', async (folder, file, imports) => {
    write(folder, file, `${app(imports)}console.log(JSON.stringify(Object.values(Resources)));`);
    const resources = JSON.parse(await output(process.execPath, [file], inFolder(folder)));
    const functions = resources.filter(({ Type }: { Type: string }) => Type === 'AWS::Lambda::Function');
    expect(functions).toHaveLength(4);
  });

  test('load in the Jest tests of a CommonJS app, and bring no client library', async () => {
    write(
      'packed',
      'app.test.js',
      `${app(REQUIRES)}test('app', () => expect(JSON.stringify(Resources)).toContain('nodejs24.x'));`,
    );
    await output(process.execPath, [tool('jest/bin/jest.js'), '--config', '{"transform":{}}'], inFolder('packed'));
    const code = readFileSync(at('packed/node_modules/svcaudit', manifest.main), 'utf8');
    expect(code).not.toMatch(/@aws-sdk|@smithy|@kubernetes/);
  });

  test('have types that check the settings, in both kinds of module', async () => {
    const mistakes = `// @ts-expect-error
new ServiceAuditor(stack, 'A', { notify: { when: 'sometimes' } });
// @ts-expect-error
new ServiceAuditor(stack, 'B', { rules: { 'no-such-rule': 'off' } });
// @ts-expect-error
new ServiceAuditor(stack, 'C', { fanOut: { concurrency: 'many' } });
`;
    for (const file of ['app.cts', 'app.mts']) write('packed', file, app(IMPORTS) + mistakes);
    const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'node16'];
    const checked = await run(
      process.execPath,
      [tool('typescript/bin/tsc'), ...options, 'app.cts', 'app.mts'],
      inFolder('packed'),
    );
    expect(checked).toMatchObject({ status: 0, stdout: '' });
  });
});
