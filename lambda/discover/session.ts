import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { fromIni, fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import type { AwsCredentialIdentityProvider } from '@smithy/types';
import { type AwsClientConfig, BoundedHttpHandler, DEFAULT_RETRY_POLICY } from '../aws/client';
import { InputError, type Place } from '../model';
import type { DiscoverySettings } from '../settings/fleet';

/** Who runs the audit. */
export interface CallerIdentity {
  arn: string;
  account: string;
  partition: string;
}

/** Credentials are valid in one partition only, and a region's prefix tells its partition. */
const partitionPrefix = (region: string): string | undefined => /^(cn|eusc|\w+-(gov|iso\w?))-/.exec(region)?.[1];

/** The caller's own credentials and region, by the SDK's usual search. `regions` are those that it is to work in. */
export async function ownAwsConfig(
  { profile, regions = [] }: { profile?: string; regions?: readonly string[] } = {},
  { attempts, timeoutMs } = DEFAULT_RETRY_POLICY,
): Promise<AwsClientConfig> {
  const limits = { requestHandler: new BoundedHttpHandler(timeoutMs), maxAttempts: attempts };
  const usual = await new STSClient({ profile }).config.region().catch(() => undefined);
  const [wanted = usual] = regions;
  const home = usual && wanted && partitionPrefix(usual) === partitionPrefix(wanted) ? usual : wanted;
  if (!home) throw new InputError('No AWS region is set. Pass --region, or set AWS_REGION.');
  // The usual search would warn of the environment's keys, and go on to other sources if the profile had none.
  const only = profile === undefined ? undefined : fromIni({ profile });
  const { credentials } = new STSClient({ profile, region: home, credentials: only, ...limits }).config;
  return { region: home, credentials: () => credentials(), ...limits };
}

export function callerOf(arn: string): CallerIdentity {
  const [, partition, , , account] = arn.split(':');
  if (!partition || !account) throw new Error(`"${arn}" is not the ARN of a caller`);
  return { arn, account, partition };
}

export async function identifyCaller(own: AwsClientConfig): Promise<CallerIdentity> {
  const { Arn = '' } = await new STSClient(own).send(new GetCallerIdentityCommand());
  return callerOf(Arn);
}

/** Uses the caller's own credentials in the caller's account, and the member role in every other. */
export class AwsSession {
  private readonly assumed = new Map<string, AwsCredentialIdentityProvider>();

  constructor(
    readonly own: AwsClientConfig,
    readonly caller: CallerIdentity,
    private readonly role: Pick<DiscoverySettings, 'roleName' | 'externalId'>,
  ) {}

  /** The identity that calls AWS in an account, and that its clusters see. */
  principalIn(account: string): string {
    const { arn, partition } = this.caller;
    return account === this.caller.account ? arn : `arn:${partition}:iam::${account}:role/${this.role.roleName}`;
  }

  configFor({ account = this.caller.account, region = this.own.region }: Place): AwsClientConfig {
    return { ...this.own, region, credentials: this.credentialsFor(account) };
  }

  /** The provider keeps a role's session, and takes a new one when that nears its end. */
  protected credentialsFor(account: string): AwsCredentialIdentityProvider {
    const { credentials: masterCredentials, ...clientConfig } = this.own;
    if (account === this.caller.account) return masterCredentials;
    const credentials =
      this.assumed.get(account) ??
      fromTemporaryCredentials({
        params: { RoleArn: this.principalIn(account), RoleSessionName: 'svcaudit', ExternalId: this.role.externalId },
        masterCredentials,
        clientConfig,
      });
    this.assumed.set(account, credentials);
    return credentials;
  }
}
