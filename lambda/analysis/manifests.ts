// Manifests are seldom all that a namespace holds, so what they lack is weighed by what they do hold.
import { groupBy, memoize, type ObjectRef, type Severity } from '../model';
import type { About, Cluster } from './cluster';
import { lookAlikeFinder } from './workloads/look-alikes';

/** Something that an object refers to, and that the manifests do not hold. */
export interface Lack {
  /** Where it would be. A cluster-scoped kind has none. */
  namespace?: string;
  /** The manifests hold others of its kind there. */
  hasOthers: boolean;
  /** One of them looks meant. Another role of the same application is no near miss. */
  hasNearMiss: boolean;
}

export interface WeighedLack {
  severity: Severity;
  /** A sentence that says how it may be fine all the same, or what was meant. */
  excuse?: string;
}

const byNamespace = memoize((resources: readonly ObjectRef[]) => groupBy(resources, ({ namespace }) => namespace));

/** The severity of a reference to something that manifests lack. `what` names that in the excuse. */
export function weighLack(
  { customResources, hasUnreadFiles }: About,
  { namespace, hasOthers, hasNearMiss }: Lack,
  what = 'it',
): WeighedLack {
  if (hasNearMiss) return { severity: 'high' };
  if (hasUnreadFiles) return { severity: 'low', excuse: `That is fine if a file that was not checked makes ${what}.` };
  const resources = customResources && byNamespace(customResources);
  const [maker] = resources?.get(namespace) ?? resources?.get(undefined) ?? [];
  if (maker)
    return { severity: 'low', excuse: `That is fine if the operator of ${maker.kind} ${maker.name} makes ${what}.` };
  return {
    severity: hasOthers ? 'medium' : 'low',
    excuse: `That is fine if an operator, or another release, makes ${what}.`,
  };
}

const serviceNamesIn = memoize(({ services }: Cluster<'services'>) =>
  groupBy(services, ({ namespace }): string | undefined => namespace),
);
const namesLike = memoize((services: readonly ObjectRef[]) => lookAlikeFinder(services.map(({ name }) => name)));

/** The same for a Service that is named outright. */
export function weighMissingService(cluster: Cluster<'services'>, wanted: Omit<ObjectRef, 'kind'>): WeighedLack {
  const { namespace, name } = wanted;
  const others = serviceNamesIn(cluster).get(namespace);
  const [alike] = others ? namesLike(others)(name) : [];
  const lack = weighLack(cluster.about, {
    namespace,
    hasOthers: others !== undefined,
    hasNearMiss: alike !== undefined,
  });
  return alike === undefined ? lack : { ...lack, excuse: `There is a Service named ${alike}.` };
}

/** A message with what is to be said of its lack, if it has one. */
export const withRemark = <Message extends { text: string }>(message: Message, lack?: WeighedLack): Message =>
  lack?.excuse ? { ...message, text: `${message.text} ${lack.excuse}` } : message;
