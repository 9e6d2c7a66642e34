/** The names in the certificate that the API server presented. */
export interface ServingCertificate {
  dnsNames: string[];
  addresses: string[];
}

export interface ApiRequest {
  /** With its query, such as /api/v1/pods?limit=500. */
  path: string;
  accept: string;
  signal: AbortSignal;
  /** Called at most once, with the first bytes of a long answer. A transport that gets its answers whole never calls it. */
  onStart?: (start: ApiResponse) => void;
}

export interface ApiResponse {
  status: number;
  /** By lower-case name. */
  headers: Partial<Record<'content-type' | 'content-encoding' | 'retry-after', string>>;
  /** As it came over the wire: still gzipped, if the headers say so. */
  body: Uint8Array;
  certificate?: ServingCertificate;
}

/** The way to one API server, direct or through a relay. It can only GET, and never follows a redirect. */
export interface Transport {
  get(request: ApiRequest): Promise<ApiResponse>;
  /** Called after a 401: the next request must carry fresh credentials. */
  renewCredentials(): void;
  close(): void;
}

export type ClusterErrorKind =
  | 'unreachable'
  | 'untrusted'
  | 'unauthorized'
  | 'forbidden'
  | 'timeout'
  /** The answer was over a size limit. A smaller page may fit. */
  | 'too-large'
  | 'bad-response';

/** Why a cluster could not be read. The message gives the cause; whoever knows how it was reached adds the remedy. */
export class ClusterError extends Error {
  override name = 'ClusterError';

  constructor(
    readonly kind: ClusterErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
