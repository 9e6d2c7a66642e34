import { RemovalPolicy, Stack } from 'aws-cdk-lib/core';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import type { Construct } from 'constructs';
import type { Settings } from '../lambda/settings';
import { routeTopic } from '../lambda/settings/deployment';
import { type NotifyRoute, sesAddresses } from '../lambda/settings/notify';
import { colonArn, type Right } from './grants';

const USE_KEY = ['kms:Decrypt', 'kms:GenerateDataKey*'];
const LIST_SUBSCRIBERS = 'sns:ListSubscriptionsByTopic';

export interface Topics {
  main: Topic;
  routes: Record<string, Topic>;
  /** With SES, the main addresses are subscribed to this one, which carries nothing else. */
  alarmsOnly?: Topic;
  /** Where the alarms go. */
  alarms: Topic[];
  rights: Right[];
}

/** An alarm needs both the key and the topic, whose TLS policy replaces the default one that would have let it in. */
function admitAlarms(topics: readonly Topic[], key: Key): void {
  const stack = Stack.of(key);
  const principals = [new ServicePrincipal('cloudwatch.amazonaws.com')];
  const fromThisAccount = { StringEquals: { 'aws:SourceAccount': stack.account } };
  const alarms = colonArn(stack, 'cloudwatch', 'alarm', '*');
  key.addToResourcePolicy(
    new PolicyStatement({ principals, actions: USE_KEY, resources: ['*'], conditions: fromThisAccount }),
  );
  for (const topic of topics) {
    topic.addToResourcePolicy(
      new PolicyStatement({
        principals,
        actions: ['sns:Publish'],
        resources: [topic.topicArn],
        conditions: { ...fromThisAccount, ArnLike: { 'aws:SourceArn': alarms } },
      }),
    );
  }
}

export function createTopics(scope: Construct, notify: Settings['notify']): Topics {
  // CloudWatch cannot use the key that AWS manages for SNS.
  const key = new Key(scope, 'Key', {
    description: "Encrypts svcaudit's topics",
    enableKeyRotation: true,
    removalPolicy: RemovalPolicy.DESTROY,
  });
  const createTopic = (id: string, emails: readonly string[], topicName?: string): Topic => {
    const topic = new Topic(scope, id, { topicName, displayName: 'svcaudit', masterKey: key, enforceSSL: true });
    for (const email of new Set(emails)) topic.addSubscription(new EmailSubscription(email));
    return topic;
  };

  // An address that SES writes to is not subscribed to the reports, or it would get each one twice.
  const subscribersOf = (route?: NotifyRoute): string[] =>
    sesAddresses(notify, route).length > 0 ? [] : (route ?? notify).emails;
  const main = createTopic('Topic', subscribersOf());
  // CloudWatch cannot send through SES, so those addresses get the alarms from a topic that carries nothing else.
  const alarmsOnly = sesAddresses(notify).length > 0 ? createTopic('AlarmTopic', notify.emails) : undefined;
  const alarms = alarmsOnly ? [main, alarmsOnly] : [main];
  admitAlarms(alarms, key);
  const routes = Object.fromEntries(
    notify.routes.map((route) => [
      route.name,
      createTopic(`Route-${route.name}`, subscribersOf(route), routeTopic(main.topicName, route.name)),
    ]),
  );
  const reportTopics = [main, ...Object.values(routes)].map((topic) => topic.topicArn);
  return {
    main,
    routes,
    alarmsOnly,
    alarms,
    rights: [
      { actions: ['sns:Publish', LIST_SUBSCRIBERS], resources: reportTopics },
      { actions: [LIST_SUBSCRIBERS], resources: alarmsOnly ? [alarmsOnly.topicArn] : [] },
      {
        actions: USE_KEY,
        resources: [key.keyArn],
        wildcard: 'SNS asks a publisher for kms:GenerateDataKey* on its key.',
      },
    ],
  };
}
