// A cluster too large to create: one application is recorded from a real API server, and stamped out many times.
import { randomBytes } from 'node:crypto';
import { createServer } from 'node:https';
import { gzipSync } from 'node:zlib';
import protobuf from 'protobufjs';
import { httpsTransport } from '../lambda/collect/kubernetes/https-transport';
import { PROTOBUF_TYPE } from '../lambda/collect/kubernetes/protobuf';
import { type ControlPlane, listen, startControlPlane } from '../test/lab/support';
import { fill, names, namespaceCount, namespaceOf, nodeCount, nodeOf, SERVICE_CIDR, type Shape } from './objects';

const envelope = protobuf
  .parse(
    `syntax = "proto3";
    message Envelope { bytes type = 1; List list = 2; }
    message List { Metadata metadata = 1; repeated bytes items = 2; }
    message Metadata { string next = 3; }`,
  )
  .root.lookupType('Envelope');

const STAMPED = /^(.*\/v1)(?:\/namespaces\/(team-\d+))?\/(services|pods|endpoints|endpointslices|nodes|namespaces)$/;
const PLACEHOLDER =
  /(app-00000|team-000|node-\d{4}|192\.168\.100\.\d{3}|172\.20\.100\.100|10\.100\.100\.\d{3}|[\da-f]{8}(?=-[\da-f]{4}-4)|(?<=containerd:\/\/)[\da-f]{64})/;

/** What stands in the nth copy of an object for a part of the first. It has the same length, so the protobuf holds. */
function substitute(shape: Shape, resource: string, part: string, nth: number): string {
  const host = (replica: number) => (resource === 'nodes' ? nth : nodeOf(shape, nth, replica));
  if (part.startsWith('app-')) return names.app(nth);
  if (part.startsWith('team-')) return names.namespace(resource === 'namespaces' ? nth : namespaceOf(shape, nth));
  if (part.startsWith('node-')) return names.node(host(Number(part.slice(-4))));
  if (part.startsWith('192.')) return names.nodeIp(host(Number(part.slice(-3)) - 100));
  if (part.startsWith('172.')) return names.clusterIp(nth);
  if (part.startsWith('10.')) return names.podIp(nth, Number(part.slice(-3)) - 100);
  return part.length === 8 ? nth.toString(16).padStart(8, '0') : randomBytes(32).toString('hex');
}

/** Each object of a list, as a function that makes it. */
function stampsFor(shape: Shape, resource: string, recorded: Buffer[], namespace?: string): (() => Buffer)[] {
  const texts = recorded.map((item) => item.toString('latin1'));
  const others = namespace ? [] : texts.filter((text) => !/team-000|node-\d{4}/.test(text));
  const templates = texts.filter((text) => text.includes(resource === 'nodes' ? 'node-0000' : 'team-000'));
  const split = templates.map((text) => text.split(PLACEHOLDER));
  const copies = { nodes: nodeCount(shape), namespaces: namespaceCount(shape) }[resource] ?? shape.services;
  const stamp = (parts: string[], nth: number) => () =>
    Buffer.from(parts.map((part, at) => (at % 2 ? substitute(shape, resource, part, nth) : part)).join(''), 'latin1');
  return [
    ...others.map((text) => () => Buffer.from(text, 'latin1')),
    ...Array.from({ length: copies }, (_, nth) => nth)
      .filter((nth) => !namespace || names.namespace(namespaceOf(shape, nth)) === namespace)
      .flatMap((nth) => split.map((parts) => stamp(parts, nth))),
  ];
}

/** Keeps the first answer to each key. */
function cached<Value>() {
  const values = new Map<string, Value>();
  return (key: string, make: () => Value) => {
    const value = values.get(key) ?? make();
    values.set(key, value);
    return value;
  };
}

/** A control plane with one application of this shape, to record from. */
export async function startRecording(shape: Omit<Shape, 'services'>): Promise<ControlPlane> {
  const plane = await startControlPlane({ version: '1.34', serviceCidr: SERVICE_CIDR, controllerManager: false });
  await fill(plane, { ...shape, services: 1 });
  return plane;
}

/** Serves the stamped cluster. A page is made when first asked for, so the first scan is not one to time. */
export async function startReplay(plane: ControlPlane, shape: Shape) {
  const upstream = httpsTransport({
    server: plane.url,
    ca: plane.ca,
    token: () => Promise.resolve(plane.tokens.admin),
  });
  const real = (path: string, accept: string) => upstream.get({ path, accept, signal: AbortSignal.timeout(60_000) });
  const [lists, answers] = [cached<ReturnType<typeof stampsFor>>(), cached<ReturnType<typeof answer>>()];

  async function answer(path: string, accept: string) {
    const { pathname, searchParams } = new URL(path, plane.url);
    const [, root, namespace, resource] = STAMPED.exec(pathname) ?? [];
    if (!resource) return real(path, accept);
    const recorded = Buffer.from((await real(`${root}/${resource}`, PROTOBUF_TYPE)).body);
    const { type, list } = envelope.decode(recorded.subarray(4)) as unknown as {
      type: Buffer;
      list: { items: Buffer[] };
    };
    const stamps = lists(pathname, () => stampsFor(shape, resource, list.items, namespace));
    // This is how a fleet's run asks for the size of a list.
    if (searchParams.get('limit') === '1') {
      const body = Buffer.from(JSON.stringify({ metadata: { remainingItemCount: stamps.length - 1 } }));
      return { status: 200, headers: { 'content-type': 'application/json' }, body };
    }
    const start = Number(searchParams.get('continue'));
    const end = start + Number(searchParams.get('limit'));
    const page = {
      metadata: { next: end < stamps.length ? String(end) : '' },
      items: stamps.slice(start, end).map((make) => make()),
    };
    const body = gzipSync(Buffer.concat([recorded.subarray(0, 4), envelope.encode({ type, list: page }).finish()]), {
      level: 1,
    });
    return { status: 200, headers: { 'content-type': PROTOBUF_TYPE, 'content-encoding': 'gzip' }, body };
  }

  const server = createServer(plane.tls, ({ url = '', headers: { accept = '' } }, response) => {
    void answers(url, () => answer(url, accept)).then(({ status, headers, body }) => {
      response.writeHead(status, JSON.parse(JSON.stringify(headers))).end(body);
    });
  });
  const listener = await listen(server);
  return {
    port: listener.port,
    kubeconfig: plane.kubeconfig({ server: `https://127.0.0.1:${listener.port}` }),
    async stop() {
      upstream.close();
      await listener.stop();
    },
  };
}
