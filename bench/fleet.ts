// A whole scheduled night of the default deployment, in the lab's Lambda with its memory and its share of the CPU.
import { deployAuditor, runLambda, startAws } from '../test/lab/support';
import { startDistantFleet } from './distant-fleet';
import { count, measureScan, say, table, targetTable } from './measure';
import type { Shape } from './objects';
import { startRecording, startReplay } from './replay';

const ROUND_TRIP_MS = 50;

interface Fleet {
  clusters: number;
  shape: Shape;
  targetSeconds?: number;
}

async function night({ clusters, shape, targetSeconds }: Fleet): Promise<string> {
  const size = `${count(clusters)} clusters of ${count(shape.services)} Services and ${count(shape.services * shape.podsEach)} Pods`;
  say(`Preparing ${size}`);
  const [aws, plane] = await Promise.all([startAws(), startRecording(shape)]);
  const stops: (() => Promise<unknown>)[] = [() => aws.stop(), () => plane.stop()];
  try {
    const replay = await startReplay(plane, shape);
    stops.push(() => replay.stop());
    // The first scan makes the replay's pages.
    const [deployment] = await Promise.all([
      deployAuditor(aws),
      measureScan(replay.kubeconfig, { services: shape.services, faults: 0 }),
    ]);
    const fleet = await startDistantFleet(aws, { port: replay.port, ca: plane.ca }, clusters, ROUND_TRIP_MS);
    stops.push(deployment.remove, () => fleet.stop());

    say('Running the function');
    const [fn = { dir: '' }] = Object.values(deployment.functions);
    const startedAt = performance.now();
    const event = deployment.eventAt(new Date().toISOString());
    const { result, error, usage, logs } = await runLambda(aws, fn, event, { throttle: true });
    const seconds = (performance.now() - startedAt) / 1000;
    if (error || !usage) throw new Error(`The function failed: ${JSON.stringify(error)}\n${logs.slice(-2000)}`);

    const report = await deployment.report(result.runId);
    // default/kubernetes is one more.
    const whole = report.clusters.filter(
      ({ status, network }) => status === 'complete' && network?.service[0]?.used === shape.services + 1,
    );
    const other = report.clusters.find((cluster) => !whole.includes(cluster));
    if (other) say(`${other.name} is ${other.status}: ${other.error ?? JSON.stringify(other.unread)}`);
    const costs = table(
      ['Fleet', 'Wall, s', 'CPU, s', 'Peak memory, MB'],
      [[size, count(seconds), count(usage.cpuSeconds), count(usage.peakMb)]],
    );
    const targets: Parameters<typeof targetTable>[0] = [['Clusters that are not complete', clusters - whole.length, 0]];
    if (targetSeconds) targets.push(['Seconds for the night', seconds, targetSeconds]);
    if (targets.some(([, value, limit]) => value > limit)) process.exitCode = 1;
    return `${costs}\n\n${targetTable(targets)}`;
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}

export const largeFleet = (scale: number) =>
  night({ clusters: 8, shape: { services: Math.ceil(10_000 * scale), podsEach: 15 } });

export const smallFleet = (scale: number) =>
  night({ clusters: Math.ceil(1000 * scale), shape: { services: 25, podsEach: 3 }, targetSeconds: 300 });
