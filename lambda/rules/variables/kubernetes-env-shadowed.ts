import type { About } from '../../analysis/cluster';
import { type Variable, variablesFor } from '../../analysis/services/service-links';
import { isKubernetesService, KUBERNETES_SERVICE } from '../../analysis/services/services';
import { namesOf } from '../../analysis/workloads/pods';
import { candidatesIn, WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { kubectlOn } from '../../fixes/kubectl';
import { editSteps } from '../../fixes/managers';
import type { Service } from '../../inputs';
import { listOf, plural } from '../../model';
import { defineRule, variants } from '../rule';

const linksOn = (pods: number, linked: number): string =>
  pods > 0 ? ` ${plural(linked, 'Pod there has', 'Pods there have')} links on.` : '';

const spelled = (variables: Variable[]): string[] => variables.map(({ name, value }) => `${name}=${value}`);

const says = variants({
  shadowed: (namespace: string, address: string, pods: number, linked: number) =>
    `Because of its name, Pods that start in ${namespace} with service links on are told KUBERNETES_SERVICE_HOST=${address}, ` +
    `and take this Service for the API.${linksOn(pods, linked)}`,
  collides: (namespace: string, variables: Variable[], pods: number, linked: number) =>
    `Because of its name, Pods that start in ${namespace} with service links on may be told ${listOf(spelled(variables))} ` +
    `in place of the API's value. The kubelet picks one of the two by chance.${linksOn(pods, linked)}`,
});

const API_VARIABLES = new Set(
  variablesFor({
    name: 'kubernetes',
    clusterIps: [''],
    ports: [{ name: 'https', port: 443, targetPort: 443, protocol: 'TCP' }],
  }).map(({ name }) => name),
);
/** Client libraries find the API by these two alone. */
const READ_BY_CLIENTS = ['KUBERNETES_SERVICE_HOST', 'KUBERNETES_SERVICE_PORT'];

const collisionsOf = (service: Service): Variable[] =>
  service.name.startsWith('kubernetes') && !isKubernetesService(service)
    ? variablesFor(service).filter(({ name }) => API_VARIABLES.has(name))
    : [];

/** A Service in manifests gets its address when it is applied. */
const withAddress = ({ origin }: About, service: Service): Service =>
  origin === 'manifests' && service.clusterIps.length === 0 && !service.headless && service.type !== 'ExternalName'
    ? { ...service, clusterIps: ['<its ClusterIP>'] }
    : service;

export const kubernetesEnvShadowed = defineRule({
  id: 'kubernetes-env-shadowed',
  severity: 'high',
  summary: "A Service's variables replace the API's address for the Pods beside it",
  link: 'variables',
  needs: ['services'],
  consults: ['pods', ...WORKLOAD_INPUTS],
  onManifests: true,
  *check(cluster) {
    for (const service of cluster.services.map((each) => withAddress(cluster.about, each))) {
      const [address] = service.clusterIps;
      const collisions = collisionsOf(service);
      if (collisions.length === 0 || !address) continue;
      const pods = candidatesIn(cluster, service.namespace).items;
      const linked = pods.filter((pod) => pod.serviceLinks);
      const allOptOut = pods.length > 0 && linked.length === 0;
      yield {
        object: service,
        field: { path: '/metadata/name' },
        severity: allOptOut || !collisions.some(({ name }) => READ_BY_CLIENTS.includes(name)) ? 'low' : undefined,
        message:
          service.name === 'kubernetes'
            ? says.shadowed(service.namespace, address, pods.length, linked.length)
            : says.collides(service.namespace, collisions, pods.length, linked.length),
        related: [KUBERNETES_SERVICE, ...linked],
        evidence: {
          'Pods get': spelled(collisions.slice(0, 2)),
          'Pods with links on': namesOf(linked),
        },
        fix: [
          ...editSteps(cluster.about, service, {
            text: 'Give the Service another name: make a copy under that name, point its clients at it, and delete this one.',
            change: 'set metadata.name to one that does not start with "kubernetes"',
            command: kubectlOn(cluster.about, service, 'delete'),
            interrupts: 'Clients that still use this name.',
          }),
          {
            text: `Restart the Pods in ${service.namespace} that started while it existed.`,
            interrupts: 'Those Pods, as in a rollout.',
          },
        ],
        unless: ['pods'],
      };
    }
  },
});
