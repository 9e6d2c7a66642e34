// An APIService that is available through a Service cannot be had here, since no packet reaches a Pod. A duplicate
// ClusterIP, which every API server refuses, is written to etcd.
import pLimit from 'p-limit';
import type { AuditFinding, ClusterAudit } from '../../../lambda/model/audit';
import {
  type ControlPlane,
  namespace,
  node,
  ref,
  scenarios,
  service,
  startControlPlane,
  NEWEST_IN_CI,
  waitFor,
  waitForEndpoints,
} from '../support';
import { customResourceDefinition } from '../support/rich-objects';
import { ADDRESS_FAULTS } from './support/address-faults';
import { alarmsIn, audit, findingOf, itemsIn, runFix, verdictOf } from './support/audit';
import { type Case, type Place, placeOf } from './support/case';
import { endpoints, kubeadmConfig, kubeletConfig, settle } from './support/cluster';
import { DEPENDENT_FAULTS, EXPOSURE_FAULTS } from './support/dependent-faults';
import { ENDPOINT_FAULTS } from './support/endpoint-faults';
import { LOOK_ALIKES } from './support/look-alikes';
import { NAME_FAULTS } from './support/name-faults';
import { POD_FAULTS } from './support/pod-faults';
import { POLICY_FAULTS } from './support/policy-faults';
import { SELECTOR_FAULTS } from './support/selector-faults';
import { TRAFFIC_FAULTS } from './support/traffic-faults';

const SERVICE_CIDR = '10.96.0.0/16,fd00:96::/112';
const FAULTS = {
  ...SELECTOR_FAULTS,
  ...POD_FAULTS,
  ...ENDPOINT_FAULTS,
  ...NAME_FAULTS,
  ...DEPENDENT_FAULTS,
  ...EXPOSURE_FAULTS,
  ...ADDRESS_FAULTS,
  ...POLICY_FAULTS,
  ...TRAFFIC_FAULTS,
};

const LASTING_RULES = [
  'api-host-override',
  'duplicate-cluster-ip',
  'endpoint-is-cluster-ip',
  'endpoints-truncated',
  'external-ip-conflict',
  'external-name-is-ip',
  'external-name-unresolvable',
  'host-network-dns',
  'kubernetes-env-shadowed',
  'network-policy-blocks-dns',
  'network-policy-blocks-service',
  'service-links-oversize',
  'service-not-proxied',
];

const findingsOf = ({ findings }: ClusterAudit, name: string) =>
  findings.filter(({ object }) => (object.namespace ?? object.name).split('.').includes(name));
const kindOf = ({ severity, rule }: AuditFinding) => `${severity} ${rule}`;

