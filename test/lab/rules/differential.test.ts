import type { ClusterAudit } from '../../../lambda/model/audit';
import { unique } from '../../../lambda/model/collections';
import { qualifiedName } from '../../../lambda/model/finding';
import { expectedEndpoints } from '../../../lambda/analysis/endpoints/expected-endpoints';
import { ENDPOINT_APIS } from '../../../lambda/analysis/endpoints/ports';
import { hasSelector } from '../../../lambda/analysis/services/services';
import { clusterOf } from '../../../lambda/engine/cluster';
import {
  ALL_VERSIONS,
  type ControlPlane,
  type Json,
  labSize,
  publishStaticPods,
  ref,
  startControlPlane,
  NEWEST_IN_CI,
  waitFor,
} from '../support';
import { snapshotOf } from '../support/live';
import { alarmsIn, audit, findingOf, itemsIn, runFix, verdictOf } from './support/audit';
import { settle } from './support/cluster';
import { generate, podOf, SEED } from './support/generate';
import { changePods } from './support/mutate';
import { lineOf, type Listing, portsOf, without, writtenBy } from './support/written';

const SERVICES = labSize(150, 1000);

const driftIn = ({ findings }: ClusterAudit) =>
  findings.filter(({ rule }) => rule === 'endpoints-stale' || rule === 'endpoints-missing-pod');

const servicesOf = (listings: Listing[]) => unique(listings.map(({ service }) => service)).sort();

/**
 * A Pod on a missing Node fails every sync of its Service, and each failure doubles the wait for the next. If the last one
 * also met a stale cache, the slices are truly behind for minutes. A change to the Service ends that wait.
 */
async function hurryPutOff({ api, running }: ControlPlane, drift: ClusterAudit['findings']) {
  const errors = running.controllerManager?.log().matchAll(/key="([^"]+)" err="([^"]*)"/g) ?? [];
  const lastErrors = new Map([...errors].map(([, key, error]) => [key, error]));
  const names = drift.filter(({ severity }) => severity !== 'low').map(({ object }) => qualifiedName(object));
  for (const name of names.filter((each) => lastErrors.get(each)?.includes('cache is out of date')))
    await api.patch(ref('Service', name), { metadata: { annotations: { hurried: String(Date.now()) } } });
}

