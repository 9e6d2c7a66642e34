import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { run, tempDir, waitFor } from './support';

const evaluate = (script: string) => ['--import', 'tsx', '--input-type=module', '--eval', script];

test('servers and their folders go when the test process is killed', async () => {
  const script = `
    import { tempDir } from './test/lab/support/processes';
    import { startEtcd } from './test/lab/support/servers';
    const { path } = tempDir();
    console.log(JSON.stringify({ path, url: (await startEtcd(path)).url }));`;
  const owner = spawn(process.execPath, evaluate(script), { stdio: ['ignore', 'pipe', 'inherit'] });
  const { path, url } = JSON.parse(String(await once(owner.stdout, 'data')));
  const isServing = () => fetch(`${url}/health`).then(Boolean, () => false);
  const wasServing = await isServing();

  owner.kill('SIGKILL');
  expect(wasServing).toBe(true);
  await waitFor('etcd and its folder to go', async () => !(await isServing()) && !existsSync(path));
});

describe('installing', () => {
  // A copy of the harness, whose .lab is empty and whose installer only notes that it was called.
  const project = tempDir();
  const at = (path: string) => join(project.path, path);
  const install = (PATH: string) =>
    run(process.execPath, evaluate(`import { tool } from './test/lab/support/install'; await tool('etcd');`), {
      cwd: project.path,
      env: { PATH },
    });

  beforeAll(() => {
    cpSync('test/lab/support', at('test/lab/support'), { recursive: true });
    cpSync('package.json', at('package.json'));
    symlinkSync(resolve('node_modules'), at('node_modules'));
    mkdirSync(at('bin'));
    writeFileSync(at('bin/mamba'), '#!/bin/sh\necho "$@" >> calls; /bin/mkdir -p .lab/etcd\n', { mode: 0o755 });
  });
  afterAll(() => project.remove());

  test('fails without an installer, and names those that would do', async () => {
    expect(await install(at('nowhere'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('none of micromamba, mamba and conda'),
    });
  });

  test('redoes an unfinished install once, however many ask', async () => {
    mkdirSync(at('.lab/etcd/half-written'), { recursive: true });
    const results = await Promise.all([install(at('bin')), install(at('bin'))]);
    expect(results).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect(existsSync(at('.lab/etcd/half-written'))).toBe(false);
    expect(readFileSync(at('calls'), 'utf8')).toMatch(
      /^create .* --override-channels -c conda-forge --prefix \S+ etcd=\S+\n$/,
    );
  });
});
