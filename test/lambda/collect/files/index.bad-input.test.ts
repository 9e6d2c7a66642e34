import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { LIMITS } from '../../../../lambda/collect/files/limits';
import { InputError } from '../../../../lambda/model/errors';
import { itemsOf } from '../../../../lambda/inputs/snapshot';
import { caseObjects, caseText, json, list, readFolder, readStdin, refusal } from '../../../support/files';

const HEAD = 'apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n';
const dump = caseText('endpoints-frozen');
/** Gzip files can be joined, so these 2 MB unzip to 2,000. */
const BOMB = Buffer.concat(Array<Buffer>(2000).fill(gzipSync(Buffer.alloc(2 ** 20, '\n'))));
const laughs = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`).join('');

test.each<[string, string | Buffer, string]>([
  ['an empty file', '', 'x: is empty; run kubectl get with -o yaml'],
  ['blank lines', '\ufeff\r\n \r\n', 'x: is empty'],
  ['prose', 'Dear all,\nsee below.\n', 'x: holds no Kubernetes object'],
  ["kubectl's failure", 'error: You must be logged in to the server\n', 'x: holds no Kubernetes object'],
  ['a table', '$ kubectl get svc\nNAME   TYPE   CLUSTER-IP\n', 'x:2: this is the table that kubectl get prints; run'],
  ['kubectl describe', 'Name:     web\nLabels:   <none>\n', 'x:1: this is the output of kubectl describe'],
  ['an empty List', json(list([])), 'x: no object of a kind that svcaudit checks'],
  ['only unknown kinds', 'kind: Secret\n', 'x: no object of a kind that svcaudit checks, only Secret (1)'],
  ['an object with no kind', 'metadata:\n  name: web\n', 'x:1: this object has no kind'],
  ['a kind in the wrong case', 'kind: service\n', 'x:1: there is no kind "service"; did you mean "Service"?'],
  ['a comma too many', '{"kind":"Pod",\n}', "x:2:1: not valid JSON: a comma before '}'"],
  ['an object with no name', '---\nkind: Service\n', 'x:2: this Service has no metadata.name'],
  ['an item that is text', '{"kind":"List","items":[\n"a"]}', 'x:2: this item of the list is not an object'],
  ['bad indentation', `${HEAD}spec:\n    type: a\n  ports: []\n`, 'x:7:3: not valid YAML: bad indentation'],
  ['bad YAML in a List', 'items:\n- kind: Node\n  metadata: {name: a}\n- kind: Pod\n\tspec: 1\n', 'x:5:'],
  ['a Helm template', `${HEAD}  labels:\n    {{- include "labels" . }}\n  a: b\n`, 'this is a template, not YAML'],
  ['a List cut between items', dump.slice(0, dump.lastIndexOf('- apiVersion')), 'so the file is cut short'],
  ['cut JSON', '{"kind":"List","items":[\n{"kind":"Pod', 'x:2:13: the JSON stops before its end'],
  ['a missing comma', '{"kind":"Pod",\n"spec":{"a":1 "b":2}}', "x:2:15: not valid JSON: expected ',' or '}'"],
  ['a trailing comma', '{"kind":"Pod",\n"spec":{"a":[1,]}}', 'x:2:15: not valid JSON'],
  ['an open string', '{"kind":"Pod,\n"spec":1}', 'x:1:14: not valid JSON: a string is not closed'],
  [
    'a log with no end',
    '==== START logs for container a of pod a/b ====\n',
    'x:1: the log that starts here has no end',
  ],
  ['cut gzip', gzipSync(dump).subarray(0, 900), 'x: the gzip data is cut short'],
  ['damaged gzip', gzipSync(dump).fill(7, 12, 60), 'x: the gzip data is damaged'],
  ['a gzip bomb of blank lines', BOMB, 'x: unzips to over the limit of 400 times its size; if it is a dump, unzip it'],
  [
    'blank lines without end',
    Buffer.alloc(LIMITS.blank + 2 ** 20, ' '.repeat(99) + '\n'),
    'x: has over the limit of 16 MB of blank lines',
  ],
  ['a tar archive', gzipSync(`${'a'.padEnd(257, '\0')}ustar`), 'x: is an archive; unpack it'],
  ['a picture', Buffer.from('89504e470d0a1a0a0000000d', 'hex'), 'x: it holds NUL characters, so it is not text'],
  ['UTF-16 with no mark', Buffer.from(HEAD, 'utf16le'), 'or is UTF-16 without a byte-order mark; save it as UTF-8'],
  ['text for a list', `${HEAD}spec:\n  ports: http\n`, 'x:6: in this Service, spec.ports must be a list'],
  ['a list for a mapping', `${HEAD}spec:\n  selector: [a]\n`, 'spec.selector must be a mapping, not a list'],
  [
    'matchLabels',
    `${HEAD}spec:\n  selector:\n    matchLabels: {a: b}\n`,
    'spec.selector.matchLabels must be text, not a mapping',
  ],
  ['a name for a port', `${HEAD}spec:\n  ports:\n  - port: http\n`, 'spec.ports[0].port must be a number'],
  ['a bad kubeadm file', 'kind: ClusterConfiguration\nnetworking: 1\n', 'x:1: this ClusterConfiguration has a setting'],
  ['deep JSON', `{"spec":${'['.repeat(1e5)}`, 'x:1:9: nested over the limit of 200 levels'],
  ['deep YAML', `spec: ${'['.repeat(1e5)}`, 'nested over the limit of 200 levels'],
  ['aliases that multiply', `${HEAD}a0: &a0 x\n${laughs}`, 'x:1: aliases add more than the limit of 16 MB'],
  ['an alias within itself', `${HEAD}spec: &a {b: *a}\n`, 'x:1: aliases are nested over the limit'],
  ['a huge YAML object', `${HEAD}a: ${'x'.repeat(LIMITS.objectSize)}`, 'over the limit of 16 MB for one object'],
  ['a huge JSON object', `{"a":"${'x'.repeat(LIMITS.objectSize)}"}`, 'x:1:6: what starts here is over the limit'],
])('refuses %s', async (_name, content, message) => {
  const given = await refusal(readFolder({ x: content }, ['x']));
  expect(given).toContain(message);
  expect(given).toMatch(/^x[:\d]*: .*$/);
});

test('refuses a missing file, and one over the limit without reading it', async () => {
  expect(await refusal(readFolder({}, ['x']))).toBe('x: no such file or folder');
  const huge = readFolder({ x: '' }, ['x'], (folder) => truncateSync(join(folder, 'x'), LIMITS.fileSize + 1));
  expect(await refusal(huge)).toBe('x: is over the limit of 2048 MB for one file');
});

test('one broken dump in a folder stops the scan', async () => {
  expect(await refusal(readFolder({ 'a.yaml': dump, 'b/pods.json': '{"apiVersion": "v1", "ite' }))).toMatch(
    /^b\/pods.json:1:/,
  );
});

test.each([
  ['error: You must be logged in to the server (Unauthorized)\n', 'Unauthorized'],
  ['Error from server (Forbidden): pods is forbidden: User "a" cannot list resource "pods"\n', 'Forbidden'],
  ['E1225 08:00:00.1 1 memcache.go:265] no\nThe connection to the server a:1 was refused\n', 'no connection'],
])("kubectl's error in a folder stops the scan (%#)", async (content, cause) => {
  expect(await refusal(readFolder({ 'a.yaml': dump, 'pods.yaml': content }))).toBe(
    `pods.yaml: holds no Kubernetes object, only kubectl's error (${cause}); collect it again`,
  );
});

