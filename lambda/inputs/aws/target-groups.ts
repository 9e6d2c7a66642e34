import type * as elb from '@aws-sdk/client-elastic-load-balancing-v2';
import { z } from 'zod';
import type { ListItems } from '../../aws/calls';
import { errorName } from '../../aws/errors';
import { canonicalAddress, chunks, groupBy, unique } from '../../model';
import { autoModeBindings, type TargetGroupBinding, targetGroupBindings } from '../kinds/target-group-bindings';
import { defineAwsInput } from './define';
import { readEach } from './read-each';

const HEALTH = 'elasticloadbalancing:DescribeTargetHealth';
const GROUPS = 'elasticloadbalancing:DescribeTargetGroups';
const ARNS_A_CALL = 20;

const target = z.object({
  /** An address, or the id of an instance. */
  id: z.string(),
  port: z.number().optional(),
  state: z.string(),
  reason: z.string().optional(),
  description: z.string().optional(),
});

const item = z.object({
  /** What its binding calls it: its ARN, or else its name. */
  id: z.string(),
  arn: z.string().optional(),
  targets: z.array(target),
  /** AWS has no such group. */
  missing: z.boolean().optional(),
  /** Why its targets are not known, as a clause. */
  unread: z.string().optional(),
  /** These two are read only for a group that has a failing target. */
  healthCheck: z
    .object({ protocol: z.string(), port: z.string(), path: z.string().optional(), codes: z.string().optional() })
    .optional(),
  hasLoadBalancer: z.boolean().optional(),
});

export type TargetGroup = z.output<typeof item>;
export type Target = z.output<typeof target>;

type List = ListItems<typeof HEALTH | typeof GROUPS>;

export const groupIdOf = ({ targetGroupArn, targetGroupName }: TargetGroupBinding): string =>
  targetGroupArn ?? targetGroupName ?? '';

export const isFailing = ({ state }: Target): boolean => state === 'unhealthy' || state === 'unused';

const projectTarget = ({ Target, TargetHealth }: elb.TargetHealthDescription): Target => ({
  id: canonicalAddress(Target?.Id ?? ''),
  port: Target?.Port,
  state: TargetHealth?.State ?? 'unavailable',
  reason: TargetHealth?.Reason,
  description: TargetHealth?.Description,
});

const detailsOf = (group: elb.TargetGroup): Pick<TargetGroup, 'arn' | 'healthCheck' | 'hasLoadBalancer'> => ({
  arn: group.TargetGroupArn,
  healthCheck: {
    protocol: group.HealthCheckProtocol ?? 'TCP',
    port: group.HealthCheckPort ?? 'traffic-port',
    path: group.HealthCheckPath,
    codes: group.Matcher?.HttpCode ?? group.Matcher?.GrpcCode,
  },
  hasLoadBalancer: (group.LoadBalancerArns ?? []).length > 0,
});

async function readTargets(list: List, id: string): Promise<TargetGroup> {
  try {
    const [arn] = id.startsWith('arn:')
      ? [id]
      : await list(GROUPS, { Names: [id] }, (page) => page.TargetGroups?.map((group) => group.TargetGroupArn));
    const targets = await list(HEALTH, { TargetGroupArn: arn }, (page) =>
      page.TargetHealthDescriptions?.map(projectTarget),
    );
    return { id, arn, targets };
  } catch (error) {
    if (errorName(error).startsWith('TargetGroupNotFound')) return { id, targets: [], missing: true };
    throw error;
  }
}

/** A health check only adds to a finding's story, so a group does without one that cannot be read. */
async function withHealthChecks(list: List, groups: TargetGroup[]): Promise<TargetGroup[]> {
  const failing = groups.flatMap(({ arn, targets }) => (arn && targets.some(isFailing) ? arn : []));
  const described = await readEach(
    GROUPS,
    chunks(failing, ARNS_A_CALL),
    (TargetGroupArns) => list(GROUPS, { TargetGroupArns }, (page) => page.TargetGroups?.map(detailsOf)),
    () => [],
  ).catch(() => []);
  const byArn = new Map(described.flat().map((details) => [details.arn, details]));
  return groups.map((group) => ({ ...group, ...byArn.get(group.arn) }));
}

const placeOf = (arn: string): string => arn.split(':').slice(3, 5).join();

/** The groups that the cluster's bindings name. The account's other groups cost no call. */
export const targetGroups = defineAwsInput({
  scope: 'cluster',
  label: 'target groups',
  since: '0.2.0',
  rights: { [HEALTH]: '*', [GROUPS]: '*' },
  item,
  after: { targetGroupBindings, autoModeBindings },
  tryRights: ({ list }) => list(GROUPS, { PageSize: 1 }, () => []),
  async read({ list, cluster }, earlier) {
    const isElsewhere = ({ targetGroupArn, roleArn }: TargetGroupBinding): boolean =>
      targetGroupArn && cluster.arn ? placeOf(targetGroupArn) !== placeOf(cluster.arn) : roleArn !== undefined;
    const bindings = [...earlier.targetGroupBindings, ...earlier.autoModeBindings].filter(groupIdOf);
    const byPlace = groupBy(bindings, isElsewhere);
    const idsOf = (some: TargetGroupBinding[] = []): string[] => unique(some.map(groupIdOf));
    const unread = (id: string, reason: string): TargetGroup => ({ id, targets: [], unread: reason });
    const own = await readEach(HEALTH, idsOf(byPlace.get(false)), (id) => readTargets(list, id), unread);
    return [
      ...(await withHealthChecks(list, own)),
      ...idsOf(byPlace.get(true)).map((id) => unread(id, "only the cluster's own account and region are read")),
    ];
  },
});
