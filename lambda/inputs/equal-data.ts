// Items are never changed once they are in a Snapshot, so equal parts of them can be one object.

/** Compares plain data. Node's isDeepStrictEqual takes several times as long, and this runs for every Pod. */
export function isEqualData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((x, at) => isEqualData(x, b[at]));
  }
  const [left, right] = [a as Record<string, unknown>, b as Record<string, unknown>];
  let keys = 0;
  for (const key in left) {
    if (!(key in right) || !isEqualData(left[key], right[key])) return false;
    keys++;
  }
  return keys === Object.keys(right).length;
}

/** Makes a function that gives back the value before in place of an equal one. Pods of one workload are listed in a row. */
export function reusingLast(): <Value>(value: Value) => Value {
  let last: unknown;
  return <Value>(value: Value) => (isEqualData(value, last) ? last : (last = value)) as Value;
}
