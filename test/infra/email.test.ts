import { CfnParameter } from 'aws-cdk-lib/core';
import type { Template } from 'aws-cdk-lib/assertions';
import { flatten, newStack, permissionsOf, propertiesOf, synthesizeAuditor } from '../support/infra';

const notify = {
  emails: ['oncall@example.com'],
  routes: [
    { name: 'shop', emails: ['shop@example.com'] },
    { name: 'tickets', format: 'json' as const, emails: ['tickets@example.com'] },
  ],
};
const { template: withSns } = synthesizeAuditor({ notify });
const { template: withSes } = synthesizeAuditor({ notify: { ...notify, ses: { from: 'svcaudit@example.com' } } });
const sesRights = (template: Template) =>
  permissionsOf(template, 'AuditorRole').filter(({ action }) => action.startsWith('ses:'));

test('the auditor may send only with SES set, and only as its sender', () => {
  expect(sesRights(withSns)).toEqual([]);
  expect(sesRights(withSes)).toEqual(
    ['ses:SendEmail', 'ses:SendRawEmail'].flatMap((action) =>
      ['identity', 'configuration-set'].map((kind) => ({
        effect: 'Allow',
        action,
        resource: `arn:aws:ses:eu-west-1:111111111111:${kind}/*`,
        condition: { StringEquals: { 'ses:FromAddress': 'svcaudit@example.com' } },
      })),
    ),
  );
});

test('the addresses that SES writes to get no report from a topic, and the main ones still get the alarms', () => {
  expect(flatten(propertiesOf(withSes, 'AWS::SNS::Subscription'))).toMatchObject([
    { Endpoint: 'oncall@example.com', TopicArn: '<AuditorAlarmTopic>' },
    { Endpoint: 'tickets@example.com', TopicArn: '<AuditorRoutetickets>' },
  ]);
  const topics = ['<AuditorTopic>', '<AuditorAlarmTopic>'];
  const actions = propertiesOf(withSes, 'AWS::CloudWatch::Alarm').map(({ AlarmActions }) => flatten(AlarmActions));
  expect(actions).toEqual([topics, topics, topics, topics]);
  const admitting = propertiesOf(withSes, 'AWS::SNS::TopicPolicy').filter((policy) =>
    JSON.stringify(policy).includes('cloudwatch.amazonaws.com'),
  );
  expect(admitting.flatMap(({ Topics }) => flatten(Topics))).toEqual(topics);
});

test('the auditor may see who is subscribed to each topic, and is told of the one for the alarms', () => {
  const listable = permissionsOf(withSes, 'AuditorRole').filter(({ action }) => action.startsWith('sns:List'));
  expect(listable.map(({ resource }) => resource).sort()).toEqual(
    ['AlarmTopic', 'Routeshop', 'Routetickets', 'Topic'].map((id) => `<Auditor${id}>`),
  );
  const alarmTopicIn = (template: Template) =>
    flatten(propertiesOf(template, 'AWS::Lambda::Function'))[0].Environment.Variables.SVCAUDIT_ALARM_TOPIC_ARN;
  expect([withSns, withSes].map(alarmTopicIn)).toEqual([undefined, '<AuditorAlarmTopic>']);
});

test('switching to SES replaces nothing but those subscriptions', () => {
  const lost = Object.keys(withSns.toJSON().Resources).filter((id) => !(id in withSes.toJSON().Resources));
  expect(lost).toEqual([expect.stringContaining('Topiconcall'), expect.stringContaining('Routeshopshop')]);
});

test('the sender may be known only at deployment, also in a fan-out', () => {
  const stack = newStack();
  const ses = { from: new CfnParameter(stack, 'Sender').valueAsString };
  const { template } = synthesizeAuditor({ fanOut: true, notify: { ses } }, stack);
  expect(sesRights(template)[0]?.condition).toEqual({ StringEquals: { 'ses:FromAddress': '<Sender>' } });
});
