import { svcaudit } from '../../../support/cli';
import { pod, service } from '../../../support/objects';

const items = [
  service('shop/cart', { ips: ['10.96.0.7', 'fd00::7'] }),
  ...['shop/web', 'ledger/web', 'services/web'].map((id, nth) => service(id, { ips: [`10.96.1.${nth + 1}`] })),
  pod('shop/front-0', {}),
  pod('ledger/front-0', {}),
];
const explain = (line: string) =>
  svcaudit(['explain', ...line.split(' '), '-f', '-', '-ojson'], { stdin: JSON.stringify({ kind: 'List', items }) });

test.each([
  ...['cart', 'svc/cart', 'service/cart', 'services/cart', 'svc cart', 'shop/cart -n ledger', 'cart -A -n ledger'],
  ...['cart.shop', 'cart.shop.svc', 'Cart.shop.svc.cluster.local.', 'cart-0.cart.shop.svc.example.org'],
  ...['cart:80', 'http://cart.shop:80/health', '10.96.0.7', '10.96.0.7:80', 'fd00:0::7', '[fd00::7]:80'],
])('%s is shop/cart', async (line) => {
  expect(JSON.parse((await explain(line)).stdout).service).toMatchObject({ namespace: 'shop', name: 'cart' });
});

test.each([
  ['svc/web -n ledger', 'ledger'],
  ['services/web', 'services'],
])('%s is in %s', async (line, namespace) => {
  expect(JSON.parse((await explain(line)).stdout).service.namespace).toBe(namespace);
});

test.each([
  ['cart --client front-0', 'shop'],
  ['shop/cart --client pod/front-0 -n ledger', 'ledger'],
])('the client of %s is in %s', async (line, namespace) => {
  expect(JSON.parse((await explain(line)).stdout).client.namespace).toBe(namespace);
});

test.each([
  ['web', 'web may be ledger/web, services/web and shop/web'],
  ['carts', 'there is no Service carts; did you mean "cart"?'],
  ['cart -n ledger', 'there is no Service ledger/cart'],
  ['10.96.0.8', 'no Service has the ClusterIP 10.96.0.8'],
  ['deploy/cart -n shop', 'is of another kind; give one as svc/NAME'],
  ['ingress/cart', 'Service ingress/cart'],
  ['pod cart', 'explain follows one Service'],
  ['a.b.example.com', 'names no Service'],
])('%s is a wrong call', async (line, message) => {
  expect(await explain(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test('a manifest without a namespace is in that of -n', async () => {
  const stdin = 'apiVersion: v1\nkind: Service\nmetadata: { name: db }\nspec: { ports: [{ port: 80 }] }';
  const { stdout } = await svcaudit(['explain', 'db', '-n', 'shop', '-f', '-', '-ojson'], { stdin });
  expect(JSON.parse(stdout).service).toMatchObject({ namespace: 'shop', name: 'db' });
});
