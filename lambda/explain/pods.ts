import { addressOf, countsAsReady, lacksNode } from '../analysis/endpoints/expected-endpoints';
import { declaredPort, resolvePort } from '../analysis/endpoints/ports';
import { doubtAboutPort } from '../analysis/path/target-port';
import { describeDoubt } from '../analysis/path/target-port-words';
import { describePort, hasSelector, isKubernetesService, type SelectorService } from '../analysis/services/services';
import { reasonToBeEmpty } from '../analysis/workloads/idle';
import { formatLabels, labelOf, labelsWithout, selects } from '../analysis/workloads/labels';
import { describeMiss, NAME_KEYS, nearestMiss } from '../analysis/workloads/near-miss';
import { departingPodsOf, isFinished, lacksStatus, isJob, namesOf } from '../analysis/workloads/pods';
import { candidatesIn } from '../analysis/workloads/workloads';
import type { Pod, Service, ServicePort } from '../inputs';
import { groupBy, listOf, plural, qualifiedName } from '../model';
import { type Fact, fact, unseen, type WholeCluster, worstFirst } from './link';

const seesPods = ({ about }: WholeCluster, { namespace }: Service): boolean =>
  about.origin === 'manifests' || about.saw('pods', namespace);

const selectedBy = (cluster: WholeCluster, service: SelectorService): readonly Pod[] =>
  candidatesIn(cluster, service.namespace).select(service.selector);

function matchFact(cluster: WholeCluster, service: SelectorService, pod: Pod): Fact {
  if (cluster.about.origin === 'manifests') return fact('ok', `${pod.kind} ${pod.name} is in: its labels match.`);
  const out = (mark: Fact['mark'], why: string): Fact => fact(mark, `${pod.name} is out: it matches, but ${why}.`);
  const addresses =
    service.families.length > 0 ? service.families.flatMap((family) => addressOf(pod, family) ?? []) : pod.ips;
  const trouble = pod.trouble ? ` (${pod.trouble})` : '';
  if (isFinished(pod)) return out('info', `it has finished (${pod.phase})`);
  if (pod.deletedAt && !service.publishNotReady) return out('info', 'it is terminating');
  if (lacksStatus(pod)) return fact('info', `${pod.name} matches. The files lack its status, so its state is unknown.`);
  if (pod.ips.length === 0) return out('doubtful', `it has no address yet${trouble}`);
  if (addresses.length === 0) return out('wrong', `it has no ${service.families.join(' or ')} address`);
  if (!countsAsReady(service, pod)) return out('doubtful', `it is not ready${trouble}`);
  if (pod.node && lacksNode(cluster, service, pod)) return out('doubtful', `its Node ${pod.node} does not exist`);
  const why = pod.ready ? 'it matches and is ready' : 'it matches, and the Service publishes Pods that are not ready';
  return fact('ok', `${pod.name} is in, at ${addresses.join(' and ')}: ${why}.`);
}

/** Beside Pods that do match, those of the same application that lack just one label. */
function leftOut(cluster: WholeCluster, { namespace, selector }: SelectorService): Fact[] {
  const keys = Object.keys(selector);
  return (keys.length > 1 ? keys.filter((key) => !NAME_KEYS.includes(key)) : []).flatMap((key) =>
    candidatesIn(cluster, namespace)
      .select(labelsWithout(selector, (other) => other === key))
      .filter((pod) => !selects(selector, pod.labels))
      .map((pod) => {
        const miss = { kind: 'one-key' as const, key, pods: [pod], values: [labelOf(pod.labels, key)] };
        return fact('info', `${pod.name} is out: it ${describeMiss(miss, selector)}.`);
      }),
  );
}

function nobodyFacts(cluster: WholeCluster, service: SelectorService): Fact[] {
  const miss = nearestMiss(cluster, service);
  const reason = reasonToBeEmpty(cluster, service, miss);
  const nobody = `No ${cluster.about.origin === 'manifests' ? 'template' : 'live Pod'} in ${service.namespace} matches`;
  const missFacts = (miss?.pods ?? []).map((pod) => {
    const own = miss?.kind === 'one-key' ? { ...miss, values: [labelOf(pod.labels, miss.key)] } : miss;
    const name = pod.namespace === service.namespace ? pod.name : qualifiedName(pod);
    return fact(reason ? 'info' : 'doubtful', `${name} is out: it ${own ? describeMiss(own, service.selector) : ''}.`);
  });
  return [reason ? fact('ok', `${nobody}, which is in order: ${reason}.`) : fact('wrong', `${nobody}.`), ...missFacts];
}

