// The shape of report.json. It gives the types and the check of a stored report, and schemas/report.schema.json.
import { z } from 'zod';
import { type Evidence, SEVERITIES } from './finding';

const text = z.string();
const texts = z.array(text);
const count = z.int().min(0);
const time = z.iso.datetime({ offset: true });
const flag = z.literal(true).optional();
const severity = z.enum(SEVERITIES);
const status = z.enum(['complete', 'partial', 'failed', 'not-audited']);

export const place = z.object({ account: text.optional(), region: text.optional() });

const objectRef = z.object({ kind: text, namespace: text.optional(), name: text });

const location = z.object({ file: text, line: count.optional() });

const suppression = z.object({
  reason: text,
  until: text.optional(),
  via: z.enum(['settings', 'annotation', 'snooze']).optional(),
  by: text.optional().describe('Who snoozed it.'),
});

const finding = z
  .object({
    id: text.describe('Unique in the fleet, and stable while the same fault lasts.'),
    problem: text.optional().describe('The same in every cluster that has this fault for the same cause.'),
    rule: text,
    severity,
    object: objectRef,
    related: z.array(objectRef).optional().describe('The other objects that it concerns.'),
    owner: text.optional().describe('The team, from the labels or annotations of its object or namespace.'),
    manager: text.optional().describe('What deploys its object, such as "the Argo CD application otel".'),
    message: text,
    variant: text.optional().describe("Which of its rule's messages this is."),
    evidence: (z.any() as z.ZodType<Evidence>).describe('For display only. Its shape may change with any release.'),
    fix: z.array(z.object({ text, command: text.optional(), interrupts: text.optional() })),
    causedBy: text.optional().describe('The id of the finding that explains this one.'),
    suppressed: suppression.optional(),
    newlySuppressed: flag.describe('The last run did not have it as suppressed, or an annotation has taken over.'),
    unsnoozed: z
      .object({
        why: text.describe('Such as "its snooze ran out after 2027-01-31".'),
        snooze: text.optional().describe('The snooze that it broke by getting worse, for as long as that lasts.'),
      })
      .optional()
      .describe('It was snoozed, and has come back.'),
    source: location.optional(),
    fieldSource: location.optional().describe('Where manifests set the field that is at fault. It may be a patch.'),
    renderedBy: texts.optional().describe('The folders of the charts and kustomizations whose output has this fault.'),
    restsOn: texts.optional().describe('What a later run must cover to resolve it, named as in coverage.inputs.'),
    state: z.enum(['new', 'ongoing']),
    firstSeen: time,
    lastSeen: time,
    unverified: flag.describe('Carried over: this run could not check it.'),
    seenWithout: texts
      .optional()
      .describe('While it is carried over: the inputs that the run which last saw it lacked.'),
    escalatedFrom: z
      .enum([...SEVERITIES, 'suppressed'])
      .optional()
      .describe('What it was in the previous run, if less urgent.'),
  })
  .meta({ id: 'Finding' });

const coverage = z.object({
  rules: texts.describe('The rules that ran.'),
  except: texts.optional().describe('As "rule/namespace", where one of those rules could not judge.'),
  inputs: texts.describe('What they ran on: "pods" for all Pods, "pods/shop" for those of one namespace.'),
});

const skippedRule = z.object({
  rule: text,
  reason: text,
  inputs: texts.optional().describe('The unread inputs that are the reason, if any are.'),
  partly: flag.describe('It did judge a part of the cluster.'),
  ranIn: texts.optional().describe('The namespaces that it judged in full.'),
  waiting: flag.describe('It lacks only awaited inputs, which does not make the cluster partial.'),
});

const focus = z.object({
  namespace: text.optional(),
  selector: text.optional(),
  rules: texts.optional(),
  unseen: texts.optional().describe('What could not be seen beyond the namespace, in words for a reader.'),
  unconfirmed: texts.optional().describe('Possible faults in the namespace that what was not seen might clear.'),
});

const uncheckedFile = z.object({
  kind: z.enum(['chart', 'kustomization', 'file']),
  path: text,
  reason: text,
  byChoice: flag.describe('Rendering was turned off.'),
});

export const clusterSchema = z.object({
  id: text.describe('The ARN on EKS. Stable from run to run, and unique in the fleet.'),
  name: text,
  ...place.shape,
  tags: z.record(text, text).optional(),
  tier: text.optional().describe("One of the report's tiers."),
  keptFrom: text
    .optional()
    .describe('The run whose result this is, if this run checked only other clusters or that run began later.'),
  origin: z.enum(['live', 'files', 'manifests']),
  version: text.optional(),
  status: z.enum([...status.options, 'left']),
  previousStatus: status.optional().describe('Its status in the last run that had it.'),
  coverageChanged: flag.describe('What was read is not what was read the last time.'),
  coverageLost: flag.describe('That change is for the worse: something went unchecked that did not the last time.'),
  error: text.optional().describe('The cause, and what to do about it.'),
  unreached: flag.describe('The run came to its deadline before this cluster had its turn.'),
  coverage: coverage.optional().describe('What was looked at. Missing if the cluster was not read.'),
  skipped: z.array(skippedRule).describe('Rules that could not judge all of the cluster.'),
  unread: z.array(
    z.object({
      input: text,
      cause: z.enum(['forbidden', 'not-collected', 'error']),
      reason: text,
      rules: texts.optional().describe('The rules that wanted it.'),
      awaited: flag.describe('It is newer than the first release, whose rights and snapshots lack it.'),
    }),
  ),
  namespaces: texts.optional().describe('Set when only these were collected.'),
  focus: focus.optional().describe('Set if only a part was asked for. The status is then that of the part.'),
  uncheckedFiles: z.array(uncheckedFile).optional().describe('The parts of a repository that could not be judged.'),
  context: text.optional().describe('The kubeconfig context that files were said to come from.'),
  network: z
    .object({
      service: z.array(z.object({ cidr: text, used: z.number(), size: z.number() })),
      pod: texts,
      node: texts,
      vpc: texts,
      routes: texts,
    })
    .optional(),
  heldBack: count.describe(
    'How many faults were too young or changing too fast to report, or in a cluster that is asleep.',
  ),
  findings: z.array(finding),
  resolved: z.array(finding).describe('In the previous run, checked again, and gone.'),
});

