import { svcaudit } from '../../../support/cli';
import { applied, json, list } from '../../../support/files';

const service = (targetPort: string) =>
  applied('Service', 'shop/web', {
    spec: { clusterIP: '10.96.0.9', selector: { app: 'web' }, ports: [{ port: 80, targetPort }] },
  });
const pod = (status?: object) => ({
  ...applied('Pod', 'shop/web-1'),
  metadata: { name: 'web-1', namespace: 'shop', uid: 'web-1', labels: { app: 'web' } },
  spec: { nodeName: 'a', containers: [{ name: 'web', ports: [{ name: 'http', containerPort: 8080 }] }] },
  status,
});
const endpoints = applied('Endpoints', 'shop/web', {
  subsets: [{ addresses: [{ ip: '192.168.0.1', targetRef: { kind: 'Pod', name: 'web-1' } }], ports: [{ port: 8080 }] }],
});

async function scan(...objects: object[]) {
  const { stdout } = await svcaudit(['scan', '-', '--format', 'json'], { stdin: json(list(objects)) });
  const { findings, coverage } = JSON.parse(stdout).clusters[0];
  return { rules: findings.map(({ rule }: { rule: string }) => rule), except: coverage.except };
}

test.each([undefined, {}])('a Pod whose status is %j is of unknown state', async (status) => {
  expect(await scan(service('http'), pod(status), endpoints)).toEqual({
    rules: [],
    except: expect.arrayContaining(['no-ready-endpoints/shop', 'endpoints-stale/shop']),
  });
});

test('its ports are still judged', async () => {
  expect((await scan(service('htp'), pod())).rules).toEqual(['target-port-unresolved']);
});

test('a pending Pod is still not ready', async () => {
  expect((await scan(service('http'), pod({ phase: 'Pending' }))).rules).toEqual(['no-ready-endpoints']);
});
