// The blocks of plain text that the terminal and the email share.
import { capitalized, type FixStep, printable, type Severity, wrapWords } from '../../model';
import {
  clusterListOf,
  exampleNoteOf,
  idAndOwnersOf,
  newClustersOf,
  problemAgeOf,
  reachOf,
  remainderOf,
  subjectOf,
  whereOf,
} from '../summary/problem-wording';
import type { Problem } from '../summary/problems';
import type { Unchecked } from '../summary/unchecked-entry';
import {
  andItsConsequences,
  effectsLeadOf,
  effectsOf,
  hiddenCauseOf,
  renderedClause,
  sourceOf,
} from '../summary/wording';
import { printableUpTo } from './fit';

export type Paint = Record<Severity | 'strong' | 'faint' | 'command', (text: string) => string>;

export interface Layout {
  /** The column at which prose wraps. Email has none, since a mail reader wraps it. */
  width?: number;
  /** The most characters in any one text. */
  longest?: number;
  paint?: Paint;
}

const painted = ({ paint }: Layout, role: keyof Paint, text: string): string => paint?.[role](text) ?? text;

export const safe = (text: string, { longest = Infinity }: Layout): string => printableUpTo(text, longest);

/** A paragraph after a lead, with its later lines indented as far. */
export function prose(lead: string, text: string, layout: Layout): string[] {
  const words = safe(text, layout);
  if (layout.width === undefined) return [lead + words];
  const lines = wrapWords(words, Math.max(20, layout.width - lead.length));
  return lines.map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + line);
}

/** A command or a snippet. It is never wrapped or cut, since either would change what it does. */
export function verbatim(indent: string, text: string, layout: Layout): string[] {
  if (text.length > (layout.longest ?? Infinity))
    return [`${indent}(Too long to show here; it is in the full report.)`];
  // A here-document ends only at a line that is not indented.
  const margin = text.includes('\n') && text.includes('<<') ? '' : indent;
  return text.split('\n').map((line) => margin + painted(layout, 'command', printable(line)));
}

export function stepLines(lead: string, { text, command, interrupts }: FixStep, layout: Layout): string[] {
  const indent = ' '.repeat(lead.length);
  return [
    ...prose(lead, text, layout),
    ...(interrupts ? prose(indent, `Interrupts: ${interrupts}`, layout) : []),
    ...(command ? verbatim(`${indent}  `, command, layout) : []),
  ];
}

export const fixLines = (steps: readonly FixStep[], layout: Layout): string[] =>
  steps.flatMap((step, index) =>
    stepLines(`  ${index === 0 ? 'Fix:' : '    '} ${steps.length > 1 ? `${index + 1}. ` : ''}`, step, layout),
  );

export function heading(severity: Severity, subject: string, rule: string, layout: Layout): string {
  const label = painted(layout, severity, severity.toUpperCase());
  return `${label}  ${painted(layout, 'strong', safe(subject, layout))}  ${safe(rule, layout)}`;
}

export function headingOf(problem: Problem, layout: Layout): string {
  const { severity, cause, state } = problem;
  const age = painted(layout, state === 'ongoing' ? 'faint' : 'strong', `[${problemAgeOf(problem)}]`);
  return `${heading(severity, subjectOf(problem), cause.rule, layout)}  ${age}`;
}

/** To follow the heading in a fleet's report: its clusters, what deploys it, its id and its owners. */
export function whereLines(problem: Problem, layout: Layout, clustersNamed?: number): string[] {
  const [all, joined] = [clusterListOf(problem, clustersNamed), newClustersOf(problem, clustersNamed)];
  return [
    ...prose('  ', `${capitalized(whereOf(problem))} [${idAndOwnersOf(problem)}]`, layout),
    ...(all ? prose('  Clusters: ', all, layout) : []),
    ...(joined ? prose('  New in: ', joined, layout) : []),
  ];
}

/** What is wrong, what follows from it, and the fix. */
export function bodyOf(problem: Problem, layout: Layout): string[] {
  const effects = effectsOf(problem).flatMap(({ severity, subject, rule, detail }) => [
    `    ${heading(severity, subject, rule, layout)}`,
    ...prose('      ', detail, layout),
  ]);
  const [source, hiddenCause, example] = [sourceOf(problem.cause), hiddenCauseOf(problem), exampleNoteOf(problem)];
  return [
    ...(source && (problem.cluster.origin === 'manifests' || problem.cause.renderedBy)
      ? [`  ${painted(layout, 'faint', safe(source + renderedClause(problem.cause), layout))}`]
      : []),
    ...prose('  ', problem.cause.message, layout),
    ...(hiddenCause ? prose('  ', hiddenCause, layout) : []),
    ...(effects.length > 0 ? [`  ${effectsLeadOf(problem)}`, ...effects] : []),
    ...fixLines(problem.cause.fix, layout),
    ...(example ? prose('  ', example, layout) : []),
  ];
}

export function uncheckedLines({ title, detail, snippet }: Unchecked, layout: Layout): string[] {
  return [
    ...prose('- ', `${title}.`, layout),
    ...(detail ? prose('  ', detail, layout) : []),
    ...(snippet ? verbatim('    ', snippet, layout) : []),
  ];
}

function inOneLine(problem: Problem, withCluster: boolean, remainder?: string): string {
  const { severity, cause } = problem;
  const what = [severity.toUpperCase(), cause.rule, 'on', subjectOf(problem), andItsConsequences(problem)];
  const line = [...what, withCluster && `in ${reachOf(problem)}`].filter(Boolean).join(' ');
  return `${line}${remainder ? `, but ${remainder}` : ''}${withCluster ? ` [${idAndOwnersOf(problem)}]` : ''}`;
}

/** An open problem in one line. */
export const briefOf = (problem: Problem, withCluster: boolean): string => inOneLine(problem, withCluster);

/** A resolved problem in one line, which says so if other clusters still have it. */
export const resolvedBriefOf = (problem: Problem, withCluster: boolean): string =>
  inOneLine(problem, withCluster, remainderOf(problem));
