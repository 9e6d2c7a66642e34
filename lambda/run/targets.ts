import { httpsTransport } from '../collect/kubernetes/https-transport';
import type { DiscoveredCluster } from '../discover';
import { type ExternalCluster, readExternalAccess } from '../discover/external';
import { relayTransport } from '../discover/relay-transport';
import { eksRemedy, externalRemedy } from '../discover/remedies';
import type { AwsSession } from '../discover/session';
import { eksTokens, type TokenSource } from '../discover/token';
import type { Focus } from '../engine/focus';
import type { Transport } from '../model';
import type { Settings } from '../settings';
import { awsReaderOf, directScopeReader, type ScopeReader } from './aws-inputs';
import type { Target } from './audit-cluster';

/** What every step of a fleet's run works with. */
export interface RunContext {
  session: AwsSession;
  settings: Settings;
  /** Without it, all of each cluster is judged. */
  focus?: Focus;
  now: () => Date;
  /** The stopwatch for a cluster's timeout, where that is not the wall clock. */
  chargedMs?: () => number;
}

export type PlannedCluster = DiscoveredCluster | ExternalCluster;

function directTransport({ endpoint, ca }: DiscoveredCluster, tokens: TokenSource): Transport {
  const transport = httpsTransport({ server: endpoint, ca, token: tokens.get });
  const renewCredentials = (): void => {
    tokens.renew();
    transport.renewCredentials();
  };
  return {
    get(request) {
      if (tokens.isStale()) renewCredentials();
      return transport.get(request);
    },
    renewCredentials,
    close: () => transport.close(),
  };
}

export function eksTarget(
  cluster: DiscoveredCluster,
  { session, settings, now, chargedMs }: RunContext,
  readScope: ScopeReader = directScopeReader(session),
): Target {
  const { identity, endpoint, ca, eks } = cluster;
  const relay = settings.relays.find(({ vpc }) => vpc === eks.vpcId)?.function;
  const signer = session.principalIn(identity.account);
  return {
    identity,
    // As `aws eks update-kubeconfig` names it.
    context: identity.id,
    connect() {
      const tokens = eksTokens(session.configFor(identity), cluster.tokenAudience, now);
      return Promise.resolve(
        relay ? relayTransport(session.own, { relay, server: endpoint, ca, tokens }) : directTransport(cluster, tokens),
      );
    },
    readAwsInputs: awsReaderOf(cluster, readScope, settings, chargedMs),
    remedy: (error) =>
      eksRemedy(error, cluster, { caller: session.caller.arn, signer, isRelayed: relay !== undefined }),
  };
}

/** The secret is read for the first request, so that the time allowed for the cluster covers that too. */
function externalTransport(cluster: ExternalCluster, { own }: AwsSession): Transport {
  let opened: Promise<Transport> | undefined;
  async function open(): Promise<Transport> {
    const { token, ...access } = await readExternalAccess(own, cluster);
    return httpsTransport({ ...access, token: () => Promise.resolve({ token }) });
  }
  const close = (): void => void opened?.then((transport) => transport.close()).catch(() => undefined);
  return { get: async (request) => (await (opened ??= open())).get(request), renewCredentials: () => undefined, close };
}

const externalTarget = (cluster: ExternalCluster, { session }: RunContext): Target => ({
  identity: cluster.identity,
  context: cluster.context ?? cluster.identity.name,
  connect: () => Promise.resolve(externalTransport(cluster, session)),
  remedy: (error) => externalRemedy(error, cluster.secret),
});

export const targetOf = (cluster: PlannedCluster, fleet: RunContext, readScope: ScopeReader): Target =>
  'secret' in cluster ? externalTarget(cluster, fleet) : eksTarget(cluster, fleet, readScope);
