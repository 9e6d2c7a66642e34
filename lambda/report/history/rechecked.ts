// Whether a run looked for an earlier finding again, which is the only way for that finding to be resolved.
import { type ControlPlaneComponent, type InputName, isNewInput, isResourceInput, RESOURCES } from '../../inputs';
import { AWS_INPUT_NAMES } from '../../inputs/aws';
import type { ClusterAudit, ClusterReport, Finding, RuleSummary } from '../../model';
import { coverageEntry, coveredBy, namespaceOf } from '../../model';
import { wasAskedFor } from '../summary/focus';

export interface DeclaredRule extends RuleSummary {
  needs: readonly InputName[];
  judges?: readonly InputName[];
  uses?: readonly InputName[];
}

/** The inputs that were not read when a finding was last seen, and so cannot have been what showed it. */
export function lackedBy(finding: Finding, last: ClusterReport): string[] {
  const unread = finding.unverified
    ? (finding.seenWithout ?? [])
    : last.unread.flatMap(({ input, rules }) => (rules?.includes(finding.rule) ? input : []));
  // A report without coverage does not say that AWS was not asked. Only a fleet's run asks, and it records the tags.
  const askedNoAws = !last.coverage && last.origin === 'live' && !(last.account && last.tags);
  return askedNoAws ? [...unread, ...AWS_INPUT_NAMES] : unread;
}

/** The first release did not record what a finding rests on, so all that its rule declares stands in. */
function declaredBasis(
  finding: Finding,
  { needs, judges = [], uses = [] }: DeclaredRule,
  last: ClusterReport,
): string[] {
  const lacked = lackedBy(finding, last);
  const own = namespaceOf(finding.object);
  // A finding about the whole cluster may rest on any namespace that the run which raised it saw.
  const namespaces = own === undefined ? (finding.unverified ? undefined : last.namespaces) : [own];
  // The API server's flags decide a range, and a static Pod is named for its component.
  const components: ControlPlaneComponent[] = finding.object.name.startsWith('kube-controller-manager')
    ? ['kube-apiserver', 'kube-controller-manager']
    : ['kube-apiserver'];
  const partsOf = (input: InputName): (string | undefined)[] => {
    if (input === 'controlPlanePods') return components;
    return isResourceInput(input) && RESOURCES[input].scope === 'namespaced'
      ? (namespaces ?? [undefined])
      : [undefined];
  };
  const wasNeeded = (input: InputName): boolean => needs.includes(input) && last.origin !== 'manifests';
  return [...needs, ...judges, ...uses]
    .filter((input) => wasNeeded(input) || !(lacked.includes(input) || isNewInput(input)))
    .flatMap((input) => partsOf(input).map((part) => coverageEntry(last.origin, input, part)));
}

/** Whether this audit would have raised the finding again, had the fault still been there. */
export function recheckedBy(
  { coverage, heldBack, focus, uncheckedFiles = [] }: ClusterAudit,
  last: ClusterReport,
  rules: readonly DeclaredRule[],
): (finding: Finding) => boolean {
  if (!coverage) return () => false;
  const [ran, except, held] = [new Set(coverage.rules), new Set(coverage.except), new Set(heldBack)];
  const isCovered = coveredBy(coverage.inputs);
  const unchecked = new Set<string | undefined>(uncheckedFiles.map(({ path }) => path));
  const unreadFiles = uncheckedFiles.filter(({ kind }) => kind === 'file');
  const unreadBefore = new Set(last.uncheckedFiles?.map(({ path }) => path));
  const hasLostFile = unreadFiles.some(({ path }) => !unreadBefore.has(path));
  return (finding) => {
    // A file that can no longer be read may hold the other half of a fault, such as a Service's workload.
    if (!finding.renderedBy && (finding.unverified ? unreadFiles.length > 0 : hasLostFile)) return false;
    if ([finding.source?.file, ...(finding.renderedBy ?? [])].some((path) => unchecked.has(path))) return false;
    const rule = rules.find(({ id }) => id === finding.rule);
    if (!rule || !ran.has(rule.id) || held.has(finding.id) || !wasAskedFor(finding, focus)) return false;
    const basis = finding.restsOn ?? declaredBasis(finding, rule, last);
    const namespaces = [finding.object.namespace, ...basis.map((entry) => entry.split('/')[1])];
    return basis.every(isCovered) && !namespaces.some((namespace) => except.has(`${rule.id}/${namespace ?? ''}`));
  };
}
