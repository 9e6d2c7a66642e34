import fc from 'fast-check';
import { enabledRules } from '../../../lambda/engine/enabled-rules';
import type { Focus } from '../../../lambda/engine/focus';
import { INPUT_NAMES, type InputName, isResourceInput, RESOURCES } from '../../../lambda/inputs';
import type { Snapshot } from '../../../lambda/inputs/snapshot';
import { type ClusterAudit, isAtLeast, namespaceOf, qualifiedName } from '../../../lambda/model';
import { compareCluster } from '../../../lambda/report/history/compare';
import { auditSnapshot } from '../../../lambda/run/audit-cluster';
import { parseSettings } from '../../../lambda/settings';
import { dateOf } from '../../support/audits';
import { clusters, type GeneratedCluster, read } from '../../support/generated/cluster';
import { APPLICATION_FAULTS } from '../../support/generated/faults';

const RUNS = {
  seed: Number(process.env.PROPERTY_SEED ?? 20_270_115),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 20),
};
const settings = parseSettings({});
const isNamespaced = (input: InputName) => isResourceInput(input) && RESOURCES[input].scope === 'namespaced';
const [NAMESPACED, OTHERS] = [INPUT_NAMES.filter(isNamespaced), INPUT_NAMES.filter((input) => !isNamespaced(input))];

interface Rights {
  refused: InputName[];
  /** The namespaced inputs that are read in every namespace. */
  everywhere: InputName[];
}

const ROLE: Rights = { refused: OTHERS, everywhere: [] };
const rights = fc.oneof(
  fc.constant(ROLE),
  fc.record({
    refused: fc.subarray(INPUT_NAMES.filter((input) => input !== 'services')),
    everywhere: fc.subarray(NAMESPACED),
  }),
  fc.record({ refused: fc.subarray(OTHERS), everywhere: fc.subarray(NAMESPACED) }),
);

const whole = async (cluster: GeneratedCluster, state: 'broken' | 'mended' = 'broken') =>
  (await read(cluster, state, { by: 'live' })) as Snapshot;

function ofShop(snapshot: Snapshot, { refused, everywhere }: Rights): Snapshot {
  const inputs = Object.entries(snapshot.inputs).map(([name, input]) => {
    if (refused.includes(name as InputName)) return [name, { state: 'unavailable', cause: 'forbidden', reason: 'no' }];
    if (input.state !== 'read' || !isNamespaced(name as InputName) || everywhere.includes(name as InputName))
      return [name, input];
    const items = (input.items as { namespace?: string }[]).filter(({ namespace }) => namespace === 'shop');
    return [name, { state: 'read', items, namespaces: ['shop'] }];
  });
  return { ...snapshot, readFor: ['shop'], inputs: Object.fromEntries(inputs) };
}

const auditOf = (snapshot: Snapshot, focus?: Focus) =>
  auditSnapshot({ id: 'one', name: 'prod' }, snapshot, settings, undefined, focus);
const auditShop = (snapshot: Snapshot, given: Rights) => auditOf(ofShop(snapshot, given), { namespace: 'shop' });
const named = (findings: Pick<ClusterAudit['findings'][number], 'rule' | 'object'>[]) =>
  findings.map(({ rule, object }) => `${rule} ${qualifiedName(object)}`);

function resolvedBetween(first: ClusterAudit, second: ClusterAudit) {
  const last = compareCluster(first, undefined, settings, enabledRules(settings), dateOf(1));
  return compareCluster(second, last, settings, enabledRules(settings), dateOf(2)).resolved;
}

test(
  'whatever the rights, a scan of one namespace raises nothing false or elsewhere, and resolves nothing that lasts',
  () =>
    fc.assert(
      fc.asyncProperty(clusters, rights, async (cluster, given) => {
        const snapshot = await whole(cluster);
        const [full, narrow] = [auditOf(snapshot), auditShop(snapshot, given)];
        const isTrue = ({ id, severity, object }: ClusterAudit['findings'][number]) =>
          (namespaceOf(object) ?? 'shop') === 'shop' &&
          full.findings.some((other) => other.id === id && isAtLeast(other.severity, severity));
        expect(named(narrow.findings.filter((finding) => !isTrue(finding)))).toEqual([]);
        expect(named(resolvedBetween(full, narrow))).toEqual([]);
      }),
      RUNS,
    ),
  300_000,
);

test(
  'what is mended elsewhere is not resolved, even if all of it was read',
  () =>
    fc.assert(
      fc.asyncProperty(clusters, async (cluster) => {
        const full = auditOf(await whole(cluster));
        const resolved = resolvedBetween(full, auditOf(await whole(cluster, 'mended'), { namespace: 'shop' }));
        expect(named(resolved)).toEqual(named(full.findings.filter(({ object }) => namespaceOf(object) === 'shop')));
      }),
      { ...RUNS, numRuns: RUNS.numRuns / 4 },
    ),
  300_000,
);

const SEEN_WITH_A_ROLE = [
  'selector-matches-no-pods',
  'no-ready-endpoints',
  'target-port-unresolved',
  'endpoints-missing-pod',
  'endpoints-stale',
  'route-backend-missing',
  'statefulset-service-name',
  'network-policy-blocks-service',
  'network-policy-blocks-dns',
];

test('a Role finds the faults of applications and resolves them, and its scan of a healthy namespace is complete', async () => {
  const [found, unconfirmed]: [string[], string[]] = [[], []];
  for (const rule of Object.keys(APPLICATION_FAULTS)) {
    const cluster = { scenes: [{ name: rule, namespace: 'shop' }], clusterFaults: [] };
    const [broken, mended] = [auditShop(await whole(cluster), ROLE), auditShop(await whole(cluster, 'mended'), ROLE)];
    expect([rule, mended]).toMatchObject([
      rule,
      { status: 'complete', findings: [], skipped: [], unread: [], focus: { unconfirmed: [] } },
    ]);
    // Only the DNS Service, which a Role does not show, can prove that a policy now admits it.
    const provable = broken.findings.filter((finding) => finding.rule !== 'network-policy-blocks-dns');
    expect(named(resolvedBetween(broken, mended))).toEqual(named(provable));
    if (broken.findings.some((finding) => finding.rule === rule)) found.push(rule);
    unconfirmed.push(...(broken.focus?.unconfirmed ?? []));
  }
  expect(found).toEqual(expect.arrayContaining(SEEN_WITH_A_ROLE));
  expect(unconfirmed).toContain('external-name-unresolvable on shop/cart');
});
