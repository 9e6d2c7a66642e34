import fc from 'fast-check';
import { KINDS, type RawObject } from '../../../lambda/inputs';
import { isEqualData } from '../../../lambda/inputs/equal-data';

const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(undefined, null, 0, '', '0'),
    fc.array(tie('data'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom('0', 'a'), tie('data'), { noNullPrototype: true }),
  ),
}));

test('data is equal to its copy, and to nothing that differs', () => {
  fc.assert(
    fc.property(data, data, (a, b) => {
      expect(isEqualData(a, structuredClone(a))).toBe(true);
      if (isEqualData(a, b)) expect(a).toStrictEqual(b);
    }),
    { seed: 6443, numRuns: 1000 },
  );
});

test('Pods in a row share what is equal, and keep what is not', () => {
  const [first, second, third] = ['web', 'web', 'db'].map((app) => {
    const spec = { containers: [{ ports: [{ containerPort: 80 }] }] };
    return KINDS.pods.project({ metadata: { name: app, labels: { app } }, spec } as RawObject);
  });
  expect(second?.labels).toBe(first?.labels);
  expect(third?.labels).toEqual({ app: 'db' });
  expect(third?.ports).toBe(first?.ports);
});
