// Errors with one cause differ in what they quote: a name, an account, a role, an address. They are told as one.
import { figure, groupBy, listOf, type Place, replaceWord, splitAtWord, unique } from '../../model';
import { placeLabel } from './names';

/** An error, and the cluster or the place that it is about. */
export interface Failure extends Place {
  name?: string;
  error: string;
}

/** What an error may quote, under the word that stands for it. Where two begin at one place, the first holds. */
const QUOTED: Record<string, RegExp> = {
  SECRET: /(?<=the secret )[\w+=.@:/-]*\w/,
  ROLE: /arn:[\w-]+:(?:iam|sts):[\w+=,.@:/-]*\w|the role [\w+=,.@-]*\w/,
  ARN: /arn:[\w+=.@:/*-]*[\w*]/,
  ENDPOINT: /https?:\/\/[^\s"'`)]*[\w/]|(?:[\w-]{1,63}\.){1,8}(?:com|net|org|io|cn|aws|internal|local)(?::\d+)?/,
  ADDRESS: /(?:\d{1,3}\.){3}\d{1,3}(?::\d+)?|\[?(?:[\da-f]{0,4}:){2,8}[\da-f]{1,5}(?:\]:\d+)?/,
  VPC: /vpc-[\da-z]+/,
  ID: /(?:subnet|sg|eni|rtb|pl)-[\da-f]+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
  ACCOUNT: /\d{12}/,
  REGION: /[a-z]{2,4}(?:-gov|-iso[a-z]?|-de)?-(?:north|south|east|west|central)[a-z]*-\d/,
};
const MOST_VALUES = 3;

const ANY_QUOTED = Object.values(QUOTED).map(({ source }) => source);
const SPLITTER = new RegExp(`(?<![\\w-])(${ANY_QUOTED.join('|')})(?![\\w-])`);

interface Split<Item> {
  item: Item;
  /** Fixed words at the even positions, and what is quoted between them at the odd ones. */
  parts: string[];
}

const wordingOf = ({ parts }: Split<unknown>): string => parts.filter((_, index) => index % 2 === 0).join('\0');

/** A name such as "api" may be a plain word too, so it counts as quoted only where no other cluster has the same words. */
function splitAll<Item extends Failure>(items: readonly Item[]): Split<Item>[] {
  const splits = items.map((item) => ({ item, parts: item.error.split(SPLITTER) }));
  return [...groupBy(splits, wordingOf).values()].flatMap((alike) => {
    const [name, ...others] = unique(alike.map(({ item }) => item.name));
    if (!name || others.length > 0) return alike;
    const splitAtName = (text: string): string[] =>
      splitAtWord(text, name, /[\w-]/).flatMap((piece, index) => (index === 0 ? piece : [name, piece]));
    return alike.map(({ item, parts }) => ({
      item,
      parts: parts.flatMap((part, index) => (index % 2 === 0 ? splitAtName(part) : part)),
    }));
  });
}

/** The words for what the title of an entry already says of each of its clusters. */
const OWN = { CLUSTER: 'name', ACCOUNT: 'account', REGION: 'region' } as const;

/** One text for values that differ only in each failure's own name, account or region, and the words that it uses. */
function byOwnFacts(failures: readonly Failure[], values: readonly string[]): [string, string[]] | undefined {
  let texts = values;
  const used: string[] = [];
  for (const [word, fact] of Object.entries(OWN)) {
    const replaced = texts.map((text, index) => replaceWord(text, failures[index]?.[fact] ?? '', word));
    const differs = unique(failures.map((failure) => failure[fact])).length > 1;
    if (!differs || replaced.some((text, index) => text === texts[index])) continue;
    texts = replaced;
    used.push(word);
  }
  const [text, ...others] = unique(texts);
  return text === undefined || others.length > 0 ? undefined : [text, used];
}

/** "vpc-1 for a and b, and vpc-2 for c". */
function valuesByFailure(failures: readonly Failure[], values: readonly string[]): string {
  const holders = groupBy(failures.entries(), ([index]) => values[index] ?? '');
  const shown = [...holders].slice(0, MOST_VALUES).map(([value, some]) => {
    const labels = some.map(([, failure]) => failure.name ?? placeLabel(failure));
    return `${value} for ${listOf(unique(labels), 2)}`;
  });
  const rest = holders.size - shown.length;
  return [...shown, ...(rest > 0 ? [`the full report has the other ${figure(rest)}`] : [])].join('; ');
}

/** The text with a word in capitals wherever the failures differ, and sentences that say what those stand for. */
function sharedText(splits: readonly Split<Failure>[]): { text: string; legend: string[] } {
  const failures = splits.map(({ item }) => item);
  const own: string[] = [];
  const others = new Map<string, { word: string; meaning: string }>();
  const parts = (splits[0]?.parts ?? []).map((first, position) => {
    const values = splits.map((split) => split.parts[position] ?? '');
    if (values.every((value) => value === first)) return first;
    const [general, words] = byOwnFacts(failures, values) ?? [];
    own.push(...(words ?? []));
    if (general !== undefined) return general;

    const lead = splits[0]?.parts[position - 1] ?? '';
    const kind = Object.entries(QUOTED).find(([, pattern]) => pattern.exec(lead + first)?.[0] === first)?.[0] ?? 'NAME';
    const isTaken = [...others.values()].some(({ word }) => word === kind);
    const word = isTaken || kind in OWN ? `${kind}_${others.size + 1}` : kind;
    const entry = others.get(values.join()) ?? { word, meaning: valuesByFailure(failures, values) };
    others.set(values.join(), entry);
    return entry.word;
  });
  const legend = [
    ...(own.length > 0 ? [`Put in each one's own ${listOf(unique(own))}.`] : []),
    ...[...others.values()].map(({ word, meaning }) => `${word} is ${meaning}.`),
  ];
  return { text: parts.join(''), legend };
}

export const sentence = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);

/** The failures by cause, each group with one text that holds for all of it. */
export function groupByCause<Item extends Failure>(items: readonly Item[]): { error: string; items: Item[] }[] {
  return [...groupBy(splitAll(items), wordingOf).values()].map((splits) => {
    const { text, legend } = sharedText(splits);
    return {
      error: legend.length > 0 ? [sentence(text), ...legend].join(' ') : text,
      items: splits.map(({ item }) => item),
    };
  });
}
