// --aws: gives a kubeconfig's EKS clusters the AWS inputs that a fleet's run reads.
import { discoverIn } from '../lambda/discover/clusters';
import { InputError } from '../lambda/model';
import type { Target } from '../lambda/run/audit-cluster';
import { awsReaderOf, directScopeReader } from '../lambda/run/aws-inputs';
import type { AwsReader } from '../lambda/run/reread-aws';
import { parseSettings, type Settings } from '../lambda/settings';
import { AwsUnavailableError, openFleet } from './fleet-options';
import type { Io } from './io';

export async function withAws<Live extends Target>(targets: Live[], settings: Settings, io: Io): Promise<Live[]> {
  const regions = targets.flatMap(({ identity }) => identity.region ?? []);
  if (regions.length === 0)
    throw new InputError('--aws needs a context that is named by an EKS ARN, as "aws eks update-kubeconfig" names it');
  const { session } = await openFleet({ region: regions }, settings, io).catch((error: unknown) => {
    throw error instanceof AwsUnavailableError ? new InputError(`--aws: ${error.message}`) : error;
  });
  // The context names the cluster, so the fleet's filters do not apply.
  const { discovery: unfiltered } = parseSettings({});

  async function extended(target: Live): Promise<Live> {
    const { account, region, id } = target.identity;
    if (!account || !region) return target;
    const [arn = id] = id.split('#');
    if (account !== session.caller.account)
      throw new InputError(
        `--aws: your credentials are of the account ${session.caller.account}, which does not hold ${arn}`,
      );
    const found = await discoverIn({ account, region }, session, unfiltered, undefined, (other) => other.id === arn);
    const [cluster] = found.clusters ?? [];
    if (!cluster)
      throw new InputError(
        `--aws: ${found.gaps?.[0]?.error ?? found.unread?.[0]?.error ?? `EKS has no cluster ${arn}`}`,
      );
    // A cluster may wait for its turn, so its time starts with its first reading.
    let read: AwsReader | undefined;
    const readAwsInputs: AwsReader = (...args) =>
      (read ??= awsReaderOf(cluster, directScopeReader(session), settings))(...args);
    return { ...target, readAwsInputs };
  }

  const all: Live[] = [];
  for (const target of targets) all.push(await extended(target));
  return all;
}
