import { CfnOutput, Duration, Stack } from 'aws-cdk-lib/core';
import type { IAlarm } from 'aws-cdk-lib/aws-cloudwatch';
import { type ISecurityGroup, SecurityGroup } from 'aws-cdk-lib/aws-ec2';
import { type IRole, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { IStateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import type { Settings } from '../lambda/settings';
import { DEFAULT_FAN_OUT } from '../lambda/settings/deploy';
import { ENV, METRICS } from '../lambda/settings/deployment';
import { createAlarms } from './alarms';
import { codeWithSettings } from './bundles';
import { createDashboard, runMetric } from './dashboard';
import { sendEmail } from './email';
import { createFanOut } from './fan-out';
import { fleetRights } from './fleet-rights';
import { grant, grantRunInVpc } from './grants';
import { createLogGroup, writeLogs } from './logs';
import type { ServiceAuditorProps } from './props';
import { createReportBucket, useBucket } from './report-bucket';
import { createSingleFunction, type SharedFunctionProps } from './runner';
import { createDeadLetterQueue, createSchedule } from './schedule';
import { packSettings, settingsFrom } from './settings';
import { createTopics } from './topics';

/** With --no, npx never fetches a package of that name. The two hyphens end its own options. */
function grantCommand(role: IRole, { discovery: { regions } }: Settings): string {
  const named = regions === 'all' ? [] : regions.length > 0 ? regions : [Stack.of(role).region];
  const options = named.map((region) => ` --region ${region}`).join('');
  return `npx --no -- svcaudit access grant --auditor-role ${role.roleArn}${options}`;
}

/** Audits the service networks of a fleet on a schedule, stores each report in a bucket and posts it to a topic. */
export class ServiceAuditor extends Construct {
  /** Holds the reports and their history. It is kept when the stack is deleted. */
  readonly bucket: IBucket;
  /** Carries the report of the whole fleet, and the alarms. */
  readonly topic: ITopic;
  /** The topic of each of `notify.routes`, by the route's name. */
  readonly routeTopics: Readonly<Record<string, ITopic>>;
  /** What every function runs as. Access entries, member roles and relays name it. */
  readonly role: IRole;
  /** The single function, or with `fanOut` those that plan, audit and publish. */
  readonly functions: readonly IFunction[];
  /** Only with `fanOut`. */
  readonly stateMachine?: IStateMachine;
  /** Empty without a `vpc`. A private cluster must admit them on port 443. */
  readonly securityGroups: readonly ISecurityGroup[];
  readonly alarms: readonly IAlarm[];

  constructor(scope: Construct, id: string, props: ServiceAuditorProps = {}) {
    super(scope, id);
    const stack = Stack.of(this);
    const settings = settingsFrom(props, this.node.path);
    const { deploy } = settings;
    const deployment = stack.stackName + this.node.path.slice(stack.node.path.length).replace(/\/Default$/, '');

    const bucket = createReportBucket(this, deploy.reportRetentionDays);
    const topics = createTopics(this, settings.notify);
    const deadLetters = createDeadLetterQueue(this);
    const logGroup = createLogGroup(this, deploy.logRetentionDays);
    const role = new Role(this, 'Role', {
      description: 'Reads clusters for svcaudit. Replacing it breaks their access entries.',
      assumedBy: new ServicePrincipal('lambda.amazonaws.com'),
    });
    grant(role, writeLogs(logGroup), ...useBucket(bucket), ...topics.rights, ...fleetRights(stack, settings));
    grant(role, ...sendEmail(stack, settings.notify));

    const { vpc, vpcSubnets, securityGroups = [] } = props;
    if (vpc) grantRunInVpc(role);
    this.securityGroups =
      vpc && securityGroups.length === 0 ? [new SecurityGroup(this, 'SecurityGroup', { vpc })] : securityGroups;

    const { json, environment } = packSettings(settings);
    const shared: SharedFunctionProps = {
      ...(vpc && { vpc, vpcSubnets, securityGroups: [...this.securityGroups] }),
      code: codeWithSettings(this, deploy.fanOut ? 'fan-out' : 'auditor', json),
      role,
      logGroup,
      memorySize: deploy.memoryMb,
      timeout: Duration.minutes(15),
      environment: {
        ...environment,
        [ENV.bucket]: bucket.bucketName,
        [ENV.topicArn]: topics.main.topicArn,
        ...(topics.alarmsOnly && { [ENV.alarmTopicArn]: topics.alarmsOnly.topicArn }),
        [ENV.roleArn]: role.roleArn,
        [ENV.deployment]: deployment,
      },
    };
    const runner = deploy.fanOut
      ? createFanOut(this, { shared, bucket, ...(deploy.fanOut === true ? DEFAULT_FAN_OUT : deploy.fanOut) })
      : createSingleFunction(this, shared, deadLetters);
    createSchedule(this, deploy, runner, deadLetters);

    const watched = {
      failures: runner.failures,
      runs: runMetric(deployment, METRICS.runs),
      mostlyUnread: runMetric(deployment, METRICS.mostlyUnread),
      deadLetters,
      logGroup,
    };
    this.alarms = createAlarms(this, deploy, watched, topics.alarms);
    if (deploy.dashboard) createDashboard(this, deployment, runner, [...this.alarms]);

    new CfnOutput(this, 'RunNow', { value: runner.command, description: 'Runs the audit now' });
    new CfnOutput(this, 'GrantAccess', {
      value: grantCommand(role, settings),
      description:
        'Shows how the auditor would be let into each cluster; add --apply to do it. Run it where svcaudit is installed, with --config FILE if the settings are not in ./svcaudit.yaml',
    });
    new CfnOutput(this, 'RoleArn', { value: role.roleArn, description: 'The role that each cluster must admit' });
    new CfnOutput(this, 'BucketName', { value: bucket.bucketName, description: 'Holds the reports' });
    new CfnOutput(this, 'TopicArn', { value: topics.main.topicArn, description: 'Carries the reports and the alarms' });

    this.bucket = bucket;
    this.topic = topics.main;
    this.routeTopics = topics.routes;
    this.role = role;
    this.functions = runner.functions;
    this.stateMachine = runner.stateMachine;
  }
}
