import { ingress, object, service } from '../../../support/objects';
import { ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('route-backend-missing');
const cart = service('shop/cart');
const route = (kind: string, reference: object) =>
  object(kind, 'shop/front', { spec: { rules: [{ backendRefs: [{ name: 'cart', port: 80, ...reference }] }] } });

test.each([
  ['a look-alike name', ingress('shop/front', 'carts'), '/backend/service/name","value":"cart"'],
  ["the Pods' port", ingress('shop/front', 'cart', { number: 8080 }), '/backend/service/port","value":{"number":80}'],
  ["a Gateway route's port", route('HTTPRoute', { port: 8080 }), '/backendRefs/0/port","value":80'],
])('corrects %s', (_name, broken, patch) => {
  expect(rule.finding([cart, broken]).commands[0]).toContain(patch);
});

test.each([
  ['a port by name', [ingress('shop/front', 'cart', { name: 'http' })], 'quiet'],
  [
    'an ExternalName with no ports',
    [ingress('shop/front', 'db'), service('shop/db', { type: 'ExternalName', ports: [] })],
    'quiet',
  ],
  ['a use-annotation backend', [ingress('shop/front', 'to-https', { name: 'use-annotation' })], 'quiet'],
  [
    'a resource backend',
    [object('Ingress', 'shop/front', { spec: { defaultBackend: { resource: { name: 'bucket' } } } })],
    'quiet',
  ],
  ['a backend of another kind', [route('HTTPRoute', { kind: 'ServiceImport', name: 'remote' })], 'quiet'],
  ['a Service in the wrong namespace', [route('GRPCRoute', { namespace: 'other' })], 'high'],
])('judges %s', (_name, objects, verdict) => {
  expect(rule.verdict([cart, ...objects])).toBe(verdict);
});

test('says nothing of a namespace that the files do not cover', () => {
  const inputs = { services: { state: 'read' as const, items: [], namespaces: ['shop'] } };
  expect(rule.verdict([route('HTTPRoute', { namespace: 'other' })], { origin: 'files', inputs })).toBe('skipped');
});

test.each([
  ['noService', ingress('shop/front', 'payments'), 'payments'],
  ['noPort', ingress('shop/front', 'cart', { number: 8080 }), 'cart'],
])('says %s, and relates only that backend', (variant, broken, name) => {
  expect(rule.finding([cart, broken])).toMatchObject({
    variant,
    related: [{ kind: 'Service', namespace: 'shop', name }],
  });
});

test.each([
  ['nginx', undefined, 8080, 'low'],
  ['public', 'k8s.io/ingress-nginx', 8080, 'low'],
  ['nginx', 'nginx.org/ingress-controller', 8080, 'high'],
  ['alb', undefined, 8080, 'high'],
  ['nginx', undefined, 9090, 'high'],
])("weighs a port that is not the Service's, in the class %s of %s: %d", (name, controller, number, verdict) => {
  const front = ingress('shop/front', 'cart', { number });
  const classes = controller ? [object('IngressClass', name, { spec: { controller } })] : [];
  expect(rule.verdict([cart, ...classes, { ...front, spec: { ...front.spec, ingressClassName: name } }])).toBe(verdict);
});
