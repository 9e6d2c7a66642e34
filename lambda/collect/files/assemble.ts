import { type KubeObject, type Pod, RESOURCE_INPUTS, type ResourceInput, RESOURCES } from '../../inputs';
import { type Input, type Inputs, type Snapshot, SNAPSHOT_EDITION } from '../../inputs/snapshot';
import { listOf, STDIN, unique } from '../../model';
import type { Contents } from './contents';
import { coverageOf, listsAllNodes, type Scope } from './coverage';

type Coverage = Map<ResourceInput, Scope>;

function originOf({ objects, groups, options }: Contents): Snapshot['origin'] {
  if (options.areManifests) return 'manifests';
  const { signs, store, customWorkloads } = objects;
  const hasEmptyList = groups.some((group) => group.form === 'typed list' && group.size === 0);
  if (hasEmptyList || groups.some((group) => group.hasLiveObjects) || signs.size === 0) return 'files';
  if (signs.has('yes')) {
    // An object that was copied into a chart often keeps its UID, but the Service default/kubernetes is only in dumps.
    return objects.hasDraftWorkloads && !groups.some((group) => group.hasApiService) ? 'manifests' : 'files';
  }
  // A chart may pin a ClusterIP or write Endpoints. Beside its workloads, that is no sign of a cluster.
  const templates = ['pods', 'deployments', 'statefulSets', 'daemonSets'] as const;
  const hasTemplates = customWorkloads.length > 0 || templates.some((input) => store.itemsOf(input).length > 0);
  return signs.has('maybe') && !hasTemplates ? 'files' : 'manifests';
}

/** Manifests count as one set, however they are split into files. They cover only the namespaces that they name. */
function manifestCoverage({ objects, groups }: Contents): Coverage {
  const inputs = groups.flatMap((group) => [...group.inputs]);
  if (objects.customWorkloads.length > 0) inputs.push('replicaSets');
  return new Map(inputs.map((input) => [input, objects.namespaces]));
}

function dumpCoverage({ objects, groups }: Contents): Coverage {
  const names = objects.store.itemsOf('namespaces').map(({ name }) => name);
  const isWholeList =
    groups.some((group) => group.inputs.has('namespaces') && group.size > 1) && names.includes('kube-public');
  return coverageOf(groups, isWholeList ? names : undefined);
}

/** Why the objects that the files hold of an input cannot be taken for all of them. */
function flawOf(input: ResourceInput, items: KubeObject[], contents: Contents): string | undefined {
  const { objects, groups, unfinished } = contents;
  const { scope, names } = RESOURCES[input];
  if (unfinished.has(input) && !names) {
    const isCollectedAgain = groups.some(
      (group) => group.form === 'list' && group.inputs.has(input) && (scope === 'cluster' || group.namespaces.size > 1),
    );
    if (!isCollectedAgain) return 'the list stops at a page that has more after it';
  }
  if (input !== 'nodes' || items.length === 0 || groups.some(listsAllNodes)) return undefined;
  const given = new Set(items.map(({ name }) => name));
  const running = (objects.store.itemsOf('pods') as Pod[]).filter(({ phase }) => phase === 'Running');
  const others = unique(running.flatMap(({ node }) => node ?? [])).filter((name) => !given.has(name));
  return others.length > 0 ? `they come from no list, and Pods also run on ${listOf(others)}` : undefined;
}

/** Points an item at the file that it was rendered from. The output's line numbers do not match that, so they are dropped. */
function inTemplate(item: KubeObject, { templates }: Contents): KubeObject {
  const file = item.source?.file === STDIN ? templates.get(item.source.line) : undefined;
  return file === undefined ? item : { ...item, source: { file } };
}

function inputOf(
  input: ResourceInput,
  items: KubeObject[],
  covered: Scope | undefined,
  contents: Contents,
): Input<KubeObject> | undefined {
  const { scope, names } = RESOURCES[input];
  const reason = flawOf(input, items, contents);
  if (reason) return { state: 'unavailable', cause: 'error', reason };
  if (scope === 'kube-system' && items.length > 0) return { state: 'read', items };
  if (names) return contents.objects.listedSystemConfigMaps ? { state: 'absent' } : undefined;

  if (covered === undefined) return undefined;
  if (covered === 'all' || scope === 'cluster') return { state: 'read', items };
  if (scope === 'kube-system') return covered.has('kube-system') ? { state: 'read', items } : undefined;
  return { state: 'read', items, namespaces: [...covered].sort() };
}

/** One Snapshot of all that the files held. An input that they lack is left out. */
export function assemble(contents: Contents, now: Date): Snapshot {
  const { objects, eks } = contents;
  objects.assignNamespaces(contents.options.namespace);
  const origin = originOf(contents);
  const coverage = origin === 'manifests' ? manifestCoverage(contents) : dumpCoverage(contents);
  const podCoverage = coverage.get('pods');
  if (podCoverage) coverage.set('controlPlanePods', podCoverage);

  const entries = RESOURCE_INPUTS.flatMap((name) => {
    // Live, a custom workload shows by its ReplicaSets. In manifests it has to stand in for them.
    const standIns = name === 'replicaSets' && origin === 'manifests' ? objects.customWorkloads : [];
    const items = [...objects.store.itemsOf(name), ...standIns].map((item) => inTemplate(item, contents));
    const input = inputOf(name, items, coverage.get(name), contents);
    return input ? [[name, input] as const] : [];
  });
  const inputs: Inputs = Object.fromEntries(entries);
  if (eks) inputs.eks = { state: 'read', items: [eks] };
  const version = contents.version ?? (eks?.version && `v${eks.version}`);
  return {
    kind: 'SvcauditSnapshot',
    schemaVersion: 1,
    edition: SNAPSHOT_EDITION,
    origin,
    capturedAt: now.toISOString(),
    version,
    ...(origin === 'manifests' && { customResources: objects.customResources }),
    inputs,
  };
}
