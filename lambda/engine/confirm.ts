// Lists are not taken at one instant, so a fault that rests on two of them is believed only if a later reading shows it too.
import { type InputName, isResourceInput, RESOURCES } from '../inputs';
import type { Reread, Snapshot } from '../inputs/snapshot';
import { groupByEach, perLongList, unique } from '../model';
import { inputsOf } from '../rules/rule';
import { inputOf, isNamespaced } from './cluster';
import { judge, type Judgement, type Reading, type Suspect } from './judge';
import { namespacesOf } from './run-rule';

/** Past this many namespaces one list of the whole cluster is cheaper, which bounds the requests whatever the faults. */
const MOST_NAMESPACES = 10;

function inputsBehind({ rule, fault }: Suspect): InputName[] {
  const own = inputsOf(rule).filter((input) => isResourceInput(input) && RESOURCES[input].kind === fault.object.kind);
  return unique([...own, ...(rule.confirm ?? [])]);
}

/** What to read again for these suspects. */
export function rereadsFor(suspects: readonly Suspect[], snapshot: Snapshot): Reread[] {
  return [...groupByEach(suspects, inputsBehind)]
    .filter(([input]) => inputOf(snapshot, input).state === 'read')
    .map(([input, group]) => {
      const scopes = unique(group.map(({ fault }) => namespacesOf(fault)));
      const namespaces = unique(scopes.flat());
      const isNarrow =
        isNamespaced(input) && namespaces.length <= MOST_NAMESPACES && scopes.every((scope) => scope.length > 0);
      return isNarrow ? { input, namespaces } : { input };
    });
}

/** The faults of many objects may share one long list of witnesses, in each reading. */
const witnessFilter = perLongList((later: readonly string[]) => {
  const still = new Set(later);
  return perLongList((earlier: readonly string[]) => earlier.filter((witness) => still.has(witness)));
});

const sharedWitnesses = ({ fault: { witnesses } }: Suspect, second: Suspect): string[] | undefined =>
  witnesses && witnessFilter(second.fault.witnesses ?? [])(witnesses);

/** Keeps those of the doubted suspects that a later reading shows again, and holds back the rest. */
export function confirm(judgement: Judgement, doubted: readonly Suspect[], later: Reading | 'unchanged'): Judgement {
  const again =
    later === 'unchanged'
      ? { suspects: doubted, skipped: [] }
      : judge(later, unique(doubted.map(({ rule }) => rule)), 0);
  const seenAgain = new Map(again.suspects.map((suspect) => [suspect.id, suspect]));
  const doubtedIds = new Set(doubted.map(({ id }) => id));
  const heldBack = [...judgement.heldBack];
  const suspects = judgement.suspects.flatMap((suspect) => {
    if (!doubtedIds.has(suspect.id)) return suspect;
    const second = seenAgain.get(suspect.id);
    const witnesses = second && sharedWitnesses(suspect, second);
    if (second && witnesses?.length !== 0) return { ...second, fault: { ...second.fault, witnesses } };
    heldBack.push(suspect.id);
    return [];
  });
  return { suspects, heldBack, skipped: [...judgement.skipped, ...again.skipped] };
}

/** With no later reading, the doubted suspects are neither findings nor a pass. */
export function leaveUnconfirmed(judgement: Judgement, doubted: readonly Suspect[], cause: string): Judgement {
  const doubtedIds = new Set(doubted.map(({ id }) => id));
  const reason = `What it saw could not be confirmed by a second reading: ${cause}`;
  return {
    ...judgement,
    suspects: judgement.suspects.filter(({ id }) => !doubtedIds.has(id)),
    skipped: [...judgement.skipped, ...doubted.map(({ rule }) => ({ rule: rule.id, reason, extent: 'all' as const }))],
  };
}
