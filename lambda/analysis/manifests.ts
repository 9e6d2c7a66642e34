// Manifests are seldom all that a namespace holds, so what they lack is weighed by what they do hold.
import { groupBy, memoize, type ObjectRef, type Severity } from '../model';
import type { About } from './cluster';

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
  /** A sentence that says how it may be fine all the same. A near miss has none. */
  excuse?: string;
}

const byNamespace = memoize((resources: readonly ObjectRef[]) => groupBy(resources, ({ namespace }) => namespace));

/** The severity of a reference to something that manifests lack. */
export function weighLack({ customResources }: About, { namespace, hasOthers, hasNearMiss }: Lack): WeighedLack {
  if (hasNearMiss) return { severity: 'high' };
  const resources = customResources && byNamespace(customResources);
  const [maker] = resources?.get(namespace) ?? resources?.get(undefined) ?? [];
  if (maker)
    return { severity: 'low', excuse: `That is fine if the operator of ${maker.kind} ${maker.name} makes it.` };
  return { severity: hasOthers ? 'medium' : 'low', excuse: 'That is fine if it is deployed from elsewhere.' };
}
