// Hands a shape to the built command: from a small server on loopback, or as a saved snapshot.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { RESOURCES } from '../../lambda/inputs';
import { groupBy } from '../../lambda/model';
import { listen, tempDir } from '../../test/lab/support';
import type { Json } from '../../test/support/objects';
import { snapshotOf } from '../../test/support/rules';
import { clustersOf, type Shape, VERSION } from './shape';

const RESOURCE_PATH = /^\/(?:api|apis\/([^/]+))\/[^/]+(?:\/namespaces\/([^/]+))?\/([^/]+)(?:\/([^/]+))?$/;

/** What an API server with these objects answers, as JSON. Undefined stands for 404. */
function answerer(objects: Json[], gitVersion: string): (url: URL) => unknown {
  const byKind = groupBy(objects, ({ kind }) => kind);
  const served = Object.values(RESOURCES).filter(({ kind, optional }) => !optional || byKind.has(kind));
  const groups = [...groupBy(served, ({ group }) => group)].map(([name, resources]) => ({
    name,
    versions: [{ version: resources[0]?.versions?.[0] ?? 'v1' }],
    resources: resources.map(({ resource }) => ({ name: resource })),
  }));
  return ({ pathname, searchParams }) => {
    if (pathname === '/version') return { gitVersion };
    if (pathname === '/apis') return { groups };
    const [, group = '', namespace, resource, name] = RESOURCE_PATH.exec(pathname) ?? [];
    if (!resource) return groups.find((each) => pathname.startsWith(`/apis/${each.name}/`));
    const kind = served.find((each) => each.group === group && each.resource === resource)?.kind;
    const all = (byKind.get(kind) ?? []).filter(({ metadata }) => !namespace || metadata.namespace === namespace);
    if (name) return all.find(({ metadata }) => metadata.name === name);
    const start = Number(searchParams.get('continue'));
    const end = start + Number(searchParams.get('limit'));
    const metadata = { continue: end < all.length ? String(end) : '' };
    return kind && { kind: `${kind}List`, metadata, items: all.slice(start, end) };
  };
}

/** Gives the arguments with which `svcaudit scan` reads the shape, and how many objects it has. */
export async function serve(shape: Shape, size: number) {
  const { version = VERSION, saved } = shape;
  const clusters = clustersOf(shape, size);
  const objects = clusters.flat().length;
  const { path, remove } = tempDir();
  const write = (name: string, content: unknown) => {
    writeFileSync(join(path, name), JSON.stringify(content));
    return join(path, name);
  };
  if (saved) {
    const snapshot = snapshotOf(clusters.flat(), { version, ...saved(size) });
    return { objects, args: [write('snapshot.json', snapshot)], stop: remove };
  }

  const listeners = await Promise.all(
    clusters.map((cluster) => {
      const answerTo = answerer(cluster, version);
      return listen(
        createServer(({ url = '' }, response) => {
          const answer = answerTo(new URL(url, 'http://127.0.0.1'));
          response.writeHead(answer ? 200 : 404).end(JSON.stringify(answer ?? { kind: 'Status', code: 404 }));
        }),
      );
    }),
  );
  const kubeconfig = write('kubeconfig', {
    kind: 'Config',
    clusters: listeners.map(({ port }, nth) => ({ name: `c${nth}`, cluster: { server: `http://127.0.0.1:${port}` } })),
    contexts: listeners.map((_, nth) => ({ name: `c${nth}`, context: { cluster: `c${nth}` } })),
  });
  const settings = shape.siblings ? ['--config', write('settings.yaml', { siblings: { tags: [] } })] : [];
  return {
    objects,
    args: ['--kubeconfig', kubeconfig, '--all-contexts', '--timeout', '10m', ...settings],
    async stop() {
      await Promise.all(listeners.map((listener) => listener.stop()));
      await remove();
    },
  };
}
