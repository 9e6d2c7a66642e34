import { groupByEach, memoizeText } from '../../model';

/** Shorter words that are one letter apart, such as api and app, are simply different words. */
const SHORTEST_TYPO = 4;

const squash = (word: string): string => word.toLowerCase().replace(/[-_.]/g, '');
const withoutDigits = (word: string): string => word.replace(/\d/g, '');

/** Two words one slip apart (a letter added, lost, changed or moved) share one of these. */
function signatures(squashed: string): string[] {
  const all = [squashed];
  for (let at = 0; squashed.length >= SHORTEST_TYPO && at < squashed.length; at++) {
    // Leaving out either of a doubled letter gives the same word.
    if (squashed[at] !== squashed[at - 1]) all.push(squashed.slice(0, at) + squashed.slice(at + 1));
  }
  return all;
}

/** A word of three letters, with two of them swapped. In longer words a signature covers that. */
function swapsOf(squashed: string): string[] {
  const [a = '', b = '', c = '', more] = squashed;
  return c && !more ? [b + a + c, a + c + b] : [];
}

const stemOf = (word: string): string => withoutDigits(squash(word.replace(/(?<=[-_.\d])[a-z]$/i, '#')));

interface Spelling {
  word: string;
  squashed: string;
  stem: string;
}

const spellingOf = (word: string): Spelling => ({ word, squashed: squash(word), stem: stemOf(word) });

/** web-1 and web-2 are siblings, not a typo, and so are shard-a and shard-b. */
const areSiblings = (a: Spelling, b: Spelling): boolean => a.stem === b.stem && a.squashed !== b.squashed;

/** Finds the known words that a word may be a typo of, without comparing it with each. */
export function lookAlikeFinder(known: Iterable<string>): (word: string) => string[] {
  const bySignature = groupByEach(Array.from(known, spellingOf), ({ squashed }) => signatures(squashed));
  return memoizeText((word) => {
    const own = spellingOf(word);
    const found = new Set<string>();
    for (const signature of [...signatures(own.squashed), ...swapsOf(own.squashed)]) {
      for (const other of bySignature.get(signature) ?? []) {
        if (!areSiblings(own, other) && other.word !== word) found.add(other.word);
      }
    }
    return [...found];
  });
}
