import { clusterOf } from '../../../lambda/engine/cluster';
import { confirm, rereadsFor } from '../../../lambda/engine/confirm';
import { judge } from '../../../lambda/engine/judge';
import { RULES } from '../../../lambda/rules';
import { defineRule } from '../../../lambda/rules/rule';
import { createdAt, listing, minutesAgo, pod, service } from '../../support/objects';
import { snapshotOf } from '../../support/rules';

const labels = { app: 'web' };
const web = service('shop/web', { selector: labels });
const rulesNamed = (...ids: string[]) => RULES.filter(({ id }) => ids.includes(id));

function reading(objects: object[], scene = {}, clusterId = 'one') {
  const snapshot = snapshotOf(objects, scene);
  return { clusterId, snapshot, cluster: clusterOf(snapshot, 'prod') };
}

test('a rule that throws is skipped, and the others run', () => {
  const broken = defineRule({
    id: 'endpoints-stale',
    severity: 'high',
    summary: '',
    link: 'endpoints',
    needs: [],
    check() {
      throw new Error('a bug');
    },
  });
  const { suspects, skipped } = judge(reading([web]), [broken, ...rulesNamed('selector-matches-no-pods')], 0);
  expect(skipped).toMatchObject([{ rule: 'endpoints-stale', reason: expect.stringContaining('a bug') }]);
  expect(suspects).toHaveLength(1);
});

test('grace holds back and counts a young fault, under the id that it will have', () => {
  const young = reading([service('shop/web', { selector: labels, metadata: createdAt(minutesAgo(5)) })]);
  const rules = rulesNamed('selector-matches-no-pods');
  expect(judge(young, rules, 600_000)).toMatchObject({
    suspects: [],
    heldBack: [judge(young, rules, 0).suspects[0]?.id],
  });
});

test('ids differ between clusters, and outlive Pods', () => {
  const idOf = (name: string, clusterId: string) =>
    judge(reading([web, pod(name, labels, { ready: false })], {}, clusterId), rulesNamed('no-ready-endpoints'), 0)
      .suspects[0]?.id;
  expect(idOf('shop/a', 'one')).toBe(idOf('shop/b', 'one'));
  expect(idOf('shop/a', 'one')).not.toBe(idOf('shop/a', 'two'));
});

test('Pods of one namespace say nothing of another', () => {
  const inputs = { pods: { state: 'read' as const, items: [], namespaces: ['other'] } };
  const { suspects, skipped } = judge(
    reading([web], { origin: 'files', inputs }),
    rulesNamed('selector-matches-no-pods', 'no-ready-endpoints'),
    0,
  );
  expect(suspects).toEqual([]);
  expect([...new Set(skipped.map(({ rule }) => rule))]).toEqual(['selector-matches-no-pods', 'no-ready-endpoints']);
});

describe('a second reading', () => {
  const [a, b] = [pod('shop/a', labels), pod('shop/b', labels)];
  const first = judge(reading([web, a, ...listing('shop/web', [])]), rulesNamed('endpoints-missing-pod'), 0);

  test.each([
    ['the same Pod still missing', [a, ...listing('shop/web', [])], 1],
    ['the Pod listed', [a, ...listing('shop/web', [a])], 0],
    ['another Pod missing', [b, ...listing('shop/web', [])], 0],
    [
      'a write by the controller in between',
      [a, ...listing('shop/web', [], { metadata: createdAt(minutesAgo(0)) })],
      0,
    ],
  ])('that shows %s', (_name, objects, count) => {
    const { suspects, heldBack } = confirm(first, first.suspects, reading([web, ...objects]));
    expect([suspects.length, heldBack.length]).toEqual([count, 1 - count]);
  });

  test('that is unchanged gives what judging it again would', () => {
    const again = confirm(first, first.suspects, reading([web, a, ...listing('shop/web', [])]));
    expect(confirm(first, first.suspects, 'unchanged')).toEqual(again);
  });

  test('that is refused leaves the rule skipped', () => {
    expect(confirm(first, first.suspects, reading([web], { without: ['pods'] }))).toMatchObject({
      suspects: [],
      skipped: [{ rule: 'endpoints-missing-pod' }],
    });
  });

  test.each([
    [2, ['team-0', 'team-1']],
    [400, undefined],
  ])('of faults in %i namespaces lists Pods in %j', (count, namespaces) => {
    const broken = reading(Array.from({ length: count }, (_, n) => service(`team-${n}/web`, { selector: labels })));
    const rereads = rereadsFor(judge(broken, rulesNamed('selector-matches-no-pods'), 0).suspects, broken.snapshot);
    expect(rereads.filter(({ input }) => input === 'pods')).toEqual([{ input: 'pods', namespaces }]);
  });
});
