import type { RuleId } from '../../lambda/rules';
import { CROWD_SHAPES } from './crowds';
import { AWS_SHAPES } from './rules/aws';
import { CLUSTER_SHAPES } from './rules/cluster';
import { SERVICE_SHAPES } from './rules/services';
import type { Shape } from './shape';

/** A rule without a shape fails the type check here. */
const BY_RULE: Record<RuleId, Shape> = { ...SERVICE_SHAPES, ...CLUSTER_SHAPES, ...AWS_SHAPES };

export type NamedShape = Shape & { name: string; rule: string };

export const SHAPES: NamedShape[] = [
  ...Object.entries(BY_RULE).map(([rule, shape]) => ({ ...shape, name: rule, rule })),
  ...Object.entries(CROWD_SHAPES).map(([name, shape]) => ({ ...shape, name })),
];
