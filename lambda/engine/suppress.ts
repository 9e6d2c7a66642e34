import type { About } from '../analysis/cluster';
import { ANNOTATIONS, type KubeObject } from '../inputs';
import { type AuditFinding, type ClusterIdentity, plural, remembered, type RuleSummary } from '../model';
import type { Settings } from '../settings';
import { suppressionMatcher } from '../settings/suppression';
import type { Suspect } from './judge';

export interface Suppressor {
  suppressionOf(suspect: Suspect<RuleSummary>, problem: string | undefined): AuditFinding['suppressed'];
  /** Sentences for the message of a finding that an annotation might have suppressed, were it not over the limit. */
  unheededAnnotations(suspect: Suspect<RuleSummary>): string[];
  /** The positions of the entries that have matched so far. */
  used: Set<number>;
}

/** Enough to name every rule twice over. docs/settings.md states it. */
export const LONGEST_IGNORE = 4096;

const annotationOf = (object: KubeObject): string => object.annotations?.[ANNOTATIONS.ignore] ?? '';
const isTooLong = (object: KubeObject): boolean => annotationOf(object).length > LONGEST_IGNORE;
const placeOf = ({ kind, name }: KubeObject): string => `The annotation ${ANNOTATIONS.ignore} on ${kind} ${name}`;

/** A star at either end is the only glob, so that an annotation cannot make matching slow. */
function namesRule(pattern: string, rule: string): boolean {
  const [, opening, text, closing] = /^(\*?)([a-z-]*)(\*?)$/.exec(pattern) ?? [];
  if (text === undefined) return false;
  if (opening) return closing ? rule.includes(text) : rule.endsWith(text);
  return closing ? rule.startsWith(text) : rule === text;
}

const knownAnswers = remembered<boolean>();

/** The annotation holds "true" for every rule, or rule ids and globs with commas between. */
function ignores(object: KubeObject, rule: string): boolean {
  if (annotationOf(object) === '' || isTooLong(object)) return false;
  return knownAnswers(object, rule, () =>
    annotationOf(object)
      .split(/[\s,]+/)
      .some((pattern) => /^(true|all)$/i.test(pattern) || namesRule(pattern, rule)),
  );
}

export function suppressorFor(
  identity: ClusterIdentity,
  cluster: { about: Pick<About, 'now'>; namespaces: readonly KubeObject[] },
  settings: Settings,
): Suppressor {
  const entriesFor = suppressionMatcher(settings.suppress, identity, new Date(cluster.about.now));
  const namespaces = new Map(cluster.namespaces.map((namespace) => [namespace.name, namespace]));
  const used = new Set<number>();

  const holdersOf = (object: KubeObject): KubeObject[] =>
    settings.allowIgnoreAnnotation ? [object, namespaces.get(object.namespace ?? '') ?? []].flat() : [];

  return {
    used,
    unheededAnnotations: ({ fault }) =>
      holdersOf(fault.object)
        .filter(isTooLong)
        .map(
          (holder) =>
            `${placeOf(holder)} is not heeded, since it is over the limit of ${plural(LONGEST_IGNORE, 'character')}.`,
        ),
    suppressionOf({ id, rule, fault: { object } }, problem) {
      const matching = entriesFor({ id, problem, rule: rule.id, object });
      for (const { position } of matching) used.add(position);
      if (matching[0]) return { reason: matching[0].entry.reason, until: matching[0].entry.until, via: 'settings' };

      const holder = holdersOf(object).find((candidate) => ignores(candidate, rule.id));
      return holder && { reason: placeOf(holder), via: 'annotation' };
    },
  };
}
