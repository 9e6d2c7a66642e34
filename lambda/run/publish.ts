// The last step of a run: compare, store, notify, and only then move `latest`.
// Until it has moved, the next run compares with the run before, so news that was not sent is still news.
import { allEnabledRules } from '../engine/enabled-rules';
import { compareSiblings } from '../engine/siblings';
import { type FleetAudit, messageOf, type Report } from '../model';
import { pageKey, reportKey } from '../publish/keys';
import { linksIn } from '../publish/links';
import { loadReport } from '../publish/load';
import { loadLatest } from '../publish/load-latest';
import type { Mailer } from '../publish/mail';
import type { Notifier } from '../publish/notify';
import { readPreviousRuns } from '../publish/previous-runs';
import { moveLatest, saveReport } from '../publish/save';
import { withSnoozes } from '../publish/snoozes';
import type { Store } from '../publish/store';
import { checkSubscribers, withSubscribers } from '../publish/subscribers';
import { tellOnce, type Told } from '../publish/tell';
import { buildReport } from '../report/history/build';
import { renderHtml } from '../report/page';
import type { Settings } from '../settings';
import { withSiblings } from './siblings';

export interface Destinations {
  store: Store;
  notifier?: Notifier;
  mailer?: Mailer;
  /** How long the function may still run. */
  remainingMs?: () => number;
  metrics?: (report: Report) => void;
  /** The clock by which stored dates are judged. Without it they are trusted. */
  now?: () => Date;
}

export interface Published extends Told {
  report: Report;
  /** Of report.json. */
  location: string;
  /** Of report.html. */
  page: string;
}

/** The run could not be stored or notified. Its result is in `report` all the same. */
export class PublishError extends Error {
  override name = 'PublishError';
  // Not a plain property, or Lambda would write the whole report to the log with the error.
  readonly #report: Report;

  constructor(report: Report, cause: unknown) {
    super(messageOf(cause), { cause });
    this.#report = report;
  }

  get report(): Report {
    return this.#report;
  }
}

const failing =
  (report: () => Report) =>
  (cause: unknown): never => {
    throw new PublishError(report(), cause);
  };

/** Returns what went wrong, if anything did. */
async function savePage(store: Store, report: Report): Promise<Error | undefined> {
  try {
    await store.put(pageKey(report.runId), renderHtml(report));
    return undefined;
  } catch (cause) {
    return new Error(`The report is stored, but its page is not. ${messageOf(cause)}`, { cause });
  }
}

async function announce(report: Report, settings: Settings, to: Destinations): Promise<Published> {
  const { store, metrics, now } = to;
  const { runId } = report;
  // The news must not wait for the page, so its failure is thrown last.
  let pageFailure = await savePage(store, report);
  const linksFor = await linksIn(store, runId, !pageFailure, (failure) => (pageFailure ??= failure));
  const told = await tellOnce(report, settings.notify, { ...to, linksFor });
  await moveLatest(store, report, now?.());
  metrics?.(report);
  if (pageFailure) throw pageFailure;
  return { report, location: store.locate(reportKey(runId)), page: store.locate(pageKey(runId)), ...told };
}

/** Safe to repeat: a run that is already stored keeps its report, and sends only the messages that it still owes. */
export async function publishRun(audit: FleetAudit, settings: Settings, to: Destinations): Promise<Published> {
  const rules = allEnabledRules(settings);
  const built = await readPreviousRuns(to.store, audit, to.now?.())
    .then((past) => withSiblings(audit, past, settings, to))
    .then(
      async (compared) => buildReport(compared.audit, settings, rules, await withSnoozes(to.store, compared.past)),
      failing(() => buildReport(compareSiblings(audit, settings).audit, settings, rules)),
    );
  const checked = withSubscribers(built, await checkSubscribers(to.notifier?.topics, settings.notify));
  const report = await saveReport(to.store, checked).catch(failing(() => checked));
  return announce(report, settings, to).catch(failing(() => report));
}

/** Finishes a run whose report is already stored, so that a retry need not audit again. Undefined if it is not. */
export async function resumeRun(runId: string, settings: Settings, to: Destinations): Promise<Published | undefined> {
  const { value: report } = await loadReport(to.store, runId);
  // This refuses a store of a newer format before the page or a message is written.
  if (report) await loadLatest(to.store, to.now?.(), runId);
  return report && announce(report, settings, to).catch(failing(() => report));
}
