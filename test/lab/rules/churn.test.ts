import pLimit from 'p-limit';
import type { ClusterAudit } from '../../../lambda/model/audit';
import {
  addressIn,
  type ControlPlane,
  deployment,
  type KubeObject,
  labSize,
  namespace,
  pod,
  podStatus,
  ref,
  scenarios,
  service,
  startControlPlane,
  waitFor,
} from '../support';
import { startFaultyProxy } from '../support/faulty-proxy';
import { alarmsIn, audit } from './support/audit';
import { HTTP } from './support/case';
import { range, restoreService, settle, webhook, withMeta } from './support/cluster';

const AUDITS = labSize(10, 20);
const DEFAULT_GRACE = { settings: { grace: undefined } };
const anHourAgo = () => new Date(Date.now() - 3_600_000).toISOString().replace(/\.\d+/, '');

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
  await scenarios.base(plane);
});
afterAll(() => plane.stop());

/** A Service that is an hour old, so that its own youth holds nothing back. */
async function createOldService(id: string, app: string) {
  const ports = [{ name: 'http', port: 80, targetPort: 'http' }];
  const created = await plane.api.create(service(id, { selector: { app }, ports }));
  await restoreService(plane, withMeta(created, { creationTimestamp: anHourAgo(), managedFields: undefined }));
}

describe('while Pods are replaced without pause', () => {
  const APPS = ['rolling', 'recreated', 'stateful'];
  let laps = 0;
  let isChurning = true;
  let churn: Promise<void>;
  let proxy: Awaited<ReturnType<typeof startFaultyProxy>>;

  // The applications pass a few addresses round, so a stale endpoint soon points at a stranger.
  const podOf = (app: string, lap: number) =>
    pod(`moving/${app}-${app === 'stateful' ? 0 : lap}`, {
      labels: { app },
      ports: HTTP,
      ips: [addressIn('10.244.9.0/24', 1 + ((2 * APPS.indexOf(app) + lap) % 6))],
    });

  async function replace(app: string, lap: number) {
    const [old, next] = [podOf(app, lap), podOf(app, lap + 1)];
    if (app !== 'rolling') await plane.api.delete(old);
    await plane.api.create({ ...next, status: { ...next.status, conditions: podStatus({ ready: false }).conditions } });
    await plane.api.patchStatus(next, next.status);
    if (app !== 'rolling') return;
    await plane.api.delete(old, { graceSeconds: 30 });
    await plane.api.delete(old);
  }

  beforeAll(async () => {
    await plane.api.createAll([namespace('moving'), ...APPS.map((app) => podOf(app, 0))]);
    for (const app of APPS) await createOldService(`moving/${app}`, app);
    await plane.api.create(webhook('moving', 'moving/rolling'));
    await settle(plane);
    churn = (async () => {
      for (; isChurning; laps++) await Promise.all(APPS.map((app) => replace(app, laps)));
    })();
    // However busy the machine, every Pod is replaced between a list of endpoints and the list of Pods beside it.
    proxy = await startFaultyProxy(plane, async ({ url }) => {
      const from = laps;
      if (/(v1|moving)\/pods$/.test(url.pathname)) await waitFor('a round of replacements', () => laps > from + 1);
      return undefined;
    });
  });
  afterAll(async () => {
    isChurning = false;
    await churn;
    await proxy.stop();
    await plane.api.delete(webhook('moving', 'moving/rolling'));
    await plane.api.delete(ref('Namespace', 'moving'));
  });

  const audits = (options = {}): Promise<ClusterAudit[]> =>
    pLimit(5).map(range(AUDITS), () => audit(plane, { server: proxy.url, ...options }));

  test(`${AUDITS} audits with the default grace raise no alarm`, async () => {
    expect((await audits(DEFAULT_GRACE)).flatMap(alarmsIn)).toEqual([]);
  });

  test(`nor do ${AUDITS} with no grace, where the second reading alone holds faults back`, async () => {
    const results = await audits();
    expect(results.flatMap(alarmsIn)).toEqual([]);
    expect(results.filter(({ heldBack }) => heldBack.length > 0).length).toBeGreaterThan(AUDITS / 2);
  });

  test('a crash loop that is older than the grace gets its alarm, and a young one does not', async () => {
    const { api } = plane;
    const crashed = (id: string, app: string, startTime?: string): KubeObject => {
      const made = pod(id, { labels: { app }, ports: HTTP, ready: false });
      const containerStatuses = [{ name: 'app', restartCount: 7, state: { waiting: { reason: 'CrashLoopBackOff' } } }];
      return { ...made, status: { ...made.status, startTime, containerStatuses } };
    };
    const unavailable = { type: 'Available', status: 'False', lastTransitionTime: anHourAgo() };
    await api.createAll([
      crashed('moving/restarting', 'restarting', anHourAgo()),
      crashed('moving/young', 'young'),
      crashed('moving/replaced-0', 'replaced'),
      { ...deployment('moving/replaced', { labels: { app: 'replaced' } }), status: { conditions: [unavailable] } },
    ]);
    for (const app of ['restarting', 'young', 'replaced']) await createOldService(`moving/${app}`, app);

    let turn = 0;
    const crashing = await startFaultyProxy(plane, async ({ url }) => {
      if (!url.pathname.endsWith('moving/pods')) return undefined;
      await api.patchStatus(ref('Pod', 'moving/restarting'), { conditions: podStatus({ ready: false }).conditions });
      await api.delete(ref('Pod', `moving/replaced-${turn}`));
      await api.create(crashed(`moving/replaced-${++turn}`, 'replaced'));
      return undefined;
    });
    const result = await audit(plane, { ...DEFAULT_GRACE, server: crashing.url }).finally(() => crashing.stop());
    expect(turn).toBeGreaterThan(0);
    expect(alarmsIn(result)).toEqual(['replaced', 'restarting'].map((app) => `high no-ready-endpoints moving/${app}`));
  });
});

describe('confirming 400 faulty Services', () => {
  const requestsOfAnAudit = async () => {
    const proxy = await startFaultyProxy(plane);
    const result = await audit(plane, { server: proxy.url }).finally(() => proxy.stop());
    return { result, requests: proxy.requests.length };
  };

  test.each([1, 10, 200])('in %i namespaces takes a bounded number of requests', async (count) => {
    await plane.stopControllers();
    const names = range(count).map((index) => `spread-${count}-${index}`);
    const before = await requestsOfAnAudit();
    expect(alarmsIn(before.result)).toEqual([]);
    await plane.api.createAll([
      ...names.flatMap((name, index) => [
        namespace(name),
        pod(`${name}/web`, { labels: { app: 'web' }, ips: [addressIn('10.245.0.0/16', 1000 * (count % 7) + index)] }),
      ]),
      ...range(400).map((index) =>
        service(`${names[index % count]}/web-${index}`, { selector: { app: 'web' }, clusterIP: 'None' }),
      ),
    ]);

    const { result, requests } = await requestsOfAnAudit();
    expect(result.findings.filter(({ rule }) => rule === 'endpoints-missing-pod')).toHaveLength(400);
    // Two further readings of five kinds, each in at most ten namespaces or else in the whole cluster.
    expect(requests - before.requests).toBeGreaterThan(0);
    expect(requests - before.requests).toBeLessThanOrEqual(count === 10 ? 100 : 20);
    // A namespace that is being deleted is not judged.
    await pLimit(16).map(names, (name) => plane.api.delete(ref('Namespace', name)));
  });
});