test.each([
  'error: the server doesn\'t have a resource type "servicecidrs"\n',
  'No resources found\n',
  '---\n# Source: shop/templates/off.yaml\n',
  'title: Messages\nerror: Something went wrong\n',
  `error: You must be logged in to the server (Unauthorized)\n${HEAD}`,
])('a folder may hold %j', async (content) => {
  expect((await readFolder({ 'a.yaml': dump, 'b.yaml': content })).snapshot.origin).toBe('files');
});

test.each([
  'kind: Secret\ndata:\n  a: *hunter2\n',
  'kind: Secret\ndata:\n  a: !hunter2 b\n',
  'kind: Secret\ndata:\n  a: !hunter2!x b\n',
  'kind: Secret\ndata:\n  a: !hunter2{ b\n',
  'kind: Secret\ndata:\n  a: hunter2: b\n',
  '{"kind":"Secret","data":{"a":hunter2}}',
  `${HEAD}spec:\n  ports: hunter2\n`,
  'kind: ConfigMap\nmetadata: {name: kube-proxy, namespace: kube-system}\ndata:\n  config: "[hunter2"\n',
])('no message quotes the file (%#)', async (content) => {
  expect(await refusal(readStdin(content))).not.toContain('hunter');
});

test('takes the obvious reading of a mistyped value', async () => {
  const spec = `spec:
  selector: {version: 1.10, shard: 7, zip: 007, canary: true, legacy: no, none: }
  publishNotReadyAddresses: True
  ports: [{port: "80", targetPort: "8080"}]`;
  const [service] = itemsOf((await readStdin(HEAD + spec)).snapshot, 'services');
  expect(service?.selector).toEqual({
    version: '1.10',
    shard: '7',
    zip: '007',
    canary: 'true',
    legacy: 'no',
    none: '',
  });
  expect(service).toMatchObject({ publishNotReady: true, ports: [{ port: 80, targetPort: 8080 }] });
});

