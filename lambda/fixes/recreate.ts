import type { About } from '../analysis/cluster';
import type { Service } from '../inputs';
import { type Family, type FixStep, shellCommand } from '../model';
import { kubectl, kubectlOn, mergePatch } from './kubectl';
import { atSource, editSteps } from './managers';

interface NewAddress {
  /** Without it, the API server chooses. */
  address?: string;
  /** In place of those that it has. */
  families?: Family[];
}

/** The API server deletes a Service's Endpoints with it, and without a selector nothing writes them again. */
function keepingEndpoints(about: About, { namespace, name }: Service, copy: string, command: string): string {
  const file = copy.replace(/json$/, 'endpoints.json');
  const save = kubectl(about, namespace, 'get', 'endpoints', name, '--ignore-not-found', '-o', 'json');
  const restore = kubectl(about, undefined, 'replace', '--force', '-f', file);
  return `${save} > ${file} && ${command} && { [ ! -s ${file} ] || ${restore}; }`;
}

/** A ClusterIP cannot be edited, so the Service is deleted and made again from its own definition. */
export function recreateSteps(
  about: About,
  service: Service,
  text: string,
  { address, families }: NewAddress = {},
): FixStep[] {
  const spec = {
    ...(!service.headless && { clusterIP: address ?? null, clusterIPs: address ? [address] : null }),
    ...(families && { ipFamilies: families, ipFamilyPolicy: families.length > 1 ? 'PreferDualStack' : 'SingleStack' }),
  };
  const definition = mergePatch(about, service, { spec }, '--dry-run=client', '-o', 'json');
  const interrupts =
    service.type === 'LoadBalancer'
      ? 'Its load balancer is deleted and made anew, usually with another address. Open connections are lost.'
      : 'The Service is gone for a moment, and clients that remember the old address fail until they look it up again.';
  const pin = address
    ? `set spec.clusterIP to ${address}`
    : 'remove spec.clusterIP and spec.clusterIPs if they are set';
  const change = families ? `set spec.ipFamilies to [${families.join(', ')}], and ${pin}` : pin;
  if (about.origin === 'manifests')
    return editSteps(about, service, { text: 'The API server would refuse it.', change });
  // Should the API server refuse the new Service, the old one is gone already. The copy is then all that is left of it.
  const copy = `${service.namespace}.${service.name}.json`.replace(/^-|[^\w.-]/g, '_');
  const command = [
    definition,
    shellCommand('tee', copy),
    kubectl(about, undefined, 'replace', '--force', '-f', '-'),
  ].join(' | ');
  // A second run after such a refusal stops at this, before it can empty the copy.
  const exists = kubectlOn(about, service, 'get');
  const recreate = service.selector ? command : keepingEndpoints(about, service, copy, command);
  return [...atSource(service, change), { text, command: `${exists} && ${recreate}`, interrupts }];
}
