import { type Command, Option } from 'commander';
import { InputError, suggestion } from '../../../lambda/model';
import { addClusterOptions, AwsUnavailableError } from '../../fleet-options';
import { type Io, reportIncomplete } from '../../io';
import { namespaceOption } from '../../kubectl/flags';
import type { SettingsOptions } from '../../options';
import { addLiveOptions, choiceOption, configOption, loadSettings, vettedOption } from '../../options';
import type { CheckOptions } from './check';
import type { Direction, GrantOptions } from './grant';
import type { AccessFormat } from './print';

type PrintOptions = SettingsOptions & { format: AccessFormat; viewPolicy?: boolean; namespace?: string };

const FORMATS: readonly AccessFormat[] = ['yaml', 'terraform', 'cloudformation'];
const ROLE_ARN_SOURCE = "the output RoleArn of the auditor's stack";

const roleArnProblem = (text: string): string | undefined =>
  /^arn:[a-z-]+:iam::\d{12}:role\/[\w+=,.@/-]+$/.test(text)
    ? undefined
    : `"${text}" is not the ARN of an IAM role; use ${ROLE_ARN_SOURCE}`;

const viewPolicyOption = (): Option =>
  new Option('--view-policy', 'use AmazonEKSViewPolicy in place of the ClusterRole, for a partial audit');

/** If AWS does not answer, no cluster was read. That is an incomplete result, and not a failure of svcaudit. */
const reportingAwsOutage = (io: Io, work: Promise<void>): Promise<void> =>
  work.catch((error: unknown) => {
    if (!(error instanceof AwsUnavailableError)) throw error;
    reportIncomplete(io, error.message);
  });

function addChangeCommand(access: Command, io: Io, direction: Direction, description: string): Command {
  const command = access
    .command(direction)
    .description(description)
    .addOption(vettedOption('--auditor-role <arn>', `${ROLE_ARN_SOURCE} (required)`, roleArnProblem))
    .option('--apply', 'make the changes; without it, only show them');
  return addClusterOptions(command).action(
    async ({ auditorRole, ...options }: Partial<GrantOptions> & SettingsOptions) => {
      if (auditorRole === undefined)
        throw new InputError(`say whose access this is with --auditor-role: ${ROLE_ARN_SOURCE}`);
      const settings = await loadSettings(options);
      const { changeAccess } = await import('./grant');
      await reportingAwsOutage(io, changeAccess(direction, { ...options, auditorRole }, settings, io));
    },
  );
}

function addCheckCommand(access: Command, io: Io): void {
  const command = access
    .command('check')
    .description('Show whether you can reach, sign in to and read each cluster of the fleet, or of a kubeconfig');
  addLiveOptions(addClusterOptions(command)).action(async (options: CheckOptions & SettingsOptions) => {
    const settings = await loadSettings(options);
    const { checkAccess } = await import('./check');
    await reportingAwsOutage(io, checkAccess(options, settings, io));
  });
  for (const option of command.options) {
    if (['kubeconfig', 'context', 'all-contexts', 'as', 'as-group', 'as-uid'].includes(option.name())) {
      option.conflicts(['region', 'profile', 'role', 'cluster']);
    }
  }
}

export function addAccessCommand(program: Command, io: Io): void {
  // Otherwise `access` would take for itself the options that it shares with its subcommands.
  const access = program
    .enablePositionalOptions()
    .command('access')
    .description('Print, grant or check the access that the auditor needs')
    .addOption(choiceOption('--format <format>', 'the file to print', FORMATS).default('yaml'))
    .addOption(viewPolicyOption())
    .addOption(namespaceOption('print the Role that a team needs in this namespace').conflicts('viewPolicy'))
    .addOption(
      new Option('--member-role', "print the IAM role for a fleet's other accounts").conflicts([
        'viewPolicy',
        'namespace',
      ]),
    )
    .addOption(configOption())
    .allowExcessArguments()
    .hook('preSubcommand', (self, subcommand) => {
      const early = self.options.find((option) => self.getOptionValueSource(option.attributeName()) === 'cli');
      if (early) throw new InputError(`--${early.name()} stands before "${subcommand.name()}"; put options after it`);
    })
    .action(async (options: PrintOptions & { memberRole?: boolean }, self: Command) => {
      const [word] = self.args;
      const known = self.commands.map((command) => command.name());
      if (word !== undefined) throw new InputError(`"access ${word}" is not a command; ${suggestion(word, known)}`);
      if (options.namespace !== undefined) {
        if (options.format !== 'yaml') throw new InputError('a Role is printed only as yaml');
        io.stdout.write((await import('./print/role')).roleFile(options.namespace));
        return;
      }
      const { discovery, inspect } = await loadSettings(options);
      const { accessFile, memberRoleFile } = await import('./print');
      io.stdout.write(
        options.memberRole
          ? memberRoleFile(options.format, { ...discovery, inspect })
          : accessFile(options.format, { memberRole: discovery.roleName, viewPolicy: options.viewPolicy }),
      );
    });

  addChangeCommand(
    access,
    io,
    'grant',
    "Give the auditor access to the fleet's EKS clusters, with your own credentials",
  ).addOption(viewPolicyOption());
  addChangeCommand(access, io, 'revoke', 'Take away what "access grant" gave');
  addCheckCommand(access, io);
  for (const command of access.commands) command.allowExcessArguments(false);
}
