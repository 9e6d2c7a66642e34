import { untilAborted } from './errors';

/** The most calls that one input has in flight. */
export const CALLS_AT_ONCE = 4;

/** Far more than any quota allows. It stops a list whose token never ends. */
const MOST_PAGES = 2000;

/** Every item of an SDK paginator. A page may be empty and still have a next one. */
export function allItems<Page, Item>(
  pages: AsyncIterable<Page>,
  itemsOf: (page: Page) => Item[] | undefined,
  signal?: AbortSignal,
): Promise<Item[]> {
  return untilAborted(signal, async () => {
    const items: Item[] = [];
    let count = 0;
    for await (const page of pages) {
      const found = itemsOf(page);
      // A proxy's empty 200 parses without complaint, and must not pass for an empty list.
      if (!found) throw new Error('the answer held no list');
      if (++count > MOST_PAGES) throw new Error(`the list had not ended after ${MOST_PAGES} pages`);
      items.push(...found);
    }
    return items;
  });
}
