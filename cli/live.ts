import type { NamespaceScope } from '../lambda/collect/kubernetes/namespace-scope';
import type { InputName } from '../lambda/inputs';
import type { Snapshot } from '../lambda/inputs/snapshot';
import { InputError, millisecondsOf } from '../lambda/model';
import type { Target } from '../lambda/run/audit-cluster';
import type { Settings } from '../lambda/settings';
import type { Io } from './io';
import type { ContextTarget } from './kubeconfig/targets';
import type { NamespaceOptions } from './kubectl/flags';
import { type LiveOptions, loadSettings, type SettingsOptions } from './options';
import { withProgress } from './progress';

/** `namespace` is the one that the command was asked for, which decides the remedy for a refusal. */
type TargetOptions = LiveOptions & NamespaceOptions & SettingsOptions;

/** The chosen contexts' clusters: at least one, or else an InputError. */
export async function liveTargets(options: TargetOptions, io: Io): Promise<ContextTarget[]> {
  const { kubeconfigTargets } = await import('./kubeconfig/targets');
  const targets = kubeconfigTargets(options, io);
  return options.aws ? (await import('./with-aws')).withAws(targets, await loadSettings(options), io) : targets;
}

export async function liveTarget(options: TargetOptions, io: Io): Promise<ContextTarget> {
  const [target, another] = await liveTargets(options, io);
  if (!target || another) throw new InputError('this command reads one cluster; give --context once');
  return target;
}

export async function readLive(
  target: Target,
  inputs: InputName[],
  settings: Settings,
  io: Io,
  scope?: NamespaceScope,
): Promise<Snapshot> {
  const { readTarget } = await import('../lambda/run/audit-cluster');
  const signal = AbortSignal.timeout(millisecondsOf(settings.timeout));
  const ownerKeys = settings.owners.keys;
  return withProgress(io, (onProgress) =>
    readTarget(target, inputs, { now: io.now, signal, ownerKeys, onProgress, scope }),
  );
}
