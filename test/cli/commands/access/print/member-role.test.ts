import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';
import { svcaudit } from '../../../../support/cli';
import type { Json } from '../../../../support/objects';

const folder = mkdtempSync(join(tmpdir(), 'svcaudit-'));
const config = ['--config', join(folder, 'svcaudit.yaml')];
writeFileSync(
  join(folder, 'svcaudit.yaml'),
  'discovery: { roleName: tools/reader, externalId: word }\ninspect: { nodeUserData: true }',
);
afterAll(() => rmSync(folder, { recursive: true }));

const print = async (format: string, ...args: string[]) =>
  (await svcaudit(['access', '--member-role', '--format', format, ...args])).stdout;

const plainly = (resource: string) => resource.replace(/\$\{.*?\}/g, '_');

const rightsInTemplate = (yaml: string): string[] =>
  parse(yaml).Resources.Role.Properties.Policies[0].PolicyDocument.Statement.flatMap(({ Action, Resource }: Json) =>
    [Action].flat().map((action) => `${action} ${plainly(Resource['Fn::Sub'] ?? Resource)}`),
  );

const rightsInModule = (module: string) =>
  [...module.matchAll(/actions += (.*)\n +resources = \["(.*)"\]/g)].flatMap(([, actions = '', resource = '']) =>
    JSON.parse(actions).map((action: string) => `${action} ${plainly(resource)}`),
  );

test('without settings, the template is the shipped one', async () => {
  expect(await print('cloudformation')).toBe(readFileSync('templates/member-role.yaml', 'utf8'));
});

test.each([[[]], [config]])('the module grants what the template does, with %j', async (args) => {
  const rights = rightsInModule(await print('terraform', ...args));
  expect(rights).toEqual(rightsInTemplate(await print('cloudformation', ...args)));
  expect(rights).toEqual(
    expect.arrayContaining(['elasticloadbalancing:DescribeTargetHealth *', 'eks:DescribeAddon arn:_:eks:*:_:addon/*']),
  );
});

test.each(['yaml', 'cloudformation', 'terraform'])(
  'the %s file may read user data only with the setting',
  async (format) => {
    expect(await print(format)).not.toContain('DescribeInstance');
    expect(await print(format, ...config)).toMatch(/ec2:DescribeInstanceAttribute[^]*:instance\/\*/);
  },
);

test("both take the role's name, path and external id from the settings", async () => {
  expect(await print('terraform', ...config)).toMatch(/default += "word"[^]*name += "reader"\n +path += "\/tools\/"/);
  expect(parse(await print('cloudformation', ...config)).Parameters).toMatchObject({
    RoleName: { Default: 'reader' },
    RolePath: { Default: '/tools/' },
    ExternalId: { Default: 'word' },
  });
});
