// The nightly job from end to end: the bundle that `cdk synth` made, on Node.js 24, against moto and real API servers.
import { SendEmailCommand, SESv2Client } from '@aws-sdk/client-sesv2';
import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import { App } from 'aws-cdk-lib/core';
import { join } from 'node:path';
import { rbacObjects } from '../../cli/commands/access/manifest';
import { METRIC_DIMENSION, METRIC_NAMESPACE, METRICS } from '../../lambda/settings/deployment';
import type { Report } from '../../lambda/model/report';
import { packedText } from '../support/emails';
import { addExampleStacks } from '../support/example-stacks';
import {
  type Aws,
  cfnLint,
  type ControlPlane,
  createVpc,
  deployAuditor,
  type Deployment,
  errorReply,
  type Json,
  PROJECT_ROOT,
  scenarios,
  startAws,
  startControlPlane,
  tempDir,
} from './support';
import { openMailbox } from './support/aws/mailbox';
import { enforceEdited } from './support/aws/template';

const CLUSTERS = [
  { name: 'range-changed', version: '1.31', cause: scenarios.rangeChanged },
  { name: 'flags-differ', version: '1.34', cause: scenarios.controllerManagerDiffers },
] as const;

const EMPTY_ENDPOINTS = [
  'selector-matches-no-pods monitoring/typo',
  'selectorless-no-endpoints monitoring/no-selector',
  'target-port-unresolved monitoring/wrong-port',
];

const notify = {
  ses: { from: 'svcaudit@example.com' },
  emails: ['newcomer@example.com', 'oncall@example.com'],
  routes: [{ name: 'watchers', namespaces: ['monitoring'], emails: ['watchers@example.com'] }],
};

const metricsIn = (logs: string): Json[] =>
  logs.split('\n').flatMap((line) => (line.includes('"_aws"') ? JSON.parse(line) : []));

