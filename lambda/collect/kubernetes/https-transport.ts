import { setMaxListeners } from 'node:events';
import http, { type Agent, type ClientRequest } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { checkServerIdentity, type ConnectionOptions } from 'node:tls';
import { type ApiRequest, type ApiResponse, ClusterError, messageOf, type Transport } from '../../model';
import { exchange } from './exchange';
import { networkFailure, orTimeout, timedOut } from './failures';
import { agentFor, hostOf, proxyFromEnvironment } from './proxy';

export interface Credentials {
  token?: string;
  /** `name:password`, for a proxy before the API server. */
  login?: string;
  /** A client certificate and its key, as PEM. */
  cert?: string;
  key?: string;
}

export interface ServerAccess extends Pick<Credentials, 'cert' | 'key'> {
  /** It may end in a path, as behind Rancher. */
  server: string;
  /** A PEM bundle. Without one, the system's authorities are trusted. */
  ca?: string;
  /** Called for the first request, and again after a 401. The signal fires when the transport closes. */
  token?: (signal: AbortSignal) => Promise<string | Credentials>;
  /** The name to expect in the server's certificate, if not the one in its URL. */
  servername?: string;
  insecure?: boolean;
  /** By default, what HTTPS_PROXY and NO_PROXY say. */
  proxy?: string;
  headers?: Record<string, string | string[]>;
}

async function obtainCredentials({ token, cert, key }: ServerAccess, signal: AbortSignal): Promise<Credentials> {
  try {
    const obtained = await token?.(signal);
    return { cert, key, ...(typeof obtained === 'string' ? { token: obtained } : obtained) };
  } catch (error) {
    if (error instanceof ClusterError) throw error;
    throw new ClusterError('unauthorized', `no credentials could be obtained: ${messageOf(error)}`, { cause: error });
  }
}

/** Opens a request and ends it. The caller supplies this, so that only the command line holds code that writes. */
export type StartRequest = (url: URL, options: RequestOptions) => ClientRequest;

interface ApiConnection extends Omit<Transport, 'get'> {
  send: (request: ApiRequest, start: StartRequest) => Promise<ApiResponse>;
}

/** TLS, proxy and credentials for one API server. */
export function apiConnection(access: ServerAccess): ApiConnection {
  const server = new URL(access.server);
  const base = server.origin + server.pathname.replace(/\/+$/, '');
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const proxy = access.proxy ?? proxyFromEnvironment(server);
  const identity: ConnectionOptions['checkServerIdentity'] = (_host, certificate) =>
    checkServerIdentity(access.servername ?? hostOf(server), certificate);
  let agent: Promise<Agent> | undefined;
  let credentials: Promise<Credentials> | undefined;

  async function send({ path, accept, signal, onStart }: ApiRequest, start: StartRequest): Promise<ApiResponse> {
    // Anything else could name another host, and hand it the token.
    if (!path.startsWith('/')) throw new ClusterError('bad-response', "a request's path must start with a slash");
    agent ??= agentFor(server, proxy, closing.signal);
    // As in kubectl, credentials never travel in the clear.
    credentials ??= server.protocol === 'https:' ? obtainCredentials(access, closing.signal) : Promise.resolve({});
    const [{ token, login, cert, key }, pool] = await Promise.all([credentials, agent]);
    const request = start(new URL(base + path), {
      agent: pool,
      signal,
      auth: login,
      ca: access.ca,
      cert,
      key,
      ...(access.servername && { servername: access.servername }),
      // Through a tunnel, Node would check a server that is known by its address against "localhost".
      ...(proxy && { checkServerIdentity: identity }),
      rejectUnauthorized: !access.insecure,
      headers: {
        ...access.headers,
        accept,
        'accept-encoding': 'gzip',
        'user-agent': 'svcaudit',
        ...(token && { authorization: `Bearer ${token}` }),
      },
    });
    return exchange(request, onStart);
  }

  return {
    send: (request, start) =>
      orTimeout(send(request, start), request.signal).catch((error: unknown) => {
        throw request.signal.aborted ? timedOut() : networkFailure(error);
      }),
    renewCredentials() {
      credentials = undefined;
    },
    close() {
      closing.abort();
      agent?.then((pool) => pool.destroy()).catch(() => undefined);
    },
  };
}

const startGet: StartRequest = (url, options) => (url.protocol === 'http:' ? http : https).get(url, options);

/** The direct way to an API server. It can only GET. */
export function httpsTransport(access: ServerAccess): Transport {
  const { send, ...connection } = apiConnection(access);
  return { ...connection, get: (request) => send(request, startGet) };
}
