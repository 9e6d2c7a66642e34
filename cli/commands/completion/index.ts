import type { Command } from 'commander';
import { InputError, suggestion } from '../../../lambda/model';
import type { Io } from '../../io';
import { SCRIPTS } from './scripts';

export function addCompletionCommand(program: Command, io: Io): void {
  const shells = [...SCRIPTS.keys()];
  program
    .command('completion')
    .description('print the script that completes commands, flags and rule ids in a shell')
    .argument('<shell>', shells.join(', '))
    .action((shell: string) => {
      const script = SCRIPTS.get(shell);
      if (script === undefined)
        throw new InputError(`there is no completion for "${shell}"; ${suggestion(shell, shells)}`);
      io.stdout.write(script);
    });
}
