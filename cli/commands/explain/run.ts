import { explainMissingApiService, explainService, type Explanation } from '../../../lambda/explain';
import type { Snapshot } from '../../../lambda/inputs/snapshot';
import { isAtLeast, type Severity } from '../../../lambda/model';
import type { LinkName } from '../../../lambda/rules/rule';
import { auditSnapshot, readingOf } from '../../../lambda/run/audit-cluster';
import { EXIT, type ExitCode, type Io } from '../../io';
import type { NamespaceOptions } from '../../kubectl/flags';
import { liveTarget } from '../../live';
import { print } from '../../one-cluster/print';
import { readOneCluster, requireAddresses, withoutServices } from '../../one-cluster/read';
import { loadSettings, type OneClusterOptions } from '../../options';
import { findClient, findWantedService, notFound } from './find';
import { defaultPlace, parseClient, parseService, refuseOtherKind, type WantedService } from './names';
import { readAround } from './read-live';
import { renderExplanation } from './text';

export interface ExplainOptions extends OneClusterOptions, NamespaceOptions {
  client?: string;
  serviceCidr?: string;
  failOn: Severity | 'never';
}

/** A part of these is often out of sight, so it counts for the exit status only when it bears on a client's request. */
const OUTER_LINKS: readonly LinkName[] = ['dns', 'proxy', 'policy'];

/** What a Role in the Service's namespace can show in full. */
const NAMESPACE_LINKS: readonly LinkName[] = ['selector', 'ports', 'endpoints'];

function exitStatusOf(
  { chain, client }: Explanation,
  { origin, inputs: { services } }: Snapshot,
  failOn: ExplainOptions['failOn'],
): ExitCode {
  const severities = chain.flatMap(({ findings, facts }) => [
    ...findings.flatMap(({ suppressed, severity }) => (suppressed ? [] : severity)),
    ...facts.flatMap(({ stops }): Severity[] => (stops ? ['high'] : [])),
  ]);
  if (failOn !== 'never' && severities.some((severity) => isAtLeast(severity, failOn))) return EXIT.findings;
  const hasOnlyRole = services?.state === 'read' && services.namespaces !== undefined;
  const isExpected = (name: LinkName): boolean =>
    hasOnlyRole ? NAMESPACE_LINKS.includes(name) : !OUTER_LINKS.includes(name);
  const counted = chain.filter(({ name }) => isExpected(name) || (client && name === 'policy'));
  const isUnseen = counted.some(({ facts }) => facts.some(({ mark }) => mark === 'unknown'));
  return origin === 'live' && isUnseen ? EXIT.incomplete : EXIT.clean;
}

const namesApiService = (wanted: WantedService): boolean =>
  'name' in wanted && wanted.name === 'kubernetes' && wanted.namespaces.includes('default');

export async function explain(
  first: string,
  second: string | undefined,
  options: ExplainOptions,
  io: Io,
): Promise<void> {
  refuseOtherKind(first, options);
  const target = options.from ? undefined : await liveTarget(options, io);
  const ofContext = target && (target.namespace ?? 'default');
  const wanted = parseService(first, second, defaultPlace(options, ofContext));
  const clientName = options.client === undefined ? undefined : parseClient(options.client, options);
  // Whoever asks about one Service wants to see a fault however young it is.
  const settings = await loadSettings({ ...options, grace: '0s' });
  const question = { wanted, client: clientName, home: options.namespace ?? ofContext ?? 'default' };
  const read = await (target ? readAround(question, target, settings, io) : readOneCluster(options, settings, io));
  if (!read) return;
  const { identity, snapshot } = read;
  if (snapshot.origin === 'live' && snapshot.inputs.services?.state === 'unavailable') {
    withoutServices(read, io);
    return;
  }

  const { cluster } = readingOf(identity, snapshot, settings, options.serviceCidr);
  requireAddresses(cluster);
  const { findings } = auditSnapshot(identity, snapshot, settings, options.serviceCidr);
  const service = findWantedService(cluster, wanted);
  const ifMissing = namesApiService(wanted) ? explainMissingApiService(cluster, findings) : undefined;
  const client = service && clientName && findClient(cluster, clientName, service.namespace);
  const explanation = service ? explainService(cluster, service, findings, client) : ifMissing;
  if (!explanation) throw notFound(cluster, snapshot, wanted);
  print(explanation, renderExplanation, options, io);
  io.exitCode = exitStatusOf(explanation, snapshot, options.failOn);
}
