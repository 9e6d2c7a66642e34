// Each format is written an episode at a time, so that a long history is never held whole.
import { csvHeader, csvLines } from '../../../lambda/report/formats/csv';
import { jsonOf } from '../../../lambda/report/formats/json';
import type { Episode } from '../../../lambda/report/timeline/episode';
import type { Totals } from '../../../lambda/report/timeline/totals';
import { dataText } from '../../print-data';
import { episodeText, type Extent, totalsText } from './text';

interface Layout {
  opening: string;
  /** What stands for the opening if no episode follows, where that differs. */
  empty?: string;
  episode: (episode: Episode) => string;
  separator: string;
  closing: (extent: Extent, totals: Totals) => string;
}

const CELLS: Record<string, (episode: Episode) => string | number | true | undefined> = {
  cluster: ({ cluster }) => cluster.name,
  account: ({ cluster }) => cluster.account,
  region: ({ cluster }) => cluster.region,
  state: ({ state }) => state,
  severity: ({ severity }) => severity,
  rule: ({ rule }) => rule,
  kind: ({ object }) => object.kind,
  namespace: ({ object }) => object.namespace,
  name: ({ object }) => object.name,
  firstSeen: ({ firstSeen }) => firstSeen,
  lastSeen: ({ lastSeen }) => lastSeen,
  endedAt: ({ endedAt }) => endedAt,
  secondsToFix: ({ secondsToFix }) => secondsToFix,
  fixedUnwatched: ({ fixedUnwatched }) => fixedUnwatched,
  cameBack: ({ cameBack }) => cameBack,
  suppressed: ({ suppressed }) => suppressed,
  id: ({ id }) => id,
  problem: ({ problem }) => problem,
  clusterId: ({ cluster }) => cluster.id,
};

export const LAYOUTS: Record<'text' | 'json' | 'yaml' | 'csv', Layout> = {
  text: { opening: '', episode: episodeText, separator: '', closing: totalsText },
  json: {
    opening: '{\n  "schemaVersion": 1,\n  "episodes": [',
    episode: (episode) => `\n    ${jsonOf(episode)}`,
    separator: ',',
    closing: (extent, totals) => `\n  ],${jsonOf({ ...extent, ...totals }, 2).slice('{'.length)}\n`,
  },
  yaml: {
    opening: 'schemaVersion: 1\nepisodes:\n',
    empty: 'schemaVersion: 1\nepisodes: []\n',
    episode: (episode) => dataText([episode], 'yaml'),
    separator: '',
    closing: (extent, totals) => dataText({ ...extent, ...totals }, 'yaml'),
  },
  csv: {
    opening: csvHeader(Object.keys(CELLS)),
    episode: (episode) => csvLines([Object.values(CELLS).map((cell) => cell(episode)?.toString())]),
    separator: '',
    closing: () => '',
  },
};
