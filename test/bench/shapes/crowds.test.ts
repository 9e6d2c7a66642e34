import { CROWD_SHAPES } from '../../../bench/shapes/crowds';
import { clustersOf, type Shape, VERSION } from '../../../bench/shapes/shape';
import { auditSnapshot } from '../../../lambda/run/audit-cluster';
import { parseSettings } from '../../../lambda/settings';
import { snapshotOf } from '../../support/rules';

/** How often an audit reads a field of any object. Unlike its time, that is the same on every machine. */
function readsIn(shape: Shape, size: number) {
  const snapshot = snapshotOf(clustersOf(shape, size).flat(), { version: VERSION, ...shape.saved?.(size) });
  let reads = 0;
  const counting: ProxyHandler<object> = { get: (item, field) => (reads++, Reflect.get(item, field)) };
  for (const input of Object.values(snapshot.inputs)) {
    if (input.state === 'read') Object.assign(input, { items: input.items.map((item) => new Proxy(item, counting)) });
  }
  auditSnapshot({ id: 'prod', name: 'prod' }, snapshot, parseSettings({}));
  return reads;
}

test.each(Object.entries(CROWD_SHAPES))('%s: three times the objects are read three times as often', (_, shape) => {
  expect(readsIn(shape, 60) / readsIn(shape, 20)).toBeLessThan(3.1);
});
