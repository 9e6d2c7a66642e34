import { readAwsInputs } from '../../../../lambda/collect/aws';
import { eksClusterFrom } from '../../../../lambda/inputs/aws/eks-description';
import { ACCOUNT, fakeAws, identityOf } from '../../../support/aws-stubs';
import type { Json } from '../../../support/objects';
import { snapshotOf } from '../../../support/rules';
import { arnOf, binding } from '../../../support/target-groups';

const cluster = eksClusterFrom({ name: 'prod', arn: identityOf('prod').id });
const bindings = (count: number) => Array.from({ length: count }, (_, nth) => binding(`shop/g${nth}`));
const TARGET =
  '<member><Target><Id>10.0.0.1</Id><Port>80</Port></Target><TargetHealth><State>unhealthy</State></TargetHealth></member>';

/** `errorFor` gives the code with which a call fails. */
async function read(
  objects: Json[],
  errorFor: (call: URLSearchParams, nth: number) => string | undefined,
  signal = new AbortController().signal,
) {
  const calls: URLSearchParams[] = [];
  const aws = await fakeAws((_request, response, body) => {
    const call = new URLSearchParams(body);
    const code = errorFor(call, calls.push(call));
    const action = call.get('Action') ?? '';
    const arns = [...call].flatMap(([key, value]) =>
      key.startsWith('TargetGroupArns') ? value : key.startsWith('Names') ? arnOf(value) : [],
    );
    const groups = arns.map(
      (arn) => `<member><TargetGroupArn>${arn}</TargetGroupArn><HealthCheckPath>/up</HealthCheckPath></member>`,
    );
    const result = `<TargetHealthDescriptions>${TARGET}</TargetHealthDescriptions><TargetGroups>${groups.join('')}</TargetGroups>`;
    response.writeHead(code ? 400 : 200);
    response.end(
      code
        ? `<ErrorResponse><Error><Code>${code}</Code></Error></ErrorResponse>`
        : `<R><${action}Result>${result}</${action}Result></R>`,
    );
  });
  const inputs: Json = await readAwsInputs(aws.own, cluster, ['targetGroups'], signal, snapshotOf(objects).inputs);
  aws.stop();
  return { ...inputs.targetGroups, calls };
}

test('a cluster without bindings costs no call', async () => {
  expect(await read([], () => 'AccessDenied')).toEqual({ state: 'read', items: [], calls: [] });
});

test('each group is read once, and health checks twenty at a time', async () => {
  const again = binding('shop/again', { targetGroupARN: arnOf('g0') });
  const { items, calls } = await read([...bindings(21), again], () => undefined);
  expect([items.length, calls.length]).toEqual([21, 23]);
  expect(items[20]).toMatchObject({ targets: [{ id: '10.0.0.1', port: 80 }], healthCheck: { path: '/up' } });
});

test('a group is found by its name, and one of another account is not asked for', async () => {
  const named = binding('shop/named', { targetGroupARN: undefined, targetGroupName: 'web' });
  const far = binding('shop/far', { targetGroupARN: arnOf('far').replace(ACCOUNT, '444455556666') });
  const { items, calls } = await read([named, far], () => undefined);
  expect(items).toMatchObject([{ id: 'web', arn: arnOf('web') }, { unread: expect.stringContaining('own account') }]);
  expect(calls.join()).not.toContain('far');
});

test('a group that is gone or keeps being throttled costs no other', async () => {
  const codes: Json = { [arnOf('g0')]: 'TargetGroupNotFound', [arnOf('g1')]: 'Throttling' };
  const { items } = await read(bindings(3), (call) => codes[call.get('TargetGroupArn') ?? '']);
  expect(items).toMatchObject([
    { missing: true },
    { unread: expect.stringContaining('kept throttling') },
    { targets: [{}] },
  ]);
});

test.each([
  ['Throttling', { state: 'read' }],
  ['AccessDenied', { state: 'unavailable', cause: 'forbidden' }],
])('with 2,000 groups, lasting %s ends the calls', async (code, expected) => {
  const { calls, ...input } = await read(bindings(2000), () => code);
  expect(input).toMatchObject(expected);
  expect(calls.length).toBeLessThan(12);
});

test('when the time runs out, the groups that were read are kept', async () => {
  const time = new AbortController();
  const { items } = await read(
    bindings(100),
    (_, nth) => (nth === 12 ? (time.abort(), undefined) : undefined),
    time.signal,
  );
  expect(items.filter(({ unread }: Json) => !unread).length).toBeGreaterThanOrEqual(8);
  expect(items[99].unread).toContain('raise the timeout');
});
