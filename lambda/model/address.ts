import { groupBy, memoize } from './collections';

export type Family = 'IPv4' | 'IPv6';

export interface Address {
  readonly family: Family;
  readonly value: bigint;
}

export interface Range {
  readonly family: Family;
  readonly first: bigint;
  readonly last: bigint;
  readonly prefix: number;
  /** Canonical spelling, with host bits masked. */
  readonly cidr: string;
}

export const FAMILIES: readonly Family[] = ['IPv4', 'IPv6'];
const BITS: Record<Family, number> = { IPv4: 32, IPv6: 128 };

/** The family of text that is already known to be an address or a CIDR. */
export const familyOf = (text: string): Family => (text.includes(':') ? 'IPv6' : 'IPv4');

const ADDRESS_CHARACTERS = /^[\da-f:.]+$/i;

function ipv4Value(text: string): bigint | undefined {
  const octets = /^(\d+)\.(\d+)\.(\d+)\.(\d+)$/.exec(text);
  if (!octets) return undefined;
  let value = 0;
  for (let nth = 1; nth <= 4; nth++) {
    const octet = Number(octets[nth]);
    if (octet > 255) return undefined;
    value = value * 256 + octet;
  }
  return BigInt(value);
}

/** The URL parser checks an IPv6 address and gives its shortest spelling, in a browser too. */
function shortestIpv6(text: string): string | undefined {
  try {
    return ADDRESS_CHARACTERS.test(text) ? new URL(`http://[${text}]`).hostname.slice(1, -1) : undefined;
  } catch {
    return undefined;
  }
}

function ipv6Value(text: string): bigint | undefined {
  const halves = shortestIpv6(text)?.split('::');
  if (!halves) return undefined;
  const [head = '', tail = ''] = halves.map((half) =>
    half
      .split(':')
      .map((group) => group.padStart(4, '0'))
      .join(''),
  );
  return BigInt(`0x${head}${tail.padStart(32 - head.length, '0')}`);
}

/** Reads an address as Kubernetes does: leading zeros in IPv4 are decimal. */
export function parseAddress(text: string): Address | undefined {
  const family = familyOf(text);
  const value = family === 'IPv4' ? ipv4Value(text) : ipv6Value(text);
  return value === undefined ? undefined : { family, value };
}

export function formatAddress({ family, value }: Address): string {
  if (family === 'IPv4') return [24, 16, 8, 0].map((shift) => (Number(value) >>> shift) & 255).join('.');
  return canonicalAddress(
    value
      .toString(16)
      .padStart(32, '0')
      .replace(/.{4}\B/g, '$&:'),
  );
}

/** One spelling for each address, so that addresses can be compared as text. */
export function canonicalAddress(text: string): string {
  if (familyOf(text) === 'IPv6') return shortestIpv6(text) ?? text;
  const address = /\b0\d/.test(text) ? parseAddress(text) : undefined;
  return address ? formatAddress(address) : text;
}

/** The block of the given prefix length that holds an address. */
export function rangeAround({ family, value }: Address, prefix: number): Range {
  const hostMask = (1n << BigInt(BITS[family] - prefix)) - 1n;
  const first = value & ~hostMask;
  return {
    family,
    first,
    last: first | hostMask,
    prefix,
    cidr: `${formatAddress({ family, value: first })}/${prefix}`,
  };
}

/** Reads a CIDR as Kubernetes does: host bits are masked. */
export function parseRange(text: string): Range | undefined {
  const [, host = '', prefix] = /^([^/]+)\/(\d{1,3})$/.exec(text.trim()) ?? [];
  const address = parseAddress(host);
  return address && Number(prefix) <= BITS[address.family] ? rangeAround(address, Number(prefix)) : undefined;
}

/** Reads comma-separated CIDRs, leaving out what is not one. */
export function parseRanges(texts: string | readonly string[] | undefined): Range[] {
  return [texts ?? []]
    .flat()
    .flatMap((text) => text.split(','))
    .flatMap((text) => parseRange(text) ?? []);
}

