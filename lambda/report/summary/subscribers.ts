// The warnings about topics that reach nobody, or not everybody.
import { listOf, type SubscriberCheck, unique } from '../../model';

type LackingTopic = SubscriberCheck['lacking'][number];

const MOST_NAMED = 5;

const subscribeCommand = ({ topic, unconfirmed: [address = 'ADDRESS'] }: LackingTopic): string =>
  `aws sns subscribe --region ${topic.split(':')[3] ?? ''} --topic-arn ${topic} --protocol email --notification-endpoint ${address}`;

function remedy(first: LackingTopic): string {
  const lead =
    first.unconfirmed.length > 0
      ? 'Confirm the email "AWS Notification - Subscription Confirmation". If it is over two days old or someone unsubscribed, ask for another'
      : 'Add an address to emails in the settings and deploy again, or subscribe one';
  return `${lead}: ${subscribeCommand(first)}`;
}

/** One warning for all the topics of a kind, with the remedy for the first. */
function warning(topics: readonly LackingTopic[], describe: (names: string, count: number) => string): string[] {
  const [first] = topics;
  if (!first) return [];
  const names = topics.map(({ topic }) => topic.slice(topic.lastIndexOf(':') + 1));
  return [`${describe(listOf(names, MOST_NAMED), topics.length)} ${remedy(first)}`];
}

const withoutSubscriber = ({ lacking }: SubscriberCheck, kind: LackingTopic['carries']): LackingTopic[] =>
  lacking.filter(({ carries, confirmed }) => carries === kind && confirmed === 0);

/** What only the main topic's readers need to know. The routes are spared these. */
export function operatorWarnings(check: SubscriberCheck): string[] {
  const partlyHeard = check.lacking.filter(({ confirmed }) => confirmed > 0);
  const addresses = listOf(unique(partlyHeard.flatMap(({ unconfirmed }) => unconfirmed)), MOST_NAMED);
  return [
    ...warning(
      withoutSubscriber(check, 'alarms'),
      (name) => `The topic ${name} has no confirmed subscriber, so no alarm is emailed.`,
    ),
    ...warning(withoutSubscriber(check, 'route'), (names, count) =>
      count === 1
        ? `The topic ${names} has no confirmed subscriber, so its route reaches nobody.`
        : `The topics ${names} have no confirmed subscriber, so their routes reach nobody.`,
    ),
    ...warning(
      partlyHeard,
      (names) => `No email from ${names} reaches ${addresses}, for lack of a confirmed subscription.`,
    ),
    ...(check.error === undefined ? [] : [`Could not check who gets the topics' messages. ${check.error}`]),
  ];
}

/** If the main topic reaches nobody, the routes are told too, since they may be the only ones to hear of it. */
export const subscriberWarnings = (check: SubscriberCheck): string[] => [
  ...warning(
    withoutSubscriber(check, 'reports'),
    (name) => `The main topic ${name} has no confirmed subscriber, so the fleet's report reaches nobody.`,
  ),
  ...operatorWarnings(check),
];
