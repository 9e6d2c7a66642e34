// The ways to name a Service or a Pod on the command line.
import { parseServiceName } from '../../../lambda/analysis/path/dns';
import { type Address, InputError, parseAddress } from '../../../lambda/model';
import { isNamespaceName, type NamespaceOptions } from '../../kubectl/flags';

export interface Named {
  name: string;
  /** Where to look, in this order. */
  namespaces: string[];
  /** If it is in none of those, it may be in any. */
  isAnywhere?: boolean;
}

export type WantedService = Named | { address: Address; text: string };

const SERVICE_KIND = /^(svc|services?)$/i;
const POD_KIND = /^(po|pods?)$/i;
const OTHER_KIND = /^(po|pods?|deploy|deployments?|sts|statefulsets?|ds|daemonsets?|ing|ingress|ingresses)(\.apps)?$/i;

/** Without -n, "ingress/cart" is in the namespace ingress. With -n for another, it can only be meant as a kind. */
export function refuseOtherKind(text: string, { namespace }: NamespaceOptions): void {
  const [prefix = '', name] = text.split('/');
  if (name !== undefined && namespace !== undefined && prefix !== namespace && OTHER_KIND.test(prefix))
    throw new InputError(`explain follows a Service, and "${text}" is of another kind; give one as svc/NAME`);
}

/** Where a name without a namespace is looked for. Files have no context, so there it is anywhere. */
export function defaultPlace({ namespace, allNamespaces }: NamespaceOptions, ofContext?: string): Omit<Named, 'name'> {
  const own = allNamespaces ? undefined : (namespace ?? ofContext);
  return own === undefined ? { namespaces: [], isAnywhere: true } : { namespaces: [own] };
}

/** NAME, KIND/NAME or NAMESPACE/NAME. A namespace may be called "services", so that reading is tried first. */
function parseNamed(text: string, kind: RegExp, place: Omit<Named, 'name'>): Named | undefined {
  const [, prefix, name] = /^(?:([^/\s]+)\/)?([^/\s]+)$/.exec(text) ?? [];
  if (name === undefined) return undefined;
  if (prefix === undefined) return { name, ...place };
  if (kind.test(prefix)) return { name, ...place, namespaces: [prefix.toLowerCase(), ...place.namespaces] };
  return isNamespaceName(prefix) ? { name, namespaces: [prefix] } : undefined;
}

/** People paste what a client's error shows, so a scheme, a port and a path may surround the host. */
function hostOf(text: string): string | undefined {
  if (parseAddress(text)) return text;
  const url = text.includes('://') ? text : `any://${text}`;
  const isHost = text.includes('://') || (!text.includes('/') && /[.:]/.test(text));
  return isHost && URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, '').toLowerCase() : undefined;
}

function parseHost(host: string, place: Omit<Named, 'name'>): WantedService | undefined {
  const address = parseAddress(host);
  if (address) return { address, text: host };
  if (!host.includes('.')) return host ? { name: host, ...place } : undefined;
  const parts = parseServiceName(host) ?? parseServiceName(`${host.replace(/\.$/, '')}.svc`);
  return parts && isNamespaceName(parts.namespace) ? { name: parts.name, namespaces: [parts.namespace] } : undefined;
}

export function parseService(first: string, second: string | undefined, place: Omit<Named, 'name'>): WantedService {
  if (second !== undefined) {
    if (SERVICE_KIND.test(first)) return { name: second, ...place };
    throw new InputError(`explain follows one Service; give "svc ${second}", or "${second} -n NAMESPACE"`);
  }
  const host = hostOf(first);
  const wanted = host === undefined ? parseNamed(first, SERVICE_KIND, place) : parseHost(host, place);
  if (wanted) return wanted;
  throw new InputError(
    `"${first}" names no Service; give one as cart, svc/cart, shop/cart, cart.shop.svc.cluster.local or by its ClusterIP`,
  );
}

/** A Pod without a namespace is in that of -n, or else beside the Service, which `namespaces` then leaves out. */
export function parseClient(text: string, { namespace }: NamespaceOptions): Named {
  const isAnywhere = namespace === undefined;
  const client = parseNamed(text, POD_KIND, { namespaces: isAnywhere ? [] : [namespace], isAnywhere });
  if (client) return client;
  throw new InputError(`--client: "${text}" names no Pod; give one as web-0, pod/web-0 or shop/web-0`);
}
