import { object, service } from '../../support/objects';
import { audit } from '../../support/rules';

const empty = (id: string, metadata = {}) => service(id, { selector: { app: 'none' }, metadata });
const ignoring = (value: string) => ({ annotations: { 'svcaudit.io/ignore': value } });
const RULE = 'selector-matches-no-pods';

function outcome(objects: object[], settings = {}) {
  const { findings, suppressionsUsed } = audit(objects, { settings });
  return { finding: findings.find(({ rule }) => rule === RULE), suppressionsUsed };
}

test.each([
  [{ rule: 'selector-*', cluster: 'pr*', namespace: 'shop', name: 'c?rt' }, true],
  [{ cluster: 'cluster-id' }, true],
  [{ until: '2027-01-15' }, true],
  [{ until: '2027-01-14' }, false],
  [{ rule: 'endpoints-*' }, false],
  [{ cluster: 'dev' }, false],
  [{ namespace: 'sho' }, false],
])('the entry %j suppresses: %s', (entry, suppresses) => {
  const suppress = [
    { name: 'nothing', reason: 'unused' },
    { namespace: 'shop', ...entry, reason: 'known' },
  ];
  const { finding, suppressionsUsed } = outcome([empty('shop/cart')], { suppress });
  expect(finding).toBeDefined();
  expect(finding?.suppressed?.reason).toBe(suppresses ? 'known' : undefined);
  expect(finding?.suppressed?.via).toBe(suppresses ? 'settings' : undefined);
  expect(suppressionsUsed).toEqual(suppresses ? [1] : []);
});

test("an entry's id is a finding's or a problem's, or the start of one", () => {
  const objects = [empty('shop/cart'), empty('shop/till')];
  const { id = '', problem = '' } = outcome(objects).finding ?? {};
  const hiddenBy = (entry: object) =>
    audit(objects, { settings: { suppress: [{ ...entry, reason: 'known' }] } })
      .findings.filter(({ suppressed }) => suppressed)
      .map(({ object }) => object.name);
  for (const given of [id, problem, problem.slice(0, 8)]) expect(hiddenBy({ id: given })).toEqual(['cart']);
  expect(hiddenBy({ id: problem, cluster: 'dev' })).toEqual([]);
  expect(hiddenBy({ id: id.slice(4) })).toEqual([]);
});

test.each([
  ['true', true],
  [`endpoints-stale, ${RULE}`, true],
  ['selector-*', true],
  ['*', true],
  ['*-pods', true],
  ['*matches*', true],
  ['*matches', false],
  ['matches*', false],
  ['selector', false],
  ['sel*pods', false],
  ['endpoints-stale', false],
  ['false', false],
  ['', false],
])('the annotation "%s" suppresses: %s', (value, suppresses) => {
  expect(outcome([empty('shop/cart', ignoring(value))]).finding?.suppressed !== undefined).toBe(suppresses);
});

test("a namespace's annotation covers its objects, unless the settings forbid it", () => {
  const objects = [empty('shop/cart'), object('Namespace', 'shop', { metadata: ignoring('true') })];
  expect(outcome(objects).finding?.suppressed?.reason).toContain('Namespace shop');
  expect(outcome(objects).finding?.suppressed?.via).toBe('annotation');
  expect(outcome(objects, { allowIgnoreAnnotation: false }).finding).toMatchObject({ suppressed: undefined });
});

test('an annotation over the limit suppresses nothing, and the finding says so', () => {
  const under = (length: number, settings = {}) =>
    outcome(
      [empty('shop/cart'), object('Namespace', 'shop', { metadata: ignoring('true'.padEnd(length, ',')) })],
      settings,
    ).finding;
  expect(under(4096)?.suppressed?.via).toBe('annotation');
  expect(under(4096)?.message).not.toContain('not heeded');
  expect(under(4097)).toMatchObject({ id: under(4096)?.id, problem: under(4096)?.problem, suppressed: undefined });
  expect(under(4097)?.message).toContain(
    'svcaudit.io/ignore on Namespace shop is not heeded, since it is over the limit of 4,096 characters.',
  );
  expect(under(4097, { allowIgnoreAnnotation: false })?.message).not.toContain('not heeded');
});

test('settings change a severity, or switch a rule off', () => {
  expect(outcome([empty('shop/cart')], { rules: { [RULE]: 'critical' } }).finding?.severity).toBe('critical');
  expect(outcome([empty('shop/cart')], { rules: { [RULE]: 'off' } }).finding).toBeUndefined();
});
