// kubectl's flags, for the commands where they make sense.
import type { Command, Option } from 'commander';
import { choiceOption, choicesOf, repeatableOption, vettedOption } from '../options';
import { optionNamed } from './arguments';

export interface NamespaceOptions {
  namespace?: string;
  allNamespaces?: boolean;
}

export const isNamespaceName = (text: string): boolean => /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(text);

export const namespaceOption = (description: string): Option =>
  vettedOption('-n, --namespace <name>', description, (text) =>
    isNamespaceName(text) ? undefined : `"${text}" is not the name of one namespace`,
  );

export const addNamespaceOptions = (command: Command, ofOne: string, ofAll: string): Command =>
  command.addOption(namespaceOption(ofOne)).option('-A, --all-namespaces', ofAll);

/** As in kubectl, -A outranks -n. */
export const chosenNamespace = ({ namespace, allNamespaces }: NamespaceOptions): string | undefined =>
  allNamespaces ? undefined : namespace;

export const addFileOptions = (command: Command, description: string): Command =>
  command
    .addOption(repeatableOption('-f, --filename <file|dir|->', description))
    .option('-R, --recursive', 'changes nothing, since folders are always read to any depth');

/** Gives the values of one flag to another, so that a command reads only that. */
function forward(command: Command, from: string, to: string, translate = (value: string) => value): void {
  const target = optionNamed(command, `--${to}`);
  command.on(`option:${from}`, (value: string) => {
    const given = target?.parseArg?.<unknown>(translate(value), command.getOptionValue(to));
    command.setOptionValueWithSource(to, given, 'cli');
  });
}

/** Adds -o beside every --format, and -f beside every --from. */
export function addKubectlAliases(command: Command): void {
  const format = optionNamed(command, '--format');
  if (format) {
    const choices = choicesOf(format);
    const withWide = choices.includes('text') ? [...choices, 'wide'] : choices;
    command.addOption(choiceOption('-o, --output <format>', 'the same as --format', withWide));
    forward(command, 'output', 'format', (value) => (value === 'wide' ? 'text' : value));
  }
  if (optionNamed(command, '--from')) forward(addFileOptions(command, 'the same as --from'), 'filename', 'from');
  command.commands.forEach(addKubectlAliases);
}
