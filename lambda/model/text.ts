import { closest, distance } from 'fastest-levenshtein';

/** Control characters, line separators, and the marks that reorder text on screen. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu;

export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text from a cluster or a user, on one line, with whatever a terminal would act on spelled out. */
export const printable = (text: string): string => text.replace(/[\t\r\n]+/g, ' ').replace(UNPRINTABLE, unicodeEscape);

/** Shell text that yields this character. It avoids $'…', which dash takes for other quoting. */
function shellCharacter(character: string): string {
  // A command substitution drops a newline at its end, and IFS ends in one.
  if (character === '\n') return '"${IFS#??}"';
  // No argument can hold these, and leaving them out could name another object.
  if (/[\0\p{Cs}]/u.test(character)) return `'${unicodeEscape(character)}'`;
  const octal = [...new TextEncoder().encode(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`);
  return `"$(printf '${octal.join('')}')"`;
}

function shellWord(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  return `'${word.replaceAll("'", "'\\''").replace(UNPRINTABLE, (character) => `'${shellCharacter(character)}'`)}'`;
}

/** A command line in which a shell takes each word as it is. */
export const shellCommand = (...words: string[]): string => words.map(shellWord).join(' ');

/** Breaks one line at its spaces. A word that is too long stays whole, so that an ARN can be copied. */
export const wrapWords = (line: string, width: number): string[] =>
  line.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'g'))?.map((part) => part.trimEnd()) ?? [''];

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Formatting by locale is slow, and a small whole number needs none. */
export const figure = (number: number): string =>
  Number.isInteger(number) && Math.abs(number) < 1000 ? String(number) : number.toLocaleString('en-US');

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${figure(count)} ${count === 1 ? one : many}`;

/** "a, b and c", or past the limit "a, b, c and 4 more". With a `total`, the items may be only the first. */
export function listOf(items: readonly string[], limit = 3, total = items.length): string {
  const shown = total > limit + 1 ? [...items.slice(0, limit), `${total - limit} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.slice(-1).join('')}`;
}

/** The end of a message about a mistyped word: the nearest right one, or else all of them if they are few. */
export function suggestion(typed: string, known: readonly string[]): string {
  const lower = typed.toLowerCase();
  const byLower = new Map(known.map((word) => [word.toLowerCase(), word]));
  const nearest = closest(lower, [...byLower.keys()]);
  const isNear = distance(lower, nearest) <= Math.max(2, nearest.length / 2);
  return isNear || known.length > 10
    ? `did you mean "${byLower.get(nearest) ?? nearest}"?`
    : `use one of ${known.join(', ')}`;
}

/** The text between the places where the word stands with no such character next to it. A word may be too long for a RegExp. */
export function splitAtWord(text: string, word: string, adjoining: RegExp): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (let at = word === '' ? -1 : text.indexOf(word); at >= 0; at = text.indexOf(word, Math.max(start, at + 1))) {
    if (adjoining.test(text.charAt(at - 1) + text.charAt(at + word.length))) continue;
    pieces.push(text.slice(start, at));
    start = at + word.length;
  }
  return [...pieces, text.slice(start)];
}

/** Replaces the word wherever no letter or digit adjoins it. */
export const replaceWord = (text: string, word: string, replacement: string): string =>
  splitAtWord(text, word, /[a-z\d]/i).join(replacement);

/** For comparing two sentences: each word with a digit, such as a count, an address or a Pod's name, becomes "#". */
export const withoutFigures = (text: string): string =>
  text.replace(/[\w.:/-]+/g, (word) => (/\d/.test(word) ? '#' : word));
