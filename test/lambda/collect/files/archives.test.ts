import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deploymentYaml, folderWith, scanFolder, serviceYaml } from '../../../support/repository';

const FILES = {
  'bundle/service.yaml': serviceYaml({ target: 'htp' }),
  'bundle/apps/web.yaml': deploymentYaml(),
  'bundle/apps/._web.yaml': '\0\0',
  'bundle/web.log': 'started\n'.repeat(50_000),
};

function packed(files: Record<string, string>, name = 'bundle.tar.gz') {
  const archive = join(folderWith({}), name);
  execFileSync('tar', ['--auto-compress', '-cf', archive, '-C', folderWith(files), '.']);
  return archive;
}

test.each(['bundle.tar.gz', 'bundle.tgz', 'bundle.tar'])('%s is read as a folder', async (name) => {
  const { found, status, stderr } = await scanFolder(packed(FILES, name));
  expect([status, found]).toEqual([1, ['high target-port-unresolved bundle/service.yaml:1']]);
  expect(stderr).toContain('Passed over 1 file with no Kubernetes YAML or JSON: bundle/web.log');
});

test('--exclude leaves out a folder in it', async () => {
  const { found } = await scanFolder(packed(FILES), ['--exclude', 'apps']);
  expect(found).toEqual([expect.stringMatching(/^low selector-matches-no-pods/)]);
});

test('one that needs rendering is refused', async () => {
  const { status, stderr } = await scanFolder(packed({ ...FILES, 'bundle/kustomization.yaml': '' }));
  expect([status, stderr]).toEqual([2, expect.stringContaining('holds a chart or a kustomization; unpack it')]);
});

test.each([
  ['a cut gzip', 'bundle.tar.gz', (bytes: Buffer) => bytes.subarray(0, -300), 'the gzip data is cut short'],
  ['a cut tar', 'bundle.tar', (bytes: Buffer) => bytes.subarray(0, 200_000), 'is not a whole tar archive'],
  ['other text', 'bundle.tar', () => 'not found\n'.repeat(100), 'is not a whole tar archive'],
])('%s is refused', async (_, name, damage, message) => {
  const archive = packed(FILES, name);
  writeFileSync(archive, damage(readFileSync(archive)));
  const { status, stderr } = await scanFolder(archive);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`${name}: ${message}`)]);
});
