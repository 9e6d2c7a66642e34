// Reads as little of a live cluster as it takes to explain one Service.
import { hasSelector, isKubernetesService } from '../../../lambda/analysis/services/services';
import { emptySelectorOf } from '../../../lambda/analysis/workloads/empty-selectors';
import type { NamespaceScope } from '../../../lambda/collect/kubernetes/namespace-scope';
import { clusterOf } from '../../../lambda/engine/cluster';
import { wantedInputs } from '../../../lambda/engine/enabled-rules';
import type { WholeCluster } from '../../../lambda/explain/link';
import type { InputName, Service } from '../../../lambda/inputs';
import type { Snapshot } from '../../../lambda/inputs/snapshot';
import { ClusterError } from '../../../lambda/model';
import { describeFailure, type Target } from '../../../lambda/run/audit-cluster';
import type { Settings } from '../../../lambda/settings';
import { type Io, reportIncomplete } from '../../io';
import { roleRemedy } from '../../kubeconfig/targets';
import { readLive } from '../../live';
import type { OneCluster } from '../../one-cluster/read';
import { findWantedService, notFound } from './find';
import type { Named, WantedService } from './names';

export interface Question {
  wanted: WantedService;
  client?: Named;
  /** The namespace of -n or of the context, where the user most likely has rights. */
  home: string;
}

type Reader = (inputs: InputName[], scope: NamespaceScope) => Promise<Snapshot>;

/** Every Pod uses default/kubernetes. A selector that resembles nothing nearby may be meant for Pods elsewhere. */
function reachesFurther(cluster: WholeCluster, service: Service): boolean {
  if (isKubernetesService(service)) return true;
  const empty = hasSelector(service) ? emptySelectorOf(cluster, service) : undefined;
  return empty !== undefined && !empty.hasTypo && !empty.workload;
}

async function namespacesOf({ wanted, home }: Question, read: Reader): Promise<string[]> {
  if ('name' in wanted && !wanted.isAnywhere) return wanted.namespaces;
  const snapshot = await read(['services'], { namespaces: [home] });
  const cluster = clusterOf(snapshot, '');
  const service = findWantedService(cluster, wanted);
  if (!service) throw notFound(cluster, snapshot, wanted);
  return [service.namespace];
}

async function readFor(question: Question, inputs: InputName[], read: Reader): Promise<Snapshot> {
  const namespaces = [...(await namespacesOf(question, read)), ...(question.client?.namespaces ?? [])];
  const snapshot = await read(inputs, { namespaces });
  const cluster = clusterOf(snapshot, '');
  const service = findWantedService(cluster, question.wanted);
  const mayReadMore = service && cluster.about.saw('services') && reachesFurther(cluster, service);
  return mayReadMore ? read(inputs, { namespaces, isThorough: true }) : snapshot;
}

/** If the Service's namespace cannot be read, this says why and sets the exit status. */
export async function readAround(
  question: Question,
  target: Target,
  settings: Settings,
  io: Io,
): Promise<OneCluster | undefined> {
  const { identity } = target;
  const { wanted, home } = question;
  const namespace = ('name' in wanted && !wanted.isAnywhere ? wanted.namespaces.at(-1) : undefined) ?? home;
  const refusal = `the Services of ${namespace} in ${identity.name} could not be read: access is forbidden. ${roleRemedy(namespace)}`;
  // Every input counts here, also that of a rule which the settings turn off.
  const inputs = wantedInputs({ ...settings, rules: {} });
  try {
    const snapshot = await readFor(question, inputs, (some, scope) => readLive(target, some, settings, io, scope));
    const cluster = clusterOf(snapshot, '');
    if (cluster.about.saw('services', namespace) || findWantedService(cluster, wanted)) return { identity, snapshot };
    reportIncomplete(io, refusal);
  } catch (error) {
    if (!(error instanceof ClusterError)) throw error;
    const failure = `${identity.name} could not be read: ${describeFailure(target, error)}`;
    reportIncomplete(io, error.kind === 'forbidden' ? refusal : failure);
  }
  return undefined;
}
