// Whether anyone gets what the topics carry. SNS accepts a message just the same when nobody does.
import { messageOf, type Report, type SubscriberCheck, unique } from '../model';
import { subscriberWarnings } from '../report/summary/subscribers';
import type { Settings } from '../settings';
import { routeTopic } from '../settings/deployment';
import { sesAddresses } from '../settings/notify';

export interface Subscriber {
  /** In lower case. A queue, a function or a chat channel has none. */
  email?: string;
}

export interface Topics {
  mainArn: string;
  /** With SES, a deployment sends the alarms to the main addresses through this one. */
  alarmsArn?: string;
  confirmedSubscribers(topicArn: string): Promise<Subscriber[]>;
}

type Expectation = Pick<SubscriberCheck['lacking'][number], 'topic' | 'carries'> & { addresses: string[] };

/** A topic whose addresses SES writes to needs no subscriber. */
function expectations({ mainArn, alarmsArn }: Topics, notify: Settings['notify']): Expectation[] {
  const ofReports = [undefined, ...notify.routes]
    .filter((route) => sesAddresses(notify, route).length === 0)
    .map((route): Expectation => {
      const addresses = unique((route ?? notify).emails);
      return route
        ? { topic: routeTopic(mainArn, route.name), carries: 'route', addresses }
        : { topic: mainArn, carries: 'reports', addresses };
    });
  if (alarmsArn === undefined) return ofReports;
  return [{ topic: alarmsArn, carries: 'alarms', addresses: unique(notify.emails) }, ...ofReports];
}

/** It never fails, since the right to list is newer than the right to publish. It goes in turn, as SNS limits the rate. */
export async function checkSubscribers(
  topics: Topics | undefined,
  notify: Settings['notify'],
): Promise<SubscriberCheck | undefined> {
  if (!topics) return undefined;
  const lacking: SubscriberCheck['lacking'] = [];
  try {
    for (const { addresses, ...topic } of expectations(topics, notify)) {
      const subscribers = await topics.confirmedSubscribers(topic.topic);
      const confirmed = new Set(subscribers.map(({ email }) => email));
      const unconfirmed = addresses.filter((address) => !confirmed.has(address.toLowerCase()));
      if (subscribers.length === 0 || unconfirmed.length > 0)
        lacking.push({ ...topic, confirmed: subscribers.length, unconfirmed });
    }
    return { lacking };
  } catch (error) {
    return { lacking, error: messageOf(error) };
  }
}

/** The warnings last until someone subscribes, so they are no reason to send a message `on-change`. */
export function withSubscribers(report: Report, subscribers: SubscriberCheck | undefined): Report {
  if (!subscribers) return report;
  const added = subscriberWarnings(subscribers);
  return {
    ...report,
    subscribers,
    warnings: [...added, ...report.warnings],
    ...(added.length > 0 && { standingWarnings: [...added, ...(report.standingWarnings ?? [])] }),
  };
}
