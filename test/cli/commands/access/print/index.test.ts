import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, parseAllDocuments } from 'yaml';
import { rightsBeyond } from '../../../../../cli/commands/access/grant/rights';
import { policyRules } from '../../../../../cli/commands/access/manifest';
import { parseSettings } from '../../../../../lambda/settings';
import { isResourceInput, RESOURCES } from '../../../../../lambda/inputs';
import { policyRulesFor } from '../../../../../lambda/inputs/rbac';
import { wantedInputs } from '../../../../../lambda/engine/enabled-rules';
import { svcaudit } from '../../../../support/cli';

const folder = mkdtempSync(join(tmpdir(), 'svcaudit-'));
const config = ['--config', join(folder, 'svcaudit.yaml')];
writeFileSync(
  join(folder, 'svcaudit.yaml'),
  'discovery: { roleName: tools/reader }\nrules: { webhook-backend-down: off }',
);
afterAll(() => rmSync(folder, { recursive: true }));

const print = async (...args: string[]) => (await svcaudit(['access', ...args])).stdout;
const objectsIn = (yaml: string) => parseAllDocuments(yaml).map((document) => document.toJS());

test('the YAML is a ClusterRole with just what an audit reads, and its binding', async () => {
  const [role, binding, ...rest] = objectsIn(await print());
  const needed = policyRulesFor(wantedInputs(parseSettings({})));
  expect([rightsBeyond(role.rules, needed), rightsBeyond(needed, role.rules), rest]).toEqual([[], [], []]);
  expect(binding).toMatchObject({
    roleRef: { name: role.metadata.name },
    subjects: [{ kind: 'Group', name: 'svcaudit' }],
  });
});

test("a team's Role lists every namespaced kind that an audit reads, and gets only its namespace", async () => {
  const [role, ...rest] = objectsIn(await print('-n', 'shop'));
  const inputs = wantedInputs(parseSettings({})).filter(
    (input) => isResourceInput(input) && RESOURCES[input].scope === 'namespaced',
  );
  const needed = [...policyRulesFor(inputs), { apiGroups: [''], resources: ['namespaces'], verbs: ['get'] }];
  expect([rightsBeyond(role.rules, needed), rightsBeyond(needed, role.rules), rest]).toEqual([[], [], []]);
  expect(role.rules.flatMap(({ resources }: { resources: string[] }) => resources)).toEqual(
    expect.arrayContaining(['gateways', 'virtualservices', 'servicemonitors', 'targetgroupbindings']),
  );
});

test('the objects are the same whatever the settings', async () => {
  expect(objectsIn(await print(...config))).toEqual(objectsIn(await print()));
});

test('its comments give the access entry, the mapping, and what the view policy loses', async () => {
  const yaml = await print();
  expect(yaml).toMatch(/^# +aws eks create-access-entry .* --kubernetes-groups svcaudit$/m);
  expect(yaml).toMatch(/^# +- rolearn: /m);
  expect(yaml).toMatch(/^# Skipped: .*webhook-backend-down/m);
  expect(yaml).not.toContain('AdminView');
});

test.each(['yaml', 'terraform', 'cloudformation'])(
  'the %s file names the member role of the settings',
  async (format) => {
    expect(await print('--format', format)).toContain('svcaudit-member');
    expect(await print('--format', format, ...config)).toContain('tools/reader');
  },
);

test('the module has every right of the ClusterRole, or else the view policy', async () => {
  const module = await print('--format', 'terraform');
  const rules = [...module.matchAll(/rule \{([^}]*)\}/g)].map(([, body = '']) =>
    Object.fromEntries(
      [...body.matchAll(/(\w+) += (.*)/g)].map(([, name = '', value = '']) => [
        name.replace('_urls', 'URLs').replace(/_(.)/, (_, letter) => letter.toUpperCase()),
        JSON.parse(value),
      ]),
    ),
  );
  expect(rules).toEqual(policyRules());
  expect(module).not.toContain('AmazonEKSViewPolicy');
  const withPolicy = await print('--format', 'terraform', '--view-policy');
  expect([
    withPolicy.includes('aws_eks_access_policy_association'),
    withPolicy.includes('kubernetes_cluster_role'),
  ]).toEqual([true, false]);
});

test('the template has an entry in the group, with a policy only if that is asked for', async () => {
  const entryOf = async (...args: string[]) =>
    parse(await print('--format', 'cloudformation', ...args)).Resources.AccessEntry.Properties;
  expect(await entryOf()).toMatchObject({ KubernetesGroups: ['svcaudit'] });
  expect(await entryOf()).not.toHaveProperty('AccessPolicies');
  expect((await entryOf('--view-policy')).AccessPolicies).toMatchObject([{ AccessScope: { Type: 'cluster' } }]);
});
