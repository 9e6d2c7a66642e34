import { z } from 'zod';
import type { Complete } from '../declaration';
import { checkOf, delimited, list, type Maybe, object, text, time, type ValueOf, word } from '../wire';
import { textOf, timeOf } from './meta';

/** YAML reads an unquoted True as a boolean. */
const status = delimited(() => z.preprocess((value) => (value === true ? 'True' : value), checkOf(word)), word.read);

/** The fields of a condition that have the same number in every kind. */
export const CONDITION_FIELDS = { type: [1, word], status: [2, status] } as const;

export const findCondition = <Raw extends { type: Maybe<string> }>(all: Maybe<Raw[]>, type: string): Raw | undefined =>
  all?.find((candidate) => candidate.type === type);

export const JSON_CONDITION_FIELDS = { type: word, status, lastTransitionTime: time, reason: word, message: text };
export const conditions = list(object(JSON_CONDITION_FIELDS));

export const condition = z.lazy(() =>
  z.object({
    holds: z.boolean(),
    since: z.number().optional(),
    reason: z.string().optional(),
    message: z.string().optional(),
  }),
);
export type Condition = z.infer<typeof condition>;

export function conditionOf(all: Maybe<ValueOf<typeof conditions>>, type: string): Complete<Condition> | undefined {
  const found = findCondition(all, type);
  return (
    found && {
      holds: found.status === 'True',
      since: timeOf(found.lastTransitionTime),
      reason: textOf(found.reason),
      message: textOf(found.message),
    }
  );
}
