import { readFileSync } from 'node:fs';
import { parseDocument, visit } from 'yaml';
import { memberRoleTemplate } from '../../../lambda/settings/member-role-template';

test('templates/member-role.yaml is current; if this fails, run "npm run templates"', () => {
  expect(readFileSync('templates/member-role.yaml', 'utf8')).toBe(memberRoleTemplate());
});

test('no key with a colon is in flow style, where CloudFormation may refuse it', () => {
  const keys = { block: [] as string[], flow: [] as string[] };
  visit(parseDocument(memberRoleTemplate()), {
    Map(_key, { flow, items }) {
      keys[flow ? 'flow' : 'block'].push(...items.map(({ key }) => String(key)).filter((key) => key.includes(':')));
    },
  });
  expect(keys).toEqual({ block: expect.arrayContaining(['sts:ExternalId', 'Fn::If']), flow: [] });
});
