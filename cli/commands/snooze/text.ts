import { figure, plural, printable, shellCommand } from '../../../lambda/model';
import type { Snooze } from '../../../lambda/model/snoozes';
import { findingIdsOf } from '../../../lambda/report/snoozes/edit';
import { dayOf } from '../../../lambda/report/summary/names';
import type { StoreOptions } from '../../store-options';
import type { ListedFault, ListedSnooze } from './list';

const LISTED_FAULTS = 20;

const STATES: Record<ListedFault['state'], string> = {
  pending: 'from the next run on',
  snoozed: 'snoozed',
  worse: 'came back',
  gone: 'gone',
  expired: 'ran out',
};

const textOf = (lines: readonly string[]): string => lines.map((line) => `${printable(line)}\n`).join('');

function someOf(lines: readonly string[]): string[] {
  const rest = lines.length - LISTED_FAULTS;
  const more = rest > 0 ? [`and ${figure(rest)} more, which --list --format json has`] : [];
  return [...lines.slice(0, LISTED_FAULTS), ...more].map((line) => `  ${line}`);
}

export function addedText({ id, until, by, faults }: Snooze, { store, profile }: StoreOptions): string {
  const findings = plural(new Set(findingIdsOf(faults)).size, 'finding');
  const access = ['--store', store, ...(profile === undefined ? [] : ['--profile', profile])];
  return textOf([
    `Snoozed ${findings} from the next run until ${until}, as ${by}:`,
    ...someOf(faults.map((fault) => `${fault.id}  ${fault.title}`)),
    'What gets worse comes back. To end this snooze sooner:',
    `  ${shellCommand('svcaudit', 'snooze', '--end', id, ...access)}`,
  ]);
}

function snoozeText({ id, reason, until, by, at, expired, faults }: ListedSnooze): string {
  const backFirst = faults.toSorted((a, b) => Number(b.state === 'worse') - Number(a.state === 'worse'));
  const lineOf = ({ state, why, ...fault }: ListedFault): string =>
    `${fault.id}  ${fault.title}  [${STATES[state]}${why === undefined ? '' : `: ${why}`}]`;
  return textOf([
    `${id}  ${expired ? 'ran out after' : 'until'} ${until}, by ${by} on ${dayOf(new Date(at).toISOString())}: ${reason}`,
    ...someOf(backFirst.map(lineOf)),
  ]);
}

export const listText = (snoozes: readonly ListedSnooze[]): string =>
  snoozes.length > 0 ? snoozes.map(snoozeText).join('\n') : 'Nothing is snoozed.\n';
