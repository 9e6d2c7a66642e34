// What one reading of a cluster asks of its API server.
import { gunzipSync } from 'node:zlib';
import { readCluster } from '../lambda/collect/kubernetes';
import { httpsTransport } from '../lambda/collect/kubernetes/https-transport';
import { MEGABYTE } from '../lambda/collect/kubernetes/limits';
import { wantedInputs } from '../lambda/engine/enabled-rules';
import type { ApiResponse, Transport } from '../lambda/model';
import { parseSettings } from '../lambda/settings';
import type { ControlPlane } from '../test/lab/support';
import { count, table } from './measure';

const inflatedSize = ({ headers, body }: ApiResponse) =>
  (headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body).length;

const megabytes = (sizes: number[]) => (sizes.reduce((sum, size) => sum + size, 0) / MEGABYTE).toFixed(1);

export async function loadTable({ url, ca, tokens }: Pick<ControlPlane, 'url' | 'ca' | 'tokens'>): Promise<string> {
  const direct = httpsTransport({ server: url, ca, token: () => Promise.resolve(tokens.admin) });
  const answers: ApiResponse[] = [];
  const counting: Transport = {
    ...direct,
    async get(request) {
      const answer = await direct.get(request);
      answers.push(answer);
      return answer;
    },
  };
  try {
    const options = { now: () => new Date(), signal: AbortSignal.timeout(600_000) };
    await readCluster(counting, wantedInputs(parseSettings({})), options);
  } finally {
    direct.close();
  }
  const inflated = answers.map(inflatedSize);
  const sent = answers.map(({ body }) => body.length);
  return table(
    ['Requests', 'Sent by the server, MB', 'Inflated, MB', 'Largest page, MB'],
    [[count(answers.length), megabytes(sent), megabytes(inflated), megabytes([Math.max(...inflated)])]],
  );
}
