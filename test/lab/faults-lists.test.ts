// Faults of paging, and kinds that cannot be read.
import { LISTS_AT_ONCE, MAX_PAGES, MAX_RESTARTS } from '../../lambda/collect/kubernetes/limits';
import { isNewInput, isResourceInput, RESOURCES } from '../../lambda/inputs';
import { parseSettings } from '../../lambda/settings';
import { wantedInputs } from '../../lambda/engine/enabled-rules';
import type { Json } from './support';
import { firstTimes, isPodList, onPods, useFaultyCluster } from './support/fault-audit';
import type { Exchange, Fault } from './support/faulty-proxy';

const { audit, expectRight, expectPartial, expectWaiting } = useFaultyCluster();

const podPage = (next: string, items: Json[] = []) => ({
  status: 200,
  body: JSON.stringify({ kind: 'PodList', metadata: { continue: next }, items }),
});
const tokenOf = ({ url }: Pick<Exchange, 'url'>) => url.searchParams.get('continue') ?? '';
const inMidList = (fault: Fault) => onPods((exchange) => (tokenOf(exchange) ? fault(exchange) : undefined));
const expired: Fault = () => ({ status: 410 });

test('an audit only reads, in pages, over a few kept-alive connections', async () => {
  const result = await audit(() => undefined);
  expectRight(result);
  expect(new Set(result.requests.map(({ method }) => method))).toEqual(new Set(['GET']));
  expect(result.requests.filter(isPodList).length).toBeGreaterThan(2);
  expect(result.requests.every(({ headers }) => headers['accept-encoding'] === 'gzip')).toBe(true);
  expect(result.connections).toBeLessThanOrEqual(LISTS_AT_ONCE);
});

test('a server that answers with JSON gives the same result', async () => {
  expectRight(await audit(({ headers }) => void (headers.accept = 'application/json')));
});

test('a list whose token expires starts over, and counts nothing twice', async () => {
  expectRight(await audit(inMidList(firstTimes(MAX_RESTARTS, expired))));
});

test('a list whose token always expires is unread, not half read', async () => {
  const result = await audit(inMidList(expired));
  expectPartial(result, 'pods', /kept expiring.*410/);
  expect(result.requests.filter((request) => isPodList(request) && !tokenOf(request))).toHaveLength(MAX_RESTARTS + 1);
});

test('a failure on a later page leaves the list unread, not half read', async () => {
  expectPartial(await audit(inMidList(() => ({ status: 403 }))), 'pods', /forbidden/);
});

test('an empty page with a token is not the end', async () => {
  const emptyBeforeEach = onPods((exchange) => {
    const token = tokenOf(exchange);
    if (!token.startsWith('after:')) return podPage(`after:${token}`);
    exchange.url.searchParams.set('continue', token.slice('after:'.length));
    return undefined;
  });
  expectRight(await audit(emptyBeforeEach));
});

test('a token that repeats is caught at once', async () => {
  const result = await audit(onPods(() => podPage('again')));
  expectPartial(result, 'pods', /never ends/);
  expect(result.requests.filter(isPodList)).toHaveLength(2);
});

test('a token that is always new is given up', async () => {
  const result = await audit(onPods((exchange) => podPage(String(Number(tokenOf(exchange)) + 1))));
  expectPartial(result, 'pods', /did not end within/);
  expect(result.requests.filter(isPodList)).toHaveLength(MAX_PAGES);
});

test.each<[string, Json, RegExp]>([
  ['null', null, /no name/],
  ['a Pod with a number for its containers', { metadata: { name: 'odd' }, spec: { containers: 7 } }, /malformed/],
])('%s among the Pods leaves them unread', async (_name, item, reason) => {
  expectPartial(await audit(onPods(() => podPage('', [item]))), 'pods', reason);
});

test('with discovery refused, an API that is not served is not taken for absent on a 403', async () => {
  const result = await audit(({ url }) =>
    url.pathname === '/apis' || url.pathname.endsWith('/httproutes') ? { status: 403 } : undefined,
  );
  expectPartial(result, 'httpRoutes', /forbidden/);
  expect(result.unread).toHaveLength(1);
});

describe.each([403, 404])('HTTP %d on each kind in turn', (status) => {
  test.concurrent.each(wantedInputs(parseSettings({})).filter(isResourceInput))('%s', async (input) => {
    const { group, resource, scope, names, optional, fieldSelector = null } = RESOURCES[input];
    const isRefused = ({ pathname, searchParams }: URL) =>
      names
        ? names.some((name) => pathname.endsWith(`/configmaps/${name}`))
        : pathname.includes(`/${group}`) &&
          pathname.endsWith(`/${resource}`) &&
          searchParams.get('fieldSelector') === fieldSelector &&
          pathname.includes('/kube-system/') === (scope === 'kube-system');
    const result = await audit(({ url }) => (isRefused(url) ? { status } : undefined));
    // This cluster has none of the custom resources, and none of the ConfigMaps.
    const isAbsent = (optional === true && input !== 'serviceCidrs') || (names !== undefined && status === 404);
    if (isAbsent) expectRight(result);
    else if (status === 403 && isNewInput(input)) expectWaiting(result, input);
    else expectPartial(result, input, new RegExp(`HTTP ${status}`));
  });
});
