import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { constants, gunzip, gunzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { type ApiRequest, type ApiResponse, ClusterError, type ServingCertificate, type Transport } from '../../model';
import { badResponse, codeOf, hasStatus, orTimeout, StatusError, timedOut, tooLarge } from './failures';
import {
  CONNECT_TIMEOUT_MS,
  FIRST_BACKOFF_MS,
  LISTS_AT_ONCE,
  MAX_ATTEMPTS,
  MAX_BODY_BYTES,
  MAX_RETRY_AFTER_MS,
} from './limits';

const bytesOf = ({ body }: ApiResponse): Buffer => Buffer.from(body.buffer, body.byteOffset, body.length);
const isGzipped = ({ headers }: ApiResponse): boolean => headers['content-encoding']?.toLowerCase() === 'gzip';

/** Corrupt gzip gives nothing here. It is refused when the whole answer is there. */
function inflateStart(start: ApiResponse): Buffer {
  try {
    return isGzipped(start) ? gunzipSync(start.body, { finishFlush: constants.Z_SYNC_FLUSH }) : bytesOf(start);
  } catch {
    return Buffer.alloc(0);
  }
}

async function inflate(response: ApiResponse): Promise<Buffer> {
  const bytes = bytesOf(response);
  if (!isGzipped(response)) return bytes;
  try {
    // Gzip ends with its inflated size. One chunk that holds it all saves a copy; the limit does not rely on it.
    const stated = Math.min(bytes.readUInt32LE(bytes.length - 4), MAX_BODY_BYTES);
    const chunkSize = Math.max(stated + 1, constants.Z_DEFAULT_CHUNK);
    return await promisify(gunzip)(bytes, { chunkSize, maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLarge() : badResponse('the answer is corrupt gzip', error);
  }
}

function mayPass(error: unknown): boolean {
  if (error instanceof StatusError) return error.status === 408 || error.status === 429 || error.status >= 500;
  return error instanceof ClusterError && (error.kind === 'unreachable' || error.kind === 'bad-response');
}

/** What the server asked for, in seconds or as a date, and on top of it a doubling wait with jitter. */
export function retryDelay(attempt: number, retryAfter: string | undefined, now: Date): number {
  const asked = Number(retryAfter) * 1000 || Date.parse(retryAfter ?? '') - now.getTime() || 0;
  const backoff = FIRST_BACKOFF_MS * 2 ** (attempt - 1);
  return Math.min(Math.max(asked, 0), MAX_RETRY_AFTER_MS) + backoff * (0.5 + Math.random() / 2);
}

/** Requests to one API server, inflated, parsed and retried. */
export class ApiClient {
  /** From the first answer. Plain HTTP has none. */
  certificate: ServingCertificate | undefined;
  private hasAnswered = false;
  private renewals = 0;
  private readonly inTurn = pLimit(LISTS_AT_ONCE);

  constructor(
    private readonly transport: Transport,
    private readonly options: { signal: AbortSignal; now: () => Date },
  ) {
    // Each request in flight listens, and Node warns of a leak at eleven.
    setMaxListeners(0, options.signal);
  }

  /**
   * `parse` throws a ClusterError for a body that it cannot use, which is then asked for again. `peek` may be shown the
   * first bytes of each try's answer, which nothing has checked yet.
   */
  async get<Result>(
    path: string,
    accept: string,
    parse: (body: Buffer) => Result,
    peek?: (start: Buffer) => void,
  ): Promise<Result> {
    const onStart = peek && ((start: ApiResponse) => peek(inflateStart(start)));
    const { signal, now } = this.options;
    const started = performance.now();
    let hasRenewed = false;
    for (let attempt = 1; ; attempt++) {
      const renewalsBefore = this.renewals;
      try {
        return parse(await this.attempt({ path, accept, signal, onStart }));
      } catch (error) {
        if (hasStatus(error, 401) && !hasRenewed) {
          hasRenewed = true;
          // Requests that fail together share one renewal.
          if (renewalsBefore === this.renewals) this.renew();
          continue;
        }
        // A private endpoint stays out of reach however often it is tried, and each try is slow.
        const isOutOfReach = !this.hasAnswered && performance.now() - started > CONNECT_TIMEOUT_MS / 2;
        if (attempt >= MAX_ATTEMPTS || isOutOfReach || !mayPass(error)) throw error;
        const delay = retryDelay(attempt, error instanceof StatusError ? error.retryAfter : undefined, now());
        // If time runs out now, this failure says more than "timeout" would.
        await sleep(delay, undefined, { signal }).catch(() => Promise.reject(error as ClusterError));
      }
    }
  }

  private renew(): void {
    this.renewals++;
    this.transport.renewCredentials();
  }

  private async attempt(request: ApiRequest): Promise<Buffer> {
    const { signal } = request;
    const response = await this.inTurn(() => {
      if (signal.aborted) throw timedOut();
      return orTimeout(this.transport.get(request), signal);
    });
    this.hasAnswered = true;
    this.certificate ??= response.certificate;
    if (response.status !== 200) throw new StatusError(response.status, response.headers['retry-after']);
    return inflate(response);
  }
}
