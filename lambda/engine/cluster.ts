import type { About, Cluster } from '../analysis/cluster';
import { INPUT_NAMES, type InputName, isNewInput, isResourceInput, RESOURCES } from '../inputs';
import { isAwsInput, optInFor } from '../inputs/aws';
import { type Input, itemsOf, type Snapshot, type UnavailableInput } from '../inputs/snapshot';

const NOT_COLLECTED: UnavailableInput = {
  state: 'unavailable',
  cause: 'not-collected',
  reason: 'it was not collected',
};

/** Nobody misses an input that was not opted in to, or a new AWS input in an older snapshot that asked AWS nothing. */
const isUnasked = ({ inputs }: Snapshot, name: InputName): boolean =>
  optInFor(name) !== undefined || (isAwsInput(name) && isNewInput(name) && inputs.eks?.state === 'absent');

export const inputOf = (snapshot: Snapshot, name: InputName): Input<unknown> =>
  snapshot.inputs[name] ?? (isUnasked(snapshot, name) ? { state: 'absent' } : NOT_COLLECTED);

export const isNamespaced = (input: InputName): boolean =>
  isResourceInput(input) && RESOURCES[input].scope === 'namespaced';

/** The control plane's version, from whatever tells it. A kubelet's does not: it may be three versions behind. */
export function versionOf(snapshot: Snapshot): string | undefined {
  return (
    snapshot.version ??
    itemsOf(snapshot, 'eks')[0]?.version ??
    itemsOf(snapshot, 'controlPlanePods').find(({ version }) => version)?.version ??
    itemsOf(snapshot, 'kubeadmConfig').find(({ version }) => version && /\d\.\d/.test(version))?.version ??
    itemsOf(snapshot, 'nodes').find(({ server }) => server)?.kubeletVersion
  );
}

function platformOf(snapshot: Snapshot): About['platform'] {
  const nodes = itemsOf(snapshot, 'nodes');
  const controlPlane = itemsOf(snapshot, 'controlPlanePods');
  const versions = [snapshot.version, ...nodes.map(({ kubeletVersion }) => kubeletVersion)];
  if (itemsOf(snapshot, 'eks').length > 0) return 'eks';
  // EKS Anywhere has the same version strings, but runs its control plane where its owner can change it.
  if (controlPlane.length === 0 && versions.some((version) => version?.includes('-eks-'))) return 'eks';
  const distribution =
    nodes.find(({ server }) => server)?.server?.distribution ??
    (['k3s', 'rke2'] as const).find((name) => versions.some((version) => version?.includes(`+${name}`)));
  if (distribution) return distribution;
  if (nodes.some(({ labels }) => 'node.openshift.io/os_id' in labels)) return 'openshift';
  const isKubeadm =
    itemsOf(snapshot, 'kubeadmConfig').length > 0 || controlPlane.some(({ labels }) => labels.tier === 'control-plane');
  return isKubeadm ? 'kubeadm' : undefined;
}

function sawIn(snapshot: Snapshot): About['saw'] {
  const namespaceSets = new Map<InputName, Set<string>>();
  return (name, namespace) => {
    const input = inputOf(snapshot, name);
    if (input.state !== 'read' || !input.namespaces) return input.state !== 'unavailable';
    if (!namespaceSets.has(name)) namespaceSets.set(name, new Set(input.namespaces));
    return namespace !== undefined && namespaceSets.get(name)?.has(namespace) === true;
  };
}

/** A Snapshot as rules take it. Shared reasoning is remembered for each such object, so make one for each reading. */
export function clusterOf(snapshot: Snapshot, name: string, statedRange?: About['statedRange']): Cluster<InputName> {
  const minor = /1\.(\d+)/.exec(versionOf(snapshot) ?? '')?.[1];
  const about: About = {
    object: { kind: 'Cluster', name, labels: {} },
    origin: snapshot.origin,
    now: Date.parse(snapshot.capturedAt),
    context: snapshot.context,
    minor: minor === undefined ? undefined : Number(minor),
    platform: platformOf(snapshot),
    statedRange,
    hasUnreadFiles: snapshot.hasUnreadFiles,
    customResources: snapshot.customResources,
    saw: sawIn(snapshot),
  };
  return {
    about,
    ...Object.fromEntries(INPUT_NAMES.map((input) => [input, itemsOf(snapshot, input)])),
  } as Cluster<InputName>;
}
