// What the constructs and the deployed functions must agree on.
import { InputError } from '../model';

/** Each is lambda/handlers/NAME.ts, built into dist/lambda/NAME/index.mjs. */
export const BUNDLES = ['auditor', 'fan-out', 'relay'] as const;
export type Bundle = (typeof BUNDLES)[number];

/** The name of the workers' program, which lies beside each program that audits a fleet. */
export const AUDIT_PROCESS = 'audit-process';

export const ENV = {
  bucket: 'SVCAUDIT_BUCKET',
  topicArn: 'SVCAUDIT_TOPIC_ARN',
  /** Set only with SES, where the alarms have a topic of their own. */
  alarmTopicArn: 'SVCAUDIT_ALARM_TOPIC_ARN',
  /** Tells one deployment's metrics from another's. */
  deployment: 'SVCAUDIT_DEPLOYMENT',
  /** The role that the auditor runs as, for remedies that name it. */
  roleArn: 'SVCAUDIT_ROLE_ARN',
  /** On a relay only: the https origins that it may dial, with commas between them. */
  relayEndpoints: 'SVCAUDIT_RELAY_ENDPOINTS',
} as const;

export type Environment = Readonly<Record<string, string | undefined>>;

export function requiredVariable(env: Environment, name: string): string {
  const value = env[name];
  if (value === undefined) throw new InputError(`The environment variable ${name} is not set; deploy the stack again.`);
  return value;
}

/** Lies beside the bundle, in the folder that LAMBDA_TASK_ROOT names. */
export const SETTINGS_FILE = 'settings.json';

/** Stands in the settings file for a value that is known only at deployment, and so travels in the environment. */
export interface DeployTimeValue {
  $env: string;
}

/** A route's topic is named after the main one, so that any number of routes costs no room in the environment. */
export const routeTopic = (mainTopicNameOrArn: string, route: string): string => `${mainTopicNameOrArn}-${route}`;

/** The bucket's lifecycle expires what lies under these prefixes, and nothing else. */
export const EXPIRING_PREFIXES = {
  runs: 'runs/',
  /** What the steps of a fan-out hand to each other, and what a run keeps for its retry. */
  work: 'work/',
} as const;

/** Starts a run. A run started by hand has an empty event. */
export interface RunEvent {
  /** The same for every delivery and retry of one firing of the schedule. */
  scheduledTime?: string;
  /** Patterns of the clusters to check again. The rest keep their last results. */
  clusters?: string[];
}

/** The fan-out bundle's exports. Each is a function of its own, and all run as the auditor's role. */
export type FanOutStep = 'plan' | 'audit' | 'publish';

export interface PlanEvent {
  /** The execution's input, which should be a RunEvent. */
  input: unknown;
  /** When the execution began: the same if the step is retried. */
  executionStartedAt: string;
}

/** The result of `plan`, and the event of `publish`. */
export interface PlannedRun {
  runId: string;
  /** The key of a JSON array in the bucket, with one item for each invocation of `audit`. */
  itemsKey: string;
}

export interface AuditEvent<Item = unknown> {
  runId: string;
  item: Item;
  /** Set on a second invocation, after the first crashed or ran out of memory or time: record that, and read nothing. */
  failure?: { Error?: string; Cause?: string };
}

export const METRIC_NAMESPACE = 'svcaudit';
/** The only dimension. Its value is in ENV.deployment. */
export const METRIC_DIMENSION = 'Deployment';

/** Counts, each emitted once a run, zeros too. Those of findings leave out the suppressed. */
export const METRICS = {
  /** Always 1, and emitted only once a run of the whole fleet is stored and notified. An alarm watches it. */
  runs: 'Runs',
  /** 1 or 0, and emitted only by a run of the whole fleet. An alarm watches it. */
  mostlyUnread: 'FleetMostlyUnread',
  complete: 'ClustersComplete',
  partial: 'ClustersPartial',
  failed: 'ClustersFailed',
  gaps: 'Gaps',
  critical: 'FindingsCritical',
  high: 'FindingsHigh',
  medium: 'FindingsMedium',
  low: 'FindingsLow',
  new: 'FindingsNew',
  resolved: 'FindingsResolved',
  /** These two are left out if the subscribers could not be listed, since a zero would say that all is well. */
  topicsWithoutSubscriber: 'TopicsWithoutSubscriber',
  unconfirmedAddresses: 'UnconfirmedAddresses',
} as const;
