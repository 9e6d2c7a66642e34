import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '../lambda/model';
import { addAccessCommand } from './commands/access';
import { addCompletionCommand } from './commands/completion';
import { COMPLETE_COMMAND } from './commands/completion/scripts';
import { addExplainCommand } from './commands/explain';
import { addFleetCommand } from './commands/fleet';
import { addHistoryCommand } from './commands/history';
import { addPlanCommand } from './commands/plan';
import { addReportCommand } from './commands/report';
import { addRulesCommand } from './commands/rules';
import { addScanCommand } from './commands/scan';
import { addSnapshotCommand } from './commands/snapshot';
import { addSnoozeCommand } from './commands/snooze';
import { addVersionCommand } from './commands/version';
import { EXIT, type ExitCode, type Io, printError, programName } from './io';
import { commanderArguments } from './kubectl/arguments';
import { addKubectlAliases } from './kubectl/flags';
import packageJson from '../package.json' with { type: 'json' };

/** Each adds one command. It imports the code that does the work only when it runs, so that every command starts fast. */
const COMMANDS: ((program: Command, io: Io) => void)[] = [
  addScanCommand,
  addFleetCommand,
  addReportCommand,
  addHistoryCommand,
  addSnoozeCommand,
  addExplainCommand,
  addSnapshotCommand,
  addPlanCommand,
  addAccessCommand,
  addRulesCommand,
  addCompletionCommand,
  addVersionCommand,
];

export async function runCli(args: readonly string[], io: Io): Promise<ExitCode> {
  const program = new Command(programName(io))
    .description("Finds drift in a Kubernetes cluster's service network.")
    .version(packageJson.version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: (text) => printError(io, text.replace(/^error: /, '').trim()),
    });
  for (const add of COMMANDS) add(program, io);
  addKubectlAliases(program);

  try {
    if (args[0] === COMPLETE_COMMAND)
      (await import('./commands/completion/complete')).complete(program, args.slice(1), io);
    else await program.parseAsync(commanderArguments(program, args), { from: 'user' });
    return io.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clean : EXIT.badInput;
    printError(io, messageOf(error));
    return error instanceof InputError ? EXIT.badInput : EXIT.failure;
  }
}
