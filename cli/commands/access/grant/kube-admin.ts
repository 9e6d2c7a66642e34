// The only code that writes to a cluster. It stays out of lambda/, so that no deployed function holds it.
import { request } from 'node:https';
import { z } from 'zod';
import { StatusError } from '../../../../lambda/collect/kubernetes/failures';
import { apiConnection, type StartRequest } from '../../../../lambda/collect/kubernetes/https-transport';
import { JSON_TYPE, parseJson } from '../../../../lambda/collect/kubernetes/json';
import { CONNECT_TIMEOUT_MS } from '../../../../lambda/collect/kubernetes/limits';
import type { DiscoveredCluster } from '../../../../lambda/discover';
import type { TokenSource } from '../../../../lambda/discover/token';
import { ClusterError } from '../../../../lambda/model';

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

/** Gives the answer's JSON, or nothing if there was no object to get or delete. Throws a ClusterError. */
export type KubeAdmin = (method: Method, path: string, body?: object) => Promise<unknown>;

const withBody =
  (method: Method, body: string): StartRequest =>
  (url, options) =>
    request(url, { ...options, method })
      .setHeader('accept-encoding', 'identity')
      .setHeader('content-type', JSON_TYPE)
      // Without a length, Node sends the body of a DELETE unframed.
      .setHeader('content-length', Buffer.byteLength(body))
      .end(body);

/** It connects to the endpoint itself, since a relay forwards nothing but GET. */
export function kubeAdmin({ endpoint, ca }: DiscoveredCluster, tokens: TokenSource, signal: AbortSignal): KubeAdmin {
  return async (method, path, body) => {
    const connection = apiConnection({ server: endpoint, ca, token: () => tokens.get() });
    const timeout = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
    const asked = { path, accept: JSON_TYPE, signal: AbortSignal.any([signal, timeout]) };
    const response = await connection
      .send(asked, withBody(method, body ? JSON.stringify(body) : ''))
      .catch((error: unknown) => {
        const isLate = timeout.aborted || signal.aborted;
        throw isLate ? new ClusterError('unreachable', 'the API server did not answer in time') : error;
      })
      .finally(() => connection.close());
    if (response.status === 404 && (method === 'GET' || method === 'DELETE')) return undefined;
    if (response.status >= 300) throw new StatusError(response.status);
    return parseJson(Buffer.from(response.body), z.unknown());
  };
}
