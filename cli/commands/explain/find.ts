// Finds what the command line names, among what was read.
import { findService } from '../../../lambda/analysis/services/services';
import { candidatesIn } from '../../../lambda/analysis/workloads/workloads';
import type { WholeCluster } from '../../../lambda/explain/link';
import type { Pod, Service } from '../../../lambda/inputs';
import type { Snapshot } from '../../../lambda/inputs/snapshot';
import { InputError, listOf, parseAddress, qualifiedName, suggestion } from '../../../lambda/model';
import { lackOfServices } from '../../one-cluster/read';
import type { Named, WantedService } from './names';

function candidatesFor(cluster: WholeCluster, wanted: WantedService): readonly Service[] {
  if ('address' in wanted) {
    const { family, value } = wanted.address;
    const isWanted = (ip: string): boolean => parseAddress(ip)?.family === family && parseAddress(ip)?.value === value;
    return cluster.services.filter(({ clusterIps }) => clusterIps.some(isWanted));
  }
  const { name, namespaces, isAnywhere } = wanted;
  const [first] = namespaces.flatMap((namespace) => findService(cluster, { namespace, name }) ?? []);
  if (first) return [first];
  return isAnywhere ? cluster.services.filter((service) => service.name === name) : [];
}

export function findWantedService(cluster: WholeCluster, wanted: WantedService): Service | undefined {
  const candidates = candidatesFor(cluster, wanted);
  if (candidates.length <= 1) return candidates[0];
  const typed = 'address' in wanted ? wanted.text : wanted.name;
  throw new InputError(`${typed} may be ${listOf(candidates.map(qualifiedName), 5)}; name one of them`);
}

export function notFound({ about, services }: WholeCluster, snapshot: Snapshot, wanted: WantedService): InputError {
  const read = snapshot.inputs.services;
  const limit =
    read?.state === 'read' && read.namespaces ? ` in ${listOf(read.namespaces)}, which is all that was read` : '';
  if ('address' in wanted) return new InputError(`no Service has the ClusterIP ${wanted.text}${limit}`);

  const namespace = wanted.isAnywhere ? undefined : wanted.namespaces.at(-1);
  const isKnown = namespace === undefined ? services.length > 0 : about.saw('services', namespace);
  if (!isKnown && snapshot.origin !== 'manifests' && (snapshot.origin !== 'live' || namespace !== undefined))
    return lackOfServices(snapshot, namespace);
  const typed = qualifiedName({ namespace, name: wanted.name });
  const namesakes = services.filter(({ name }) => name === wanted.name);
  const known = (namesakes.length > 0 ? namesakes : services).map((service) =>
    namespace ? qualifiedName(service) : service.name,
  );
  const hint = known.length > 0 ? suggestion(typed, known) : 'there is none at all';
  return new InputError(`there is no Service ${typed}${namespace ? '' : limit}; ${hint}`);
}

/** Among manifests, a workload's name stands for its Pods. */
export function findClient(cluster: WholeCluster, { name, namespaces, isAnywhere }: Named, beside: string): Pod {
  const { about } = cluster;
  const places = isAnywhere ? [...namespaces, beside] : namespaces;
  const client = places.flatMap((place) => candidatesIn(cluster, place).items).find((pod) => pod.name === name);
  if (client) return client;
  const namespace = places.at(-1) ?? beside;
  if (about.origin !== 'manifests' && !about.saw('pods', namespace))
    throw new InputError(`--client: the Pods of ${namespace} were not read`);
  const names = candidatesIn(cluster, namespace).items.map((pod) => pod.name);
  const alike = names.find((other) => other.startsWith(name));
  const hint = names.length > 0 ? suggestion(alike ?? name, names) : 'that namespace has none';
  throw new InputError(`--client: there is no live Pod ${namespace}/${name}; ${hint}`);
}