/** What is wrong with a CIDR that a person typed, naming the nearest right one. */
export function cidrProblem(text: string): string | undefined {
  const range = parseRange(text);
  if (!range) {
    const address = parseAddress(text);
    if (!address) return `"${text}" is not a CIDR such as 10.96.0.0/12 or fd00:10:96::/112`;
    return `"${text}" has no prefix length, as in ${rangeAround(address, address.family === 'IPv4' ? 16 : 112).cidr}`;
  }
  const leadingZero = range.family === 'IPv4' ? /\b0\d/ : /\/0\d/;
  if (leadingZero.test(text)) return `"${text}" has a leading zero; did you mean ${range.cidr}?`;
  if (parseAddress(text.trim().replace(/\/.*/, ''))?.value !== range.first) {
    return `"${text}" has host bits set; did you mean ${range.cidr}?`;
  }
  return undefined;
}

/** What is wrong with a typed service range: one CIDR, or one of each family with a comma between. */
export function serviceRangeProblem(text: string): string | undefined {
  const parts = text.split(',').map((part) => part.trim());
  const problem = parts.map(cidrProblem).find(Boolean);
  if (problem) return problem;
  const repeatsFamily = new Set(parts.map(familyOf)).size < parts.length;
  return repeatsFamily ? `"${text}" has two ranges of one family; give at most one IPv4 and one IPv6` : undefined;
}

/** Past this many ranges, an index finds an address's range sooner than a search does. */
const MANY_RANGES = 16;

/** For each family and size of range, the ranges' positions by their first addresses. */
const rangeIndex = memoize((ranges: readonly Range[]) =>
  [...groupBy(ranges.entries(), ([, { family, prefix }]) => `${family}/${prefix}`).values()].map((alike) => ({
    sample: alike[0]?.[1],
    positions: new Map(alike.reverse().map(([position, { first }]) => [first, position])),
  })),
);

/** The first of the ranges that holds the address. */
export function rangeHolding(ranges: readonly Range[], text: string): Range | undefined {
  const address = ranges.length > 0 ? parseAddress(text) : undefined;
  if (!address) return undefined;
  const { family, value } = address;
  if (ranges.length <= MANY_RANGES)
    return ranges.find((range) => range.family === family && range.first <= value && value <= range.last);
  const positions = rangeIndex(ranges).map(({ sample, positions }) =>
    sample?.family === family ? (positions.get(value - (value % sizeOf(sample))) ?? Infinity) : Infinity,
  );
  return ranges[Math.min(...positions)];
}

export const inRanges = (ranges: readonly Range[], text: string): boolean => rangeHolding(ranges, text) !== undefined;

export const overlaps = (a: Range, b: Range): boolean =>
  a.family === b.family && a.first <= b.last && b.first <= a.last;

export const covers = (outer: Range, inner: Range): boolean =>
  outer.family === inner.family && outer.first <= inner.first && inner.last <= outer.last;

export const sizeOf = (range: Range): bigint => range.last - range.first + 1n;

export const nthAddress = (range: Range, offset: number): string =>
  formatAddress({ family: range.family, value: range.first + BigInt(offset) });

/** The fewest CIDRs that hold exactly the same addresses, in address order. */
export function mergeRanges(ranges: readonly Range[]): Range[] {
  const ordered = ranges.toSorted(
    (a, b) => a.family.localeCompare(b.family) || Number(a.first - b.first) || a.prefix - b.prefix,
  );
  const merged: Range[] = [];
  for (let range of ordered) {
    let previous = merged.at(-1);
    if (previous && covers(previous, range)) continue;
    while (previous?.prefix === range.prefix && range.prefix > 0) {
      const parent = rangeAround({ family: range.family, value: range.first }, range.prefix - 1);
      if (!covers(parent, previous)) break;
      merged.pop();
      range = parent;
      previous = merged.at(-1);
    }
    merged.push(range);
  }
  return merged;
}

export const cidrList = (ranges: readonly Range[]): string => ranges.map((range) => range.cidr).join(',');

const LOOPBACK = parseRanges('127.0.0.0/8,::1/128');
const LINK_LOCAL = parseRanges('169.254.0.0/16,fe80::/10');

export const isLoopback = (text: string): boolean => inRanges(LOOPBACK, text);
export const isLinkLocal = (text: string): boolean => inRanges(LINK_LOCAL, text);
