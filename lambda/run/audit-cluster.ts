import { setTimeout as sleep } from 'node:timers/promises';
import { readCluster, rereadCluster } from '../collect/kubernetes';
import type { NamespaceScope } from '../collect/kubernetes/namespace-scope';
import { clusterOf } from '../engine/cluster';
import { conclude } from '../engine/conclude';
import { confirm, leaveUnconfirmed, rereadsFor } from '../engine/confirm';
import { rulesToRun, wantedInputs } from '../engine/enabled-rules';
import { type Focus, recordOf, whyEmpty } from '../engine/focus';
import { judge, type Judgement, type Reading } from '../engine/judge';
import type { InputName } from '../inputs';
import { AWS_INPUT_NAMES } from '../inputs/aws';
import { isEqualData } from '../inputs/equal-data';
import type { Inputs, Snapshot } from '../inputs/snapshot';
import type { ClusterAudit, ClusterIdentity, Transport } from '../model';
import { capitalized, ClusterError, messageOf, millisecondsOf, unreadCluster } from '../model';
import { namesCluster } from '../model/glob';
import type { Rule } from '../rules/rule';
import type { Settings } from '../settings';
import { type AwsReader, rereadAws } from './reread-aws';

/** A live cluster, and all that it takes to read it. */
export interface Target {
  identity: ClusterIdentity;
  /** The kubeconfig context for printed commands. */
  context?: string;
  connect(): Promise<Transport>;
  /** Those of the wanted inputs that come from AWS. Without it, none applies. */
  readAwsInputs?: AwsReader;
  /** What to do about a failure, as a sentence. */
  remedy(error: ClusterError): string;
}

export interface ReadOptions {
  now: () => Date;
  signal: AbortSignal;
  ownerKeys?: readonly string[];
  onProgress?: (status: string) => void;
  scope?: NamespaceScope;
}

export interface AuditOptions extends Omit<ReadOptions, 'signal' | 'ownerKeys' | 'scope'> {
  /** Ends the audit before the settings' timeout does. */
  signal?: AbortSignal;
  serviceCidr?: string;
  focus?: Focus;
  /** The stopwatch for the timeout. By default it runs with the wall clock. */
  chargedMs?: () => number;
}

/** Each pause lets the cluster move on. A controller with a long queue gets a longer one. */
const CONFIRMATIONS = [
  { pauseMs: 500, doubts: (rule: Rule) => rule.confirm !== undefined },
  { pauseMs: 3000, doubts: (rule: Rule) => rule.awaitsController === true },
];

export function readingOf(
  identity: ClusterIdentity,
  snapshot: Snapshot,
  settings: Settings,
  serviceCidr?: string,
): Reading {
  const fromSettings = settings.serviceCidrs.find(({ cluster }) => namesCluster(cluster, identity));
  const statedRange = serviceCidr
    ? { cidrs: serviceCidr, by: '--service-cidr' }
    : fromSettings && { cidrs: fromSettings.cidr, by: 'the serviceCidrs setting' };
  return { clusterId: identity.id, snapshot, cluster: clusterOf(snapshot, identity.name, statedRange) };
}

/** Audits what cannot be read again: files, or a saved Snapshot. */
export function auditSnapshot(
  identity: ClusterIdentity,
  snapshot: Snapshot,
  settings: Settings,
  serviceCidr?: string,
  focus?: Focus,
): ClusterAudit {
  const rules = rulesToRun(settings, focus);
  const reading = { ...readingOf(identity, snapshot, settings, serviceCidr), focus };
  return conclude(identity, reading, rules, judge(reading, rules, millisecondsOf(settings.grace)), settings);
}

async function connected<Result>(target: Target, work: (transport: Transport) => Promise<Result>): Promise<Result> {
  const transport = await target.connect();
  try {
    return await work(transport);
  } finally {
    transport.close();
  }
}

async function readThrough(
  transport: Transport,
  target: Target,
  inputs: readonly InputName[],
  options: ReadOptions,
): Promise<Snapshot> {
  const snapshot = await readCluster(transport, inputs, options);
  const offAws: Inputs = Object.fromEntries(AWS_INPUT_NAMES.map((input) => [input, { state: 'absent' }]));
  const fromAws = (await target.readAwsInputs?.(inputs, options.signal, snapshot.inputs)) ?? offAws;
  return { ...snapshot, context: target.context, inputs: { ...snapshot.inputs, ...fromAws } };
}

export function readTarget(target: Target, inputs: readonly InputName[], options: ReadOptions): Promise<Snapshot> {
  return connected(target, (transport) => readThrough(transport, target, inputs, options));
}

