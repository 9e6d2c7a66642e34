import type { Backend, Service } from '../../inputs';
import { type FieldRef, listOf, qualifiedName, remembered } from '../../model';
import type { Cluster } from '../cluster';
import { ENDPOINT_APIS, type EndpointApi } from '../endpoints/ports';
import { type WeighedLack, weighMissingService } from '../manifests';
import { apiServerDeadEnd, dialsEndpoints } from '../path/api-server-choice';
import { portNamedBy } from './routes';
import { describePort, findService } from './services';

export interface BackendProblem {
  kind: 'noService' | 'noPort' | 'noEndpoint' | 'wrongType';
  /** What is wrong, as a clause. */
  text: string;
  service?: Service;
  /** It rests on the Endpoints, since this API server does not read slices. */
  inEndpoints?: boolean;
}

/** Any number of webhooks may call one Service. */
const knownDeadEnds = remembered<ReturnType<typeof apiServerDeadEnd>>();

/** Why the API server cannot call a Service, if what was read shows a reason. */
export function backendProblem(
  cluster: Cluster<'services' | 'controlPlanePods' | EndpointApi>,
  backend: Backend,
): BackendProblem | undefined {
  const name = `the Service ${qualifiedName(backend)}`;
  const service = findService(cluster, backend);
  if (!service) return { kind: 'noService', text: `${name} does not exist` };

  if (service.type === 'ExternalName') {
    return dialsEndpoints(cluster)
      ? {
          kind: 'wrongType',
          service,
          text: `${name} is an ExternalName, which an API server with --enable-aggregator-routing cannot call`,
        }
      : undefined;
  }
  if (service.headless && dialsEndpoints(cluster) === false) {
    return { kind: 'wrongType', service, text: `${name} is headless, and this API server calls only ClusterIPs` };
  }
  const port = portNamedBy(backend, service);
  if (!port)
    return {
      kind: 'noPort',
      service,
      text: `${name} has no TCP port ${backend.port ?? ''}, only ${listOf(service.ports.map(describePort)) || 'no ports at all'}`,
    };

  const { origin, saw } = cluster.about;
  if (origin === 'manifests' || !ENDPOINT_APIS.some((api) => saw(api, service.namespace))) return undefined;
  const deadEnd = knownDeadEnds(cluster, `${name} ${port.port}`, () => apiServerDeadEnd(cluster, service, port));
  return deadEnd && { kind: 'noEndpoint', service, text: `${name} ${deadEnd.text}`, inEndpoints: deadEnd.inEndpoints };
}

/** Among manifests a missing Service may come from elsewhere, and a missing port is as sure as a near miss. */
export function weighBackend(
  cluster: Cluster<'services'>,
  backend: Backend,
  { kind }: BackendProblem,
): WeighedLack | undefined {
  if (cluster.about.origin !== 'manifests') return undefined;
  return kind === 'noService' ? weighMissingService(cluster, backend) : { severity: 'high' };
}

export const backendField = ({ path }: Backend, { kind }: BackendProblem): FieldRef => ({
  path: `${path}/${kind === 'noPort' ? 'port' : 'name'}`,
});
