import { z } from 'zod';
import { INPUT_NAMES, INPUTS } from '../../inputs';
import type { Snapshot } from '../../inputs/snapshot';
import { FileProblem } from './problem';
import type { Fields } from './text/document';

const text = z.string();

const input = z.discriminatedUnion('state', [
  z.object({ state: z.literal('read'), items: z.array(z.unknown()), namespaces: text.array().optional() }),
  z.object({ state: z.literal('absent') }),
  z.object({ state: z.literal('unavailable'), cause: z.enum(['forbidden', 'not-collected', 'error']), reason: text }),
]);

const envelope = z.object({
  kind: z.literal('SvcauditSnapshot'),
  schemaVersion: z.literal(1),
  edition: z.int().optional(),
  origin: z.enum(['live', 'files', 'manifests']),
  capturedAt: z.iso.datetime({ offset: true }),
  version: text.optional(),
  context: text.optional(),
  cluster: z.object({ id: text, name: text, account: text.optional(), region: text.optional() }).optional(),
  ownerKeys: text.array().optional(),
  readFor: text.array().optional(),
  // An input that a later release added is dropped.
  inputs: z.object(Object.fromEntries(INPUT_NAMES.map((name) => [name, input.optional()]))),
});

/** Checks what `svcaudit snapshot` saved. Its items are used as they are, since a copy would double the memory. */
export function savedSnapshot(fields: Fields, line: number): Snapshot {
  if (typeof fields.schemaVersion === 'number' && fields.schemaVersion > 1) {
    throw new FileProblem(`this snapshot has version ${fields.schemaVersion}; upgrade svcaudit to read it`, { line });
  }
  const damaged = ({ issues: [issue] }: z.ZodError, ...path: PropertyKey[]): FileProblem => {
    const place = z.core.toDotPath([...path, ...(issue?.path ?? [])]);
    return new FileProblem(`the snapshot is damaged at ${place}: ${issue?.message ?? ''}`, { line });
  };
  const { data, error } = envelope.safeParse(fields);
  if (!data) throw damaged(error);
  for (const name of INPUT_NAMES) {
    const given = data.inputs[name];
    for (const [index, item] of given?.state === 'read' ? given.items.entries() : []) {
      const { error: itemError } = INPUTS[name].item.safeParse(item);
      if (itemError) throw damaged(itemError, 'inputs', name, 'items', index);
    }
  }
  return data;
}
