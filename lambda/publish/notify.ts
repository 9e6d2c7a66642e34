import { messageOf } from '../model';
import { jsonOf } from '../report/formats/json';
import type { Message } from '../report/messages';
import { receiptKey } from './keys';
import type { Store } from './store';
import type { Topics } from './subscribers';

export interface Notifier {
  /** Where the messages go, if it can be asked who gets them. */
  topics?: Topics;
  send(message: Message): Promise<void>;
}

/**
 * Sends each message that has no receipt yet, and returns the routes of those it sent ("main" for the main topic).
 * The receipt follows the message, so a crash between them repeats it. One topic that fails holds up no other.
 * Its own later parts wait for the retry, so that they go out in order.
 */
export async function notifyOnce(
  runId: string,
  messages: Iterable<Message> | AsyncIterable<Message>,
  notifier: Notifier,
  store?: Store,
): Promise<string[]> {
  const sent = new Set<string>();
  const failures = new Map<string | undefined, unknown>();
  for await (const message of messages) {
    if (failures.has(message.route)) continue;
    const key = receiptKey(runId, message.route, message.part);
    try {
      if (await store?.get(key)) continue;
      await notifier.send(message);
      sent.add(message.route ?? 'main');
      await store?.put(key, `${jsonOf(message, 2)}\n`);
    } catch (error) {
      failures.set(message.route, error);
    }
  }
  const errors = [...failures.values()];
  if (errors.length > 0) throw new AggregateError(errors, errors.map(messageOf).join('; '));
  return [...sent];
}
