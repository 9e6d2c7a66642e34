import type { Labels, LabelSelector } from '../../inputs';
import { groupBy, groupByEach } from '../../model';

export const labelOf = (labels: Labels, key: string): string | undefined =>
  Object.hasOwn(labels, key) ? labels[key] : undefined;

export function selects(selector: Labels, labels: Labels): boolean {
  for (const key in selector) if (labels[key] !== selector[key]) return false;
  return true;
}

export const formatLabels = (labels: Labels): string =>
  Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .sort()
    .join(',');

export const labelsWithout = (labels: Labels, drop: (key: string) => boolean): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([key]) => !drop(key)));

export function matchesLabelSelector(
  { matchLabels = {}, matchExpressions = [] }: LabelSelector,
  labels: Labels,
): boolean {
  const holds = matchExpressions.every(({ key, operator, values = [] }) => {
    const value = labelOf(labels, key);
    const found = value !== undefined && (operator.includes('Exist') || values.includes(value));
    return found === (operator === 'In' || operator === 'Exists');
  });
  return holds && selects(matchLabels, labels);
}

const NOTHING: readonly never[] = [];

/** Finds items by selector in time that follows the matches, not the number of items. Each key is indexed on first use. */
export class LabelIndex<Item> {
  private readonly byKey = new Map<string, Map<string | undefined, Item[]>>();
  private readonly bySelector = new Map<string, readonly Item[]>();
  private readonly byIdentity = new WeakMap<Labels, readonly Item[]>();
  private itemsByKey?: Map<string, Item[]>;

  constructor(
    readonly items: readonly Item[],
    readonly labelsOf: (item: Item) => Labels,
  ) {}

  select(selector: Labels): readonly Item[] {
    if (this.items.length === 0) return this.items;
    let smallest = this.items;
    let keys = 0;
    for (const key in selector) {
      const bucket = this.valuesOf(key).get(selector[key]);
      if (!bucket) return NOTHING;
      if (bucket.length < smallest.length) smallest = bucket;
      keys++;
    }
    if (keys < 2) return smallest;
    // Many rules ask with one Service's selector, and many Services may have equal ones.
    const known = this.byIdentity.get(selector);
    if (known) return known;
    const id = formatLabels(selector);
    const matches = this.bySelector.get(id) ?? smallest.filter((item) => selects(selector, this.labelsOf(item)));
    this.bySelector.set(id, matches);
    this.byIdentity.set(selector, matches);
    return matches;
  }

  keys(): string[] {
    return [...this.withKeys().keys()];
  }

  valuesOf(key: string): ReadonlyMap<string | undefined, readonly Item[]> {
    let values = this.byKey.get(key);
    if (!values) {
      values = groupBy(this.withKeys().get(key) ?? [], (item) => this.labelsOf(item)[key]);
      this.byKey.set(key, values);
    }
    return values;
  }

  private withKeys(): Map<string, Item[]> {
    return (this.itemsByKey ??= groupByEach(this.items, (item) => Object.keys(this.labelsOf(item))));
  }
}

/** One index for each namespace. */
export function indexByNamespace<Item extends { namespace: string }>(
  items: readonly Item[],
  labelsOf: (item: Item) => Labels,
): (namespace: string) => LabelIndex<Item> {
  const groups = groupBy(items, (item) => item.namespace);
  const indexes = new Map([...groups].map(([namespace, group]) => [namespace, new LabelIndex(group, labelsOf)]));
  const empty = new LabelIndex<Item>([], labelsOf);
  return (namespace) => indexes.get(namespace) ?? empty;
}

/** Lists that together hold all that a selector matches, and as little else as the index allows. */
export function narrowed<Item>(
  index: LabelIndex<Item>,
  { matchLabels = {}, matchExpressions = [] }: LabelSelector,
): (readonly Item[])[] {
  const byExpression = matchExpressions.flatMap(({ key, operator, values = [] }) => {
    if (operator === 'In') return [values.map((value) => index.valuesOf(key).get(value) ?? [])];
    return operator === 'Exists' && index.valuesOf(key).size === 0 ? [[]] : [];
  });
  return byExpression.reduce((a, b) => (sizeOfAll(b) < sizeOfAll(a) ? b : a), [index.select(matchLabels)]);
}

export const sizeOfAll = (lists: readonly (readonly unknown[])[]): number =>
  lists.reduce((sum, { length }) => sum + length, 0);

export function firstMatch<Item>(
  index: LabelIndex<Item>,
  selector: LabelSelector,
  accepts: (item: Item) => boolean = () => true,
): Item | undefined {
  for (const list of narrowed(index, selector)) {
    const found = list.find((item) => matchesLabelSelector(selector, index.labelsOf(item)) && accepts(item));
    if (found) return found;
  }
  return undefined;
}
