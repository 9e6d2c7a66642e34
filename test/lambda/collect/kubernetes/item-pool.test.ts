import fc from 'fast-check';
import { ItemPool } from '../../../../lambda/collect/kubernetes/item-pool';
import { type Endpoints, type EndpointSlice, KINDS } from '../../../../lambda/inputs';

type Input = 'pods' | 'endpoints' | 'endpointSlices';

function itemOf(input: Input, { name = 'web-0', uid = 'one', ip = '10.0.0.1' } = {}) {
  const targetRef = { kind: 'Pod', namespace: 'shop', name, uid };
  const metadata = { name: 'web', namespace: 'shop', uid: input };
  const raw = {
    pods: { metadata: targetRef, status: { podIP: ip } },
    endpoints: { metadata, subsets: [{ addresses: [{ ip, targetRef }] }] },
    endpointSlices: { metadata, endpoints: [{ addresses: [ip], targetRef }] },
  }[input];
  const item = KINDS[input].project(raw);
  if (!item) throw new Error(`${input} kept nothing`);
  return item;
}

test('items stay what they were, in any order, though they disagree about a Pod', () => {
  const listed = fc.tuple(
    fc.constantFrom<Input>('pods', 'endpoints', 'endpointSlices'),
    fc.record({
      name: fc.constantFrom('web-0', 'web-1'),
      uid: fc.constantFrom('one', 'two', ''),
      ip: fc.constantFrom('10.0.0.1', '10.0.0.2', ''),
    }),
  );
  fc.assert(
    fc.property(fc.array(listed), fc.array(listed), (before, now) => {
      const pool = new ItemPool(before.map(([input, pod]) => itemOf(input, pod)));
      const pooled = now.map(([input, pod]) => pool.add(input, itemOf(input, pod)));
      expect(pooled).toEqual(now.map(([input, pod]) => itemOf(input, pod)));
    }),
    { seed: 6443, numRuns: 200 },
  );
});

test('the Endpoints and a slice share their reference to a Pod', () => {
  const pool = new ItemPool();
  pool.add('pods', itemOf('pods'));
  const { subsets } = pool.add('endpoints', itemOf('endpoints')) as Endpoints;
  const { endpoints } = pool.add('endpointSlices', itemOf('endpointSlices')) as EndpointSlice;
  expect(endpoints[0]?.target).toMatchObject({ name: 'web-0' });
  expect(endpoints[0]?.target).toBe(subsets[0]?.endpoints[0]?.target);
});

test('a second reading keeps no copy of what has not changed', () => {
  const first = itemOf('pods');
  expect(new ItemPool([first]).add('pods', itemOf('pods'))).toBe(first);
});
