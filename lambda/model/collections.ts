function file<Item, Key>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) file(groups, keyOf(item), item);
  return groups;
}

/** Files each item under every key that it has. */
export function groupByEach<Item, Key>(items: Iterable<Item>, keysOf: (item: Item) => Iterable<Key>): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) for (const key of keysOf(item)) file(groups, key, item);
  return groups;
}

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

export const chunks = <Item>(items: readonly Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

/** Computes once for each argument, for as long as that argument lives. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key) as Value;
  };
}

/** Computes once for each text, for as long as the function lives. */
export function memoizeText<Value>(compute: (text: string) => Value): (text: string) => Value {
  const cache = new Map<string, Value>();
  return (text) => {
    if (!cache.has(text)) cache.set(text, compute(text));
    return cache.get(text) as Value;
  };
}

/** Remembers an answer for each text, for as long as the object lives. */
export function remembered<Value>(): (owner: object, key: string, compute: () => Value) => Value {
  const cacheOf = memoize<object, Map<string, Value>>(() => new Map());
  return (owner, key, compute) => {
    const cache = cacheOf(owner);
    if (!cache.has(key)) cache.set(key, compute());
    return cache.get(key) as Value;
  };
}

/** A shorter list is gone through sooner than its answer is looked up. */
const LONG_LIST = 16;

/**
 * Computes once for each long list, and each value of the other arguments. Thousands of Services may select the same
 * thousands of Pods, and they get the same array. `keyOf` gives the part of those arguments that matters, as plain data.
 */
export function perLongList<Item, Facts extends unknown[], Value>(
  compute: (items: readonly Item[], ...facts: Facts) => Value,
  keyOf: NoInfer<(...facts: Facts) => unknown> = (...facts) => facts,
): (items: readonly Item[], ...facts: Facts) => Value {
  const known = remembered<Value>();
  return (items, ...facts) =>
    items.length < LONG_LIST
      ? compute(items, ...facts)
      : known(items, facts.length > 0 ? JSON.stringify(keyOf(...facts)) : '', () => compute(items, ...facts));
}
