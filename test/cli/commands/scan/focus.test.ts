import { svcaudit } from '../../../support/cli';
import { type Json, pod, service } from '../../../support/objects';
import { useStoredNights } from '../../../support/stored-nights';

const { folder } = useStoredNights();

function application(id: string, app: string): Json[] {
  const made = service(id, { selector: { app } });
  return [
    { ...made, metadata: { ...made.metadata, labels: { part: made.metadata.name } } },
    pod(`${id}-0`, { app: made.metadata.name }),
  ];
}
const BROKEN = [
  ...application('shop/cart', 'catr'),
  ...application('shop/search', 'saerch'),
  ...application('ledger/books', 'boosk'),
];
const MENDED = ['shop/cart', 'shop/search', 'ledger/books'].flatMap((id) => application(id, id.replace(/.*\//, '')));

const scan = (items: Json[], ...args: string[]) =>
  svcaudit(['scan', '-', ...args], { stdin: JSON.stringify({ kind: 'List', items }) });
async function namesIn(list: 'findings' | 'resolved', items: Json[], ...args: string[]) {
  const { clusters } = JSON.parse((await scan(items, '-ojson', ...args)).stdout);
  return clusters[0][list].map(({ object }: Json) => object.name).sort();
}

test.each([
  ['-n shop', ['cart', 'search']],
  ['-l part!=cart', ['books', 'search']],
  ['-n shop -l part!=cart', ['search']],
  ['--rule selector-*', ['books', 'cart', 'search']],
  ['--rule no-ready-endpoints,target-* --rule endpoint-controller-stalled', []],
])('%s reports only that', async (flags, names) => {
  expect(await namesIn('findings', BROKEN, ...flags.split(' '))).toEqual(names);
});

test.each([
  ['-n shop', ['cart', 'search']],
  ['-l part=cart', []],
  ['--rule no-ready-endpoints', []],
])('%s resolves nothing else in a store, and fails for nothing else', async (flags, names) => {
  await scan(BROKEN, '--out', folder());
  expect(await namesIn('resolved', MENDED, '--out', folder(), ...flags.split(' '))).toEqual(names);
  const again = await scan(MENDED, '--out', folder(), ...flags.split(' '));
  expect([again.status, again.stdout]).toEqual([0, expect.not.stringMatching(/books|all clear/i)]);
  expect(await namesIn('resolved', MENDED, '--out', folder())).toContain('books');
});

test.each([
  ['-n shpo', 'nothing that was read is in the namespace "shpo"; did you mean "shop"?'],
  ['-n shop -l part=books', 'no object in shop matches the selector part=books'],
  ['--rule no-ready-endpoint', 'did you mean "no-ready-endpoints"?'],
  ['--rule sibling-differs', 'switched off'],
])('%s is a wrong call, and not a pass', async (flags, message) => {
  expect(await scan(BROKEN, ...flags.split(' '))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('manifests without a namespace are in that of -n, as kubectl would apply them', async () => {
  const stdin =
    'apiVersion: v1\nkind: Service\nmetadata: { name: db }\nspec: { type: ExternalName, externalName: 192.0.2.1 }';
  const { clusters } = JSON.parse((await svcaudit(['scan', '-f', '-', '-n', 'shop', '-ojson'], { stdin })).stdout);
  expect(clusters[0].findings).toMatchObject([{ object: { namespace: 'shop', name: 'db' } }]);
  expect(clusters[0].focus.unseen).toEqual([]);
});
