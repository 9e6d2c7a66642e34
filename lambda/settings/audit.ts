import { z } from 'zod';
import { durationProblem, parseDuration, serviceRangeProblem, SEVERITIES, suggestion } from '../model';
import { globMatcher } from '../model/glob';
import { RULE_IDS, SIBLING_RULES } from '../rules';
import { duration, glob, shaped, vettedText } from './fields';

export const rulePattern = vettedText((pattern) =>
  pattern !== '' && RULE_IDS.some(globMatcher(pattern))
    ? undefined
    : `"${pattern}" matches no rule; ${suggestion(pattern, RULE_IDS)}`,
);

export function timeoutProblem(text: string): string | undefined {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) return durationProblem(text);
  return milliseconds > 0 && milliseconds <= 86_400_000 ? undefined : `"${text}" must be more than 0s and at most 24h`;
}

// YAML reads an id such as 12345678 or 1234e567 as a number.
const findingId = z
  .string({ error: 'must be the id of a finding or a problem, in quotes' })
  .regex(/^[\da-f]{8,20}$/, 'must be the id of a finding or a problem, or at least its first 8 characters');

/** The fields that choose an entry's findings by one text each. */
export const SUPPRESSION_MATCHERS = ['id', 'rule', 'cluster', 'namespace', 'name'] as const;

const suppression = z.strictObject({
  id: findingId.optional().describe("A finding's or a problem's, or at least its first 8 characters."),
  rule: rulePattern.optional(),
  cluster: glob.optional(),
  tags: z.record(z.string(), glob).optional().describe('Only clusters that have all these tags. Values are globs.'),
  namespace: glob.optional(),
  name: glob.optional(),
  reason: z.string().trim().min(1),
  until: z.iso
    .date({ error: 'must be a date such as 2027-03-31' })
    .optional()
    .describe('The last day, in UTC, on which the entry holds.'),
});

export type Suppression = z.output<typeof suppression>;

export const isExpired = ({ until }: { until?: string }, now: Date): boolean =>
  until !== undefined && until < now.toISOString().slice(0, 10);

const metadataKey = shaped(
  /^([a-z\d]([a-z\d.-]{0,251}[a-z\d])?\/)?[A-Za-z\d]([\w.-]{0,61}[A-Za-z\d])?$/,
  'the key of a label or annotation, such as team or example.com/team',
);

/** How one cluster is judged. */
export const auditSettings = {
  grace: duration.default('10m').describe('Holds back a fault that may mend itself while it is younger than this.'),
  timeout: vettedText(timeoutProblem).default('2m').describe('The time allowed for reading one cluster.'),
  serviceCidrs: z
    .array(z.strictObject({ cluster: glob, cidr: vettedText(serviceRangeProblem) }))
    .default([])
    .describe('The service range of clusters that do not show it. The first entry that names a cluster holds.'),
  rules: z
    .partialRecord(z.enum(RULE_IDS), z.enum(['off', ...SEVERITIES]))
    .default({})
    .describe('Switches a rule off, or sets the severity of its findings.'),
  suppress: z.array(suppression).default([]).describe('Findings that stay in the report but raise no alarm.'),
  allowIgnoreAnnotation: z
    .boolean()
    .default(true)
    .describe('Whether the annotation svcaudit.io/ignore suppresses findings.'),
  owners: z
    .strictObject({ keys: z.array(metadataKey).default(['team', 'owner']) })
    .prefault({})
    .describe("The labels or annotations that name a finding's owner, on its object or else on its namespace."),
  inspect: z
    .strictObject({
      nodeUserData: z
        .boolean()
        .default(false)
        .describe("Reads the service range and DNS address from EKS Nodes' user data, which may hold secrets."),
    })
    .prefault({})
    .describe('Readings that are off by default, and whose rights no role has without them.'),
  siblings: z
    .strictObject({ tags: z.array(z.string().min(1)) })
    .optional()
    .describe('Clusters with equal values of these tags should look alike. With no tags, all clusters should.'),
};

/** Rules across clusters are off until `siblings` says which clusters to compare. */
export const isSwitchedOff = (
  rule: string,
  { rules, siblings }: { rules: Partial<Record<string, string>>; siblings?: object },
): boolean => rules[rule] === 'off' || (siblings === undefined && SIBLING_RULES.some(({ id }) => id === rule));
