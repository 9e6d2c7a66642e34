import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ENV } from '../../lambda/settings/deployment';
import {
  type LambdaFunction,
  namespace,
  PROJECT_ROOT,
  runLambda,
  serveLambda,
  service,
  startSilentListener,
} from './support';
import { BROKEN, brokenIn, type FleetLab, startFleetLab } from './support/fleet';

const ARN = 'arn:aws:lambda:eu-west-1:444455556666:function:relay';
const DIR = join(PROJECT_ROOT, 'dist/lambda/relay');
let lab: FleetLab;
let relay: LambdaFunction & { arn: string };

const inVpc = (vpcId: string) => ({ vpcId, endpointPublicAccess: false, endpointPrivateAccess: true });
const auditThroughRelay = async (name: string) =>
  (
    await lab.audit({
      timeout: '10m',
      relays: [{ vpc: 'vpc-0a', function: ARN }],
      discovery: { include: { names: [name] } },
    })
  ).clusters[0];
const request = () => ({
  server: lab.plane.url,
  ca: lab.plane.ca,
  token: lab.plane.tokens.auditor,
  path: '/version',
  accept: '*/*',
});

beforeAll(async () => {
  lab = await startFleetLab();
  relay = { arn: ARN, dir: DIR, env: { [ENV.relayEndpoints]: `https://127.0.0.1:1,${lab.plane.url}` } };
  serveLambda(lab.aws, relay);
  for (const [name, endpoint] of Object.entries({ isolated: lab.plane.url, closed: 'https://127.0.0.1:1' })) {
    await lab.aws.addCluster({ name, endpoint, controlPlane: lab.plane, resourcesVpcConfig: inVpc('vpc-0a') });
  }
});
afterAll(() => lab.stop());

test('its bundle holds no AWS client and no rule', () => {
  expect(readFileSync(join(DIR, 'index.mjs'), 'utf8')).not.toMatch(/@aws-sdk|@smithy|lambda\/rules/);
});

test('it compresses an answer that the server did not, calls no AWS API and logs nothing', async () => {
  lab.aws.calls.length = 0;
  const { result, logs } = await runLambda(lab.aws, relay, request());
  expect(JSON.parse(gunzipSync(Buffer.from(result.response.body, 'base64')).toString())).toMatchObject({ minor: '34' });
  expect(result.response.certificate.dnsNames).toContain('kubernetes.default.svc');
  expect([logs, lab.aws.calls]).toEqual(['', []]);
});

test('it dials only the endpoints that it was deployed for', async () => {
  const other = await startSilentListener();
  const host = new URL(other.url).host;
  try {
    for (const changes of [
      { server: other.url },
      { server: `${lab.plane.url}@${host}` },
      { server: lab.plane.url.replace('https', 'http') },
      { path: `@${host}/` },
      { token: undefined },
    ]) {
      expect((await runLambda(lab.aws, relay, { ...request(), ...changes })).result).toEqual({
        refusal: expect.any(String),
      });
    }
    const { result } = await runLambda(lab.aws, relay, { ...request(), path: `//${host}/` });
    expect(result.response.status).toBe(403);
    expect(other.connections()).toBe(0);
  } finally {
    await other.stop();
  }
});

test("a cluster that the relay cannot reach says to open its port to the relay's group", async () => {
  expect(await auditThroughRelay('closed')).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/connection was refused.*relay's security group on port 443/),
  });
});

test('an audit through it equals a direct one, also where a page is too large for a reply', async () => {
  // 8 MB that does not compress below 6, against a reply's room for 4.5.
  const bulky = Array.from({ length: 40 }, (_, index) => {
    const object = service(`bulk/s${index}`, { spec: { type: 'ExternalName', externalName: 'partner.example' } });
    return {
      ...object,
      metadata: { ...object.metadata, annotations: { noise: randomBytes(150_000).toString('base64') } },
    };
  });
  await lab.plane.api.createAll([namespace('bulk'), ...bulky]);
  lab.aws.calls.length = 0;

  const relayed = await auditThroughRelay('isolated');
  const invoked = lab.aws.calls.filter(({ action }) => action === 'Invoke');
  const paths: string[] = invoked.map(({ body }) => JSON.parse(body.toString()).path);
  expect(paths).toEqual(expect.arrayContaining(['/api/v1/services?limit=500', '/api/v1/services?limit=125']));
  expect(new Set(invoked.map(({ region, account }) => `${region} ${account}`))).toEqual(
    new Set(['eu-west-1 123456789012']),
  );
  expect(brokenIn(relayed)).toEqual(expect.arrayContaining(BROKEN));
  expect(relayed).toEqual((await lab.audit({ discovery: { include: { names: ['isolated'] } } })).clusters[0]);
});
