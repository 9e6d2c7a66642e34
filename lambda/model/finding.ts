/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** For sorting worst first. */
export const compareSeverity = (a: Severity, b: Severity): number => SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);

export const isAtLeast = (severity: Severity, least: Severity): boolean => compareSeverity(severity, least) <= 0;

export interface ObjectRef {
  kind: string;
  namespace?: string;
  name: string;
}

export const qualifiedName = ({ namespace, name }: Omit<ObjectRef, 'kind'>): string =>
  namespace ? `${namespace}/${name}` : name;

/** A namespace counts as being in itself. */
export const namespaceOf = ({ kind, namespace, name }: ObjectRef): string | undefined =>
  kind === 'Namespace' ? name : namespace;

export interface FixStep {
  text: string;
  command?: string;
  interrupts?: string;
}

/** For display only: short facts under names that a reader can follow. */
export type Evidence = Record<string, string | number | readonly string[] | undefined>;

/** A finding names no more related objects than this, so a rule need not gather more. */
export const MOST_RELATED = 12;
const MOST_EVIDENCE_ITEMS = 10;

/** A fault may involve thousands of Pods. Evidence shows a few and counts the rest, of `total` if these are the first. */
export function shortList<Item>(
  items: readonly Item[],
  describe: (item: Item) => string,
  total = items.length,
): string[] {
  const rest = total - MOST_EVIDENCE_ITEMS;
  return rest > 1 ? [...items.slice(0, MOST_EVIDENCE_ITEMS).map(describe), `and ${rest} more`] : items.map(describe);
}
