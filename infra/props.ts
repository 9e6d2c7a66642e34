import type { ISecurityGroup, IVpc, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { SettingsInput } from '../lambda/settings';

/** Lets a caller pass constants and frozen lists. */
type Frozen<T> = { readonly [Key in keyof T]: Frozen<T[Key]> };
type Given = Frozen<SettingsInput>;
type Deploy = NonNullable<Given['deploy']>;

/** The settings of svcaudit.yaml, with those under `deploy` at the top. Text in them may be a deploy-time value. */
export interface ServiceAuditorProps extends Omit<Given, 'deploy'> {
  /**
   * Who is told and when, and the routes that send each team its part.
   * @default - a message after every run, to a topic with no subscriber
   */
  readonly notify?: Given['notify'];
  /**
   * The accounts, regions and filters that choose the EKS clusters.
   * @default - every cluster in the stack's account and region
   */
  readonly discovery?: Given['discovery'];
  /**
   * The VPCs whose clusters are read through a ClusterRelay.
   * @default - none
   */
  readonly relays?: Given['relays'];
  /**
   * Clusters outside EKS, each with a kubeconfig in Secrets Manager. Give a deploy-time secret by its ARN.
   * @default - none
   */
  readonly externalClusters?: Given['externalClusters'];
  /**
   * Switches a rule off, or sets the severity of its findings.
   * @default - every rule, at its own severity
   */
  readonly rules?: Given['rules'];
  /**
   * Findings that stay in the report but raise no alarm.
   * @default - none
   */
  readonly suppress?: Given['suppress'];
  /**
   * Whether the annotation svcaudit.io/ignore suppresses findings.
   * @default true
   */
  readonly allowIgnoreAnnotation?: boolean;
  /**
   * The service range of clusters that do not show it.
   * @default - none
   */
  readonly serviceCidrs?: Given['serviceCidrs'];
  /**
   * Readings that may meet secrets. With `nodeUserData` the auditor's role may read instances' user data.
   * @default - none
   */
  readonly inspect?: Given['inspect'];
  /**
   * Holds back a fault that may mend itself while it is younger than this.
   * @default '10m'
   */
  readonly grace?: string;
  /**
   * The time allowed for reading one cluster.
   * @default '2m'
   */
  readonly timeout?: string;
  /**
   * How many clusters the single function reads at once.
   * @default 8
   */
  readonly concurrency?: number;
  /**
   * When to run: a cron expression, with the five fields of Unix or the six of EventBridge Scheduler.
   * @default '0 2 * * *'
   */
  readonly schedule?: string;
  /**
   * The time zone of the schedule.
   * @default 'UTC'
   */
  readonly timeZone?: string;
  /**
   * Raises an alarm when no run has finished for this long: from '1h' to '7d', or 'off'.
   * @default '26h'
   */
  readonly alarmIfNoRunFor?: string;
  /**
   * Audits each cluster in an invocation of its own, under Step Functions. `true` audits 40 at once.
   * @default false
   */
  readonly fanOut?: Deploy['fanOut'];
  /**
   * The memory of each function.
   * @default 2048
   */
  readonly memoryMb?: number;
  /**
   * How long the bucket keeps each run.
   * @default 400
   */
  readonly reportRetentionDays?: number;
  /**
   * How long the logs are kept: a period that CloudWatch Logs offers.
   * @default 30
   */
  readonly logRetentionDays?: number;
  /**
   * Whether to create a CloudWatch dashboard.
   * @default true
   */
  readonly dashboard?: boolean;
  /**
   * Runs the auditor in this VPC. Its subnets need a way to the AWS APIs, such as a NAT gateway.
   * @default - no VPC, so only public endpoints and relays are reached
   */
  readonly vpc?: IVpc;
  /**
   * The subnets of `vpc` to run in.
   * @default - its private subnets
   */
  readonly vpcSubnets?: SubnetSelection;
  /**
   * The auditor's security groups in `vpc`.
   * @default - a new group that admits nothing and lets everything out
   */
  readonly securityGroups?: readonly ISecurityGroup[];
}
