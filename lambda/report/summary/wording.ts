// The words that every format uses for a problem. They are raw text, which each format must escape.
import { type Finding, groupBy, listOf, plural, qualifiedName } from '../../model';
import { dayOf, objectLabel } from './names';
import type { Occurrence } from './occurrences';

const LISTED_PER_RULE = 3;

/** Why something that was snoozed is told again. */
export const whyUnsnoozed = ({ cause, consequences }: Occurrence): string | undefined =>
  [cause, ...consequences].find(({ unsnoozed }) => unsnoozed)?.unsnoozed?.why;

/** "new", "since 2027-01-31", and so on. */
export function ageOf(occurrence: Occurrence): string {
  const { cause, consequences, state } = occurrence;
  if (state === 'new') return 'new';
  const fresh = consequences.filter((finding) => finding.state === 'new').length;
  const change = whyUnsnoozed(occurrence) ?? (cause.escalatedFrom && `was ${cause.escalatedFrom}`);
  return [
    `since ${dayOf(cause.firstSeen)}`,
    change,
    !change && state === 'worse' && (fresh > 0 ? plural(fresh, 'new consequence') : 'now worse'),
    cause.unverified &&
      (cause.lastSeen === cause.firstSeen ? 'unverified' : `unverified since ${dayOf(cause.lastSeen)}`),
  ]
    .filter(Boolean)
    .join(', ');
}

interface Effect extends Pick<Finding, 'severity' | 'rule'> {
  /** One object, or how many. */
  subject: string;
  /** Its message, or some of their names. */
  detail: string;
}

/** A few consequences of one rule are told one by one, and more than that in one line. */
export function effectsOf({ consequences }: Occurrence): Effect[] {
  return [...groupBy(consequences, ({ rule }) => rule)].flatMap(([rule, findings]): Effect[] => {
    const [worst] = findings;
    if (!worst || findings.length <= LISTED_PER_RULE)
      return findings.map((one) => ({ ...one, subject: objectLabel(one.object), detail: one.message }));
    const areServices = findings.every(({ object }) => object.kind === 'Service');
    const subject = plural(findings.length, areServices ? 'Service' : 'object');
    const detail = `${listOf(findings.map(({ object }) => (areServices ? qualifiedName(object) : objectLabel(object))))}.`;
    return [{ severity: worst.severity, rule, subject, detail }];
  });
}

export function hiddenCauseOf({ hiddenCause }: Occurrence): string | undefined {
  if (!hiddenCause) return undefined;
  const aside = hiddenCause.suppressed ? ', which is suppressed' : '';
  return `This follows from ${hiddenCause.rule} on ${objectLabel(hiddenCause.object)}${aside}.`;
}

/** Findings of one rule may gather under the first of them, which is then no cause of the rest. */
const areAlike = ({ cause, consequences }: Occurrence): boolean =>
  consequences.every(({ rule }) => rule === cause.rule);

export const effectsLeadOf = (problem: Occurrence): string => (areAlike(problem) ? 'Likewise:' : 'It causes:');

export function andItsConsequences(problem: Occurrence): string {
  const { length } = problem.consequences;
  return length > 0
    ? `and ${areAlike(problem) ? plural(length, 'like it', 'like it') : plural(length, 'consequence')}`
    : '';
}

export function suppressionOf({ suppressed }: Finding): string {
  if (!suppressed) return '';
  const { reason, by, until } = suppressed;
  const terms = [by && `snoozed by ${by}`, until && `until ${until}`].filter(Boolean).join(' ');
  return terms ? `${reason} (${terms})` : reason;
}

export const sourceOf = ({ source: start, fieldSource: source = start }: Finding): string | undefined =>
  source && (source.line === undefined ? source.file : `${source.file}:${source.line}`);

/** To follow a file or an object: the charts or kustomizations whose output has the fault. */
export const renderedClause = ({ renderedBy }: Finding): string =>
  renderedBy ? `, as part of ${listOf(renderedBy)}` : '';
