import { z } from 'zod';
import { checkOf, type Wire } from '../../inputs/wire';
import { FileProblem } from './problem';
import type { Fields } from './text/document';

function typeOf(value: unknown): string {
  if (value == null) return 'empty';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'number' ? 'a number' : 'true or false';
}

/** The object with the obvious reading of each mistyped field that `wire` names. Throws if one has no such reading. */
export function conform(kind: string, wire: Wire, fields: Fields, line: number): Fields {
  const { data, error } = checkOf(wire).safeParse(fields);
  const issue = error?.issues[0];
  if (!issue) return data as Fields;
  const given = issue.path.reduce<unknown>((value, key) => (value as Record<PropertyKey, unknown>)[key], fields);
  const actual = typeof given === 'string' ? '' : `, not ${typeOf(given)}`;
  throw new FileProblem(
    `in this ${kind}, ${z.core.toDotPath(issue.path)} must be ${issue.message}${actual}`,
    { line },
    `/${issue.path.map((key) => String(key).replaceAll('/', '~1')).join('/')}`,
  );
}
