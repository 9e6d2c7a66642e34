import { parseLabelSelector } from '../../../cli/kubectl/label-selector';
import { matchesLabelSelector } from '../../../lambda/analysis/workloads/labels';

test.each([
  ['app=cart', true],
  ['app==cart, example.com/tier = web', true],
  ['app=cart,team', false],
  ['app!=cart', false],
  ['team!=a', true],
  ['!team,app', true],
  ['app in (web, cart),example.com/tier notin (db,cache)', true],
  ['app notin (web,cart)', false],
  ['app=', false],
])('%s', (text, matches) => {
  expect(matchesLabelSelector(parseLabelSelector(text), { app: 'cart', 'example.com/tier': 'web' })).toBe(matches);
});

test.each(['app=cart,', 'app:cart', 'app in cart', '=cart', 'app=a b'])('%s is refused', (text) => {
  expect(() => parseLabelSelector(text)).toThrow('--selector');
});
