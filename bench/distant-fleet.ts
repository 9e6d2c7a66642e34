// Any number of EKS clusters at a distance, all copies of one emulated cluster and one replayed API server.
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Aws, type AwsCall, createVpc, listen, type Reply } from '../test/lab/support';
import { SERVICE_CIDR } from './objects';

const ORIGINAL = 'copy-00000';
const COPY = /copy-(\d{5})|vpc-c0b1(\d{5})/;
const CLUSTERS_ON_A_PAGE = 100;

/** Passes TCP on to a loopback port. Connecting, and each exchange after it, takes a round trip longer. */
function startDelay(port: number, roundTripMs: number) {
  function pass(from: Socket, to: Socket) {
    from.on('data', (chunk) => setTimeout(() => to.write(chunk), roundTripMs / 2));
    from.on('close', () => setTimeout(() => to.end(), roundTripMs / 2)).on('error', () => to.destroy());
  }
  const server = createServer({ noDelay: true }, (client) => {
    setTimeout(() => {
      const upstream = connect({ host: '127.0.0.1', port, noDelay: true });
      pass(client, upstream);
      pass(upstream, client);
    }, roundTripMs);
  });
  return listen(server);
}

/** Each cluster has a VPC of its own. The emulator answers each question once, since it would be the slowest part. */
export async function startDistantFleet(
  aws: Aws,
  server: { port: number; ca: string },
  size: number,
  roundTripMs: number,
) {
  const delay = await startDelay(server.port, roundTripMs);
  const { vpcId, resourcesVpcConfig } = await createVpc(aws);
  const endpoint = `https://127.0.0.1:${delay.port}`;
  await aws.addCluster({ name: ORIGINAL, endpoint, ca: server.ca, serviceCidr: SERVICE_CIDR, resourcesVpcConfig });

  const answers = new Map<string, Promise<Reply>>();
  aws.intercept({}, async (call: AwsCall, next) => {
    await sleep(roundTripMs);
    const [, inName, inVpc] = COPY.exec(call.url.pathname + call.body.toString()) ?? [];
    const serial = inName ?? inVpc;
    if (call.action === 'ListClusters') return pageOfClusters(Number(call.url.searchParams.get('nextToken')), size);
    if (serial === undefined || !['eks', 'ec2'].includes(call.service)) return undefined;

    const [name, vpc] = [`copy-${serial}`, `vpc-c0b1${serial}`];
    call.url.pathname = call.url.pathname.replace(name, ORIGINAL);
    call.body = Buffer.from(call.body.toString().replaceAll(name, ORIGINAL).replaceAll(vpc, vpcId));
    const question = call.url.href + call.body.toString();
    const answer = answers.get(question) ?? next();
    answers.set(question, answer);
    const { body = '', ...reply } = await answer;
    const text = Buffer.isBuffer(body) || typeof body === 'string' ? body.toString() : JSON.stringify(body);
    return { ...reply, body: text.replaceAll(ORIGINAL, name).replaceAll(vpcId, vpc) };
  });
  return delay;
}

function pageOfClusters(start: number, size: number): Reply {
  const end = Math.min(start + CLUSTERS_ON_A_PAGE, size);
  const clusters = Array.from({ length: end - start }, (_, index) => `copy-${String(start + index).padStart(5, '0')}`);
  return { body: { clusters, nextToken: end < size ? String(end) : undefined } };
}
