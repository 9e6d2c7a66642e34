// What files lack, in a few lines however many rules it costs.
import { describeInput, isResourceInput, RESOURCES } from '../../inputs';
import { type ClusterReport, listOf, unique } from '../../model';
import { collectCommand } from './collect-command';
import { skipsForLackOf, skipTitle } from './skipped-rules';
import type { Unchecked } from './unchecked-entry';

const MORE = 'more.json';

const notCollected = (cluster: ClusterReport, title: string, detail: string, snippet?: string): Unchecked[] => [
  { kind: 'not-collected', title, detail, snippet, clusters: [cluster] },
];

const isCustomResource = (input: string): boolean =>
  isResourceInput(input) && RESOURCES[input].optional === true && RESOURCES[input].builtInFrom === undefined;

function ofMissingKinds(cluster: ClusterReport): Unchecked[] {
  const lacking = cluster.unread.map(({ input }) => input);
  const needed = lacking.filter((input) => skipsForLackOf([input], cluster.skipped).length > 0);
  if (needed.length === 0) return [];

  const [kinds, others] = [needed.filter(isResourceInput), needed.filter((input) => !isResourceInput(input))];
  const flawed = cluster.unread.filter(({ input, cause }) => cause === 'error' && needed.includes(input));
  const missing = kinds.filter((kind) => !flawed.some(({ input }) => input === kind));
  const sentences = [
    ...flawed.map(({ input, reason }) => `The files hold only some ${describeInput(input)}: ${reason}.`),
    others.length > 0 && `Only a live scan reads ${listOf(others.map(describeInput))}.`,
    missing.length > 0 && `The files lack ${listOf(unique(missing.map(describeInput)), 4)}.`,
    kinds.length > 0 &&
      `If that cluster has them, run this against it and add ${MORE} to the scan (errors about unknown kinds do no harm):`,
  ];
  const title = skipTitle(skipsForLackOf(needed, cluster.skipped));
  // Each custom resource takes a command of its own, so those that no skipped rule asks for are left out.
  const worthCollecting = lacking.filter((input) => needed.includes(input) || !isCustomResource(input));
  const snippet = kinds.length > 0 ? collectCommand(worthCollecting, MORE, cluster.context) : undefined;
  return notCollected(cluster, title, sentences.filter(Boolean).join(' '), snippet);
}

export function ofFiles(cluster: ClusterReport): Unchecked[] {
  const title =
    cluster.focus?.namespace === undefined &&
    cluster.namespaces &&
    `Every namespace but ${listOf(cluster.namespaces, 6)}`;
  const detail = 'The files say nothing of the others. Give kubectl -A to collect them all.';
  return [...ofMissingKinds(cluster), ...(title ? notCollected(cluster, title, detail) : [])];
}

export function ofManifests(cluster: ClusterReport): Unchecked[] {
  const detail = cluster.unread.some(({ input }) => input === 'services')
    ? 'These manifests hold no Service, so no selector or port was checked. The other rules need a running cluster.'
    : 'These are manifests that were never applied, and those rules need a running cluster.';
  return cluster.skipped.length > 0 ? notCollected(cluster, skipTitle(cluster.skipped), detail) : [];
}
