// For inputs that take a call for each of many objects, where one that fails must not cost the others.
import pLimit from 'p-limit';
import { awsCause, errorName, httpStatusOf, troubleOf } from '../../aws/errors';
import { CALLS_AT_ONCE } from '../../aws/paging';

/** The SDK has retried each of these already, so after so many in a row AWS is left alone. */
const MOST_FAILURES_IN_A_ROW = 8;

/** Leaves out the error's message, which may quote the answer and differs from object to object. */
function reasonFor(action: string, error: unknown): string {
  const name = errorName(error);
  const bare = Object.assign(new Error(name), { name, $metadata: { httpStatusCode: httpStatusOf(error) } });
  const cause = troubleOf(error) === 'network' ? `AWS did not answer ${action}` : awsCause(action, bare);
  return troubleOf(error) === 'aborted' ? `the time ran out during ${action}; raise the timeout setting` : cause;
}

/** An item for each subject: what `read` gives, or else what `unread` makes of the reason. A role that may read none throws. */
export async function readEach<Subject, Item>(
  action: string,
  subjects: readonly Subject[],
  read: (subject: Subject) => Promise<Item>,
  unread: (subject: Subject, reason: string) => Item,
): Promise<Item[]> {
  const progress = { successes: 0, failuresInARow: 0 };
  let lastError: unknown;
  const lacksRight = (): boolean => progress.successes === 0 && troubleOf(lastError) === 'refused';
  const items = await pLimit(CALLS_AT_ONCE).map(subjects, async (subject) => {
    if (progress.failuresInARow < MOST_FAILURES_IN_A_ROW) {
      try {
        const item = await read(subject);
        Object.assign(progress, { successes: progress.successes + 1, failuresInARow: 0 });
        return item;
      } catch (error) {
        lastError = error;
        progress.failuresInARow++;
      }
    }
    return unread(subject, reasonFor(action, lastError));
  });
  if (lacksRight()) throw lastError;
  return items;
}
