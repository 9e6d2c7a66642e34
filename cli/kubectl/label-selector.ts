import type { LabelSelector } from '../../lambda/inputs';
import { InputError } from '../../lambda/model';

type Requirement = NonNullable<LabelSelector['matchExpressions']>[number];

const KEY = String.raw`((?:[a-z\d][a-z\d.-]*/)?[A-Za-z\d][\w.-]*)`;
const EXISTS = new RegExp(String.raw`^(!?)\s*${KEY}$`);
const EQUALS = new RegExp(String.raw`^${KEY}\s*(==?|!=)\s*([\w.-]*)$`);
const AMONG = new RegExp(String.raw`^${KEY}\s+(in|notin)\s*\(([\w.,\s-]*)\)$`);

function requirementOf(term: string): Requirement {
  const [, not, name] = EXISTS.exec(term) ?? [];
  if (name) return { key: name, operator: not ? 'DoesNotExist' : 'Exists' };
  const [, key, operator, values = ''] = EQUALS.exec(term) ?? AMONG.exec(term) ?? [];
  if (!key) {
    throw new InputError(
      `--selector: "${term}" is not of a form such as app=cart, app!=cart, app, !app or "app in (a,b)"`,
    );
  }
  const isNegated = operator === '!=' || operator === 'notin';
  return { key, operator: isNegated ? 'NotIn' : 'In', values: values.split(',').map((value) => value.trim()) };
}

/** A selector as kubectl's -l takes it. A comma inside brackets separates values, and any other separates terms. */
export const parseLabelSelector = (text: string): LabelSelector => ({
  matchExpressions: text.split(/,(?![^(]*\))/).map((term) => requirementOf(term.trim())),
});
