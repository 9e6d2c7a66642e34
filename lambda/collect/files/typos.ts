// Mistakes in what a person wrote, which would otherwise be passed over as something that no rule reads.
import { distance } from 'fastest-levenshtein';
import { RESOURCES } from '../../inputs';
import { cidrProblem, parseRange } from '../../model';
import { dig, groupOf } from './kinds';
import { FileProblem } from './problem';
import { type Fields, isFields } from './text/document';

const KINDS = new Map(Object.values(RESOURCES).map((resource) => [resource.kind, resource]));
const BUILT_IN_GROUPS = new Set([
  ...[...KINDS.values()].filter(({ optional }) => !optional).map(({ group }) => group),
  'rbac.authorization.k8s.io',
  'storage.k8s.io',
]);

const SPEC_KEYS = [
  'allocateLoadBalancerNodePorts',
  'clusterIP',
  'clusterIPs',
  'externalIPs',
  'externalName',
  'externalTrafficPolicy',
  'healthCheckNodePort',
  'internalTrafficPolicy',
  'ipFamilies',
  'ipFamilyPolicy',
  'loadBalancerClass',
  'loadBalancerIP',
  'loadBalancerSourceRanges',
  'ports',
  'publishNotReadyAddresses',
  'selector',
  'sessionAffinity',
  'sessionAffinityConfig',
  'trafficDistribution',
  'type',
];
const PORT_KEYS = ['appProtocol', 'name', 'nodePort', 'port', 'protocol', 'targetPort'];

const sorted = (word: string): string => word.split('').sort().join('');

/** The known word that this is a slip for. Short words get one slip, or Role would be a Node. */
function meantBy(typed: string, known: readonly string[]): string | undefined {
  if (known.includes(typed)) return undefined;
  const lower = typed.toLowerCase();
  const slips = (word: string): number => distance(lower, word.toLowerCase());
  return known
    .filter((word) => slips(word) <= (word.length > 5 || sorted(word.toLowerCase()) === sorted(lower) ? 2 : 1))
    .sort((a, b) => slips(a) - slips(b))[0];
}

/** A custom group must have a dot. `extensions` is where the workloads and Ingress once were. */
const isBuiltIn = (group: string): boolean =>
  BUILT_IN_GROUPS.has(group) || (!group.includes('.') && group !== 'extensions');

/** What is wrong with a kind that feeds no input, if it was meant to be one that does. */
export function kindProblem(kind: string, { apiVersion }: Fields): string | undefined {
  const group = typeof apiVersion === 'string' && apiVersion !== '' ? groupOf(apiVersion) : undefined;
  const inBuiltIn = group !== undefined && isBuiltIn(group);
  const home = KINDS.get(kind)?.group;
  if (home !== undefined) {
    if (!inBuiltIn || group === home) return undefined;
    return `this apiVersion has no kind ${kind}; did you mean "apiVersion: ${home && `${home}/`}v1"?`;
  }
  const meant = meantBy(kind, [...KINDS.keys()]);
  if (meant === undefined) return undefined;
  // Elsewhere a look-alike may be real, as TCPRoute is beside HTTPRoute.
  const differsInCase =
    meant.toLowerCase() === kind.toLowerCase() && (group === undefined || group === KINDS.get(meant)?.group);
  return inBuiltIn || differsInCase ? `there is no kind "${kind}"; did you mean "${meant}"?` : undefined;
}

/** A key of a Service that is nearly a real one. Any other may be of a newer Kubernetes, and so may a plural beside its singular. */
export function serviceKeyProblem(service: Fields, line: number): FileProblem | undefined {
  const problemsIn = (path: string, value: unknown, known: readonly string[]): FileProblem[] =>
    Object.keys(isFields(value) ? value : {}).flatMap((key) => {
      const meant = meantBy(key, known);
      if (meant === undefined || (key === `${meant}s` && dig(value, meant) != null)) return [];
      const field = `/${path.replace(/[.[]/g, '/').replace(']', '')}/${key}`;
      return new FileProblem(`in this Service, ${path}.${key} is not known; did you mean "${meant}"?`, { line }, field);
    });
  const ports = dig(service, 'spec', 'ports');
  return [
    ...problemsIn('spec', service.spec, SPEC_KEYS),
    ...(Array.isArray(ports) ? ports : []).flatMap((port, at) => problemsIn(`spec.ports[${at}]`, port, PORT_KEYS)),
  ][0];
}

const PLACEHOLDER = /[$`{<%@]|__|^[A-Z][A-Z\d_-]*$/;

/** The first of these settings that is not a list of CIDRs. Kubernetes masks host bits, so those pass. */
export function rangeProblem(settings: Record<string, string | undefined>): string | undefined {
  for (const [name, value] of Object.entries(settings)) {
    if (!value || PLACEHOLDER.test(value)) continue;
    const wrong = value.split(',').find((part) => !parseRange(part) && !PLACEHOLDER.test(part));
    if (wrong === undefined) continue;
    // Only what is plainly meant as an address is quoted.
    const isAddress = /^ *(\d+\.|[\da-f]*:)[\da-f:./ ]{1,60}$/i.test(wrong);
    return `${name} is malformed: ${(isAddress ? cidrProblem(wrong.trim()) : undefined) ?? 'give CIDRs such as 10.96.0.0/12, with a comma between'}`;
  }
  return undefined;
}
