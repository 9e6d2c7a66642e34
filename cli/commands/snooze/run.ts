import { randomBytes } from 'node:crypto';
import { type ClusterReport, InputError, plural } from '../../../lambda/model';
import { completeId } from '../../../lambda/model/id-prefix';
import type { Snooze } from '../../../lambda/model/snoozes';
import { listRuns, withoutTexts } from '../../../lambda/publish/load';
import { loadLatest } from '../../../lambda/publish/load-latest';
import { openStore } from '../../../lambda/publish/open-store';
import { loadLastResults } from '../../../lambda/publish/previous-runs';
import { changeSnoozes, loadSnoozes } from '../../../lambda/publish/snoozes';
import type { Store } from '../../../lambda/publish/store';
import { faultsNamed, faultsOpen } from '../../../lambda/report/snoozes/choose';
import { endableIds, findingsUnder, withoutFindings, withSnooze } from '../../../lambda/report/snoozes/edit';
import { isExpired } from '../../../lambda/settings/audit';
import { type Io, printError } from '../../io';
import { type DataFormat, dataText } from '../../print-data';
import { noRunIn, type StoreOptions } from '../../store-options';
import { authorOf } from './author';
import { listed } from './list';
import { addedText, listText } from './text';

export interface SnoozeOptions extends StoreOptions {
  all?: boolean;
  reason?: string;
  until?: string;
  list?: boolean;
  end?: string;
  format: 'text' | DataFormat;
}

/** What a command has to say, in each format. */
interface Answer {
  json: object;
  text: string;
}

/** The last result of each cluster that is still audited. */
async function lastResults(store: Store, options: StoreOptions, io: Io): Promise<ClusterReport[]> {
  const { value: latest } = await loadLatest(store, io.now());
  if (!latest) throw new InputError(noRunIn(options.store));
  const audited = latest.clusters.filter(({ dropped }) => !dropped);
  const { results, warnings } = await loadLastResults(store, audited, withoutTexts);
  if (warnings.length > 0) {
    printError(io, 'a recent report is damaged or gone, so some findings may be out of date or left out');
  }
  return [...results.values()];
}

async function add(ids: string[], store: Store, options: SnoozeOptions, io: Io): Promise<Answer> {
  const { all = false, reason, until } = options;
  if (all === ids.length > 0) {
    throw new InputError(all ? 'give ids or --all, not both' : 'give the ids to snooze, or --all, --list or --end');
  }
  if (reason === undefined || until === undefined) throw new InputError('a snooze needs both --reason and --until');
  const clusters = await lastResults(store, options, io);
  const named = faultsNamed(ids, clusters);
  const [id, by, now] = [randomBytes(6).toString('hex'), await authorOf(options), io.now()];
  const snooze: Snooze = { id, reason: reason.trim(), until, by, at: now.toISOString(), faults: [] };

  await changeSnoozes(store, (stored) => {
    // A write whose answer was lost meets its own result when it is tried again.
    if (stored.some((other) => other.id === id)) return undefined;
    const inForce = stored.filter((other) => !isExpired(other, now));
    snooze.faults = all ? faultsOpen(clusters, inForce) : named;
    return snooze.faults.length > 0 ? withSnooze(inForce, snooze) : undefined;
  });
  if (snooze.faults.length === 0) return { json: { snoozes: [] }, text: 'Nothing is open, so nothing was snoozed.\n' };
  return { json: { snoozes: listed([snooze], clusters, now) }, text: addedText(snooze, options) };
}

async function end(typed: string, store: Store, options: StoreOptions): Promise<Answer> {
  const { snoozes } = (await loadSnoozes(store)).file;
  if (snoozes.length === 0 && (await listRuns(store)).length === 0) throw new InputError(noRunIn(options.store));
  const unknown = 'is not the id of a snooze, or of anything snoozed in this store; --list shows them';
  const id = completeId(typed, endableIds(snoozes), unknown);
  const findings = findingsUnder(snoozes, id);
  const seen = new Set(snoozes.map((snooze) => snooze.id));
  // A snooze that someone has made in the meantime is not the one that was meant.
  await changeSnoozes(store, (stored) =>
    stored.flatMap((snooze) => (seen.has(snooze.id) ? withoutFindings([snooze], findings) : snooze)),
  );
  return {
    json: { ended: id, findings: [...findings] },
    text: `Ended the snooze of ${plural(findings.size, 'finding')}. The next run tells of what is still there.\n`,
  };
}

async function list(store: Store, options: StoreOptions, io: Io): Promise<Answer> {
  const { file } = await loadSnoozes(store);
  const snoozes = listed(file.snoozes, await lastResults(store, options, io), io.now());
  return { json: { snoozes }, text: listText(snoozes) };
}

export async function snooze(ids: string[], options: SnoozeOptions, io: Io): Promise<void> {
  if (ids.length > 0 && (options.list || options.end !== undefined)) {
    throw new InputError(options.list ? '--list takes no ids' : '--end takes one id');
  }
  const store = await openStore(options.store, options);
  let answer: Answer;
  if (options.list) answer = await list(store, options, io);
  else answer = options.end === undefined ? await add(ids, store, options, io) : await end(options.end, store, options);
  io.stdout.write(options.format === 'text' ? answer.text : dataText(answer.json, options.format));
}
