import { controllerWarning, ingressOf, SERVED } from '../../../support/edge';
import { minutesAgo, service } from '../../../support/objects';
import { ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('load-balancer-failing');
const cart = (metadata = {}) => service('shop/cart', { type: 'LoadBalancer', status: SERVED, metadata });
const warned = (reason: string, rest = {}) => controllerWarning('Service', 'shop/cart', reason, rest);
const deleted = (minutes: number) => ({
  deletionTimestamp: minutesAgo(minutes),
  finalizers: ['service.k8s.aws/resources'],
});

test.each([
  ['a failure that recurs', [cart(), warned('FailedDeployModel')], 'high'],
  [
    "an Ingress's",
    [ingressOf('shop/door', 'cart', { status: SERVED }), controllerWarning('Ingress', 'shop/door', 'FailedBuildModel')],
    'high',
  ],
  ['one warning', [cart(), warned('FailedDeployModel', { count: 1 })], 'quiet'],
  ['a failure that has stopped', [cart(), warned('FailedDeployModel', { lastTimestamp: minutesAgo(40) })], 'quiet'],
  ['a warning about endpoints', [cart(), warned('FailedToUpdateEndpointSlices')], 'quiet'],
  ["a policy engine's refusals of an edit", [cart(), warned('FailedAdmission')], 'quiet'],
  ['a deletion that is held', [cart(deleted(120))], 'medium'],
  ['a deletion within grace', [cart(deleted(1))], 'quiet'],
])('judges %s', (_name, objects, verdict) => {
  expect(rule.verdict(objects)).toBe(verdict);
});

test.each([
  [59, 'quiet'],
  [40, 'high'],
])('in a dump, judges warnings from 60 until %d minutes ago', (minutes, verdict) => {
  const warning = warned('FailedDeployModel', { lastTimestamp: minutesAgo(minutes) });
  expect(rule.verdict([cart(), warning], { origin: 'files' })).toBe(verdict);
});

test('names the finalizer, and prints no command that removes it', () => {
  expect(rule.finding([cart(deleted(120))])).toMatchObject({
    message: expect.stringContaining('service.k8s.aws/resources'),
    commands: ['kubectl -n shop describe service cart'],
  });
});

test('says so when it may not read events', () => {
  expect(rule.verdict([cart()], { without: ['serviceEvents'] })).toBe('skipped');
});
