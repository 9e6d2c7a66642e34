// Waits for the whole answer to one request, within the limits on time and size.
import type { ClientRequest, IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { ApiRequest, ApiResponse, ServingCertificate } from '../../model';
import { canonicalAddress, ClusterError, memoize } from '../../model';
import { tooLarge } from './failures';
import { CONNECT_TIMEOUT_MS, MAX_BODY_BYTES, SILENCE_TIMEOUT_MS, START_BYTES } from './limits';

const certificateOf = memoize((socket: Socket): ServingCertificate | undefined => {
  if (!(socket instanceof TLSSocket)) return undefined;
  const names = socket.getPeerCertificate().subjectaltname?.split(', ') ?? [];
  const ofType = (prefix: string): string[] =>
    names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  return { dnsNames: ofType('DNS:'), addresses: ofType('IP Address:').map(canonicalAddress) };
});

async function readResponse(response: IncomingMessage, onStart: ApiRequest['onStart']): Promise<ApiResponse> {
  const { headers } = response;
  const head = {
    status: response.statusCode ?? 0,
    headers: {
      'content-type': headers['content-type'],
      'content-encoding': headers['content-encoding'],
      'retry-after': headers['retry-after'],
    },
    certificate: certificateOf(response.socket),
  };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    const hadStart = size >= START_BYTES;
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
    if (!hadStart && size >= START_BYTES) onStart?.({ ...head, body: Buffer.concat(chunks, START_BYTES) });
  }
  return { ...head, body: Buffer.concat(chunks, size) };
}

export function exchange(request: ClientRequest, onStart?: ApiRequest['onStart']): Promise<ApiResponse> {
  return new Promise((resolve, reject) => {
    const fail = (message: string): void => {
      reject(new ClusterError('unreachable', message));
      request.destroy();
    };
    const noConnection = `no connection was made within ${CONNECT_TIMEOUT_MS / 1000} seconds`;
    const timer = setTimeout(fail, CONNECT_TIMEOUT_MS, noConnection).unref();
    const connected = (): void => clearTimeout(timer);
    request
      .on('response', (response) => void readResponse(response, onStart).then(resolve, reject))
      .on('error', reject);
    // A request is "finished" once it is written, which needs the handshake done.
    request.once('finish', connected).once('close', connected);
    request.setTimeout(SILENCE_TIMEOUT_MS, () =>
      fail(`the server was silent for ${SILENCE_TIMEOUT_MS / 1000} seconds`),
    );
    request.once('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) fail(`the proxy refused the connection (HTTP ${statusCode})`);
    });
  });
}
