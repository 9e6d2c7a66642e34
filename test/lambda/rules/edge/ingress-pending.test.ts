import { controllerWarning, ingressClass, ingressOf, SERVED } from '../../../support/edge';
import { createdAt, minutesAgo, service } from '../../../support/objects';
import { ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('ingress-pending');
const cart = service('shop/cart');
const door = (options = {}) => ingressOf('shop/door', 'cart', { className: 'main', ...options });
const mode = (type: string) => ({ metadata: { annotations: { 'alb.ingress.kubernetes.io/target-type': type } } });
const alb = ingressClass('main', 'ingress.k8s.aws/alb');
const warned = (reason: string) => controllerWarning('Ingress', 'shop/door', reason);

test.each([
  ['no second sign', [door(), ingressClass('main')], 'quiet'],
  ['no classes at all', [door()], 'quiet'],
  ['only other classes', [door(), ingressClass('other')], 'medium'],
  ['no class and no default', [door({ className: undefined }), ingressClass('other')], 'medium'],
  [
    'a class that a peer is served under',
    [door(), ingressOf('shop/peer', 'cart', { className: 'main', status: SERVED }), ingressClass('other')],
    'low',
  ],
  ["a policy engine's warning", [door(), warned('PolicyViolation')], 'quiet'],
  ["a policy engine's audit", [door(), warned('AuditViolation')], 'quiet'],
  ['an address', [door({ status: SERVED }), warned('FailedDeployModel')], 'quiet'],
  ['a new Ingress', [door({ metadata: createdAt(minutesAgo(1)) }), warned('FailedDeployModel')], 'quiet'],
  ["an ALB's default mode", [door(), alb], 'high'],
  ['an ALB in ip mode', [door(mode('ip')), alb], 'low'],
  [
    'a class with parameters',
    [door(), ingressClass('main', 'ingress.k8s.aws/alb', { parameters: { name: 'p' } })],
    'low',
  ],
])('judges %s', (_name, objects, verdict) => {
  expect(rule.verdict([cart, ...objects])).toBe(verdict);
});

test('quotes the warning', () => {
  expect(rule.finding([cart, door(), warned('FailedDeployModel')])).toMatchObject({
    severity: 'high',
    message: expect.stringContaining('FailedDeployModel: "AccessDenied"'),
  });
});

test("mends the Service's annotation, which overrules the Ingress's", () => {
  expect(rule.finding([service('shop/cart', mode('instance')), door(mode('ip')), alb]).commands).toEqual([
    'kubectl -n shop annotate service cart --overwrite alb.ingress.kubernetes.io/target-type=ip',
  ]);
});

test('in manifests, judges only a mode that is asked for', () => {
  expect(rule.verdict([cart, door(), alb], { origin: 'manifests' })).toBe('quiet');
  expect(rule.verdict([cart, door(mode('instance')), alb], { origin: 'manifests' })).toBe('high');
});

test('says so when it may not read the classes', () => {
  expect(rule.verdict([cart, door()], { without: ['ingressClasses'] })).toBe('skipped');
});
