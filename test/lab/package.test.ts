// The package as its users get it. Only this file reaches the npm registry, for what the local cache lacks.
import { cpSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { labSize, output, PROJECT_ROOT, run, tempDir } from './support';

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