test('warns of a namespace that cannot exist', async () => {
  expect((await readStdin(`${HEAD}  namespace: "Shop "\n`)).notes).toEqual([
    'Kubernetes would refuse the name or namespace of 1 object, the first at standard input:1',
  ]);
});

test('follows aliases and merges from one item of a List to another', async () => {
  const content = `shared: &shared {app: web}
items:
- kind: Service
  metadata: {name: a, labels: &tier {tier: front}}
- kind: Service
  metadata: {name: b}
  spec:
    selector:
      <<: [*shared, *tier]
kind: List`;
  expect(itemsOf((await readStdin(content)).snapshot, 'services')[1]?.selector).toEqual({ app: 'web', tier: 'front' });
});

test('a dump that is cut anywhere before its end is refused', async () => {
  const cuts = [dump.slice(0, dump.lastIndexOf('kind: List') + 9), json(list(caseObjects('healthy'))).slice(0, -2)];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...cuts), fc.nat(), async (whole, at) => {
      await refusal(readStdin(whole.slice(0, at % whole.length)));
    }),
    { numRuns: 60 },
  );
});

test('no value of the wrong type, anywhere in an object, is a crash', async () => {
  const objects = ['healthy', 'endpoints-frozen', 'range-changed-1.34'].flatMap(caseObjects);
  const wrong = fc.constantFrom<unknown>(null, 1, 'a', true, [], [null], [1], {}, { a: {} }, [[]]);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...objects), fc.nat(), wrong, async (object, pick, value) => {
      let count = 0;
      JSON.stringify(object, (_key, inner: unknown) => (count++, inner));
      let left = 1 + (pick % (count - 1));
      const text = JSON.stringify(object, (_key, inner: unknown) => (left-- === 0 ? value : inner));
      const error = await readStdin(text).then(
        () => new InputError(''),
        (reason: unknown) => reason,
      );
      expect(error).toBeInstanceOf(InputError);
      expect(String(error)).not.toMatch(/is not a function|Cannot read|not iterable/);
    }),
    { numRuns: 1000 },
  );
});
