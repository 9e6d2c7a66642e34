// What may stand in place of the last word of a command line. It comes from the commands' own declarations.
import type { Command, Option } from 'commander';
import { printable, unique } from '../../../lambda/model';
import { RULE_IDS } from '../../../lambda/rules';
import type { Io } from '../../io';
import { loadKubeconfig } from '../../kubeconfig/load';
import { optionNamed, splitCommandLine } from '../../kubectl/arguments';
import { choicesOf } from '../../options';
import { OFFER_FILES, OFFER_NO_FILES, SCRIPTS } from './scripts';

type Candidates = readonly string[] | 'files';

const takesFiles = (placeholder: string): boolean => /\b(file|dir|paths)\b/.test(placeholder);

/** Contexts and their namespaces come from the kubeconfig. No cluster is asked, so that completion never waits. */
function fromKubeconfig(option: Option, words: readonly string[], io: Io): string[] {
  try {
    const { contexts } = loadKubeconfig(/--kubeconfig[=\n](.+)/.exec(words.join('\n'))?.[1], io.env);
    if (option.long === '--context') return [...contexts.keys()];
    return [...contexts.values()].flatMap(({ namespace }) => namespace || []);
  } catch {
    return [];
  }
}

function valuesOf(option: Option, typed: string, words: readonly string[], io: Io): Candidates {
  if (option.long === '--rule') return RULE_IDS.map((id) => typed.slice(0, typed.lastIndexOf(',') + 1) + id);
  if (option.long === '--context' || option.long === '--namespace') return fromKubeconfig(option, words, io);
  return takesFiles(option.flags) ? 'files' : choicesOf(option);
}

function argumentsOf(command: Command): Candidates {
  if (command.commands.length > 0)
    return command
      .createHelp()
      .visibleCommands(command)
      .map((inner) => inner.name());
  if (command.name() === 'rules') return RULE_IDS;
  if (command.name() === 'completion') return [...SCRIPTS.keys()];
  return command.registeredArguments.some((argument) => takesFiles(argument.name())) ? 'files' : [];
}

/** Before the command's name stand the flags of `scan`, which has all that connect to a cluster. */
function optionsOf(command: Command): Command[] {
  return command.parent ? [command] : [command, ...command.commands.filter((inner) => inner.name() === 'scan')];
}

export function complete(program: Command, words: readonly string[], io: Io): void {
  const [before, last = ''] = [words.slice(0, -1), words.at(-1)];
  const { command } = splitCommandLine(program, before[0] === 'help' ? before.slice(1) : before);
  const owners = optionsOf(command);
  const [, flag = before.at(-1) ?? '', typed = last] = /^(-[^=]*)=(.*)$/s.exec(last) ?? [];
  const option = owners.map((owner) => optionNamed(owner, flag)).find(Boolean);
  const flags = (): string[] =>
    owners
      .flatMap((owner) => owner.createHelp().visibleOptions(owner))
      .flatMap(({ long, short }) => [long ?? [], short ?? []].flat());

  const candidates = option?.required
    ? valuesOf(option, typed, before, io)
    : last.startsWith('-')
      ? flags()
      : argumentsOf(command);
  const lines =
    candidates === 'files'
      ? [OFFER_FILES]
      : [...unique(candidates).filter((each) => each.startsWith(typed)), OFFER_NO_FILES];
  io.stdout.write(`${lines.map(printable).join('\n')}\n`);
}