describe('a scheduled run', () => {
  let mailbox: Awaited<ReturnType<typeof openMailbox>>;
  const planes: ControlPlane[] = [];
  let aws: Aws;
  let deployment: Deployment;
  let outcome: Awaited<ReturnType<Deployment['run']>>;
  let report: Report;

  beforeAll(async () => {
    aws = await startAws({ pageSize: 2 });
    deployment = await deployAuditor(aws, { grace: '0s', notify });
    mailbox = await openMailbox(aws, notify.ses.from);
    const groupsOf = (principal: string) => (principal === deployment.roleArn ? ['svcaudit'] : undefined);
    const { resourcesVpcConfig } = await createVpc(aws);
    for (const { name, version, cause } of CLUSTERS) {
      const controlPlane = await startControlPlane({ version });
      planes.push(controlPlane);
      await controlPlane.api.createAll(rbacObjects());
      await scenarios.endpointsStayEmpty(controlPlane);
      await cause(controlPlane);
      await aws.addCluster({ name, controlPlane, groupsOf, resourcesVpcConfig });
    }
    await aws.addCluster({ name: 'no-access', controlPlane: planes[1], groupsOf: () => undefined });

    outcome = await deployment.run(deployment.eventAt('2027-01-15T02:00:00Z'));
    if (outcome.error) throw new Error(`${outcome.error.errorMessage}\n${outcome.logs}`);
    report = await deployment.report(outcome.result.runId);
  });
  afterAll(() => Promise.all([aws.stop(), ...planes.map((plane) => plane.stop()), deployment.remove()]));

  const cluster = (name: string) => report.clusters.find((each) => each.name === name);
  const faultsIn = (name: string) =>
    (cluster(name)?.findings ?? [])
      .filter(({ severity }) => severity !== 'low')
      .map(({ rule, object }) => `${rule} ${object.namespace}/${object.name}`)
      .sort();

  test('stores the stranded Services of a changed range, on 1.31', () => {
    expect(cluster('range-changed')).toMatchObject({ status: 'complete', skipped: [] });
    expect(faultsIn('range-changed')).toEqual([
      'cluster-dns-ip kube-system/kube-dns',
      'cluster-ip-out-of-range kube-system/kube-dns',
      'cluster-ip-out-of-range shop/cart',
      'kubernetes-service-ip default/kubernetes',
      ...EMPTY_ENDPOINTS,
    ]);
  });

  test("stores the controller manager's other range, on 1.34", () => {
    expect(cluster('flags-differ')).toMatchObject({ status: 'complete', skipped: [] });
    expect(faultsIn('flags-differ')).toEqual(
      [...EMPTY_ENDPOINTS, 'service-range-mismatch kube-system/kube-controller-manager-control-1'].sort(),
    );
  });

  test('signs in as its own role, and goes on past a cluster that does not admit it', () => {
    const accepted = aws.tokenReviews.flatMap((review) =>
      review.accepted ? `${review.cluster} ${review.principal}` : [],
    );
    expect(new Set(accepted)).toEqual(new Set(CLUSTERS.map(({ name }) => `${name} ${deployment.roleArn}`)));
    expect(cluster('no-access')).toMatchObject({
      status: 'failed',
      findings: [],
      error: expect.stringContaining('svcaudit access grant'),
    });
  });

  test('sends one message, with the findings, the unread cluster and the place of the report', async () => {
    const [sent, ...more] = await deployment.inbox.take();
    expect(more).toEqual([]);
    expect(sent?.subject).toMatch(/critical/i);
    for (const text of [
      'kubernetes-service-ip',
      'KUBERNETES_PORT_443_TCP_ADDR',
      'service-range-mismatch',
      'monitoring/wrong-port',
      'no-access',
      deployment.bucket,
      encodeURIComponent(`runs/${report.runId}/report.html`),
    ]) {
      expect(sent?.message).toContain(text);
    }
  });

  test('logs the metrics that the alarm and the dashboard read, and no token', () => {
    const lines = metricsIn(outcome.logs);
    const alarm = deployment.template.Resources.NoRun9689F1F0.Properties.Metrics[1].MetricStat.Metric;
    expect(lines).toMatchObject([
      {
        _aws: { CloudWatchMetrics: [{ Namespace: METRIC_NAMESPACE, Dimensions: [[METRIC_DIMENSION]] }] },
        [METRIC_DIMENSION]: alarm.Dimensions[0].Value,
        [alarm.MetricName]: 1,
        [METRICS.failed]: 1,
        [METRICS.mostlyUnread]: 0,
      },
    ]);
    expect(Object.keys(lines[0])).toEqual(expect.arrayContaining(Object.values(METRICS)));
    expect(outcome.logs).not.toContain('k8s-aws-v1');
  });

  test('emails each address its own part, and a team nothing that needs the bucket', async () => {
    const [newcomer, oncall, team, ...more] = await mailbox.take();
    expect([newcomer?.to, oncall?.to, team?.to, more]).toEqual([...notify.emails, 'watchers@example.com', []]);
    expect(oncall?.page).toBe(await deployment.read(`runs/${report.runId}/report.html`));
    for (const part of [oncall?.html, oncall?.text]) {
      expect(part).toContain('kubernetes-service-ip');
      expect(part).toContain(deployment.bucket);
    }
    for (const part of [team?.html, team?.text, packedText(team?.page)]) {
      expect(part).toContain('wrong-port');
      expect(part).not.toContain('KUBERNETES_PORT_443_TCP_ADDR');
      expect(part).not.toContain('svcaudit access grant');
      expect(part).not.toContain(deployment.bucket);
    }
  });

  test('warns that nobody has confirmed the topic of the alarms', () => {
    expect(outcome.result.warnings).toEqual([expect.stringMatching(/alarmtopic.* has no confirmed subscriber/)]);
    expect(metricsIn(outcome.logs)).toMatchObject([{ TopicsWithoutSubscriber: 1, UnconfirmedAddresses: 2 }]);
  });

  const asAuditor = () => ({ ...aws.clientConfig(), credentials: aws.credentialsFor(deployment.roleArn) });

  test("the role's policy allows those emails, and none from another sender", async () => {
    expect(aws.iam.takeDenials()).toEqual([]);
    const client = new SESv2Client(asAuditor());
    const email = {
      FromEmailAddress: 'svcaudit <other@example.com>',
      Content: { Raw: { Data: Buffer.from('Hello') } },
    };
    await expect(client.send(new SendEmailCommand(email))).rejects.toMatchObject({ name: 'AccessDeniedException' });
    expect(aws.iam.takeDenials()).toEqual([expect.stringMatching(/ses:SendEmail .* no policy allows it/)]);
  });

  test.each([
    ["the key's policy does not defer to IAM", '"kms:*"', '"kms:DescribeKey"', 'kms:GenerateDataKey'],
    ["the topic's policy denies it", '"aws:SecureTransport":"false"', '"aws:SecureTransport":"true"', 'sns:Publish'],
  ])('the role cannot publish if %s', async (_, from, to, action) => {
    const restore = await enforceEdited(aws, deployment, (json) => json.replaceAll(from, to));
    const publish = new PublishCommand({ TopicArn: deployment.topicArn, Message: 'Hello' });
    await expect(new SNSClient(asAuditor()).send(publish).finally(restore)).rejects.toThrow(action);
    expect(aws.iam.takeDenials()).toContainEqual(
      expect.stringContaining(`${deployment.roleArn} is not authorized to perform ${action}`),
    );
  });

  describe('on a night when no cluster can be listed', () => {
    const attempt = () => deployment.run(deployment.eventAt('2027-01-16T02:00:00Z'));
    const addressesWritten = async () => (await mailbox.take()).map(({ to }) => to);

    beforeAll(async () => {
      aws.fail({ service: 'eks', action: 'ListClusters' });
      await Promise.all([deployment.inbox.take(), mailbox.take()]);
    });

    test('an unverified sender fails the run with its remedy, and the topic still gets its message', async () => {
      await mailbox.forgetSender();
      const { error } = await attempt();
      await mailbox.verifySender();
      expect(error?.errorMessage).toContain('Verify svcaudit@example.com or its domain in SES in us-east-1');
      expect(await deployment.inbox.take()).toHaveLength(1);
    });

    test('an address that the sandbox refuses costs the others nothing', async () => {
      // moto has no sandbox.
      const refusal =
        'Email address is not verified. The following identities failed the check in region US-EAST-1: newcomer@example.com';
      const endSandbox = aws.intercept({ service: 'ses' }, (call) =>
        call.body.includes('newcomer@') ? errorReply(call, 'MessageRejected', 400, refusal) : undefined,
      );
      const { error } = await attempt();
      endSandbox();
      expect(error?.errorMessage).toMatch(/^Could not email newcomer@example.com: .* SES sandbox/);
      expect(await addressesWritten()).toEqual(['oncall@example.com', 'watchers@example.com']);
    });

    test('the last retry sends only what is owed, and logs the metric that sets off the alarm', async () => {
      const { result, logs } = await attempt();
      expect(result).toMatchObject({ notified: [], emailed: 1 });
      expect(await addressesWritten()).toEqual(['newcomer@example.com']);
      const [, alarm] =
        Object.entries<Json>(deployment.template.Resources).find(([id]) => id.startsWith('FleetUnread')) ?? [];
      const { MetricName, Dimensions, Threshold } = alarm.Properties;
      expect(metricsIn(logs)).toMatchObject([{ [METRIC_DIMENSION]: Dimensions[0].Value, [MetricName]: Threshold }]);
    });

    const withoutRight = (action: string) =>
      enforceEdited(aws, deployment, (json) => json.replaceAll(`"${action}"`, '"sts:GetCallerIdentity"'));

    test('a role of 0.1.0, which may not list subscribers, still gets its report out', async () => {
      const restore = await withoutRight('sns:ListSubscriptionsByTopic');
      const { result, logs } = await deployment.run().finally(restore);
      expect(result).toMatchObject({
        notified: ['main', 'watchers'],
        warnings: [expect.stringContaining('Allow sns:ListSubscriptionsByTopic')],
      });
      expect(metricsIn(logs)[0]).not.toHaveProperty(METRICS.topicsWithoutSubscriber);
      expect(aws.iam.takeDenials()).toEqual([expect.stringContaining('sns:ListSubscriptionsByTopic')]);
    });

    test('without a right that it needs the run fails, and so would the test that expected no denial', async () => {
      const restore = await withoutRight('s3:PutObject');
      const { error } = await deployment.run().finally(restore);
      expect(error?.errorMessage).toContain('AWS refused s3:PutObject');
      await expect(aws.stop()).rejects.toThrow(`${deployment.roleArn} is not authorized to perform s3:PutObject`);
    });
  });
});

