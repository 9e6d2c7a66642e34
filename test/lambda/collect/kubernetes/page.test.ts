import fc from 'fast-check';
import protobuf from 'protobufjs';
import type { ApiClient } from '../../../../lambda/collect/kubernetes/client';
import { ItemPool } from '../../../../lambda/collect/kubernetes/item-pool';
import { pageFormat } from '../../../../lambda/collect/kubernetes/page';
import { readInput } from '../../../../lambda/collect/kubernetes/read-input';
import { sharedText } from '../../../../lambda/inputs/wire/shared-text';
import { KINDS } from '../../../../lambda/inputs/kinds';
import { ClusterError } from '../../../../lambda/model/transport';

fc.configureGlobal({ seed: 6443, numRuns: 200 });

// The encoder is the library's own, with fields of every wire type that our schemas do not know.
const envelope = protobuf
  .parse(
    `syntax = "proto2";
    message Envelope { optional Type type = 1; optional List list = 2; }
    message Type { optional string kind = 2; }
    message List { optional ListMeta metadata = 1; repeated Pod items = 2; }
    message ListMeta { optional string continue = 3; }
    message Pod { optional Meta metadata = 1; optional Spec spec = 2; }
    message Time { optional int64 seconds = 1; }
    message Meta {
      optional string name = 1; optional string namespace = 3; optional Time creationTimestamp = 8;
      map<string, string> labels = 11; map<string, string> annotations = 12;
      optional fixed32 small = 90; optional double large = 91; optional sint64 signed = 92; optional bytes blob = 9000;
    }
    message Spec { repeated Container containers = 2; optional bool hostNetwork = 11; optional bool enableServiceLinks = 30; }
    message Container { repeated string command = 3; repeated Port ports = 6; repeated Variable env = 7; }
    message Port { optional string name = 1; optional int32 containerPort = 3; }
    message Variable { optional string name = 1; optional string value = 2; }`,
  )
  .root.lookupType('Envelope');

const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.string({ minLength: 125, maxLength: 135 }));
const some = (shape: Record<string, fc.Arbitrary<unknown>>) => fc.record(shape, { requiredKeys: [] });
const few = <Item>(item: fc.Arbitrary<Item>) => fc.array(item, { maxLength: 3 });

interface Pod {
  seconds: number;
  metadata: object;
  spec: object;
}

const pod = fc.record<Pod>({
  seconds: fc.integer({ min: 1, max: 2 ** 36 }),
  metadata: some({
    name: text,
    namespace: text,
    labels: fc.dictionary(fc.stringMatching(/^[a-z][\w./-]{0,20}$/), text, { maxKeys: 4 }),
    annotations: fc.dictionary(fc.constantFrom('svcaudit.io/ignore', 'other'), text),
    small: fc.nat(),
    large: fc.double(),
    signed: fc.integer(),
    blob: fc.base64String(),
  }),
  spec: some({
    hostNetwork: fc.boolean(),
    enableServiceLinks: fc.boolean(),
    containers: few(some({ command: few(text), ports: few(some({ name: text, containerPort: fc.integer() })) })),
  }),
});

const listOf = (pods: Pod[], next: string, timeOf: (seconds: number) => unknown) => ({
  metadata: { continue: next },
  items: pods.map(({ seconds, metadata, spec }) => ({
    metadata: { ...metadata, creationTimestamp: timeOf(seconds) },
    spec,
  })),
});
const encode = (list: object) =>
  Buffer.concat([Buffer.from('k8s\0'), envelope.encode({ type: { kind: 'PodList' }, list }).finish()]);
const asProtobuf = (pods: Pod[], next = '') => encode(listOf(pods, next, (seconds) => ({ seconds })));
const asJson = (pods: Pod[], next = '') =>
  Buffer.from(JSON.stringify({ kind: 'PodList', ...listOf(pods, next, (seconds) => new Date(seconds * 1000)) }));

