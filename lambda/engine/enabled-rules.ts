import { followedBy, type InputName } from '../inputs';
import { isAllowed, isAwsInput } from '../inputs/aws';
import { unique } from '../model';
import { RULES, SIBLING_RULES } from '../rules';
import { inputsOf, type Rule } from '../rules/rule';
import type { SiblingRule } from '../rules/sibling-rule';
import type { Settings } from '../settings';
import { isSwitchedOff } from '../settings/audit';
import type { Focus } from './focus';

export const enabledRules = (settings: Settings): Rule[] => RULES.filter(({ id }) => settings.rules[id] !== 'off');

export const enabledSiblingRules = (settings: Settings): SiblingRule[] =>
  SIBLING_RULES.filter(({ id }) => !isSwitchedOff(id, settings));

/** The rules of one cluster, and those across clusters. */
export const allEnabledRules = (settings: Settings): (Rule | SiblingRule)[] => [
  ...enabledRules(settings),
  ...enabledSiblingRules(settings),
];

export const isChosen = (id: string, focus: Focus | undefined): boolean => focus?.rules?.includes(id) ?? true;

/** A rule that infers its fault from other findings needs every rule to run, whichever were chosen. */
export function rulesToRun(settings: Settings, focus?: Focus): Rule[] {
  const chosen = enabledRules(settings).filter(({ id }) => isChosen(id, focus));
  return chosen.some(({ leastConsequences }) => leastConsequences) ? enabledRules(settings) : chosen;
}

/** Clusters are compared whole, so a part of one has no vote. */
export const siblingRulesToRun = (settings: Settings, focus?: Focus): SiblingRule[] =>
  focus?.namespace !== undefined || focus?.selector
    ? []
    : enabledSiblingRules(settings).filter(({ id }) => isChosen(id, focus));

/** What the enabled rules read. Namespaces tell what is being deleted or ignored, and EKS's description the platform. */
export function wantedInputs(settings: Settings, focus?: Focus): InputName[] {
  const declared = [...rulesToRun(settings, focus), ...siblingRulesToRun(settings, focus)]
    .flatMap(inputsOf)
    .filter((input) => isAllowed(input, settings.inspect));
  return unique([...declared, ...declared.filter(isAwsInput).flatMap(followedBy), 'namespaces', 'eks']);
}
