import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../../lambda/model/report';
import type { SettingsInput } from '../../../lambda/settings';
import { runLambda } from './aws/lambda';
import type { Aws } from './aws/start';
import { deployTemplate } from './aws/template';
import type { Json } from './kube-client';
import { output, tempDir } from './processes';

export const PROJECT_ROOT = join(import.meta.dirname, '../../..');

/** Runs `cdk synth` as a user does, with these settings and no credentials. The lab has built the bundles already. */
export async function synthesize(settings: SettingsInput = {}) {
  const folder = tempDir();
  const [config, assembly] = [join(folder.path, 'svcaudit.yaml'), join(folder.path, 'cdk.out')];
  writeFileSync(config, JSON.stringify(settings));
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, ...env } = process.env;
  await output(
    'npx',
    ['cdk', 'synth', '--quiet', '--build', 'true', '--output', assembly, '--context', `config=${config}`],
    {
      cwd: PROJECT_ROOT,
      env,
    },
  );
  return { file: join(assembly, `${settings.deploy?.stackName ?? 'svcaudit'}.template.json`), remove: folder.remove };
}

/** For a story in which the emulated VPC has no part. */
export const WITHOUT_VPC_RULES = {
  'service-range-route-overlap': 'off',
  'subnet-capacity': 'off',
  'webhook-unreachable': 'off',
} as const;

/** What a run wrote to its log for CloudWatch. */
export const metricsIn = (logs: string): Json =>
  JSON.parse(logs.split('\n').find((line) => line.includes('"_aws"')) ?? '');

/** Synthesizes the ready app and stands it up in moto, with a queue subscribed to its topic. */
export async function deployAuditor(aws: Aws, settings: SettingsInput = {}) {
  const { file, remove } = await synthesize(settings);
  const stack = await deployTemplate(aws, file);
  const outputs = (name: string): string => stack.resolve(stack.template.Outputs[name].Value);
  const [bucket, topicArn] = [outputs('BucketName'), outputs('TopicArn')];
  const s3 = new S3Client(aws.setupConfig());
  const read = async (Key: string) =>
    (await (await s3.send(new GetObjectCommand({ Bucket: bucket, Key }))).Body?.transformToString()) ?? '';
  const [schedule] = Object.values<Json>(stack.template.Resources).filter(
    ({ Type }) => Type === 'AWS::Scheduler::Schedule',
  );

  return {
    ...stack,
    file,
    bucket,
    topicArn,
    roleArn: outputs('RoleArn'),
    inbox: await aws.subscribe(topicArn),
    /** What the schedule starts. */
    target: stack.resolve(schedule.Properties.Target.Arn) as string,
    /** The event that the schedule sends when it fires at this time. */
    eventAt: (time: string): unknown =>
      JSON.parse(schedule.Properties.Target.Input.replace('<aws.scheduler.scheduled-time>', time)),
    /** Invokes the single function. Its result has the `runId`. */
    run(event: unknown = {}) {
      const [fn, ...others] = Object.values(stack.functions);
      if (!fn || others.length > 0) throw new Error('This deployment has no single function.');
      return runLambda(aws, fn, event);
    },
    /** An object of the bucket, as text. */
    read,
    report: async (runId: string): Promise<Report> => JSON.parse(await read(`runs/${runId}/report.json`)),
    remove,
  };
}

export type Deployment = Awaited<ReturnType<typeof deployAuditor>>;
