// Tells, from the start of a file that could not be read, whether it was meant to be read.
import { distance } from 'fastest-levenshtein';
import { RESOURCES } from '../../inputs';

const KUBERNETES_MARKS = [
  /^(- | {0,2})(apiVersion|kind) *:|^items *:/m,
  /(^|[{,])\s*"(apiVersion|kind|items)" *:/m,
  /^\{ *(apiVersion|kind) *:/m,
  /\b(kubernetesNetworkConfig|resourcesVpcConfig)\b|"arn" *: *"arn:[\w-]+:eks:/,
  /^(NAMESPACE|NAME) /m,
];
const CLOUDFORMATION = /^"?AWSTemplateFormatVersion\b|\bType"?: *["']?AWS::/m;

/** Another tool's file, which may have a syntax of its own and may embed an object. */
export function isForeign(head: string): boolean {
  const start = head.slice(0, 4096);
  return start !== '' && (CLOUDFORMATION.test(start) || !KUBERNETES_MARKS.some((mark) => mark.test(start)));
}

/** Those of Go's templates, Jinja, ERB, envsubst, Make and ytt. */
const PLACEHOLDER = /\{[{%]|<%|\$[{(A-Z_]|#@/;

const STORED = /\bresourceVersion"?: *["']?\d/;

/** `line` is where the file could not be read. A dump may quote a template, but never at the start of a line. */
export const isTemplate = (head: string, line = 0): boolean =>
  /^(\{[{%]|<%|#@)/m.test(head) || (!STORED.test(head) && PLACEHOLDER.test(head.split('\n', line)[line - 1] ?? ''));

const CHECKED_KINDS = Object.values(RESOURCES).flatMap(({ kind, names }) => (names ? [] : kind));
const CHECKED_GROUPS = new Set<string>(Object.values(RESOURCES).map(({ group }) => group));

/** A kind, and the group of an apiVersion that stands above it, as in an object or an owner reference. */
const KIND =
  /(?:^( *)(- )?apiVersion: *([\w-]+\.[\w.-]+)\/\w+\n(?: *(?:blockOwnerDeletion|controller): \w+\n)*( *))?\bkind"?: *["']?(\w*)/gm;

/** Longhorn's Node is not Kubernetes' own. */
const isOfOtherGroup = ([, indent = '', dash = '', group, kindIndent = '']: RegExpExecArray): boolean =>
  group !== undefined && indent.length + dash.length === kindIndent.length && !CHECKED_GROUPS.has(group);

/** A kind that is a placeholder, a list, or a slip of two letters may be one that the rules read. */
export function mentionsCheckedKind(head: string): boolean {
  const kinds = [...head.matchAll(KIND)];
  const isChecked = (kind: string): boolean =>
    kind === '' ||
    kind.endsWith('List') ||
    CHECKED_KINDS.some((checked) => distance(kind, checked) <= (checked.length > 4 ? 2 : 0));
  return kinds.length === 0 || kinds.some((match) => !isOfOtherGroup(match) && isChecked(match[5] ?? ''));
}
