// A repository does not say which of its parts are applied together, so a fault may come only from how they were paired.
import { dirname, resolve, sep } from 'node:path';
import { withRemark } from '../analysis/manifests';
import type { ObjectSet } from '../collect/repository';
import { filesOf, keyOf, wordsOf } from '../collect/repository/copies';
import type { Suspect } from '../engine/judge';
import { memoize } from '../model';

interface JudgedSet {
  set: ObjectSet;
  judgement: { suspects: Suspect[] };
}

const SHARED = /^(base|common|shared|global)s?$/i;
const ENVIRONMENT = /^(prod(uction)?|prd|live|stag(e|ing)|stg|dev(elopment)?|test|qa|uat|env(ironment)?s?|clusters?)$/i;

/** Whether the layout says that the file goes with each copy: it lies above them, or they are environments. */
function goesWith(file: string, copy: string): boolean {
  const [folder, own] = [resolve(dirname(file)).split(sep), resolve(copy).split(sep)];
  const fork = folder.findIndex((step, depth) => step !== own[depth]);
  const names = (steps: string[], word: RegExp): boolean =>
    steps
      .slice(fork)
      .flatMap(wordsOf)
      .some((each) => word.test(each));
  return fork < 0 || names(folder, SHARED) || names(own, ENVIRONMENT);
}

const idsOf = memoize(({ judgement }: JudgedSet) => new Set(judgement.suspects.map(({ id }) => id)));

/** Names the copy that a fault needs, where its object is sound with another. It is `low` unless the two go together. */
export function weighPairing(suspect: Suspect, own: ObjectSet, all: readonly JudgedSet[]): Suspect {
  const { id, fault } = suspect;
  const [key, file] = [keyOf(fault.object), fault.object.source?.file];
  if (own.folder !== undefined || file === undefined) return suspect;
  const sound = all.find(
    (other) => other.set.folder === undefined && !idsOf(other).has(id) && filesOf(other.set.snapshot).get(key) === file,
  );
  if (!sound) return suspect;
  const [here, there] = [filesOf(own.snapshot), filesOf(sound.set.snapshot)];
  const related = fault.related?.map(keyOf).find((each) => here.has(each) && here.get(each) !== there.get(each));
  const copy = related && here.get(related);
  if (!copy) return suspect;
  const doubt = goesWith(file, copy)
    ? { severity: fault.severity ?? suspect.rule.severity, excuse: `That is with the copy in ${copy}.` }
    : {
        severity: 'low' as const,
        excuse: `That is with the copy in ${copy}, and fine if the two are not applied together.`,
      };
  return { ...suspect, fault: { ...fault, severity: doubt.severity, message: withRemark(fault.message, doubt) } };
}

const rivalsOf = memoize(({ snapshot }: ObjectSet) => {
  const own = [...filesOf(snapshot).keys()].filter((key) => !key.startsWith('Namespace '));
  return memoize((other: ObjectSet) => own.some((key) => filesOf(other.snapshot).has(key)));
});

/** A missing Service is `low` where another set has it and shares no object with this one, as a base does with an add-on. */
export function weighAddOn(suspect: Suspect, own: ObjectSet, all: readonly JudgedSet[]): Suspect {
  const { fault } = suspect;
  const services = fault.severity === 'medium' ? fault.related?.filter(({ kind }) => kind === 'Service') : undefined;
  const missing = services?.map(keyOf).find((key) => !filesOf(own.snapshot).has(key));
  if (missing === undefined) return suspect;
  const base = all.find(({ set }) => filesOf(set.snapshot).has(missing) && !rivalsOf(own)(set))?.set;
  if (!base) return suspect;
  const doubt = {
    severity: 'low',
    excuse: `It is in ${base.folder ?? filesOf(base.snapshot).get(missing) ?? ''}.`,
  } as const;
  return { ...suspect, fault: { ...fault, severity: doubt.severity, message: withRemark(fault.message, doubt) } };
}
