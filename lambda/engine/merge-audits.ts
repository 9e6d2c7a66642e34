import { type AuditFinding, type ClusterAudit, compareSeverity, groupBy, unique } from '../model';
import { worstFirst } from './findings';

/** A fault that several sets share is told as it is where it does the most harm. */
function mergeFindings(same: readonly AuditFinding[]): AuditFinding[] {
  const isMuted = ({ suppressed }: AuditFinding): number => Number(suppressed !== undefined);
  const [lead] = same.toSorted((a, b) => isMuted(a) - isMuted(b) || compareSeverity(a.severity, b.severity));
  const renderedBy = unique(same.flatMap((finding) => finding.renderedBy ?? []));
  return lead ? [{ ...lead, renderedBy: renderedBy.length > 0 ? renderedBy : undefined }] : [];
}

/** The entries that every list has, as the first gives them. */
function inAll<Entry>([first = [], ...rest]: readonly Entry[][], nameOf: (entry: Entry) => string): Entry[] {
  return first.filter((entry) => rest.every((list) => list.some((other) => nameOf(other) === nameOf(entry))));
}

/** One result for sets of objects that were judged apart. A rule counts as skipped only if none of them let it run. */
export function mergeAudits(audits: readonly ClusterAudit[]): ClusterAudit {
  const [first] = audits;
  if (!first) throw new Error('There is no audit to merge');
  if (audits.length === 1) return first;
  const all = <Value>(valuesOf: (audit: ClusterAudit) => readonly Value[] | undefined): Value[] =>
    unique(audits.flatMap((audit) => valuesOf(audit) ?? []));
  const findings = groupBy(
    all((audit) => audit.findings),
    ({ id }) => id,
  );
  const except = all(({ coverage }) => coverage?.except);
  // A dump comes first. What it lacks is not made up for by the manifests beside it.
  const alike = audits.filter(({ origin }) => origin === first.origin);
  const namespaces = unique(alike.flatMap((audit) => audit.namespaces ?? [])).sort();
  return {
    ...first,
    coverage: {
      rules: all(({ coverage }) => coverage?.rules),
      except: except.length > 0 ? except : undefined,
      inputs: all(({ coverage }) => coverage?.inputs),
    },
    skipped: inAll(
      alike.map(({ skipped }) => skipped),
      ({ rule }) => rule,
    ),
    unread: inAll(
      alike.map(({ unread }) => unread),
      ({ input }) => input,
    ),
    namespaces: namespaces.length > 0 ? namespaces : undefined,
    findings: [...findings.values()].flatMap(mergeFindings).sort(worstFirst),
    heldBack: all(({ heldBack }) => heldBack),
    suppressionsUsed: all(({ suppressionsUsed }) => suppressionsUsed),
  };
}
