import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Logger } from '@aws-lambda-powertools/logger';
import { S3Client } from '@aws-sdk/client-s3';
import { SESv2Client } from '@aws-sdk/client-sesv2';
import { SNSClient } from '@aws-sdk/client-sns';
import type { Context } from 'aws-lambda';
import { BoundedHttpHandler } from '../aws/client';
import { AwsSession, callerOf, ownAwsConfig } from '../discover/session';
import { emfMetrics } from '../publish/metrics';
import { s3Store } from '../publish/s3-store';
import { sesMailer } from '../publish/ses';
import { snsNotifier } from '../publish/sns';
import { parseDeployedSettings } from '../settings/deployed-settings';
import { AUDIT_PROCESS, ENV, requiredVariable, SETTINGS_FILE } from '../settings/deployment';
import type { Invocation } from './invocation';
import { processIsolation } from './isolation/process/parent';

/** A report may be a hundred megabytes. */
const STORE_TIMEOUT_MS = 30_000;

/** One invocation of a deployed function, from its environment and the settings beside its bundle. */
export async function openInvocation(env: NodeJS.ProcessEnv, context: Context): Promise<Invocation> {
  const variable = (name: string): string => requiredVariable(env, name);
  const settingsFile = join(variable('LAMBDA_TASK_ROOT'), SETTINGS_FILE);
  const settings = parseDeployedSettings(await readFile(settingsFile, 'utf8'), env);
  const own = await ownAwsConfig();
  const s3 = new S3Client({ ...own, requestHandler: new BoundedHttpHandler(STORE_TIMEOUT_MS) });
  return {
    settings,
    session: new AwsSession(own, callerOf(variable(ENV.roleArn)), settings.discovery),
    now: () => new Date(),
    remainingMs: () => context.getRemainingTimeInMillis(),
    isolation: processIsolation({
      entry: pathToFileURL(join(variable('LAMBDA_TASK_ROOT'), `${AUDIT_PROCESS}.mjs`)),
      memoryMb: Number(context.memoryLimitInMB),
      memoryRemedy: 'Raise deploy.memoryMb.',
    }),
    log: new Logger({ serviceName: 'svcaudit', persistentKeys: { requestId: context.awsRequestId } }),
    store: s3Store(s3, variable(ENV.bucket)),
    notifier: snsNotifier(new SNSClient(own), variable(ENV.topicArn), { alarmsArn: env[ENV.alarmTopicArn] }),
    mailer: settings.notify.ses && sesMailer(new SESv2Client(own), settings.notify.ses.from),
    metrics: emfMetrics(variable(ENV.deployment)),
  };
}
