import type { VNode } from 'preact';
import { capitalized, figure, plural, SEVERITIES, type TrendPoint } from '../../model';
import { dayOf } from '../summary/names';
import { timeOf } from './parts/labels';

const [BASELINE, TALLEST] = [104, 84];
/** Few runs get bars of a modest width, not the whole chart. */
const FEWEST_SLOTS = 7;
const COLUMNS = [...SEVERITIES, 'new', 'resolved', 'unchecked', 'dropped', 'rulesOff'] as const;

const totalOf = (point: TrendPoint): number => SEVERITIES.reduce((sum, severity) => sum + point[severity], 0);

const describe = (point: TrendPoint): string =>
  `${timeOf(point.startedAt)}: ${SEVERITIES.map((severity) => `${point[severity]} ${severity}`).join(', ')}` +
  (point.unchecked > 0 ? `; ${point.unchecked} not checked in full` : '');

/** What a run stopped looking at. The count may then fall though nothing was mended. */
function narrowingOf({ dropped = 0, rulesOff = 0 }: TrendPoint, before: TrendPoint | undefined): string {
  const newlyOff = rulesOff - (before?.rulesOff ?? 0);
  return [
    dropped > 0 && `${plural(dropped, 'cluster')} dropped`,
    newlyOff > 0 && `${plural(newlyOff, 'rule')} switched off`,
  ]
    .filter(Boolean)
    .join(' and ');
}

interface BarProps {
  point: TrendPoint;
  narrowing?: string;
  slot: number;
  slots: number;
  most: number;
}

function Bar({ point, narrowing, slot, slots, most }: BarProps): VNode {
  const at = (share: number): string => `${(((slot + share) / slots) * 100).toFixed(2)}%`;
  const column = { x: at(0.12), width: `${(76 / slots).toFixed(2)}%` };
  let top = BASELINE;
  const blocks = SEVERITIES.filter((severity) => point[severity] > 0).map((severity) => {
    // One critical finding must show beside thousands of low ones.
    const height = Math.max(2, Math.round((point[severity] / most) * TALLEST));
    top -= height;
    return <rect class={severity} {...column} y={top} height={height} />;
  });
  return (
    <g>
      <title>{describe(point) + (narrowing ? `; ${narrowing}` : '')}</title>
      {narrowing && <line class="narrowed" x1={at(0)} x2={at(0)} y1={0} y2={BASELINE + 16} />}
      {blocks}
      <rect {...column} y={BASELINE} height={2} />
      {slots === FEWEST_SLOTS && (
        <text x={at(0.5)} y={top - 4}>
          {figure(totalOf(point))}
        </text>
      )}
      {(point.unchecked > 0 || point.clusters === 0) && (
        <text class="doubt" x={at(0.5)} y={BASELINE + 15}>
          ?
        </text>
      )}
    </g>
  );
}

export function Trend({ points }: { points: readonly TrendPoint[] }): VNode | null {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const most = Math.max(...points.map(totalOf));
  const slots = Math.max(FEWEST_SLOTS, points.length);
  const days = first === last ? dayOf(last.startedAt) : `${dayOf(first.startedAt)} to ${dayOf(last.startedAt)}`;
  const narrowings = points.map((point, index) => narrowingOf(point, points[index - 1]));
  const latest = narrowings.findLastIndex(Boolean);
  const narrowedAt = points[latest]?.startedAt;
  const summary = `From ${plural(totalOf(first), 'finding')} to ${totalOf(last)}. The figures follow.`;
  return (
    <section class="panel trend" aria-labelledby="trend-title">
      <h2 class="caption" id="trend-title">
        Open findings, {first === last ? 'this run' : `last ${points.length} runs`}
      </h2>
      <svg class="small" role="img" aria-label={summary} height={BASELINE + 18}>
        <line x1="0" x2="100%" y1={BASELINE + 1} y2={BASELINE + 1} />
        {points.map((point, index) => (
          <Bar
            point={point}
            narrowing={narrowings[index]}
            slot={slots - points.length + index}
            slots={slots}
            most={Math.max(1, most)}
          />
        ))}
      </svg>
      <p class="axis quiet small">
        <span>Peak {figure(most)}</span> <span>{days}</span>
      </p>
      <ul class="legend row quiet small">
        {SEVERITIES.map((severity) => (
          <li>
            <i class={`swatch ${severity}`} /> {severity}
          </li>
        ))}
        <li>
          <b class="doubt">?</b> not all checked
        </li>
        {narrowedAt && (
          <li>
            <i class="narrowed" /> {narrowings[latest]} on {dayOf(narrowedAt)}
          </li>
        )}
      </ul>
      <details class="quiet small">
        <summary>Figures</summary>
        <div class="scroller" tabIndex={0} role="group" aria-label="Figures of each run">
          <table>
            <thead>
              <tr>
                {['run', ...COLUMNS].map((name) => (
                  <th scope="col">{name === 'rulesOff' ? 'Rules off' : capitalized(name)}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {points.toReversed().map((point) => (
                <tr>
                  <th scope="row">{timeOf(point.startedAt)}</th>
                  {COLUMNS.map((name) => (
                    <td>{point[name] ?? 0}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </details>
    </section>
  );
}
