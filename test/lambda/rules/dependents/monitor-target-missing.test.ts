import { monitor } from '../../../support/edge';
import { service } from '../../../support/objects';
import { ruleUnderTest } from '../../../support/rules';

const rule = ruleUnderTest('monitor-target-missing');
const labels = { app: 'cart' };
const cart = service('shop/cart', { metadata: { labels } });

test.each([
  ['its port', monitor('shop/watch', labels, ['http']), 'quiet'],
  ['one port of several', monitor('shop/watch', labels, ['http', 'sidecar']), 'quiet'],
  ['an endpoint without a port', monitor('shop/watch', labels, ['metrics', undefined]), 'quiet'],
  ['a pattern', monitor('shop/watch', labels, ['metrics|http']), 'quiet'],
  ['nothing selected', monitor('other/watch', labels, ['metrics']), 'quiet'],
  ['every namespace', monitor('other/watch', labels, ['metrics'], { namespaceSelector: { any: true } }), 'medium'],
  [
    'a named namespace',
    monitor('other/watch', labels, ['80'], { namespaceSelector: { matchNames: ['shop'] } }),
    'medium',
  ],
])('judges %s', (_name, watch, verdict) => {
  expect(rule.verdict([cart, watch])).toBe(verdict);
});

test('does not judge a Service that leaves its ports to hand-written endpoints', () => {
  const outside = service('shop/cart', { metadata: { labels }, ports: [], ips: ['None'] });
  expect(rule.verdict([outside, monitor('shop/watch', labels, ['metrics'])])).toBe('quiet');
});

test('offers the one port that there is', () => {
  expect(rule.finding([cart, monitor('shop/watch', labels, ['metrics'])]).commands[0]).toContain(
    '/spec/endpoints/0/port","value":"http"',
  );
});
