import type { Command } from 'commander';
import { parseDuration } from '../../../lambda/model';
import type { Io } from '../../io';
import { formatOption, vettedOption } from '../../options';
import { addStoreOptions } from '../../store-options';
import type { HistoryOptions } from './run';

const sinceProblem = (text: string): string | undefined =>
  parseDuration(text) === undefined ? `"${text}" is not a number of days or hours, such as 90d or 12h` : undefined;

export function addHistoryCommand(program: Command, io: Io): void {
  const command = program
    .command('history')
    .description('tell when each stored finding came and went, and how long fixes took')
    .argument('[id]', 'only this finding or problem, by its id or its first characters');
  addStoreOptions(command)
    .addOption(vettedOption('--since <duration>', 'only what was open in this time, such as 90d', sinceProblem))
    .addOption(formatOption(['text', 'json', 'yaml', 'csv']))
    .action(async (id: string | undefined, options: HistoryOptions) =>
      (await import('./run')).history(id, options, io),
    );
}