/** The cause of a failure to read a cluster, and what to do about it. */
export function describeFailure(target: Target, error: unknown): string {
  const cause = capitalized(messageOf(error)).replace(/\.?$/, '.');
  return error instanceof ClusterError ? `${cause} ${target.remedy(error)}`.trim() : cause;
}

/** It records what was asked for, so that stored findings outside of that do not set the exit status. */
export const failedAudit = (identity: ClusterIdentity, error: string, focus?: Focus): ClusterAudit => ({
  ...unreadCluster(identity, 'failed', error),
  ...(focus && { focus: recordOf(focus) }),
});

async function confirmed(
  first: Judgement,
  reading: Reading,
  reread: (snapshot: Snapshot, doubted: Judgement['suspects']) => Promise<Reading>,
  signal: AbortSignal,
): Promise<Judgement> {
  let [judgement, latest, isUnchanged] = [first, reading, true];
  for (const { pauseMs, doubts } of CONFIRMATIONS) {
    const doubted = judgement.suspects.filter(({ rule }) => doubts(rule));
    if (doubted.length === 0) continue;
    try {
      await sleep(pauseMs, undefined, { signal });
      latest = await reread(latest.snapshot, doubted);
      // The rules would say the same of the same objects, so they need not run again.
      isUnchanged &&= isEqualData(latest.snapshot.inputs, reading.snapshot.inputs);
      judgement = confirm(judgement, doubted, isUnchanged ? 'unchanged' : latest);
    } catch (error) {
      const why = signal.aborted ? 'the time for this cluster ran out.' : messageOf(error);
      return leaveUnconfirmed(judgement, doubted, why);
    }
  }
  return judgement;
}

/** Its signal fires once the stopwatch has advanced by the timeout. */
function startTimeout(
  timeout: string,
  chargedMs = () => performance.now(),
): { signal: AbortSignal; cancel: () => void } {
  const controller = new AbortController();
  const end = chargedMs() + millisecondsOf(timeout);
  let timer: NodeJS.Timeout | undefined;
  function check(): void {
    const leftMs = end - chargedMs();
    if (leftMs > 0) timer = setTimeout(check, leftMs);
    else controller.abort(new DOMException(`no result within ${timeout}`, 'TimeoutError'));
  }
  check();
  return { signal: controller.signal, cancel: () => clearTimeout(timer) };
}

/** Each rule says when it starts, so that one that never ends can be named. */
const announcing = (rules: readonly Rule[], onProgress: ReadOptions['onProgress']): Rule[] =>
  rules.map((rule) => ({
    ...rule,
    check(cluster) {
      onProgress?.(`running the rule ${rule.id}`);
      return rule.check(cluster);
    },
  }));

/** Reads and audits a live cluster. Whatever goes wrong becomes the cluster's result, so that the rest of a fleet goes on. */
export async function auditTarget(target: Target, settings: Settings, options: AuditOptions): Promise<ClusterAudit> {
  const { identity } = target;
  const { focus } = options;
  const rules = announcing(rulesToRun(settings, focus), options.onProgress);
  const timeout = startTimeout(settings.timeout, options.chargedMs);
  const signal = AbortSignal.any([timeout.signal, ...(options.signal ? [options.signal] : [])]);
  const scope = focus?.namespace === undefined ? undefined : { namespaces: [focus.namespace] };
  const read = { ...options, signal, scope, ownerKeys: settings.owners.keys };
  const toReading = (snapshot: Snapshot): Reading => ({
    ...readingOf(identity, snapshot, settings, options.serviceCidr),
    focus,
  });
  try {
    return await connected(target, async (transport) => {
      const reading = toReading(await readThrough(transport, target, wantedInputs(settings, focus), read));
      const emptiness = whyEmpty(reading.snapshot, focus);
      if (emptiness) throw new Error(emptiness);
      const judgement = await confirmed(
        judge(reading, rules, millisecondsOf(settings.grace)),
        reading,
        async (snapshot, doubted) => {
          const later = await rereadCluster(transport, snapshot, rereadsFor(doubted, snapshot), read);
          return toReading(await rereadAws(target.readAwsInputs, later, doubted, signal));
        },
        signal,
      );
      options.onProgress?.('writing up the findings');
      return conclude(identity, reading, rules, judgement, settings);
    });
  } catch (error) {
    return failedAudit(identity, describeFailure(target, error), focus);
  } finally {
    timeout.cancel();
  }
}
