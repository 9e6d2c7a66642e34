// The flags that limit a scan to a part of a cluster.
import type { Command, Option } from 'commander';
import type { Focus } from '../../../lambda/engine/focus';
import type { Snapshot } from '../../../lambda/inputs/snapshot';
import { InputError, suggestion, unique } from '../../../lambda/model';
import { globMatcher } from '../../../lambda/model/glob';
import { RULE_IDS } from '../../../lambda/rules';
import type { Settings } from '../../../lambda/settings';
import { isSwitchedOff } from '../../../lambda/settings/audit';
import { addNamespaceOptions, chosenNamespace, type NamespaceOptions } from '../../kubectl/flags';
import { parseLabelSelector } from '../../kubectl/label-selector';
import { repeatableOption } from '../../options';

export interface FocusOptions extends NamespaceOptions {
  selector?: string;
  rule?: string[];
}

export const ruleOption = (): Option =>
  repeatableOption('--rule <id>', 'only these rules, by ids or globs with commas between');

export const addFocusOptions = (command: Command): Command =>
  addNamespaceOptions(command, 'only this namespace, for which a Role is enough', 'every namespace (the default)')
    .option('-l, --selector <labels>', 'only findings on objects with these labels, such as app=cart')
    .addOption(ruleOption());

function rulesNamedBy(pattern: string, settings: Settings): string[] {
  const named = pattern === '' ? [] : RULE_IDS.filter(globMatcher(pattern));
  if (named.length === 0)
    throw new InputError(`--rule: "${pattern}" matches no rule; ${suggestion(pattern, RULE_IDS)}`);
  const enabled = named.filter((id) => !isSwitchedOff(id, settings));
  if (enabled.length === 0) throw new InputError(`--rule: the settings leave ${pattern} switched off`);
  return enabled;
}

/** Nothing if the whole cluster is to be judged. */
export function focusOf(options: FocusOptions, settings: Settings): Focus | undefined {
  const { selector: text, rule } = options;
  const patterns = rule?.flatMap((list) => list.split(','));
  const focus = {
    namespace: chosenNamespace(options),
    selector: text ? { text, ...parseLabelSelector(text) } : undefined,
    rules: patterns && unique(patterns.flatMap((pattern) => rulesNamedBy(pattern.trim(), settings))),
  };
  return Object.values(focus).some(Boolean) ? focus : undefined;
}

/** A snapshot that was taken for one namespace is judged for that one. One of several sets is enough to hold the focus. */
export async function focusInFiles(
  snapshots: readonly Snapshot[],
  asked: Focus | undefined,
): Promise<Focus | undefined> {
  const namespace = asked?.namespace ?? snapshots[0]?.readFor?.[0];
  const focus = namespace === undefined ? asked : { ...asked, namespace };
  const { whyEmpty } = await import('../../../lambda/engine/focus');
  const reasons = snapshots.map((snapshot) => whyEmpty(snapshot, focus));
  if (reasons[0] !== undefined && reasons.every(Boolean)) throw new InputError(reasons[0]);
  return focus;
}
