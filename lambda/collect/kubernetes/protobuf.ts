// A page of a list in Kubernetes' protobuf. Each kind's `wire` says which of its fields are decoded.
import protobuf from 'protobufjs/minimal.js';
import type { RawObject } from '../../inputs';
import { delimited, message, type ProtobufMessage, type ReaderWithNames, repeated, text } from '../../inputs/wire';
import { badResponse, wrongObject } from './failures';

export const PROTOBUF_TYPE = 'application/vnd.kubernetes.protobuf';

export interface Page {
  /** The token for the next page, if there is one. */
  next?: string;
  objects: Iterable<RawObject>;
}

const MAGIC = Buffer.from('k8s\0');

/** A view of the page's buffer, which must not outlive the page. Text is always a copy. */
const bytes = delimited(text.buildCheck, (reader) => reader.bytes() as Buffer);

const listMetadata = message({ continue: [3, text] });
const envelope = message({
  type: [1, message({ kind: [2, text] })],
  list: [2, message({ metadata: [1, listMetadata], items: [2, repeated(bytes)] })],
});

export const isProtobuf = (body: Buffer): boolean => MAGIC.equals(body.subarray(0, MAGIC.length));

/** The token for the next page, from the first bytes of this one. It is a guess until the whole page has been checked. */
export function tokenAtStart(start: Buffer): string | undefined {
  if (!isProtobuf(start)) return undefined;
  const reader = new protobuf.BufferReader(start.subarray(MAGIC.length));
  try {
    // Step over the envelope's type, the list's tag and length, and the tag of its metadata.
    reader.skipType(reader.uint32() & 7);
    reader.skip().skip().skip();
    return listMetadata.read(reader)?.continue || undefined;
  } catch {
    return undefined;
  }
}

function decode<Value>(schema: ProtobufMessage<Value>, buffer: Buffer, ownerKeys?: readonly string[]): Value {
  const reader: ReaderWithNames = new protobuf.BufferReader(buffer);
  reader.moreNames = ownerKeys;
  try {
    return schema.readFields(reader);
  } catch (error) {
    throw badResponse('the answer is cut short or is corrupt protobuf', error);
  }
}

function* decodeEach(
  schema: ProtobufMessage,
  items: readonly Buffer[],
  ownerKeys?: readonly string[],
): Generator<RawObject> {
  for (const item of items) yield decode(schema, item, ownerKeys) as RawObject;
}

/** Checks the page's frame now. Each object is decoded only when its turn comes, so that it can be freed at once. */
export function protobufPage(
  body: Buffer,
  listKind: string,
  schema: ProtobufMessage,
  ownerKeys?: readonly string[],
): Page {
  const { type, list } = decode(envelope, body.subarray(MAGIC.length));
  if (type?.kind !== listKind || !list?.metadata) throw wrongObject();
  return { next: list.metadata.continue || undefined, objects: decodeEach(schema, list.items ?? [], ownerKeys) };
}
