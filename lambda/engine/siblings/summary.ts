// The part of the rules across clusters that runs in each cluster's audit.
import { gunzipSync, gzipSync } from 'node:zlib';
import { labelOf } from '../../analysis/workloads/labels';
import { dyingNamespaces } from '../../analysis/workloads/namespaces';
import { managerOf } from '../../fixes/managers';
import { ANNOTATIONS, type KubeObject, NO_LABELS } from '../../inputs';
import { type ClusterIdentity, messageOf } from '../../model';
import type { NotedObject, Sibling, SiblingRule, SummarizedObject } from '../../rules/sibling-rule';
import type { Settings } from '../../settings';
import { siblingRulesToRun } from '../enabled-rules';
import type { Judgement, Reading } from '../judge';
import { ownerNamedBy } from '../owners';
import { LONGEST_IGNORE } from '../suppress';
import { describeLack, unavailable } from '../unread-inputs';

interface Summary extends Omit<Sibling, 'objects'> {
  /** By the rule's id. */
  objects: Partial<Record<string, NotedObject[]>>;
}

/** Equal for siblings. A cluster that lacks one of the tags has none. */
export function groupOf({ tags = {} }: ClusterIdentity, { siblings }: Settings): string | undefined {
  const values = siblings?.tags.map((key) => labelOf(tags, key));
  return values?.every((value) => value !== undefined) ? JSON.stringify(values) : undefined;
}

function summarized(object: KubeObject, { owners }: Settings): SummarizedObject {
  const { kind, namespace, name } = object;
  // One character over the limit is enough to show that it is over.
  const ignore = object.annotations?.[ANNOTATIONS.ignore]?.slice(0, LONGEST_IGNORE + 1);
  const annotations = ignore === undefined ? undefined : { [ANNOTATIONS.ignore]: ignore };
  const [team, manager] = [ownerNamedBy(object, owners.keys), managerOf(object)];
  return { kind, namespace, name, labels: NO_LABELS, annotations, team, manager };
}

/** The summary is compressed, since one process holds those of the whole fleet, and stores them. */
export function summarizeForSiblings(
  identity: ClusterIdentity,
  { snapshot, cluster, focus }: Reading,
  settings: Settings,
): { packed?: string; skipped: Judgement['skipped'] } {
  const rules = siblingRulesToRun(settings, focus);
  if (rules.length === 0 || snapshot.origin !== 'live' || groupOf(identity, settings) === undefined) {
    return { skipped: [] };
  }
  const withoutSummary = (
    why: Pick<Judgement['skipped'][number], 'reason' | 'inputs'>,
  ): { skipped: Judgement['skipped'] } => ({
    skipped: rules.map(({ id }) => ({ rule: id, extent: 'all', ...why })),
  });
  const inputs = unavailable(
    snapshot,
    rules.flatMap(({ needs }) => needs),
  );
  if (inputs.length > 0) return withoutSummary({ reason: `It needs ${describeLack(snapshot, inputs)}.`, inputs });

  const dying = dyingNamespaces(cluster);
  const notesOf = (rule: SiblingRule): NotedObject[] =>
    [...rule.note(cluster)]
      .filter(({ object }) => !dying.has(object.namespace))
      .map(({ object, note }) => Object.assign(summarized(object, settings), { namespace: object.namespace, note }));
  try {
    const summary: Summary = {
      name: identity.name,
      context: snapshot.context,
      namespaces: cluster.namespaces.filter(({ name }) => !dying.has(name)).map((each) => summarized(each, settings)),
      objects: Object.fromEntries(rules.map((rule) => [rule.id, notesOf(rule)])),
    };
    return { packed: gzipSync(JSON.stringify(summary)).toString('base64'), skipped: [] };
  } catch (error) {
    return withoutSummary({ reason: `It failed, which is a fault of svcaudit's: ${messageOf(error)}` });
  }
}

export function unpackSummary(packed: string, rule: SiblingRule): Sibling {
  const summary = JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()) as Summary;
  return { ...summary, objects: summary.objects[rule.id] ?? [] };
}
