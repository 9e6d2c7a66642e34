// An audit of a part of a cluster: one namespace, the objects with some labels, or some rules.
import { matchesLabelSelector } from '../analysis/workloads/labels';
import {
  describeInput,
  INPUT_NAMES,
  type InputName,
  type KubeObject,
  type LabelSelector,
  RESOURCE_INPUTS,
} from '../inputs';
import { itemsOf, type Snapshot } from '../inputs/snapshot';
import { type ClusterAudit, namespaceOf, qualifiedName, suggestion, unique, type UnreadInput } from '../model';
import type { Fault } from '../rules/rule';
import { clusterOf, inputOf, isNamespaced } from './cluster';
import type { Shortfall } from './run-rule';
import { namespacesRead } from './unread-inputs';

export interface Focus {
  namespace?: string;
  selector?: LabelSelector & { text: string };
  /** The ids of the rules to run. */
  rules?: readonly string[];
}

/** A fault of something outside every namespace, such as a webhook, belongs to the namespaces of its Services. */
function isInNamespace({ object, related = [] }: Fault, namespace: string): boolean {
  const own = namespaceOf(object);
  if (own !== undefined) return own === namespace;
  return related.some((other) => other.kind === 'Service' && other.namespace === namespace);
}

export const isInFocus = (fault: Fault, { namespace, selector }: Focus = {}): boolean =>
  (namespace === undefined || isInNamespace(fault, namespace)) &&
  (selector === undefined || matchesLabelSelector(selector, fault.object.labels));

/** Why the focus takes in nothing. A mistyped namespace or selector would otherwise pass as healthy. */
export function whyEmpty(snapshot: Snapshot, { namespace, selector }: Focus = {}): string | undefined {
  if (namespace === undefined && !selector) return undefined;
  const objects = RESOURCE_INPUTS.flatMap((input): KubeObject[] => itemsOf(snapshot, input));
  const inside = namespace === undefined ? objects : objects.filter((object) => namespaceOf(object) === namespace);
  if (namespace !== undefined && inside.length === 0) {
    const { saw } = clusterOf(snapshot, '').about;
    const known = unique(objects.flatMap((object) => namespaceOf(object) ?? []));
    const hint = known.length > 0 ? `; ${suggestion(namespace, known)}` : '';
    if (snapshot.origin !== 'live' || !saw('services', namespace))
      return `nothing that was read is in the namespace "${namespace}"${hint}`;
    if (saw('namespaces', namespace)) return `there is no namespace "${namespace}"${hint}`;
  }
  if (!selector || inside.some(({ labels }) => matchesLabelSelector(selector, labels))) return undefined;
  return `no object${namespace === undefined ? '' : ` in ${namespace}`} matches the selector ${selector.text}`;
}

/** What was asked for, as a report keeps it. */
export const recordOf = ({ namespace, selector, rules }: Focus): ClusterAudit['focus'] => ({
  namespace,
  selector: selector?.text,
  rules: rules && [...rules],
});

/** Whether an input is missing for the namespace itself, or failed for some other reason than rights. */
export function isLackedIn(snapshot: Snapshot, namespace: string, name: InputName): boolean {
  const input = inputOf(snapshot, name);
  if (input.state === 'unavailable') return isNamespaced(name) || input.cause === 'error';
  return isNamespaced(name) && namespacesRead(snapshot, name)?.includes(namespace) === false;
}

interface Lacks {
  shortfalls: (Shortfall & { rule: string })[];
  unread: UnreadInput[];
}

/**
 * What is lacking inside the namespace leaves its audit partial. What lies beyond it does not, since nobody asked for
 * that and a Role cannot grant it, and so it is only recorded.
 */
export function lacksInFocus(
  snapshot: Snapshot,
  focus: Focus | undefined,
  { shortfalls, unread }: Lacks,
): Lacks & Pick<ClusterAudit, 'focus'> {
  if (!focus) return { shortfalls, unread };
  const { namespace } = focus;
  const asked = recordOf(focus);
  if (namespace === undefined) return { shortfalls, unread, focus: asked };

  const isLackedInside = (name: InputName): boolean => isLackedIn(snapshot, namespace, name);
  const isInside = ({ extent, inputs = [], isOfCluster }: Shortfall): boolean =>
    (typeof extent === 'string' || extent.namespace === namespace) &&
    (inputs.length > 0 ? inputs.some(isLackedInside) : !isOfCluster);
  const inside = unread.filter(({ input }) => isLackedInside(input as InputName));
  const others = namespacesRead(snapshot, 'services') === undefined ? [] : ['other namespaces'];
  const beyond = INPUT_NAMES.filter((name) => unread.some(({ input }) => input === name) && !isLackedInside(name));
  // A line has room for few, and Nodes are what a reader would miss most.
  const unseen = beyond.toSorted((a, b) => Number(b === 'nodes') - Number(a === 'nodes')).map(describeInput);
  const unconfirmed = shortfalls.flatMap(({ rule, withheld }) =>
    withheld ? `${rule} on ${qualifiedName(withheld.object)}` : [],
  );
  return {
    shortfalls: shortfalls.filter(isInside),
    unread: inside,
    // Manifests are not a view of a cluster, so nothing of one is hidden from them.
    focus: {
      ...asked,
      unseen: snapshot.origin === 'manifests' ? [] : unique([...others, ...unseen]),
      unconfirmed: unique(unconfirmed),
    },
  };
}
