// EKS describes the health of a cluster and of an add-on in the same way.
import { z } from 'zod';
import { texts } from './fields';

export const healthIssue = z.object({ code: z.string(), message: z.string(), resourceIds: texts });

export type HealthIssue = z.output<typeof healthIssue>;

const describedIssue = z.object({
  code: z.string().nullish(),
  message: z.string().nullish(),
  resourceIds: texts.nullish(),
});

export const describedHealth = z.object({ issues: z.array(describedIssue).nullish() }).nullish();

export const issuesIn = (health: z.output<typeof describedHealth>): HealthIssue[] =>
  (health?.issues ?? []).map(({ code, message, resourceIds }) => ({
    code: code ?? 'Other',
    message: message ?? '',
    resourceIds: resourceIds ?? [],
  }));
