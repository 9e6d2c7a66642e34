import { deployAuditor, type Deployment, runLambda, startSilentListener } from './support';
import { BROKEN, brokenIn, finishedIn, type FleetLab, startFleetLab } from './support/fleet';

let lab: FleetLab;
let deployment: Deployment;

beforeAll(async () => {
  lab = await startFleetLab();
  deployment = await deployAuditor(lab.aws, { concurrency: 1, grace: '0s' });
});
afterAll(() => Promise.all([lab.stop(), deployment.remove()]));

test('near its time limit the function publishes what it has, and the next run starts with the rest', async () => {
  const silent = await startSilentListener();
  const slow = [];
  for (const name of ['a', 'b'])
    slow.push(await lab.aws.addCluster({ name, controlPlane: lab.plane, endpoint: silent.url }));
  await lab.aws.addCluster({ name: 'c', controlPlane: lab.plane });

  // A third of the time is kept for publishing, so the audit ends before "a" gives up connecting.
  const [fn = { dir: '' }] = Object.values(deployment.functions);
  const first = await runLambda(lab.aws, { ...fn, timeoutSeconds: 21 }).finally(() => silent.stop());
  expect(first.error).toBeUndefined();
  const cutOff = { status: 'failed', error: expect.stringContaining('deploy.fanOut') };
  expect((await deployment.report(first.result.runId)).clusters).toMatchObject([cutOff, cutOff, cutOff]);
  const [notice] = await deployment.inbox.take();
  expect(notice?.message).toMatch(/deploy\.fanOut/);
  expect(notice?.message).toMatch(/\bc\b/);

  for (const cluster of slow) cluster.update({ endpoint: lab.plane.url });
  const second = await deployment.run();
  expect(finishedIn(second.logs)).toEqual(['b', 'c', 'a']);
  expect((await deployment.report(second.result.runId)).clusters.map(brokenIn)).toEqual([BROKEN, BROKEN, BROKEN]);
  expect(first.logs + second.logs).not.toContain('k8s-aws-v1');
});

test('a schedule event that comes again is the same run, and is neither audited nor sent twice', async () => {
  await deployment.inbox.take();
  const event = deployment.eventAt(new Date().toISOString());
  const first = await deployment.run(event);
  const again = await deployment.run(event);
  expect(first.result.notified).toEqual(['main']);
  expect(again.result).toEqual({ ...first.result, notified: [] });
  expect(finishedIn(again.logs)).toEqual([]);
  expect(await deployment.inbox.take()).toHaveLength(1);
});
