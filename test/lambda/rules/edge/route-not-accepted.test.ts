import { ACCEPTED, attachedRoute, gateway, listenerStatus, refusal } from '../../../support/edge';
import { type Json, service } from '../../../support/objects';
import { ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('route-not-accepted');
const cart = service('shop/cart');
const main = gateway('shop/main');
const route = (verdict?: Json, parent: Json = { name: 'main' }, ...more: Json[]) =>
  attachedRoute('shop/door', parent, [{ name: 'cart', port: 80 }, ...more], verdict);

test.each([
  ['no status', [main, route()], 'quiet'],
  ['an accepted route', [main, route(ACCEPTED)], 'quiet'],
  ['a refusal', [main, route(refusal('Accepted', 'NotAllowedByListeners'))], 'high'],
  ["an older generation's", [main, route(refusal('Accepted', 'NotAllowedByListeners', 1))], 'quiet'],
  ['a missing parent, once', [route(refusal('Accepted', 'NoMatchingParent'))], 'high'],
  ["a mesh's Service as parent", [route(undefined, { kind: 'Service', group: '', name: 'cart' })], 'quiet'],
  [
    'a missing backend of weight 0',
    [main, route(refusal('ResolvedRefs', 'BackendNotFound'), undefined, { name: 'next', weight: 0 })],
    'low',
  ],
  ['a Gateway', [gateway('shop/main', refusal('Programmed', 'AddressNotAssigned'))], 'high'],
  [
    'a listener',
    [gateway('shop/main', listenerStatus('web', refusal('ResolvedRefs', 'InvalidCertificateRef')))],
    'high',
  ],
])('judges %s', (_name, objects, verdict) => {
  expect(rule.verdict([cart, ...objects])).toBe(verdict);
});

test('asks for a ReferenceGrant where the backend is', () => {
  const refused = route(refusal('ResolvedRefs', 'RefNotPermitted'), undefined, { name: 'pay', namespace: 'bank' });
  expect(rule.finding([cart, main, refused]).steps).toContain('owners of bank create a ReferenceGrant');
});

test.each([
  [[], 'low'],
  [[gateway('shop/other')], 'medium'],
  [[gateway('shop/mains')], 'high'],
])('weighs a parent that manifests lack (%#)', (gateways, verdict) => {
  expect(rule.verdict([cart, route(), ...gateways], { origin: 'manifests' })).toBe(verdict);
});

test('takes no parent for missing when Gateways were refused', () => {
  expect(rule.verdict([cart, route()], { without: ['gateways'] })).toBe('skipped');
});
