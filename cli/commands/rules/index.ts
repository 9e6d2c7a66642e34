import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { InputError, suggestion } from '../../../lambda/model';
import { inputsOf, type Rule } from '../../../lambda/rules/rule';
import type { SiblingRule } from '../../../lambda/rules/sibling-rule';
import { type Io, withHintsAsCalled } from '../../io';
import { formatOption } from '../../options';
import type { DataFormat } from '../../print-data';

function pageOf({ id }: Rule | SiblingRule): Promise<string> {
  const root = dirname(createRequire(import.meta.url).resolve('svcaudit/package.json'));
  return readFile(join(root, 'docs', 'rules', `${id}.md`), 'utf8');
}

function describe(rule: Rule | SiblingRule): object {
  return { id: rule.id, severity: rule.severity, summary: rule.summary, inputs: inputsOf(rule) };
}

function table(rules: readonly (Rule | SiblingRule)[]): string {
  const width = Math.max(...rules.map(({ id }) => id.length));
  const rows = rules.map(({ id, severity, summary }) => `${id.padEnd(width)}  ${severity.padEnd(8)}  ${summary}\n`);
  return `${rows.join('')}\n"svcaudit rules ID" explains one.\n`;
}

export function addRulesCommand(program: Command, io: Io): void {
  program
    .command('rules')
    .description("list the rules, or print one's page")
    .argument('[id]', "a rule's id")
    .addOption(formatOption())
    .action(async (id: string | undefined, { format }: { format: 'text' | DataFormat }) => {
      const { ALL_RULES } = await import('../../../lambda/rules');
      const rule = ALL_RULES.find((candidate) => candidate.id === id);
      const ids = ALL_RULES.map((known) => known.id);
      if (id !== undefined && !rule) throw new InputError(`there is no rule "${id}"; ${suggestion(id, ids)}`);
      const { dataText } = await import('../../print-data');
      if (format === 'text') io.stdout.write(rule ? await pageOf(rule) : withHintsAsCalled(table(ALL_RULES), io));
      else io.stdout.write(dataText(rule ? describe(rule) : ALL_RULES.map(describe), format));
    });
}
