import type { Cluster } from '../../lambda/analysis/cluster';
import { ADDRESS_INPUTS, type AddressInput, hiddenAddressIn } from '../../lambda/analysis/network/hidden-addresses';
import { wantedInputs } from '../../lambda/engine/enabled-rules';
import type { Snapshot } from '../../lambda/inputs/snapshot';
import { ClusterError, type ClusterIdentity, InputError, printable, shellCommand } from '../../lambda/model';
import { describeFailure } from '../../lambda/run/audit-cluster';
import type { Settings } from '../../lambda/settings';
import { type Io, reportIncomplete } from '../io';
import { chosenNamespace, type NamespaceOptions } from '../kubectl/flags';
import { liveTarget, readLive } from '../live';
import { withProgress } from '../progress';
import type { OneClusterOptions } from '../options';

export interface OneCluster {
  identity: ClusterIdentity;
  snapshot: Snapshot;
}

/** For files that lack the Services of a namespace, or of all. */
export function lackOfServices({ context, inputs: { services } }: Snapshot, namespace?: string): InputError {
  const kinds = 'services,pods,endpoints,endpointslices';
  const scope = namespace ? [kinds, '-n', namespace] : [`${kinds},nodes`, '-A'];
  const command = shellCommand('kubectl', ...(context ? ['--context', context] : []), 'get', ...scope, '-o', 'yaml');
  const why = services?.state === 'unavailable' ? `: ${services.reason}` : '';
  return new InputError(
    `the files do not hold the Services of ${namespace ?? 'the cluster'}${why}; collect them with ${command}`,
  );
}

export function requireAddresses(cluster: Cluster<AddressInput>): void {
  const hidden = hiddenAddressIn(cluster, ADDRESS_INPUTS);
  if (hidden) throw new InputError(`this needs real addresses, but ${hidden}; svcaudit scan can do without them`);
}

/** Ends a command that cannot do without the Services. */
export function withoutServices({ identity, snapshot }: OneCluster, io: Io): void {
  if (snapshot.origin !== 'live') throw lackOfServices(snapshot);
  const { services } = snapshot.inputs;
  const why = services?.state === 'unavailable' ? services.reason : 'it lists none';
  reportIncomplete(io, `the Services of ${identity.name} could not be read: ${why}`);
}

/** Reads files, and prints the notes on them. `namespace` is for the objects that name none. */
async function readDumps(
  paths: string[],
  namespace: string | undefined,
  settings: Settings,
  io: Io,
): Promise<OneCluster> {
  const { readFiles } = await import('../../lambda/collect/files');
  const ownerKeys = settings.owners.keys;
  const read = await withProgress(io, (onProgress) =>
    readFiles(paths, { stdin: io.stdin, now: io.now, ownerKeys, onProgress, namespace }),
  );
  for (const note of read.notes) io.stderr.write(`${printable(note)}\n`);
  return read;
}

/** From the files or else live. If a live cluster cannot be read, this says why and sets the exit status. */
export async function readOneCluster(
  options: OneClusterOptions & NamespaceOptions,
  settings: Settings,
  io: Io,
): Promise<OneCluster | undefined> {
  if (options.from) {
    const { identity, snapshot } = await readDumps(options.from, chosenNamespace(options), settings, io);
    // As for scan, a context only says which cluster the files came from.
    const context = options.context?.at(-1) ?? snapshot.context;
    return { identity: { ...identity, name: context ?? identity.name }, snapshot: { ...snapshot, context } };
  }

  const target = await liveTarget(options, io);
  // Every input counts here, also that of a rule which the settings turn off.
  const inputs = wantedInputs({ ...settings, rules: {} });
  try {
    return { identity: target.identity, snapshot: await readLive(target, inputs, settings, io) };
  } catch (error) {
    if (!(error instanceof ClusterError)) throw error;
    reportIncomplete(io, `${target.identity.name} could not be read: ${describeFailure(target, error)}`);
    return undefined;
  }
}
