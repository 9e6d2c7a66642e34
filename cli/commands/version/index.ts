import { type Command, Option } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import type { Io } from '../../io';
import { formatOption } from '../../options';
import type { DataFormat } from '../../print-data';

export function addVersionCommand(program: Command, io: Io): void {
  program
    .command('version')
    .description("print svcaudit's version")
    .addOption(formatOption())
    .addOption(new Option('--client', 'changes nothing, since no cluster is asked').hideHelp())
    .action(async ({ format }: { format: 'text' | DataFormat }) => {
      const { version } = packageJson;
      if (format === 'text') io.stdout.write(`${version}\n`);
      else io.stdout.write((await import('../../print-data')).dataText({ version }, format));
    });
}
