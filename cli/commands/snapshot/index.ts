import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { describeInput, INPUT_NAMES } from '../../../lambda/inputs';
import type { Snapshot } from '../../../lambda/inputs/snapshot';
import { ClusterError, describeFileError, listOf } from '../../../lambda/model';
import { type Io, printError, reportIncomplete } from '../../io';
import { addNamespaceOptions, chosenNamespace, type NamespaceOptions } from '../../kubectl/flags';
import { liveTarget, readLive } from '../../live';
import {
  addOneContextOptions,
  configOption,
  type LiveOptions,
  loadSettings,
  type SettingsOptions,
  timeoutOption,
} from '../../options';

type SnapshotOptions = LiveOptions & SettingsOptions & NamespaceOptions;

async function capture(options: SnapshotOptions, io: Io): Promise<Snapshot | undefined> {
  const settings = await loadSettings(options);
  const target = await liveTarget(options, io);
  const { wantedInputs } = await import('../../../lambda/engine/enabled-rules');
  const namespace = chosenNamespace(options);
  const scope = namespace === undefined ? undefined : { namespaces: [namespace] };
  try {
    return { ...(await readLive(target, wantedInputs(settings), settings, io, scope)), cluster: target.identity };
  } catch (error) {
    if (!(error instanceof ClusterError)) throw error;
    reportIncomplete(io, `${target.identity.name} could not be read: ${error.message}. ${target.remedy(error)}`);
    return undefined;
  }
}

async function save(snapshot: Snapshot, file: string, io: Io): Promise<void> {
  const json = `${JSON.stringify(snapshot)}\n`;
  if (file === '-') io.stdout.write(json);
  else {
    await writeFile(file, json).catch((error: unknown) => {
      throw new Error(`${file}: ${describeFileError(error)}`);
    });
  }
  const { isAwaited } = await import('../../../lambda/engine/coverage');
  const { isLackedIn } = await import('../../../lambda/engine/focus');
  const [namespace] = snapshot.readFor ?? [];
  const beyond: string[] = [];
  for (const name of INPUT_NAMES) {
    const input = snapshot.inputs[name];
    if (input?.state !== 'unavailable') continue;
    const tell = isAwaited(snapshot, name) ? printError : reportIncomplete;
    if (namespace !== undefined && !isLackedIn(snapshot, namespace, name)) beyond.push(describeInput(name));
    else tell(io, `${describeInput(name)} could not be read: ${input.reason}`);
  }
  if (beyond.length > 0) printError(io, `not seen beyond the namespace: ${listOf(beyond)}`);
}

export function addSnapshotCommand(program: Command, io: Io): void {
  const command = program
    .command('snapshot')
    .description('Save what the rules read of a live cluster, for "scan" to audit later')
    .argument('[file]', 'where to write it; - is standard output', '-');
  addNamespaceOptions(command, 'only what "scan -n" reads for this namespace', 'every namespace (the default)');
  addOneContextOptions(command)
    .addOption(configOption())
    .addOption(timeoutOption())
    .action(async (file: string, options: SnapshotOptions) => {
      const snapshot = await capture(options, io);
      if (snapshot) await save(snapshot, file, io);
    });
}
