import { figure, printable } from '../../model';

/** At most this many UTF-16 units, with no character cut in two. */
export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`;

/** It is cut first too, so that a vast text costs no more than a short one. */
export const printableUpTo = (text: string, length: number): string => clip(printable(clip(text, length)), length);

/** Renders with ever fewer entries in each list, until the text fits. It must fit with none. */
export function fitted(render: (entries: number) => string, most: number, maxBytes: number): string {
  for (let entries = most; ; entries = Math.floor(entries * 0.75)) {
    const text = render(entries);
    if (entries === 0 || Buffer.byteLength(text) <= maxBytes) return text;
  }
}

export const leftOutLine = (count: number): string =>
  `Left out here: ${figure(count)} more, which the full report has.`;

/** The first entries of a list, and a line for the rest. */
export function firstOf<Item>(
  items: readonly Item[],
  entries: number,
  linesOf: (item: Item) => string[],
  lead = '',
): string[] {
  const rest = items.length - entries;
  return [...items.slice(0, entries).flatMap(linesOf), ...(rest > 0 ? [lead + leftOutLine(rest)] : [])];
}

/** The heading and the text of each section that has any lines. */
export const sectionBlocks = (sections: Record<string, string[]>, heading: (title: string) => string): string[] =>
  Object.entries(sections).flatMap(([title, lines]) =>
    lines.length > 0 ? [heading(title), lines.join('\n').trimEnd()] : [],
  );