test('cfn-lint passes every template', async () => {
  const folder = tempDir();
  const app = new App({ outdir: folder.path });
  const stacks = addExampleStacks(app);
  app.synth();
  const templates = stacks.map(({ templateFile }) => join(folder.path, templateFile));
  const findings = await cfnLint([...templates, join(PROJECT_ROOT, 'templates/member-role.yaml')]);
  await folder.remove();

  const EXCEPTIONS: Record<string, string> = {
    W3005: 'The CDK makes a resource depend on its role as well as on the policy, which does no harm.',
  };
  expect(findings.map(({ Rule }) => Rule.Id)).toEqual(expect.arrayContaining(Object.keys(EXCEPTIONS)));
  // cfn-lint 1.47's schemas are older than this property. A unit test holds it to the CDK's types instead.
  const isWarmUp = ({ Rule, Location }: (typeof findings)[number]) =>
    Rule.Id === 'E3002' && Location.Path?.at(-1) === 'WarmUpConfiguration';
  const unexplained = findings.filter((finding) => !(finding.Rule.Id in EXCEPTIONS) && !isWarmUp(finding));
  expect(
    unexplained.map(({ Rule, Message, Location }) => `${Rule.Id} ${Location.Path?.join('.')}: ${Message}`),
  ).toEqual([]);
});
