import { portNamedBy, routesTo, WEBHOOK_INPUTS } from '../analysis/services/routes';
import { dnsServiceOf, isKubernetesService } from '../analysis/services/services';
import { type Backend, describeInput, type KubeObject, type Service } from '../inputs';
import { listOf, qualifiedName } from '../model';
import { type Fact, fact, type WholeCluster, worstFirst } from './link';

export interface Dependent {
  object: KubeObject;
  backend: Backend;
  /** What it does with the Service, as a verb phrase before "port 443". */
  does: string;
}

/** The routes, webhooks and APIServices that name the Service. */
export function dependentsOf(cluster: WholeCluster, service: Service): Dependent[] {
  const owners = WEBHOOK_INPUTS.flatMap((input) => cluster[input]);
  return [
    ...routesTo(cluster, service).flatMap((object) =>
      object.backends.flatMap((backend) => (backend.idle ? [] : { object, backend, does: 'routes to' })),
    ),
    ...owners.flatMap((object) =>
      object.webhooks.map(({ name, backend, failOpen }) => ({
        object,
        backend,
        does: `has the webhook ${name}, which ${failOpen ? 'is skipped' : 'fails requests'} when it gets no answer on`,
      })),
    ),
    ...cluster.apiServices.map((object) => ({ object, backend: object.backend, does: 'is served on' })),
  ].filter(({ backend }) => qualifiedName(backend) === qualifiedName(service));
}

function dependentFact(service: Service, { object, backend, does }: Dependent): Fact {
  const text = `${object.kind} ${qualifiedName(object)} ${does} ${backend.port === undefined ? 'it' : `port ${backend.port}`}`;
  const hasPort = service.type === 'ExternalName' || backend.port === undefined || portNamedBy(backend, service);
  return hasPort ? fact('ok', `${text}.`) : fact('wrong', `${text}, a port that the Service does not have.`);
}

function outsideFacts({ type, loadBalancer, externalIps, ports }: Service): Fact[] {
  const nodePorts = ports.flatMap(({ nodePort }) => (nodePort ? String(nodePort) : []));
  const balancer = loadBalancer.length > 0 ? `at ${listOf(loadBalancer)}` : 'that has no address yet';
  return [
    ...(type === 'LoadBalancer' ? [fact('info', `Clients come through a load balancer ${balancer}.`)] : []),
    ...(nodePorts.length > 0 ? [fact('info', `Every Node takes its traffic on ${listOf(nodePorts, 6)}.`)] : []),
    ...(externalIps.length > 0 ? [fact('info', `It takes the traffic for ${listOf(externalIps)}.`)] : []),
  ];
}

export function dependentFacts(cluster: WholeCluster, service: Service): Fact[] {
  const host = `${service.name}.${service.namespace}.svc.`;
  const aliases = cluster.services.filter(({ externalName }) => `${externalName ?? ''}.`.startsWith(host));
  const texts = new Map(
    dependentsOf(cluster, service)
      .map((one) => dependentFact(service, one))
      .map((one) => [one.text, one]),
  );
  const facts = [
    ...(isKubernetesService(service) ? [fact('info', 'Every Pod that calls the Kubernetes API.')] : []),
    ...(dnsServiceOf(cluster) === service
      ? [fact('info', "Every Pod that looks up a name: it is the cluster's DNS Service.")]
      : []),
    ...outsideFacts(service),
    ...aliases.map((alias) => fact('info', `The ExternalName Service ${qualifiedName(alias)} points to it.`)),
    ...worstFirst([...texts.values()]),
  ];
  // The link for the edge tells of the other kinds of route.
  const unread = (['ingresses', 'httpRoutes', 'grpcRoutes', ...WEBHOOK_INPUTS, 'apiServices'] as const).filter(
    (input) => !cluster.about.saw(input, service.namespace),
  );
  if (unread.length > 0) return [fact('unknown', `Not read: ${listOf(unread.map(describeInput), 7)}.`), ...facts];
  return facts.length > 0 ? facts : [fact('info', 'No route, webhook or APIService names it.')];
}
