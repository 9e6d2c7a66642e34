import { enabledRules } from '../../../lambda/engine/enabled-rules';
import { isNewInput, RESOURCE_INPUTS } from '../../../lambda/inputs';
import { compareCluster } from '../../../lambda/report/history/compare';
import { parseSettings } from '../../../lambda/settings';
import { dateOf } from '../../support/audits';
import { attachedRoute, controllerWarning, gateway, ingressClass, ingressOf, SERVED } from '../../support/edge';
import { type Json, object, pod, service } from '../../support/objects';
import { audit, type Scene } from '../../support/rules';

const settings = parseSettings({});
const cart = [service('shop/cart', { selector: { app: 'cart' } }), pod('shop/cart-1', { app: 'cart', version: 'v1' })];

/** The rules whose findings the second of two nights resolves. */
function resolved(first: Json[], second: Json[], scenes: [Scene, Scene]) {
  const rules = enabledRules(settings);
  const before = compareCluster(audit([...cart, ...first], scenes[0]), undefined, settings, rules, dateOf(1));
  const after = compareCluster(audit([...cart, ...second], scenes[1]), before, settings, rules, dateOf(2));
  return after.resolved.map(({ rule }) => rule);
}

describe('with the released ClusterRole, beside Istio and Gateway API', () => {
  const released = {
    serviceCidr: '10.96.0.0/12',
    without: RESOURCE_INPUTS.filter((input) => isNewInput(input) && input !== 'ingressEvents'),
  };
  const routesTo = (name: string) => [
    gateway('shop/main'),
    ingressOf('shop/door', name),
    attachedRoute('shop/door', { name: 'main' }, [{ name, port: 80 }]),
  ];

  test('the cluster is complete', () => {
    expect(audit([...cart, ...routesTo('gone')], released).status).toBe('complete');
  });

  test('a broken route is found, and resolved', () => {
    expect(resolved(routesTo('gone'), routesTo('cart'), [released, released])).toEqual([
      'route-backend-missing',
      'route-backend-missing',
    ]);
  });
});

const split = (version: string) => [
  object('VirtualService', 'shop/split', {
    spec: { http: [{ route: [{ destination: { host: 'cart', subset: 'live' } }] }] },
  }),
  object('DestinationRule', 'shop/cart', { spec: { host: 'cart', subsets: [{ name: 'live', labels: { version } }] } }),
];
const served = ingressOf('shop/door', 'cart', { status: SERVED });
const classed = (className: string) => [ingressClass('proxy'), ingressOf('shop/door', 'cart', { className })];

test.each([
  ['ingress-pending', 'ingressClasses', classed('retired'), classed('proxy')],
  [
    'load-balancer-failing',
    'ingressEvents',
    [served, controllerWarning('Ingress', 'shop/door', 'FailedDeployModel')],
    [served],
  ],
  ['route-backend-missing', 'pods', split('v2'), split('v1')],
  ['route-backend-missing', 'destinationRules', split('v2'), split('v1')],
] as const)('%s is resolved only by a night that read %s', (rule, input, broken, mended) => {
  expect(resolved([...broken], [...mended], [{}, {}])).toEqual([rule]);
  expect(resolved([...broken], [...broken], [{}, { without: [input] }])).toEqual([]);
});
