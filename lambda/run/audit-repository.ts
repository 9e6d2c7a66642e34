// Judges each set of a repository apart, and tells the results as those of one cluster.
import type { ObjectSet, Repository } from '../collect/repository';
import { type Located, Locator } from '../collect/repository/locate';
import { conclude } from '../engine/conclude';
import { rulesToRun } from '../engine/enabled-rules';
import type { Focus } from '../engine/focus';
import { judge, type Suspect } from '../engine/judge';
import { mergeAudits } from '../engine/merge-audits';
import { type ClusterAudit, millisecondsOf } from '../model';
import { stableId } from '../model/stable-id';
import type { Settings } from '../settings';
import { readingOf } from './audit-cluster';
import { weighAddOn, weighPairing } from './pairings';

interface RepositoryAuditOptions {
  serviceCidr?: string;
  focus?: Focus;
  /** A file's name as it goes into an id, which must not depend on where the repository is checked out. */
  nameOf: (file: string) => string;
}

/** Gives one id to a fault that several sets have from one line, and different ids to faults on different lines. */
class FaultIds {
  private readonly byPlace = new Map<string, Pick<Suspect, 'id'> & { scope?: string }>();
  private readonly taken = new Set<string>();

  constructor(
    private readonly isRedefined: Repository['isRedefined'],
    private readonly nameOf: RepositoryAuditOptions['nameOf'],
  ) {}

  /** Returns the function for the suspects of one set. */
  forSet({ folder = '' }: ObjectSet): (suspect: Suspect, located: Located) => Suspect {
    const counts = new Map<string, number>();
    return (suspect, { source, fieldSource = source }) => {
      const { rule, fault } = suspect;
      const line = JSON.stringify([rule.id, source, fieldSource]);
      counts.set(line, (counts.get(line) ?? 0) + 1);
      const place = `${line} ${counts.get(line) ?? 0}`;
      const known = this.byPlace.get(place) ?? this.newId(suspect, [fieldSource?.file ?? '', folder]);
      this.byPlace.set(place, known);
      if (known.scope === undefined) return { ...suspect, id: known.id };
      // Each copy is mended on its own, so each is a problem of its own.
      const signature = [...(fault.signature ?? [fault.message.variant]), known.scope];
      return { rule, id: known.id, fault: { ...fault, signature } };
    };
  }

  /** The last copy of an object keeps the id that it has when it is the only one. */
  private newId({ id, fault: { object } }: Suspect, paths: string[]): { id: string; scope?: string } {
    let scope = this.isRedefined(object) ? this.nameOf(object.source?.file ?? '') : undefined;
    const scoped = (): string => (scope === undefined ? id : stableId([id, scope]));
    while (this.taken.has(scoped())) scope = [scope, ...paths.filter(Boolean).map(this.nameOf)].join(' ');
    this.taken.add(scoped());
    return { id: scoped(), scope };
  }
}

export async function auditRepository(
  { identity, sets, unchecked, isRedefined }: Repository,
  settings: Settings,
  { serviceCidr, focus, nameOf }: RepositoryAuditOptions,
): Promise<ClusterAudit> {
  const rules = rulesToRun(settings, focus);
  const [locator, ids] = [new Locator(), new FaultIds(isRedefined, nameOf)];
  const audits: ClusterAudit[] = [];
  const judged = sets.map((set) => {
    const reading = { ...readingOf(identity, set.snapshot, settings, serviceCidr), focus };
    return { set, reading, judgement: judge(reading, rules, millisecondsOf(settings.grace)) };
  });
  for (const { set, reading, judgement } of judged) {
    if (set.snapshot.origin !== 'manifests') {
      audits.push(conclude(identity, reading, rules, judgement, settings));
      continue;
    }
    const [withId, places, suspects] = [ids.forSet(set), new Map<string, Located>(), [] as Suspect[]];
    for (const found of judgement.suspects) {
      const located = await locator.locate(found.fault.object, found.fault.field, set);
      const suspect = withId(weighAddOn(weighPairing(found, set, judged), set, judged), located);
      places.set(suspect.id, located);
      suspects.push(suspect);
    }
    const audit = conclude(identity, reading, rules, { ...judgement, suspects }, settings);
    const renderedBy = set.folder === undefined ? undefined : [set.folder];
    audits.push({ ...audit, findings: audit.findings.map((one) => ({ ...one, ...places.get(one.id), renderedBy })) });
  }
  const merged = mergeAudits(audits);
  return unchecked.length > 0 ? { ...merged, status: 'partial', uncheckedFiles: unchecked } : merged;
}
