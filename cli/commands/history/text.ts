import { figure, plural, printable } from '../../../lambda/model';
import { clusterLabel, dayOf, objectLabel } from '../../../lambda/report/summary/names';
import type { Episode } from '../../../lambda/report/timeline/episode';
import type { Totals } from '../../../lambda/report/timeline/totals';

/** What was read of the store. */
export interface Extent {
  runs: number;
  from?: string;
  to?: string;
  since?: string;
  /** The files that were missing or could not be used. */
  warnings: string[];
}

const STATES: Record<Episode['state'], string> = {
  fixed: 'fixed',
  open: 'open',
  unverified: 'unverified',
  'no-longer-audited': 'no longer audited',
  'cluster-left': 'gone with the cluster',
  'rule-off': 'dropped with the rule switched off',
  unknown: 'lost from the record',
};

/** Nightly runs start a little early or late, so 23 hours count as a day. */
function spanOf(seconds: number): string {
  const hours = seconds / 3600;
  if (hours >= 23) return plural(Math.round(hours / 2.4) / 10, 'day');
  return hours >= 1 ? plural(Math.round(hours), 'hour') : plural(Math.ceil(seconds / 60), 'minute');
}

function outcomeOf({ state, lastSeen, endedAt, secondsToFix = 0, fixedUnwatched }: Episode): string {
  const [seen, ended] = [`last seen ${dayOf(lastSeen)}`, dayOf(endedAt ?? '')];
  if (state === 'open') return `still there ${dayOf(lastSeen)}`;
  if (state !== 'fixed') return `${seen}, ${STATES[state]}${ended && ` ${ended}`}`;
  const span = spanOf(secondsToFix);
  return fixedUnwatched ? `${seen}, found fixed ${ended} after at most ${span}` : `fixed ${ended} after ${span}`;
}

export function episodeText(episode: Episode): string {
  const { id, severity, object, rule, cluster, firstSeen, cameBack, suppressed } = episode;
  const story = `${cameBack ? 'Came back' : 'Came'} ${dayOf(firstSeen)}, ${outcomeOf(episode)}.`;
  return [
    `${severity.toUpperCase()}  ${objectLabel(object)}  ${rule}  in ${clusterLabel(cluster)}`,
    `  ${id}  ${story}${suppressed === undefined ? '' : ` Suppressed: ${suppressed}`}`,
  ]
    .map((line) => `${printable(line)}\n`)
    .join('');
}

export function totalsText({ runs, from = '', to = '', since, warnings }: Extent, totals: Totals): string {
  const counts = Object.entries(STATES).flatMap(([state, words]) => {
    const count = totals.states[state as Episode['state']];
    return count ? `${figure(count)} ${words}` : [];
  });
  const cameBack = totals.cameBack > 0 ? ` Of these, ${figure(totals.cameBack)} had come back after a fix.` : '';
  const lost = warnings.length > 0 ? ` ${plural(warnings.length, 'file')} could not be read.` : '';
  return [
    ...(counts.length > 0 ? [''] : []),
    `Read ${plural(runs, 'run')}, from ${dayOf(from)} to ${dayOf(to)}.${lost}`,
    `Findings${since ? ` since ${dayOf(since)}` : ''}: ${counts.join(', ') || 'none'}.${cameBack}`,
    ...totals.fixTimes.map(
      ({ severity, fixed, medianSeconds, longestSeconds }) =>
        `Time to fix, ${severity}: median ${spanOf(medianSeconds)}, longest ${spanOf(longestSeconds)}, of ${figure(fixed)}.`,
    ),
    '',
  ].join('\n');
}
