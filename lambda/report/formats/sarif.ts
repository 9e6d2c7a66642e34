import type * as Sarif from 'sarif';
import type { ClusterReport, Finding, ProblemSummary, Report, Severity, SourceLocation } from '../../model';
import { printable, qualifiedName, STDIN, unique } from '../../model';
import { clusterLabel, objectLabel } from '../summary/names';
import { notesOf } from '../summary/notes';
import { problemsByFinding } from '../summary/problem-summaries';
import { uncheckedOf } from '../summary/unchecked';
import { wasRead } from '../summary/verdict';
import { renderedClause, suppressionOf } from '../summary/wording';
import { jsonOf } from './json';

const LEVELS: Record<Severity, Sarif.Result.level> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
};

/** Even in SARIF's plain text, brackets make a link and braces a placeholder. */
const plain = (text: string): { text: string } => ({
  text: printable(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});

function uriOf(file: string): string {
  const [, drive = '', path = ''] = /^([a-z]:(?=[\\/]))?(?:\.[\\/])?(.*)$/is.exec(file) ?? [];
  const encoded = path
    .replace(/\p{Cs}/gu, '\ufffd')
    .split(/[\\/]/)
    .map(encodeURIComponent)
    .join('/');
  return encoded.startsWith('/') ? `file://${drive && `/${drive}`}${encoded}` : encoded;
}

const physical = ({ file, line }: SourceLocation): Sarif.PhysicalLocation => ({
  artifactLocation: { uri: uriOf(file) },
  ...(line && { region: { startLine: line } }),
});

function resultOf(report: Report, cluster: ClusterReport, finding: Finding, problem?: ProblemSummary): Sarif.Result {
  const { id, rule, severity, object, message, fix, state, causedBy, unverified, firstSeen, renderedBy } = finding;
  const source = finding.fieldSource ?? finding.source;
  const where = cluster.origin === 'live' ? ` in ${clusterLabel(cluster)}` : renderedClause(finding);
  const advice = fix.length > 0 ? ` Fix: ${fix.map(({ text }) => text).join(' ')}` : '';
  const shared = problem && problem.clusters.length > 1 ? ` It is part of one problem: ${problem.title}.` : '';
  const fullyQualifiedName = `${cluster.id}/${object.kind}/${qualifiedName(object)}`;
  const logical = { name: object.name, fullyQualifiedName, kind: 'resource' };
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: plain(`${objectLabel(object)}${where}: ${message}${shared}${advice}`),
    locations: [
      { physicalLocation: source && source.file !== STDIN ? physical(source) : undefined, logicalLocations: [logical] },
    ],
    partialFingerprints: { 'svcaudit/v1': id },
    baselineState: report.previousRunId === undefined ? undefined : state === 'new' ? 'new' : 'unchanged',
    suppressions: finding.suppressed ? [{ kind: 'external', justification: suppressionOf(finding) }] : [],
    properties: {
      severity,
      cluster: cluster.id,
      causedBy,
      unverified,
      firstSeen,
      fix,
      problem: problem?.id ?? finding.problem ?? id,
      owner: finding.owner,
      manager: finding.manager,
      tier: cluster.tier,
      renderedBy,
    },
  };
}

function invocationOf(report: Report): Sarif.Invocation {
  const unchecked = uncheckedOf(report).map(({ kind, title, detail, snippet }): Sarif.Notification => ({
    level: kind === 'gap' || kind === 'failed' ? 'error' : 'warning',
    message: plain(`${title}. ${detail}`),
    ...(snippet && { properties: { snippet } }),
  }));
  const notes = notesOf(report).map((note): Sarif.Notification => ({ level: 'note', message: plain(note) }));
  return {
    executionSuccessful: report.clusters.some(wasRead) && unchecked.every(({ level }) => level !== 'error'),
    startTimeUtc: report.startedAt,
    toolExecutionNotifications: [...unchecked, ...notes],
  };
}

/** SARIF 2.1.0. `version` is svcaudit's own. */
export function renderSarif(report: Report, version: string): string {
  const rules = report.rules.map(({ id, severity, summary }) => ({
    id,
    shortDescription: plain(summary),
    help: plain(`Run "svcaudit rules ${id}" for what breaks, how to fix it and when it is fine.`),
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const problems = problemsByFinding(report);
  const results = report.clusters.flatMap((cluster) =>
    cluster.findings.map((one) => resultOf(report, cluster, one, problems.get(one))),
  );
  const properties = { problems: unique(problems.values()), rulesOff: report.rulesOff };
  const run = {
    tool: { driver: { name: 'svcaudit', version, rules } },
    invocations: [invocationOf(report)],
    results,
    properties,
  };
  const log: Sarif.Log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${jsonOf(log, 2)}\n`;
}
