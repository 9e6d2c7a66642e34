import { isOperated } from '../../analysis/endpoints/listed-endpoints';
import { ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { isAboutPorts, servicesWithDeadPorts } from '../../analysis/path/dead-ports';
import { podAt } from '../../analysis/path/delivery';
import { describePort } from '../../analysis/services/services';
import { lastEditOf, latest } from '../../analysis/times';
import { describePortName, endpointPortSteps } from '../../fixes/hand-written-endpoints';
import type { ServicePort } from '../../inputs';
import { groupBy, listOf, unique } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  portLacking: (ports: ServicePort[], have: string[], dead: string) =>
    `Ports are matched by name and protocol, not by number. The Service needs ${listOf(ports.map(describePortName))}, and its endpoints have ${listOf(have) || 'no ports'}, so ${dead}.`,
  numberLacking: (ports: ServicePort[], _have: string[], dead: string) =>
    `Its endpoints have ${listOf(ports.map(describePortName))} without a number. kube-proxy ignores such a port, so ${dead}.`,
});

export const endpointPortMismatch = defineRule({
  id: 'endpoint-port-mismatch',
  severity: 'high',
  summary: "Hand-written endpoints have no port of the Service's name and protocol",
  link: 'ports',
  explainsOutage: true,
  needs: ['services'],
  judges: ENDPOINT_APIS,
  consults: ['nodes', 'pods'],
  confirm: ENDPOINT_APIS,
  onManifests: true,
  *check(cluster) {
    for (const { service, deadPorts } of servicesWithDeadPorts(cluster)) {
      const dead = deadPorts.filter(isAboutPorts);
      const [first] = dead;
      if (!first) continue;
      const ports = unique(dead.map(({ port }) => port));
      const have = unique(dead.flatMap(({ nearest }) => nearest.group.ports.map(describePort)));
      const families = unique(dead.map(({ family }) => family));
      const over = families.length < service.families.length ? ` over ${listOf(families)}` : '';
      const effect = `port ${listOf(ports.map(({ port }) => String(port)))} carries no traffic${over}`;
      const variant = dead.every(({ deadEnd }) => deadEnd === 'port-without-number') ? 'numberLacking' : 'portLacking';
      yield {
        object: service,
        field: { path: `/spec/ports/${service.ports.indexOf(first.port)}` },
        severity: isOperated(cluster, service) ? 'low' : undefined,
        message: says[variant](ports, have, effect),
        signature: [variant, ...ports.map(describePortName), ...have.toSorted()],
        related: unique(dead.map(({ nearest }) => nearest.object)),
        evidence: { "the Service's ports": service.ports.map(describePort), "the endpoints' ports": have },
        fix: [...groupBy(dead, ({ nearest }) => nearest)].flatMap(([written, own]) => {
          const [endpoint] = written.group.endpoints;
          const pod = endpoint && podAt(cluster, service, endpoint);
          return endpointPortSteps(cluster.about, service, written, unique(own.map(({ port }) => port)), pod);
        }),
        since: latest([lastEditOf(service), first.nearest.object.createdAt]),
        unless: ENDPOINT_APIS,
      };
    }
  },
});