export function selectorFacts(cluster: WholeCluster, service: Service): Fact[] {
  if (service.type === 'ExternalName') return [fact('info', 'An ExternalName Service selects nothing.')];
  if (service.deletedAt) return [fact('info', 'The Service is being deleted, so its endpoints are no longer kept up.')];
  if (isKubernetesService(service))
    return [fact('info', 'None. Each API server writes its own address as an endpoint.')];
  if (!hasSelector(service))
    return [fact('info', 'None, so Kubernetes writes no endpoints for it. Something else has to.')];

  const selector = fact('info', `It selects ${formatLabels(service.selector)}.`);
  if (!seesPods(cluster, service)) return [selector, unseen('pods', 'What it matches is not known.')];
  const live = selectedBy(cluster, service);
  const matches = [...live, ...departingPodsOf(cluster, service)].map((pod) => matchFact(cluster, service, pod));
  if (live.length === 0) return [selector, ...nobodyFacts(cluster, service), ...matches];
  return [selector, ...worstFirst(matches), ...leftOut(cluster, service)];
}

function targetFacts(cluster: WholeCluster, service: SelectorService, port: ServicePort): Fact[] {
  const pods = selectedBy(cluster, service);
  const { minor, origin } = cluster.about;
  const route = `${describePort(port)} goes to ${typeof port.targetPort === 'string' ? `the port named "${port.targetPort}"` : port.targetPort}`;
  const who = (some: readonly Pod[]): string =>
    some.length > 3 && some.length === pods.length ? `all ${plural(pods.length, 'Pod')}` : listOf(namesOf(some));
  const doubt = doubtAboutPort(cluster, service, port);
  if (doubt)
    return [
      fact(doubt.kind === 'undeclared' ? 'doubtful' : 'wrong', `${route}. ${describeDoubt(cluster.about, doubt)}`),
    ];
  if (pods.length === 0) return [fact('info', `${route}.`)];
  if (typeof port.targetPort === 'number') {
    const silent = pods.filter((pod) => !declaredPort(pod, port));
    const aside =
      silent.length > 0 ? ` It is not declared by ${who(silent)}, which is fine if something listens there.` : '';
    return [fact('ok', `${route}.${aside}`)];
  }
  // Where the version is unknown, nothing speaks against a sidecar's port.
  const numberOn = (pod: Pod): number | undefined => resolvePort(pod, port, 'endpointSlices', minor ?? Infinity);
  return [...groupBy(pods, numberOn)].map(([number, some]) => {
    if (number !== undefined) return fact('ok', `${route}, which is ${number} on ${who(some)}.`);
    if (some.length < pods.length && some.every(isJob))
      return fact('info', `${route}, which is missing from ${who(some)}, so no traffic goes to a Job.`);
    const [first] = some;
    const has = first?.ports.length ? listOf(first.ports.map(describePort), 6) : 'no ports';
    const why =
      first && declaredPort(first, port)
        ? 'Only a sidecar has it, which counts from 1.33'
        : `${first?.name ?? ''} declares ${has}`;
    return fact(
      'wrong',
      `${route}, which is missing from ${origin === 'manifests' ? 'the template of ' : ''}${who(some)}. ${why}.`,
    );
  });
}

export function portFacts(cluster: WholeCluster, service: Service): Fact[] {
  if (service.type === 'ExternalName') return [fact('info', 'Clients connect to the outside name, on any port.')];
  if (service.ports.length === 0) return [fact('info', 'None.')];
  if (!hasSelector(service)) {
    return service.ports.map((port) =>
      fact('info', `${describePort(port)} goes to the endpoints' port of the same name.`),
    );
  }
  const facts = service.ports.flatMap((port) => targetFacts(cluster, service, port));
  const hasNames = service.ports.some(({ targetPort }) => typeof targetPort === 'string');
  return hasNames && !seesPods(cluster, service) ? [...facts, unseen('pods', 'The names cannot be looked up.')] : facts;
}