// The two controllers learnt of sidecars' ports in 1.32 and 1.33.
describe.each(labSize(NEWEST_IN_CI, ALL_VERSIONS.slice(2)))(`${SERVICES} Services of seed ${SEED} on %s`, (version) => {
  const { places, services, pods } = generate(SERVICES);
  let plane: ControlPlane;

  beforeAll(async () => {
    plane = await startControlPlane({ version, serviceCidr: '10.96.0.0/16,fd00:96::/112', controllerManager: false });
    await plane.api.createAll([...places, ...services, ...pods.map(podOf)]);
    for (const { id } of pods.filter(({ shape }) => shape.terminating))
      await plane.api.delete(ref('Pod', id), { graceSeconds: 3600 });
    await publishStaticPods(plane);
    await plane.startControllers();
    await settle(plane);
  });
  afterAll(() => plane.stop());

  test('every variety of Service selects every variety of Pod', async () => {
    const hasPort = (is: (port: Json) => boolean) => (spec: Json) => spec.ports?.some(is);
    const serviceVarieties: Record<string, (spec: Json) => unknown> = {
      'numeric port': hasPort(({ targetPort }) => typeof targetPort === 'number'),
      'named port': hasPort(({ targetPort }) => targetPort === 'http'),
      "sidecar's port": hasPort(({ targetPort }) => targetPort === 'mesh'),
      UDP: hasPort(({ protocol }) => protocol === 'UDP'),
      SCTP: hasPort(({ protocol }) => protocol === 'SCTP'),
      headless: (spec) => spec.clusterIP === 'None',
      'no ports': (spec) => !spec.ports,
      publishNotReadyAddresses: (spec) => spec.publishNotReadyAddresses,
      'dual-stack': (spec) => spec.ipFamilies.length === 2,
      'IPv6 first': (spec) => spec.ipFamilies[0] === 'IPv6',
    };
    const podVarieties: Record<string, (pod: Json) => unknown> = {
      ready: ({ status }) => status.conditions[0].status === 'True',
      unready: ({ status }) => status.phase === 'Running' && status.conditions[0].status === 'False',
      terminating: ({ metadata }) => metadata.deletionTimestamp,
      finished: ({ status }) => ['Succeeded', 'Failed'].includes(status.phase),
      'on a missing Node': ({ spec }) => spec.nodeName === 'missing',
      'with a sidecar': ({ spec }) => spec.initContainers.length === 2,
      'of one family': ({ status }) => status.podIPs?.length === 1,
    };
    const [stored, storedPods] = [await plane.api.list('Service'), await plane.api.list('Pod')];
    const met = new Set(
      stored.flatMap(({ spec }) => {
        const wanted = Object.entries(spec.selector ?? { selects: 'nothing' });
        const selected = storedPods.filter(({ metadata }) => wanted.every(([k, v]) => metadata.labels[k] === v));
        const ofPods = Object.keys(podVarieties).filter((name) => selected.some((one) => podVarieties[name]?.(one)));
        const own = Object.keys(serviceVarieties).filter((name) => serviceVarieties[name]?.(spec));
        return own.flatMap((name) => ofPods.map((other) => `${name} × ${other}`));
      }),
    );
    const all = Object.keys(serviceVarieties).flatMap((a) => Object.keys(podVarieties).map((b) => `${a} × ${b}`));
    expect(stored.length).toBeGreaterThan(SERVICES);
    expect(all.filter((pair) => !met.has(pair))).toEqual([]);
  });

  test('svcaudit expects just what the controllers wrote', async () => {
    const cluster = clusterOf(await snapshotOf(plane.kubeconfig()), 'lab');
    const expected = cluster.services
      .filter(hasSelector)
      .flatMap((service) =>
        ENDPOINT_APIS.flatMap((ledger) =>
          expectedEndpoints(cluster, service, ledger).flatMap(({ pod: { uid }, address, ready, ports }) =>
            portsOf(ports).map((port) => ({ service: qualifiedName(service), ledger, uid, address, ready, port })),
          ),
        ),
      );
    const written = await writtenBy(plane);
    expect(written.length).toBeGreaterThan(SERVICES * 3);
    expect(without(written, expected).map(lineOf)).toEqual([]);
    expect(without(expected, written).map(lineOf)).toEqual([]);
    expect(driftIn(await audit(plane))).toEqual([]);
  });

  test('with the controllers stopped, it finds each Service that they mend on their return, and no other', async () => {
    await plane.stopControllers();
    await changePods(plane, pods, 2);
    const frozen = await writtenBy(plane);
    const result = await audit(plane);
    await plane.startControllers();
    await settle(plane);
    const mended = await writtenBy(plane);

    const leaving = (await plane.api.list('Pod')).filter(({ metadata }) => metadata.deletionTimestamp);
    const inBoth = ({ service, uid, address }: Listing) => [service, uid, address].join();
    const isReady = ({ ready }: Listing) => ready;
    // A listing that is unready routes nothing. It is still wrong once its Pod is not the Service's at that address.
    const disowned = without(frozen, mended, inBoth).filter(
      ({ uid, ledger }) => ledger === 'endpointSlices' || !leaving.some(({ metadata }) => metadata.uid === uid),
    );
    const wrong = servicesOf([
      ...without(frozen.filter(isReady), mended),
      ...without(mended.filter(isReady), frozen),
      ...disowned,
    ]);
    const drift = driftIn(result);
    expect(unique(drift.map(({ object }) => qualifiedName(object))).sort()).toEqual(wrong);
    expect(wrong.length).toBeGreaterThan(SERVICES / 5);
    expect(wrong.length).toBeLessThan(SERVICES * 0.7);
    if (labSize(false, true)) process.stdout.write(`${version}: ${frozen.length} listings, ${wrong.length} wrong\n`);

    const stalled = findingOf(result, 'endpoint-controller-stalled');
    const items = itemsIn(result).filter(({ cause }) => cause === stalled || drift.includes(cause));
    expect(items.map(({ cause }) => verdictOf(cause))).toEqual([verdictOf(stalled)]);
    await runFix(plane, stalled);
    expect(driftIn(await audit(plane))).toEqual([]);
  });

  test('with the controllers running, the same kinds of change raise no alarm', async () => {
    await changePods(plane, pods, 3);
    await settle(plane);
    // After such a burst a controller may put a Service off for a while. What it leaves for good must not be an alarm.
    await waitFor('an audit without drift', async () => {
      const result = await audit(plane);
      await hurryPutOff(plane, driftIn(result));
      const alarms = alarmsIn(result);
      expect(alarms.filter((alarm) => /endpoints-stale|missing-pod|stalled/.test(alarm))).toEqual([]);
      return true;
    });
  });
});
