import { InputError, millisecondsOf } from '../../../lambda/model';
import { completeId, startsId } from '../../../lambda/model/id-prefix';
import { listRuns } from '../../../lambda/publish/load';
import { openStore } from '../../../lambda/publish/open-store';
import { eachRun, type StoredRun } from '../../../lambda/publish/stored-runs';
import type { Episode } from '../../../lambda/report/timeline/episode';
import { Timeline } from '../../../lambda/report/timeline/follow';
import { Tally } from '../../../lambda/report/timeline/totals';
import { type Io, reportIncomplete } from '../../io';
import { noRunIn, type StoreOptions } from '../../store-options';
import { LAYOUTS } from './layouts';
import type { Extent } from './text';

export interface HistoryOptions extends StoreOptions {
  since?: string;
  format: keyof typeof LAYOUTS;
}

/** Those that have ended, in the order in which they did, and then the rest. It notes in `extent` what it read. */
async function* episodesOf(runs: AsyncIterable<StoredRun>, extent: Extent, io: Io): AsyncGenerator<Episode> {
  const timeline = new Timeline();
  for await (const { report, trouble } of runs) {
    if (!report) {
      timeline.skip();
      extent.warnings.push(trouble);
      reportIncomplete(io, trouble);
      continue;
    }
    extent.runs += 1;
    extent.from ??= report.startedAt;
    extent.to = report.startedAt;
    for (const episode of timeline.add(report)) {
      if (Date.parse(episode.endedAt ?? '') < Date.parse(extent.since ?? '')) continue;
      yield episode;
    }
  }
  if (extent.runs === 0) throw new InputError('none of the stored runs can be read');
  yield* timeline.stillOpen();
}

/** Whether the start of an id is ambiguous shows only at the end, so these few are gathered before any is printed. */
async function episodesNamed(typed: string, episodes: AsyncIterable<Episode>, { since }: Extent): Promise<Episode[]> {
  const idsOf = ({ id, problem = id }: Episode): string[] => [id, problem];
  const matches: Episode[] = [];
  for await (const episode of episodes) if (idsOf(episode).some((id) => startsId(typed, id))) matches.push(episode);
  const unknown = `is not the id of a finding or problem in this store${since ? ` since ${since}` : ''}`;
  const id = completeId(typed, matches.flatMap(idsOf), unknown);
  return matches.filter((episode) => idsOf(episode).includes(id));
}

export async function history(id: string | undefined, options: HistoryOptions, io: Io): Promise<void> {
  const store = await openStore(options.store, options);
  const runIds = await listRuns(store);
  if (runIds.length === 0) throw new InputError(noRunIn(options.store));
  const since =
    options.since === undefined ? undefined : new Date(Math.max(0, io.now().getTime() - millisecondsOf(options.since)));
  const extent: Extent = { runs: 0, since: since?.toISOString(), warnings: [] };
  const all = episodesOf(eachRun(store, runIds, since), extent, io);
  const episodes = id === undefined ? all : await episodesNamed(id, all, extent);

  const [layout, tally] = [LAYOUTS[options.format], new Tally()];
  let isFirst = true;
  for await (const episode of episodes) {
    io.stdout.write((isFirst ? layout.opening : layout.separator) + layout.episode(episode));
    tally.add(episode);
    isFirst = false;
  }
  io.stdout.write((isFirst ? (layout.empty ?? layout.opening) : '') + layout.closing(extent, tally.totals()));
}
