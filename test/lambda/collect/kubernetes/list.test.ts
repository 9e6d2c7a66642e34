import { setImmediate as nextTurn } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import protobuf from 'protobufjs';
import { ApiClient } from '../../../../lambda/collect/kubernetes/client';
import { tooLarge } from '../../../../lambda/collect/kubernetes/failures';
import { LATER_PAGES_AT_ONCE } from '../../../../lambda/collect/kubernetes/limits';
import { listAll } from '../../../../lambda/collect/kubernetes/list';
import type { Transport } from '../../../../lambda/model/transport';

/** The sizes of the pages that are asked of a server with 4,000 Pods of so many bytes each. */
async function limitsFor(bytesEach: number, mostBytes = Infinity) {
  const limits: number[] = [];
  const transport: Transport = {
    get({ path }) {
      const query = new URLSearchParams(path.split('?')[1]);
      const [limit, start] = [Number(query.get('limit')), Number(query.get('continue'))];
      limits.push(limit);
      const end = Math.min(start + limit, 4000);
      if (limit * bytesEach > mostBytes) return Promise.reject(tooLarge());
      const items = Array<object>(end - start).fill({});
      const page = JSON.stringify({ kind: 'PodList', metadata: { continue: end < 4000 ? String(end) : '' }, items });
      return Promise.resolve({ status: 200, headers: {}, body: Buffer.from(page.padEnd(items.length * bytesEach)) });
    },
    renewCredentials: () => undefined,
    close: () => undefined,
  };
  const client = new ApiClient(transport, { signal: new AbortController().signal, now: () => new Date() });
  const listing = { input: 'pods', path: '/api/v1/pods', project: () => 1, onPage: () => undefined } as const;
  expect(await listAll(client, listing)).toHaveLength(4000);
  return limits;
}

test.each([
  [1024, [500, 2000, 2000]],
  [8192, [500, 1024, 1024, 1024, 1024]],
  [26_000, Array<number>(8).fill(500)],
])('pages of objects of %d bytes are sized by the last', async (bytes, limits) => {
  expect(await limitsFor(bytes)).toEqual(limits);
});

test('a list that met too large a page never asks for one again', async () => {
  expect(await limitsFor(1000, 1_000_000)).toEqual([500, 2000, ...Array<number>(7).fill(500)]);
});

const envelope = protobuf
  .parse(
    `syntax = "proto3";
    message Envelope { Type type = 1; List list = 2; }
    message Type { string kind = 2; }
    message List { ListMeta metadata = 1; repeated Pod items = 2; }
    message ListMeta { string version = 2; string next = 3; }
    message Pod { Meta metadata = 1; }
    message Meta { string name = 1; }`,
  )
  .root.lookupType('Envelope');

/** A page with one Pod, whose name is the page's number. The sixth is the last. */
function numberedPage(number: number, next = number < 5 ? String(number + 1) : '') {
  const list = { metadata: { version: '7', next }, items: [{ metadata: { name: String(number) } }] };
  const bytes = Buffer.concat([Buffer.from('k8s\0'), envelope.encode({ type: { kind: 'PodList' }, list }).finish()]);
  return { status: 200, headers: { 'content-encoding': 'gzip' }, body: gzipSync(bytes) };
}

/** Lists from a server that sends the start of each page a while before its end. */
async function listInTwoSteps(lists: number, startOf: (number: number) => Buffer) {
  const asked: number[] = [];
  let [open, mostOpen] = [0, 0];
  const transport: Transport = {
    async get({ path, onStart }) {
      const number = Number(new URLSearchParams(path.split('?')[1]).get('continue'));
      asked.push(number);
      const page = numberedPage(number);
      if (number === 0) return page;
      mostOpen = Math.max(mostOpen, ++open);
      onStart?.({ ...page, body: startOf(number) });
      for (let turn = 0; turn < 20; turn++) await nextTurn();
      open--;
      return page;
    },
    renewCredentials: () => undefined,
    close: () => undefined,
  };
  const client = new ApiClient(transport, { signal: new AbortController().signal, now: () => new Date() });
  const list = () =>
    listAll(client, { input: 'pods', path: '/pods', project: (raw) => raw.metadata?.name, onPage: () => undefined });
  for (const names of await Promise.all(Array.from({ length: lists }, list))) expect(names.join('')).toBe('012345');
  return { asked, mostOpen };
}

const trueStart = (number: number) => numberedPage(number).body.subarray(0, -10);

test('the next page is asked for as soon as this one gives its token, and only once', async () => {
  expect(await listInTwoSteps(1, trueStart)).toEqual({ asked: [0, 1, 2, 3, 4, 5], mostOpen: 2 });
});

test('however many long lists there are, the server works on few of their pages at once', async () => {
  expect((await listInTwoSteps(4, trueStart)).mostOpen).toBe(LATER_PAGES_AT_ONCE);
});

test('a page whose token the whole page before does not bear out is not used', async () => {
  const { asked } = await listInTwoSteps(1, (number) => numberedPage(number, '99').body);
  expect(asked).toContain(99);
});

test.each([Buffer.from('no gzip'), gzipSync('{}'), gzipSync('k8s\0\n')])(
  'a start that gives no token leaves the list to go page by page (%#)',
  async (start) => {
    expect(await listInTwoSteps(1, () => start)).toEqual({ asked: [0, 1, 2, 3, 4, 5], mostOpen: 1 });
  },
);
