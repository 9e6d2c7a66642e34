import { type Command, Option } from 'commander';
import type { Severity } from '../lambda/model';
import { durationProblem, InputError, serviceRangeProblem, SEVERITIES, suggestion } from '../lambda/model';
import type { Settings } from '../lambda/settings';
import { timeoutProblem } from '../lambda/settings/audit';
import { DEFAULT_SETTINGS_FILE, readSettingsFile } from '../lambda/settings/yaml';

export const FORMATS = ['text', 'json', 'yaml', 'markdown', 'html', 'csv', 'sarif'] as const;

export interface SettingsOptions {
  config?: string;
  grace?: string;
  timeout?: string;
}

export interface LiveOptions {
  kubeconfig?: string;
  context?: string[];
  allContexts?: boolean;
  aws?: boolean;
  as?: string;
  asGroup?: string[];
  asUid?: string;
}

export interface OneClusterOptions extends LiveOptions, SettingsOptions {
  from?: string[];
  format: 'text' | 'json' | 'yaml';
}

export interface AuditOptions extends SettingsOptions {
  format: (typeof FORMATS)[number];
  out?: string;
  notify?: string;
  failOn: Severity | 'never';
}

/** An option whose value is checked. `problemOf` returns what is wrong with a value, or nothing. */
export function vettedOption(
  flags: string,
  description: string,
  problemOf: (text: string) => string | undefined,
): Option {
  const option = new Option(flags, description);
  return option.argParser((text) => {
    const problem = problemOf(text);
    if (problem) throw new InputError(`--${option.name()}: ${problem}`);
    return text;
  });
}

const CHOICES = new WeakMap<Option, readonly string[]>();

/** The values that an option made by `choiceOption` takes. Any other has none. */
export const choicesOf = (option: Option): readonly string[] => CHOICES.get(option) ?? [];

export function choiceOption(flags: string, description: string, choices: readonly string[]): Option {
  const option = vettedOption(flags, `${description}: ${choices.join(', ')}`, (text) =>
    choices.includes(text) ? undefined : `"${text}" is not known; ${suggestion(text, choices)}`,
  );
  CHOICES.set(option, choices);
  return option;
}

export const repeatableOption = (flags: string, description: string): Option =>
  new Option(flags, `${description} (repeatable)`).argParser((value, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    value,
  ]);

export const formatOption = (formats: readonly string[] = ['text', 'json', 'yaml']): Option =>
  choiceOption('--format <format>', 'what to print', formats).default('text');

export const configOption = (): Option =>
  new Option('--config <file>', `settings (default: ./${DEFAULT_SETTINGS_FILE}, if it exists)`);

export const timeoutOption = (): Option =>
  vettedOption('--timeout <duration>', 'time allowed for one cluster (default: 2m)', timeoutProblem);

export const serviceCidrOption = (description: string): Option =>
  vettedOption('--service-cidr <cidr[,cidr]>', description, serviceRangeProblem);

export const failOnOption = (): Option =>
  choiceOption('--fail-on <severity>', 'least severity that gives exit status 1', [...SEVERITIES, 'never']).default(
    'high',
  );

/** The options that `scan` and `fleet` share. */
export function addAuditOptions(command: Command): Command {
  return command
    .addOption(configOption())
    .addOption(formatOption(FORMATS))
    .option('--out <dir|s3://bucket/prefix>', 'keep the run in this store, and compare it with the last')
    .option(
      '--notify <topic-arn>',
      'also send the message to this SNS topic, the routes to theirs, and the emails of notify.ses',
    )
    .addOption(failOnOption())
    .addOption(
      vettedOption(
        '--grace <duration>',
        'hold back faults younger than this; 0s holds none (default: 10m)',
        durationProblem,
      ),
    )
    .addOption(timeoutOption());
}

const kubeconfigOption = (): Option => new Option('--kubeconfig <file>', '(default: KUBECONFIG, or ~/.kube/config)');

/** A name goes into an HTTP header, and an empty one would quietly leave the caller's own rights in force. */
const nameProblem = (text: string): string | undefined =>
  /^[^\p{Cc}]+$/u.test(text) ? undefined : 'it must not be empty, or hold control characters';

const addImpersonationOptions = (command: Command): Command =>
  command
    .addOption(vettedOption('--as <user>', 'act as this user or service account', nameProblem))
    .addOption(repeatableOption('--as-group <group>', "with --as, one of that user's groups"))
    .addOption(vettedOption('--as-uid <uid>', "with --as, that user's UID", nameProblem));

/** For a command that reads any number of clusters. */
export function addLiveOptions(command: Command): Command {
  command
    .addOption(kubeconfigOption())
    .addOption(repeatableOption('--context <name>', 'a kubeconfig context, in place of the current one'))
    .addOption(new Option('--all-contexts', 'every context in the kubeconfig').conflicts('context'));
  return addImpersonationOptions(command);
}

export const awsOption = (): Option =>
  new Option('--aws', 'also read what AWS says of an EKS cluster, with your AWS credentials');

/** For a command that reads one cluster. */
export function addOneContextOptions(command: Command): Command {
  // It collects every value, so that a second one is refused and not silently taken.
  const context = repeatableOption('--context <name>', '');
  context.description = 'a kubeconfig context, in place of the current one';
  return addImpersonationOptions(command.addOption(kubeconfigOption()).addOption(context).addOption(awsOption()));
}

/** The options that `explain` and `plan` share. */
export function addOneClusterOptions(command: Command, fromDescription: string): Command {
  const from = repeatableOption('--from <file|dir|->', fromDescription).conflicts([
    'kubeconfig',
    'aws',
    'as',
    'asGroup',
    'asUid',
  ]);
  return addOneContextOptions(command.addOption(from))
    .addOption(configOption())
    .addOption(formatOption())
    .addOption(timeoutOption());
}

/** The settings file, with the command line's options over it. */
export async function loadSettings({ config, grace, timeout }: SettingsOptions): Promise<Settings> {
  const settings = await readSettingsFile(config);
  return { ...settings, grace: grace ?? settings.grace, timeout: timeout ?? settings.timeout };
}