const OWNER_KEYS = ['example.com/team'];
const { parse } = pageFormat('pods', OWNER_KEYS);

function read(body: Buffer) {
  const { next, objects } = parse(body);
  return { next, pods: [...objects].map((raw) => KINDS.pods.project(raw, OWNER_KEYS)) };
}

test('protobuf and JSON give the same Pods, and none depends on its buffer', () => {
  fc.assert(
    fc.property(few(pod), text, (pods, next) => {
      const body = asProtobuf(pods, next);
      const page = read(body);
      body.fill(0);
      expect(page.pods).toHaveLength(pods.length);
      expect(page).toEqual(read(asJson(pods, next)));
    }),
  );
});

test.each([asProtobuf, asJson])('a page cut anywhere is refused (%#)', (write) => {
  fc.assert(
    fc.property(few(pod), fc.nat(), (pods, cut) => {
      const body = write(pods, 'more');
      expect(() => read(body.subarray(0, cut % body.length))).toThrow(ClusterError);
    }),
  );
});

test('damaged protobuf is refused as such, or read; it never crashes or loops', async () => {
  // The whole way from an answer to items, but for the client's waits between tries.
  const listFrom = (body: Buffer) => {
    const pages = [body];
    const get = (_path: string, _accept: string, use: (body: Buffer) => unknown) =>
      Promise.resolve(pages.pop() ?? asProtobuf([])).then(use);
    const client = { get } as unknown as ApiClient;
    return readInput({ client, input: 'pods', pool: new ItemPool(), onPage: () => undefined });
  };
  const named = pod.map((each) => ({ ...each, metadata: { ...each.metadata, name: 'web' } }));
  let refused = 0;
  await fc.assert(
    fc.asyncProperty(few(named), fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1 }), async (pods, damage) => {
      const body = asProtobuf(pods);
      expect(await listFrom(body)).toHaveLength(pods.length);
      for (const [at, byte] of damage) body[4 + (at % (body.length - 4))] = byte;
      try {
        await listFrom(body);
      } catch (error) {
        expect(error).toMatchObject({ kind: 'bad-response' });
        refused++;
      }
    }),
    { numRuns: 500 },
  );
  expect(refused).toBeGreaterThan(200);
});

test("a Pod's command, environment and other annotations are not even decoded", () => {
  const containers = [{ command: ['hunter2'], env: [{ name: 'PASSWORD', value: 'hunter2' }] }];
  const items = [{ metadata: { name: 'one', annotations: { password: 'hunter2' } }, spec: { containers } }];
  // A projection can ask for them later, through a function that JSON leaves out.
  expect(JSON.stringify([...parse(encode({ metadata: {}, items })).objects])).toBe(
    JSON.stringify([{ metadata: { name: 'one' }, spec: { containers: [{}] } }]),
  );
});

test.each([asProtobuf, asJson])("the owner's annotation is kept, unless it is too long to be a name (%#)", (write) => {
  const annotationsOf = (team: string) => {
    const annotations = { 'example.com/team': team, password: 'hunter2' };
    return read(write([{ seconds: 1, metadata: { annotations }, spec: {} }])).pods[0]?.annotations;
  };
  expect(annotationsOf('sellers')).toEqual({ 'example.com/team': 'sellers' });
  expect(annotationsOf('x'.repeat(101))).toBeUndefined();
});

test('shared text is what the bytes say, whatever came before', () => {
  // "Aa" and "BB" have one hash.
  const piece = fc.constantFrom(Buffer.from('Aa'), Buffer.from('BB'), Buffer.from('é'), Buffer.from('é', 'latin1'));
  fc.assert(
    fc.property(fc.oneof(few(piece), few(fc.uint8Array())), (pieces) => {
      const bytes = Buffer.concat(pieces);
      expect(sharedText(Buffer.concat([Buffer.of(1), bytes, Buffer.of(2)]), 1, bytes.length + 1)).toBe(
        bytes.toString(),
      );
    }),
    { numRuns: 2000 },
  );
});
