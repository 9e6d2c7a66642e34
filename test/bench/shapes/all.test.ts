import { SHAPES } from '../../../bench/shapes/all';
import { clustersOf, healthy, VERSION } from '../../../bench/shapes/shape';
import { compareSiblings } from '../../../lambda/engine/siblings';
import { parseSettings } from '../../../lambda/settings';
import { night } from '../../support/audits';
import { audit } from '../../support/rules';
import { sibling, SIBLINGS } from '../../support/siblings';

const SIZE = 28;

test.each(SHAPES)('the shape $name makes its rule fire on everything', (shape) => {
  const clusters = clustersOf(shape, SIZE);
  const scene = { version: shape.version ?? VERSION, noNodes: true, ...shape.saved?.(SIZE) };
  const audits = clusters.map((objects, nth) => (shape.siblings ? sibling(`c${nth}`, objects) : audit(objects, scene)));
  const [own] = compareSiblings(night(1, audits), parseSettings(SIBLINGS)).audit.clusters;
  const findings = own?.findings.filter(({ rule }) => rule === shape.rule);
  expect(findings?.length).toBeGreaterThanOrEqual(shape.findings?.(SIZE) ?? SIZE);
});

test('the cluster that shapes are held against has no finding', () => {
  const [objects = []] = clustersOf({ objects: healthy }, SIZE);
  expect(audit(objects, { version: VERSION })).toMatchObject({ status: 'complete', findings: [] });
});
