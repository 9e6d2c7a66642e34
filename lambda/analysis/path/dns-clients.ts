// The workloads and Pods whose variables and arguments name hosts.
import type { NamedHost, NamespacedObject, Pod, PodTemplate, Workload } from '../../inputs';
import { groupBy, groupByEach, memoize, type ObjectRef, qualifiedName } from '../../model';
import type { Cluster } from '../cluster';
import { isLive, makerOf, makerReferenceOf, lacksStatus } from '../workloads/pods';
import { isHelmTest, type WorkloadInput, workloadsOf } from '../workloads/workloads';
import { type DnsAnswer, type DnsInput, parseServiceName, resolveName, usesClusterDns } from './dns';

export type ClientInput = 'pods' | WorkloadInput;

export interface Client {
  object: NamespacedObject;
  template: PodTemplate;
  hosts: readonly NamedHost[];
  /** What made its Pods, such as "Deployment web". */
  maker: string;
}

const workloadsByName = memoize((cluster: Cluster<ClientInput>) => groupBy(workloadsOf(cluster), qualifiedName));

/** A trimmed dump names no owners. There a Pod is of the workload that it is named after, if it has that one's labels. */
function likelyMakerOf(cluster: Cluster<ClientInput>, pod: Pod): string {
  if (pod.owner || cluster.about.origin !== 'files') return makerOf(pod);
  const words = pod.name.split('-');
  const workload = [-1, -2]
    .flatMap((end) => workloadsByName(cluster).get(`${pod.namespace}/${words.slice(0, end).join('-')}`) ?? [])
    .find(({ template }) => Object.entries(template.labels).every(([key, value]) => pod.labels[key] === value));
  return workload ? `${workload.kind} ${workload.name}` : makerOf(pod);
}

const podsByMaker = memoize((cluster: Cluster<ClientInput>) =>
  groupByEach(cluster.pods.filter(isLive), (pod) => [
    `${pod.namespace} ${likelyMakerOf(cluster, pod)}`,
    ...(pod.owner?.kind === 'ReplicaSet' ? [`${pod.namespace} ReplicaSet ${pod.owner.name}`] : []),
  ]),
);

/** Each workload that runs or will run Pods, and one Pod for each other maker of Pods. */
export const clientsOf = memoize((cluster: Cluster<ClientInput>): Client[] => {
  const isDraft = cluster.about.origin === 'manifests';
  // Only its status tells what a DaemonSet wants, and a trimmed dump has none.
  const runs = ({ kind, namespace, name, wanted }: Workload): boolean =>
    wanted > 0 ||
    kind === 'CronJob' ||
    (kind === 'DaemonSet' && podsByMaker(cluster).has(`${namespace} ${kind} ${name}`));
  const workloads = workloadsOf(cluster)
    .filter((workload) => (isDraft || runs(workload)) && workload.owner?.kind !== 'CronJob')
    .map((object) => ({ object, template: object.template, maker: `${object.kind} ${object.name}` }));
  const pods = cluster.pods
    .filter((pod) => pod.programs?.hosts.length && isLive(pod))
    .map((object) => ({ object, template: object, maker: likelyMakerOf(cluster, object) }));
  return [...groupBy([...workloads, ...pods], ({ object, maker }) => `${object.namespace} ${maker}`).values()]
    .flatMap((alike) => alike.slice(0, 1))
    .map((client) => ({ ...client, hosts: client.template.programs?.hosts ?? [] }))
    .filter(({ object, hosts }) => hosts.length > 0 && object.deletedAt === undefined && !isHelmTest(object));
});

const clientsByMaker = memoize(
  (cluster: Cluster<ClientInput>) =>
    new Map(clientsOf(cluster).map(({ object, maker }) => [`${object.namespace} ${maker}`, object])),
);

/** The object on which a finding about the hosts that this Pod names is raised. */
export const clientObjectOf = (cluster: Cluster<ClientInput>, pod: Pod): ObjectRef =>
  clientsByMaker(cluster).get(`${pod.namespace} ${likelyMakerOf(cluster, pod)}`) ?? makerReferenceOf(pod);

export interface Lookup {
  client: Client;
  host: string;
  /** Where the client names it. */
  places: NamedHost[];
  answer: DnsAnswer;
}

/** What cluster DNS would answer to each host that each client names, whether or not the client asks it. */
export const lookupsOf = memoize((cluster: Cluster<ClientInput | DnsInput>): Lookup[] =>
  clientsOf(cluster).flatMap((client) =>
    [...groupBy(client.hosts, ({ host }) => host)].map(([host, places]) => {
      const answer = resolveName(cluster, host, client.object.namespace, client.template.dns?.searches);
      return { client, host, places, answer };
    }),
  ),
);

/** Under the policy None a Pod has only its own search path, so only a whole name is sure to be asked as the model asks it. */
export const asksClusterDns = (cluster: Cluster<'services'>, { client: { template }, host }: Lookup): boolean =>
  usesClusterDns(cluster, template) === true &&
  (template.dns?.policy !== 'None' || Boolean(parseServiceName(host)?.domain));

const lookupsByAlias = memoize((cluster: Cluster<ClientInput | DnsInput>) =>
  groupByEach(lookupsOf(cluster), ({ answer }) => answer.via.map(qualifiedName)),
);

/** The lookups that go through this ExternalName Service. */
export const lookupsThrough = (cluster: Cluster<ClientInput | DnsInput>, alias: NamespacedObject): Lookup[] =>
  lookupsByAlias(cluster).get(qualifiedName(alias)) ?? [];

/** With these, a Pod's programs have not run, so no name can be why it is not ready. */
const NEVER_RAN = /Unschedulable|SchedulingGated|Image|ContainerCreating|CreateContainer|OOMKilled|NodeLost/;

export const hasRunAndIsUnready = (pod: Pod): boolean =>
  !pod.ready && !lacksStatus(pod) && pod.node !== undefined && !NEVER_RAN.test(pod.trouble ?? '');

const revisionOf = ({ owner, labels }: Pod): string | undefined => owner?.name ?? labels['pod-template-hash'];

/** The Pods of its newest revision, if they have run and none is ready. Older ones may have been told other names. */
export function failingPodsOf(cluster: Cluster<ClientInput>, { object, maker }: Client): Pod[] {
  const pods =
    cluster.about.origin === 'manifests' ? [] : (podsByMaker(cluster).get(`${object.namespace} ${maker}`) ?? []);
  const [newest] = pods.toSorted((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0));
  const current = pods.filter((pod) => newest && revisionOf(pod) === revisionOf(newest));
  return current.some(({ ready }) => ready) ? [] : current.filter(hasRunAndIsUnready);
}

/** Such as "the variable DB_HOST" or "an argument". */
export const describePlace = ({ setting }: NamedHost): string =>
  setting === '' ? 'an argument' : `the ${setting.startsWith('-') ? 'flag' : 'variable'} ${setting}`;
