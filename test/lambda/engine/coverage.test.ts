// What history makes of a second look at a cluster, through the command line and a real store.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Report } from '../../../lambda/model/report';
import { svcaudit } from '../../support/cli';
import { documents, json, list } from '../../support/files';
import { application, APPLICATION_FAULTS, RANGE } from '../../support/generated/faults';
import { ingress, type Json, NOW, object } from '../../support/objects';
import { snapshotOf } from '../../support/rules';
import { CONTROL_SUBNET, inVpc } from '../../support/vpc';

let store: string;
let night: number;
beforeEach(() => {
  store = mkdtempSync(join(tmpdir(), 'svcaudit-coverage-'));
  night = 0;
});
afterEach(() => rmSync(store, { recursive: true }));

async function scan(stdin: string) {
  const now = new Date(NOW.getTime() + night++ * 86_400_000);
  const { stdout } = await svcaudit(['scan', '-', '--out', store], { stdin, now });
  const path = join(store, JSON.parse(readFileSync(join(store, 'latest.json'), 'utf8')).report);
  const report: Report = JSON.parse(readFileSync(path, 'utf8'));
  return { ...report.clusters[0], path, text: stdout.replace(/\s+/g, ' ') };
}

/** Takes out of a stored report what the first release did not record. */
function asFirstRelease(path: string) {
  const drop = (key: string, value: unknown) => (['coverage', 'restsOn'].includes(key) ? undefined : value);
  writeFileSync(path, JSON.stringify(JSON.parse(readFileSync(path, 'utf8')), drop));
}

const manifest = (name: string, range: string) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, namespace: 'kube-system' },
  spec: { containers: [{ name, command: [name, '--allocate-node-cidrs', `--service-cluster-ip-range=${range}`] }] },
});
const staticPods = (ofManager: string) =>
  documents([manifest('kube-apiserver', RANGE), manifest('kube-controller-manager', ofManager)]);

const brokenIn = (namespace: string) => [
  ...(APPLICATION_FAULTS['route-backend-missing']?.(`${namespace}/cart`, true, 1) ?? []),
  ...(APPLICATION_FAULTS['endpoint-slice-orphaned']?.(`${namespace}/mail`, true, 2) ?? []),
];
const twoNamespaces = [...brokenIn('shop'), ...brokenIn('ledger')];
const isNarrowed = ({ kind }: Json) => kind === 'Ingress' || kind === 'EndpointSlice';
const narrowDump =
  json(list(twoNamespaces.filter((one) => !isNarrowed(one)))) +
  json(list(twoNamespaces.filter((one) => isNarrowed(one) && one.metadata.namespace === 'shop')));

describe.each(['this release', 'the first release'])('after a run of %s', (release) => {
  async function firstScan(stdin: string) {
    const result = await scan(stdin);
    if (release === 'the first release') asFirstRelease(result.path);
    return result;
  }

  test('a reading that asks AWS nothing leaves what AWS showed unverified', async () => {
    const cluster = { id: 'arn:aws:eks:eu-west-1:123456789012:cluster/prod', name: 'prod' };
    const fullSubnet = inVpc({ subnets: [{ ...CONTROL_SUBNET, freeIpv4: 1 }] });
    const saved = (scene: object) => json({ ...snapshotOf([], { version: 'v1.31.4-eks-1', ...scene }), cluster });
    await firstScan(saved(fullSubnet));
    for (const again of [await scan(saved({})), await scan(saved({}))]) {
      expect(again.findings).toContainEqual(expect.objectContaining({ rule: 'subnet-capacity', unverified: true }));
      expect(again.resolved).toEqual([]);
    }
    expect((await scan(saved(inVpc()))).resolved).toMatchObject([{ rule: 'subnet-capacity' }]);
  });

  test('kinds from one namespace resolve nothing in another', async () => {
    expect((await firstScan(json(list(twoNamespaces)))).findings).toHaveLength(4);
    const { findings, resolved } = await scan(narrowDump);
    expect(resolved).toEqual([]);
    expect(findings?.filter(({ unverified }) => unverified).map(({ object }) => object.namespace)).toEqual([
      'ledger',
      'ledger',
    ]);
  });

  test('a mismatch in static Pod manifests is resolved once they agree', async () => {
    expect((await firstScan(staticPods('10.32.0.0/16'))).findings).toMatchObject([{ rule: 'service-range-mismatch' }]);
    expect(await scan(staticPods(RANGE))).toMatchObject({
      findings: [],
      resolved: [{ rule: 'service-range-mismatch' }],
    });
  });

  test('manifests resolve nothing that a cluster showed', async () => {
    const alias = (externalName: string) => ({
      kind: 'Service',
      metadata: { name: 'db', namespace: 'shop' },
      spec: { type: 'ExternalName', externalName },
    });
    await firstScan(json(object('Service', 'shop/db', { spec: alias('192.0.2.1').spec })));
    expect(await scan(json(alias('db.example.com')))).toMatchObject({
      origin: 'manifests',
      findings: [{ unverified: true }],
    });
  });

  test.each(['kube-apiserver', 'kube-controller-manager'])(
    'the manifest of %s alone resolves no mismatch between the two',
    async (component) => {
      await firstScan(staticPods('10.32.0.0/16'));
      const alone = manifest(component, component === 'kube-apiserver' ? RANGE : '10.32.0.0/16');
      expect(await scan(documents([alone]))).toMatchObject({ findings: [{ unverified: true }], resolved: [] });
    },
  );
});

test('a rule that ran on some namespaces says where, and is not called skipped', async () => {
  const { text, skipped } = await scan(narrowDump);
  expect(skipped).toContainEqual(
    expect.objectContaining({ rule: 'endpoint-slice-orphaned', partly: true, ranIn: ['shop'] }),
  );
  expect(text).toContain(
    '3 rules ran in full only in shop: route-backend-missing, ingress-pending and load-balancer-failing.',
  );
  expect(text).toMatch(/rules? ran in part/);
  const page = await svcaudit(['scan', '-', '--format', 'html'], { stdin: narrowDump });
  expect(page.stdout).toMatch(/>Not checked<[^]{0,40}<h3>3 rules ran in full only in shop: route-backend-missing/);
});

test('explain blames only the backend that a finding concerns', async () => {
  const route = ingress('shop/door', 'shop');
  route.spec.defaultBackend = { service: { name: 'payments', port: { number: 80 } } };
  const explain = async (...objects: Json[]) =>
    JSON.parse(
      (
        await svcaudit(['explain', 'shop/shop', '--from', '-', '--format', 'json'], {
          stdin: json(list([...application('shop/shop'), ...objects])),
        })
      ).stdout,
    );
  expect((await explain(route)).breaksAt).toBeUndefined();
  expect((await explain(ingress('shop/door', 'shop', { number: 81 }))).breaksAt).toBe('dependents');
});
