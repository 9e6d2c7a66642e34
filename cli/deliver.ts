// What `scan` and `fleet` do with an audit: run it, keep it, print it, and give the exit status.
import { allEnabledRules } from '../lambda/engine/enabled-rules';
import { compareSiblings } from '../lambda/engine/siblings';
import { type FleetAudit, InputError, isAtLeast, messageOf, printable, type Report } from '../lambda/model';
import { newRunId } from '../lambda/model/run-id';
import {
  type AwsOptions,
  bucketOf,
  openMailer,
  openStore,
  openTopic,
  regionOfTopic,
} from '../lambda/publish/open-store';
import { checkSubscribers, withSubscribers } from '../lambda/publish/subscribers';
import { buildReport } from '../lambda/report/history/build';
import { focusedPart } from '../lambda/report/summary/focus';
import { isActive } from '../lambda/report/summary/occurrences';
import { checkedPart } from '../lambda/report/summary/recheck';
import { wasRead } from '../lambda/report/summary/verdict';
import type { Run } from '../lambda/run/plan';
import type { Settings } from '../lambda/settings';
import { EXIT, type ExitCode, type Io } from './io';
import { type AuditOptions, loadSettings } from './options';
import { printReport } from './print-report';

type DeliveryOptions = AuditOptions & AwsOptions;

function checkOption(option: string, value: string | undefined, parse: (text: string) => unknown): void {
  try {
    if (value !== undefined) parse(value);
  } catch (error) {
    throw new InputError(`${option}: ${messageOf(error)}`, { cause: error });
  }
}

function exitStatusOf({ gaps, clusters }: Report, failOn: AuditOptions['failOn']): ExitCode {
  const findings = clusters.flatMap((cluster) => cluster.findings.filter(isActive));
  if (failOn !== 'never' && findings.some(({ severity }) => isAtLeast(severity, failOn))) return EXIT.findings;
  const isUnread = clusters.some(
    ({ origin, status, uncheckedFiles = [] }) =>
      status === 'failed' ||
      (origin === 'live' && status === 'partial') ||
      uncheckedFiles.some(({ byChoice }) => !byChoice),
  );
  return isUnread || gaps.length > 0 || !clusters.some(wasRead) ? EXIT.incomplete : EXIT.clean;
}

/** Prints the result even if it cannot be stored or notified, and then throws. */
export async function deliver(audit: FleetAudit, settings: Settings, options: DeliveryOptions, io: Io): Promise<void> {
  const print = async (report: Report): Promise<void> => {
    const askedFor = focusedPart(checkedPart(report));
    await printReport(options.format === 'text' ? askedFor : report, options.format, io);
    io.exitCode = exitStatusOf(askedFor, options.failOn);
  };
  const notifier = options.notify === undefined ? undefined : await openTopic(options.notify, options);
  const { ses } = settings.notify;
  const mailer =
    options.notify === undefined ? undefined : ses && (await openMailer(ses.from, options.notify, options));

  if (options.out === undefined) {
    const built = buildReport(compareSiblings(audit, settings).audit, settings, allEnabledRules(settings));
    const report = withSubscribers(built, await checkSubscribers(notifier?.topics, settings.notify));
    await print(report);
    if (notifier)
      await (await import('../lambda/publish/tell')).tellOnce(report, settings.notify, { notifier, mailer });
    return;
  }

  const store = await openStore(options.out, options);
  const { publishRun, PublishError } = await import('../lambda/run/publish');
  const { report, page } = await publishRun(audit, settings, { store, notifier, mailer, now: io.now }).catch(
    async (error: unknown) => {
      if (error instanceof PublishError) await print(error.report);
      throw error;
    },
  );
  await print(report);
  io.stderr.write(`Report: ${printable(page)}\n`);
}

/** Runs an audit and delivers it. `audit` gives only the parts of the result that it has. */
export async function auditAndDeliver(
  options: DeliveryOptions,
  io: Io,
  audit: (settings: Settings, run: Run) => Promise<Partial<FleetAudit>>,
): Promise<void> {
  const settings = await loadSettings(options);
  // A mistyped destination is refused first, so that no audit is wasted.
  checkOption('--out', options.out, bucketOf);
  checkOption('--notify', options.notify, regionOfTopic);
  const startedAt = io.now().toISOString();
  const run = { runId: newRunId(startedAt), startedAt };
  const result = await audit(settings, run);
  await deliver({ ...run, listed: [], filteredOut: [], gaps: [], clusters: [], ...result }, settings, options, io);
}