export const trendPoint = z.object({
  runId: text,
  startedAt: time,
  critical: count,
  high: count,
  medium: count,
  low: count,
  new: count,
  resolved: count,
  clusters: count,
  unchecked: count.describe('Clusters that were not read in full, and places that were not listed.'),
  dropped: count.optional().describe('Clusters that this run was the first not to look for.'),
  rulesOff: count.optional(),
});

const staleSuppression = z.object({
  position: count.describe("Its place in the settings' suppress list, from 0."),
  state: z.enum(['expired', 'unused']),
  id: text.optional(),
  rule: text.optional(),
  cluster: text.optional(),
  tags: z.record(text, text).optional(),
  namespace: text.optional(),
  name: text.optional(),
  reason: text,
  until: text.optional(),
});

const droppedCluster = clusterSchema
  .pick({ id: true, name: true, account: true, region: true, tags: true, tier: true })
  .extend({ openFindings: count.describe('In its last result, without the suppressed.') });

export const routeState = z.object({
  name: text,
  scope: text.describe("The settings that choose its findings, as a text to compare with the next run's."),
  changed: flag.describe('It is new, its scope is another, or a change of tags has brought it a cluster or taken one.'),
});

const problemSummary = z.object({
  id: text.describe('Stable from run to run, while clusters join and leave it.'),
  rule: text,
  severity,
  title: text,
  clusters: texts.describe('Their ids.'),
  findings: texts.describe('The ids of its causes and their consequences.'),
});

const subscriberCheck = z.object({
  lacking: z
    .array(
      z.object({
        topic: text.describe('Its ARN.'),
        carries: z.enum(['reports', 'alarms', 'route']),
        confirmed: count.describe('How many confirmed subscribers it has, of any protocol.'),
        unconfirmed: texts.describe('The addresses that the settings name for it, and that it does not reach.'),
      }),
    )
    .describe('The topics that reach nobody, or not all of their addresses.'),
  error: text.optional().describe('Why not all of the topics could be checked.'),
});

export const reportSchema = z.object({
  schemaVersion: z.literal(1),
  runId: text,
  startedAt: time,
  previousRunId: text.optional().describe('The run that this one was compared with.'),
  recheck: z
    .object({
      clusters: texts.describe('The ids of the clusters that it was asked for.'),
      gaps: z.array(place).describe('The gaps that it met itself. Any others are those of the last full run.'),
    })
    .optional()
    .describe('Set if this run checked only some clusters again.'),
  warnings: texts.describe('What went wrong around the audit, such as a damaged previous report.'),
  standingWarnings: texts.optional().describe('Those of the warnings that every run repeats, which are no news.'),
  subscribers: subscriberCheck.optional().describe('Set if the run had a topic to notify.'),
  gaps: z.array(place.extend({ error: text })).describe('Places where clusters could not be listed.'),
  changedGaps: z.array(place).describe('Gaps that opened or closed since the previous run.'),
  dropped: z
    .array(droppedCluster)
    .optional()
    .describe('Clusters that the fleet had, and that this run is the first not to look for.'),
  routes: z.array(routeState).optional().describe('The routes of the notifications.'),
  rules: z.array(z.object({ id: text, severity, summary: text })).describe('The rules that were switched on.'),
  rulesOff: texts.optional().describe('The rules that the settings switched off.'),
  tiers: texts.optional().describe('Their names, the most important first.'),
  problems: z.array(problemSummary).optional().describe('The open ones, in the order in which they are told.'),
  staleSuppressions: z.array(staleSuppression),
  trend: z.array(trendPoint).describe('The last 30 runs, oldest first.'),
  clusters: z.array(clusterSchema),
});

export type Report = z.output<typeof reportSchema>;
export type ClusterReport = z.output<typeof clusterSchema>;
export type Finding = z.output<typeof finding>;
export type Coverage = z.output<typeof coverage>;
export type SkippedRule = z.output<typeof skippedRule>;
export type UncheckedFile = z.output<typeof uncheckedFile>;
export type UnreadInput = ClusterReport['unread'][number];
export type RuleSummary = Report['rules'][number];
export type TrendPoint = z.output<typeof trendPoint>;
export type StaleSuppression = z.output<typeof staleSuppression>;
export type DroppedCluster = z.output<typeof droppedCluster>;
export type RouteState = z.output<typeof routeState>;
export type SubscriberCheck = z.output<typeof subscriberCheck>;
export type ProblemSummary = z.output<typeof problemSummary>;
