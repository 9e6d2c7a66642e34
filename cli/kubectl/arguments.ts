// Rewrites the forms of a command line that kubectl accepts into those that commander does.
import type { Command, Option } from 'commander';

/** An alias may put connection flags before every command, also before these, which have no use for them. */
const OFFLINE_COMMANDS = ['version', 'rules', 'completion'];

export const optionNamed = (command: Command, flag: string): Option | undefined =>
  command.options.find(({ long, short }) => flag === long || flag === short);

export const subcommandNamed = (command: Command, name: string | undefined): Command | undefined =>
  command.commands.find((inner) => inner.name() === name);

/** The flag of `--context=a`, `-nshop` or `-n`. */
const flagOf = (word: string): string => (word.startsWith('--') ? word.replace(/=.*/s, '') : word.slice(0, 2));

export interface CommandLine {
  /** The flags before the command's name, each with its value. */
  early: string[][];
  /** The command's name, and its subcommand's. */
  path: string[];
  command: Command;
  rest: string[];
}

export function splitCommandLine(program: Command, args: readonly string[]): CommandLine {
  const line: CommandLine = { early: [], path: [], command: program, rest: [...args] };
  const { early, path, rest } = line;
  for (let [word] = rest; word?.startsWith('-'); [word] = rest) {
    const flag = flagOf(word);
    const option = program.commands.map((command) => optionNamed(command, flag)).find(Boolean);
    if (!option) break;
    early.push(rest.splice(0, option.required && word === flag ? 2 : 1));
  }
  for (let inner = subcommandNamed(program, rest[0]); inner; inner = subcommandNamed(inner, rest[0])) {
    line.command = inner;
    path.push(...rest.splice(0, 1));
  }
  return line;
}

/** `-o=json` is `-o json`, and a switch may be given as `--recursive=true` or `-A=false`. */
function withoutEqualsSigns(command: Command, words: readonly string[]): string[] {
  const plain: string[] = [];
  let isValue = false;
  for (const [index, word] of words.entries()) {
    if (word === '--' && !isValue) return [...plain, ...words.slice(index)];
    const [, flag = word, value] = /^(-\w|--[\w-]+)=(.*)$/s.exec(word) ?? [];
    const option: Option | undefined = isValue ? undefined : optionNamed(command, flag);
    isValue = option?.required === true && value === undefined;
    if (!option || value === undefined) plain.push(word);
    else if (option.required) plain.push(flag, value);
    else if (value !== 'false') plain.push(value === 'true' ? flag : word);
  }
  return plain;
}

export function commanderArguments(program: Command, args: readonly string[]): string[] {
  const { early, path, command, rest } = splitCommandLine(program, args);
  if (command === program) return rest;
  const isKept = ([word = '']: string[]): boolean =>
    !OFFLINE_COMMANDS.includes(command.name()) || optionNamed(command, flagOf(word)) !== undefined;
  return [...path, ...withoutEqualsSigns(command, [...early.filter(isKept).flat(), ...rest])];
}