describe.each(NEWEST_IN_CI)('on %s', (version) => {
  const possible = <T extends Case>(cases: Record<string, T>) =>
    Object.entries(cases).filter(([, { only = version }]) => only === version);
  const faults = possible(FAULTS);
  let plane: ControlPlane;

  async function cause(cases: [string, Case][]) {
    // A controller that meets a burst of changes may put a Service off for longer than `settle` can tell.
    await plane.stopControllers();
    await plane.api.createAll(cases.flatMap(([name, { objects }]) => [namespace(name), ...objects(placeOf(name))]));
    await plane.startControllers();
    await settle(plane);
    for (const [name, { later }] of cases) await later?.(plane, placeOf(name));
    await settle(plane);
  }

  beforeAll(async () => {
    plane = await startControlPlane({ version, serviceCidr: SERVICE_CIDR });
    await scenarios.healthy(plane);
    await plane.api.createAll([
      node('worker-2', { ips: ['192.168.10.12'], podCidrs: ['10.244.2.0/24'] }),
      kubeadmConfig({ serviceSubnet: SERVICE_CIDR, podSubnet: '10.244.0.0/16' }),
      kubeletConfig('169.254.20.10'),
    ]);
    for (const kind of ['HTTPRoute', 'GRPCRoute']) {
      const [plural, group] = [`${kind.toLowerCase()}s`, 'gateway.networking.k8s.io'];
      await plane.api.create(customResourceDefinition(kind, plural, group, ['v1']));
      await waitFor(plural, () => plane.api.request('GET', `/apis/${group}/v1/${plural}`));
    }
    if (version === '1.34')
      await plane.api.create({ ...ref('ServiceCIDR', 'overlapping'), spec: { cidrs: ['10.96.0.0/20'] } });
  });
  afterAll(() => plane.stop());

  test('all the healthy look-alikes together raise nothing above low', async () => {
    await cause(possible(LOOK_ALIKES));
    expect(alarmsIn(await audit(plane))).toEqual([]);
  });

  describe('each fault', () => {
    let found: ClusterAudit;
    beforeAll(async () => {
      await cause(faults);
      found = await audit(plane);
    });

    test.each(faults)('%s is found, as one item', (name, { finds, says }) => {
      const items = itemsIn({ findings: findingsOf(found, name) });
      expect(items.map(({ cause, consequences }) => [cause, ...consequences].map(kindOf))).toEqual([finds]);
      expect(items[0]?.cause.message).toMatch(says);
      expect(items[0]?.cause.causedBy).toBeUndefined();
    });

    test('and no other', () => {
      const explained = faults.flatMap(([name]) => findingsOf(found, name));
      expect(alarmsIn(found)).toEqual(alarmsIn({ findings: explained }));
    });

    test('the default grace holds back the young faults that may mend themselves, and no other', async () => {
      const rules = (await audit(plane, { settings: { grace: undefined } })).findings.map(({ rule }) => rule);
      expect([...new Set(rules)].sort()).toEqual(LASTING_RULES);
    });

    test('an item ranks by its worst consequence', () => {
      expect(itemsIn({ findings: findingsOf(found, 'typo-breaks-webhook') })).toMatchObject([{ severity: 'critical' }]);
    });

    describe('once the printed fix of its cause has run', () => {
      const refusals = new Map<string, unknown>();
      let after: ClusterAudit;
      beforeAll(async () => {
        await pLimit(3).map(faults, async ([name, { byHand, editor }]) => {
          for (const { cause } of itemsIn({ findings: findingsOf(found, name) }))
            await runFix(plane, cause, editor).catch((error: unknown) => refusals.set(name, error));
          await byHand?.(plane, placeOf(name));
        });
        await settle(plane);
        after = await audit(plane);
      });

      test.each(faults)('%s is gone', async (name, { serves }) => {
        expect(refusals.get(name)).toBeUndefined();
        const rules = findingsOf(found, name).map(({ rule }) => rule);
        const left = findingsOf(after, name).filter(({ rule, severity }) => severity !== 'low' || rules.includes(rule));
        expect(left.map(verdictOf)).toEqual([]);
        if (serves !== undefined) await waitForEndpoints(plane, `${name}/web`, serves);
      });

      test('the cluster is healthy again', () => expect(alarmsIn(after)).toEqual([]));
    });
  });

  test('without the mirroring controller, one Service is not mirrored and others keep their old mirrors', async () => {
    const [kept, unmirrored, moved] = [placeOf('mirror-kept'), placeOf('unmirrored'), placeOf('moved')];
    const handWritten = (at: Place) => [
      namespace(at.name),
      at.pod(),
      service(at.id()),
      endpoints(at.id(), ['198.51.100.50']),
    ];
    await plane.api.createAll([...handWritten(kept), ...handWritten(moved)]);
    await waitForEndpoints(plane, moved.id(), 1);
    await waitForEndpoints(plane, kept.id(), 1);
    await plane.startControllers({ controllers: ['endpoint', 'endpointslice'] });
    await plane.api.createAll(handWritten(unmirrored));
    await plane.api.patch(ref('Endpoints', moved.id()), { subsets: endpoints(moved.id(), ['198.51.100.51']).subsets });
    await plane.api.patch(kept.web, { spec: { selector: kept.labels } });
    await settle(plane);
    const result = await audit(plane);
    expect(alarmsIn(result)).toEqual([
      'high endpoints-not-mirrored moved/web',
      'high endpoints-not-mirrored unmirrored/web',
      'medium endpoint-slice-orphaned mirror-kept/web',
    ]);
    await runFix(plane, findingOf(result, 'endpoint-slice-orphaned', kept.id()));
    await waitForEndpoints(plane, kept.id(), 1);
  });
});
