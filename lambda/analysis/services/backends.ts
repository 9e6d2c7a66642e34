import type { Backend, Service } from '../../inputs';
import { listOf, qualifiedName, remembered } from '../../model';
import type { Cluster } from '../cluster';
import { ENDPOINT_APIS, type EndpointApi } from '../endpoints/ports';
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

  if (!ENDPOINT_APIS.some((api) => cluster.about.saw(api, service.namespace))) return undefined;
  const deadEnd = knownDeadEnds(cluster, `${name} ${port.port}`, () => apiServerDeadEnd(cluster, service, port));
  return deadEnd && { kind: 'noEndpoint', service, text: `${name} ${deadEnd.text}`, inEndpoints: deadEnd.inEndpoints };
}
