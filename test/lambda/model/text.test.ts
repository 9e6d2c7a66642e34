import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { printable, shellCommand } from '../../../lambda/model';

const PIECES = ["'", '"', '\\', '$', '`', '$(echo run)', '; echo run #', ' ', '%s', '*', '~', '=', '!', 'é', 'a'];
const UNSEEN = ['\x1b', '\n', '\r', '\t', '\x01', '\x7f', '\x85', '\u202e', '\u2028'];
const word = fc.array(fc.constantFrom(...PIECES, ...UNSEEN), { maxLength: 6 }).map((pieces) => pieces.join(''));

describe.each(['dash', 'bash'])('a printed command in %s', (shell) => {
  const wordsOf = (...words: string[]) =>
    execFileSync(shell, ['-c', shellCommand('printf', '%s\\0', ...words)], { encoding: 'utf8' })
      .split('\0')
      .slice(0, -1);

  test('hands over each word as it is, and runs none of it', () => {
    const words = ["\x1b'; echo run #", 'ends in a newline\n', ...fc.sample(word, { numRuns: 200, seed: 1 })];
    expect(wordsOf(...words)).toEqual(words);
  });

  test('does not turn a name that no argument can hold into another name', () =>
    expect(wordsOf('a\0b', 'a\ud800b')).toEqual(['a\\u0000b', 'a\\ud800b']));
});

test('a printed command holds nothing that a terminal would act on', () => {
  const command = shellCommand('kubectl', ...UNSEEN);
  expect(printable(command)).toBe(command);
});
