import picomatch from 'picomatch';
import { memoizeText } from './collections';

// Names are not paths: an ARN's slash must not stop a star, so it is swapped for a character that no name has.
const flatten = (text: string): string => text.replaceAll('/', '\u2215');

/** What every match must start with. Only a pattern of plain characters and stars is taken to tell. */
const startOf = (pattern: string): string => /^([\w-]*)[\w*.-]*$/.exec(pattern)?.[1] ?? '';

export function globMatcher(pattern: string): (text: string) => boolean {
  const start = startOf(pattern);
  const matches = picomatch(flatten(pattern), { dot: true, nonegate: true, windows: false });
  return (text) => text.startsWith(start) && matches(flatten(text));
}

/** Whether any pattern matches. Each answer is kept, since a fleet repeats the same few names many times over. */
export function cachedMatcher(patterns: readonly string[]): (text: string) => boolean {
  const [starts, matchers] = [patterns.map(startOf), patterns.map(globMatcher)];
  const answerFor = memoizeText((text) => matchers.some((matches) => matches(text)));
  // With hundreds of routes, most names are another route's, and are not worth keeping.
  return (text) => starts.some((start) => text.startsWith(start)) && answerFor(text);
}

/** A pattern may name a cluster by its name or by its id. */
export function clusterMatcher(patterns: readonly string[]): (cluster: { id: string; name: string }) => boolean {
  const matchers = patterns.map(globMatcher);
  return ({ id, name }) => matchers.some((matches) => matches(name) || matches(id));
}

export const namesCluster = (pattern: string, cluster: { id: string; name: string }): boolean =>
  clusterMatcher([pattern])(cluster);

interface Tagged {
  tags?: Readonly<Record<string, string>>;
}

/** A cluster must have every tag, with a value that matches. */
export function tagMatcher(patterns: Readonly<Record<string, string>> = {}): (cluster: Tagged) => boolean {
  const wanted = Object.entries(patterns).map(([key, pattern]) => ({ key, matches: cachedMatcher([pattern]) }));
  return ({ tags }) =>
    wanted.every(({ key, matches }) => {
      const value = tags?.[key];
      return typeof value === 'string' && matches(value);
    });
}
