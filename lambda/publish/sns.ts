import {
  type MessageAttributeValue,
  paginateListSubscriptionsByTopic,
  PublishCommand,
  type SNSClient,
} from '@aws-sdk/client-sns';
import { awsCause, explainAwsError } from '../aws/errors';
import { allItems } from '../aws/paging';
import { routeTopic } from '../settings/deployment';
import type { Notifier } from './notify';
import { type Clock, createPacer } from './pace';
import type { Subscriber, Topics } from './subscribers';

/** SNS suspends an address that is sent more than ten messages a second. */
const EMAIL_INTERVAL_MS = 125;
/** The time for listing the subscribers of all topics, which must not hold up the report for long. */
const LISTING_MS = 20_000;
/** Topics whose subscribers are unknown are paced as if they shared one address. */
const UNKNOWN_ADDRESSES = ['unknown'];

const attribute = (value: string | number): MessageAttributeValue => ({
  DataType: typeof value === 'number' ? 'Number' : 'String',
  StringValue: String(value),
});

/** Lists each topic once. After a failure it asks no more, since the other topics would most likely fail alike. */
function subscriberLister(client: SNSClient): Topics['confirmedSubscribers'] {
  const known = new Map<string, Subscriber[]>();
  let deadline: AbortSignal | undefined;
  let failure: Error | undefined;
  return async (TopicArn) => {
    const listed = known.get(TopicArn);
    if (listed) return listed;
    if (failure) throw failure;
    deadline ??= AbortSignal.timeout(LISTING_MS);
    try {
      const pages = paginateListSubscriptionsByTopic({ client }, { TopicArn }, { abortSignal: deadline });
      const subscribers = (await allItems(pages, (page) => page.Subscriptions, deadline))
        // The others have "PendingConfirmation" or "Deleted" in place of an ARN.
        .filter(({ SubscriptionArn }) => SubscriptionArn?.startsWith('arn:'))
        .map(({ Protocol, Endpoint }) => (Protocol?.startsWith('email') ? { email: Endpoint?.toLowerCase() } : {}));
      known.set(TopicArn, subscribers);
      return subscribers;
    } catch (cause) {
      const action = 'sns:ListSubscriptionsByTopic';
      failure = new Error(explainAwsError(action, cause, `Allow ${action} on ${TopicArn}.`), { cause });
      throw failure;
    }
  };
}

/** Serves one run. The client itself retries after throttling, server errors and lost connections. */
export function snsNotifier(
  client: SNSClient,
  mainArn: string,
  { alarmsArn, clock }: { alarmsArn?: string; clock?: Clock } = {},
): Notifier {
  const confirmedSubscribers = subscriberLister(client);
  const awaitTurn = createPacer(EMAIL_INTERVAL_MS, clock);
  const addressesOf = (topicArn: string): Promise<string[]> =>
    confirmedSubscribers(topicArn).then(
      (subscribers) => subscribers.flatMap(({ email }) => email ?? []),
      () => UNKNOWN_ADDRESSES,
    );
  return {
    topics: { mainArn, alarmsArn, confirmedSubscribers },
    async send({ route, subject, body, attributes }) {
      const TopicArn = route === undefined ? mainArn : routeTopic(mainArn, route);
      const MessageAttributes = Object.fromEntries(
        Object.entries(attributes).map(([name, value]) => [name, attribute(value)]),
      );
      await awaitTurn(await addressesOf(TopicArn));
      try {
        const { MessageId } = await client.send(
          new PublishCommand({ TopicArn, Subject: subject, Message: body, MessageAttributes }),
        );
        if (!MessageId) throw new Error('the answer did not come from SNS');
      } catch (cause) {
        throw new Error(`Could not notify ${TopicArn}: ${awsCause('sns:Publish', cause)}`, { cause });
      }
    },
  };
}
