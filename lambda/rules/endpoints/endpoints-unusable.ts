import type { About, Cluster } from '../../analysis/cluster';
import { isOperated, lastWriteOf } from '../../analysis/endpoints/listed-endpoints';
import { ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { listOnce } from '../../analysis/lists';
import { isSharedByMesh } from '../../analysis/network/mesh';
import { isOptionalFamily } from '../../analysis/path/carried-traffic';
import { type DeadPort, isAboutPorts, servicesWithDeadPorts } from '../../analysis/path/dead-ports';
import { describeDeadEnd, HEADLESS_LABEL, PROXY_NAME_LABEL } from '../../analysis/path/kube-proxy-choice';
import { ROUTE_INPUTS, routesTo } from '../../analysis/services/routes';
import { describePort } from '../../analysis/services/services';
import { lastEditOf, latest } from '../../analysis/times';
import { singleFamilySteps } from '../../fixes/families';
import { aliasSteps, markReadySteps, removeLabelSteps } from '../../fixes/hand-written-endpoints';
import { setFieldSteps } from '../../fixes/managers';
import type { Service } from '../../inputs';
import { type FixStep, groupBy, unique } from '../../model';
import { defineRule, type FaultMessage, variants } from '../rule';

const says = variants({
  labelled: (dead: string, where: string, label: string) =>
    `${dead}. The ${where} has the label ${label}, and kube-proxy ignores such a slice.`,
  hostNames: (dead: string, where: string, hosts: string) =>
    `${dead}. The ${where} lists ${hosts} with the addressType FQDN, and kube-proxy routes only to IP addresses.`,
  otherFamily: (dead: string, where: string, addresses: string, family: string) =>
    `${dead}. It has no ${family} endpoint: the ${where} lists ${addresses}, and kube-proxy does not translate between families.`,
  noneReady: (dead: string, where: string, addresses: string) =>
    `${dead}. The ${where} lists ${addresses} as not ready, and no other endpoint is ready.`,
  noneLocal: (dead: string, where: string, addresses: string) =>
    `${dead} from inside the cluster. With internalTrafficPolicy: Local, a client reaches only endpoints on its own Node, and the ${where} names no Node of this cluster for a ready one of ${addresses}.`,
});

function describeDead(service: Service, dead: readonly DeadPort[]): string {
  const ports = unique(dead.map(({ port }) => port));
  const families = unique(dead.map(({ family }) => family));
  const subject =
    ports.length < service.ports.length ? `Port ${listOnce(ports.map(({ port }) => String(port)))}` : 'It';
  return `${subject} carries no traffic${families.length < service.families.length ? ` over ${listOnce(families)}` : ''}`;
}

function diagnose(
  about: About,
  service: Service,
  { deadEnd, family, nearest }: DeadPort,
  dead: string,
): { message: FaultMessage; fix: FixStep[] } {
  const { object, group } = nearest;
  const where = `${'subsets' in object ? 'Endpoints object' : object.kind} ${object.name}`;
  const addresses = listOnce(group.endpoints.map(({ address }) => address));
  if (deadEnd === 'none-ready')
    return { message: says.noneReady(dead, where, addresses), fix: markReadySteps(about, nearest) };
  if (deadEnd === 'none-local') {
    const text = 'Let traffic leave the Node, or give each endpoint the nodeName of the Node that it is on.';
    const fix = setFieldSteps(about, service, text, '/spec/internalTrafficPolicy', 'Cluster');
    return { message: says.noneLocal(dead, where, addresses), fix };
  }
  if (deadEnd === 'other-family') {
    const offered = family === 'IPv4' ? 'IPv6' : 'IPv4';
    const text = `Write an EndpointSlice with ${family} addresses, or make the Service ${offered} only, if the cluster has such a range.`;
    return {
      message: says.otherFamily(dead, where, addresses, family),
      fix: singleFamilySteps(about, service, offered, text),
    };
  }
  if (deadEnd === 'fqdn-slice') {
    const text =
      "List IP addresses in a new slice, or make the Service an alias in DNS. Clients of an alias must use the host's own ports.";
    const fix = aliasSteps(about, service, group.endpoints[0]?.address ?? '', text);
    return { message: says.hostNames(dead, where, addresses), fix };
  }
  const label = deadEnd === 'slice-labelled-headless' ? HEADLESS_LABEL : PROXY_NAME_LABEL;
  const fix = removeLabelSteps(about, object, label, `Remove the label from the ${where}.`);
  return { message: says.labelled(dead, where, label), fix };
}

/** Something other than kube-proxy may serve it, or nobody needs the part that is dead. */
function mayBeIntended(
  cluster: Cluster<'endpoints' | (typeof ROUTE_INPUTS)[number]>,
  service: Service,
  dead: DeadPort,
): boolean {
  if (isOperated(cluster, service) || isSharedByMesh(service) || isOptionalFamily(service, dead.family)) return true;
  // Some gateways resolve a slice's host names themselves.
  return dead.deadEnd === 'fqdn-slice' && routesTo(cluster, service).some(({ kind }) => kind.endsWith('Route'));
}

export const endpointsUnusable = defineRule({
  id: 'endpoints-unusable',
  severity: 'high',
  summary: 'A Service has hand-written endpoints, and kube-proxy can use none of them',
  link: 'endpoints',
  explainsOutage: true,
  needs: ['services'],
  judges: ENDPOINT_APIS,
  uses: ['nodes'],
  consults: ROUTE_INPUTS,
  needsEdition: 2,
  confirm: ['nodes', ...ENDPOINT_APIS],
  onManifests: true,
  *check(cluster) {
    for (const { service, deadPorts } of servicesWithDeadPorts(cluster)) {
      if (PROXY_NAME_LABEL in service.labels) continue;
      const unusable = deadPorts.filter((each) => !isAboutPorts(each));
      for (const [deadEnd, dead] of groupBy(unusable, (each) => each.deadEnd)) {
        const [first] = dead;
        if (!first) continue;
        const { object } = first.nearest;
        yield {
          object: service,
          part: deadEnd,
          severity: mayBeIntended(cluster, service, first) ? 'low' : undefined,
          ...diagnose(cluster.about, service, first, describeDead(service, dead)),
          related: unique(dead.map(({ nearest }) => nearest.object)),
          evidence: {
            ports: dead.map(({ port, family }) => `${describePort(port)} over ${family}`),
            cause: describeDeadEnd(deadEnd),
          },
          since: latest([lastEditOf(service), deadEnd === 'none-ready' ? lastWriteOf(object) : object.createdAt]),
          unless: ['endpointSlices'],
          causes: [
            { rule: 'endpoints-not-mirrored', object: service },
            { rule: 'no-ready-endpoints', object: service },
          ],
        };
      }
    }
  },
});
