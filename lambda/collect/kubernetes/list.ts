import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RawObject } from '../../inputs';
import { plural } from '../../model';
import type { ApiClient } from './client';
import { badResponse, hasStatus } from './failures';
import { MAX_OBJECTS, MAX_PAGES, MAX_RESTARTS } from './limits';
import { type ComingPage, type ListAddress, type PageRequester, pageRequester } from './page-requests';
import type { Page } from './protobuf';

export interface Listing<Item> extends ListAddress {
  /** What to keep of an object, if anything. */
  project: (raw: RawObject) => Item | undefined;
  onPage: (objects: number) => void;
}

async function listOnce<Item>(askFor: PageRequester, { project, onPage }: Listing<Item>): Promise<Item[]> {
  const items: Item[] = [];
  const tokens = new Set<string>();
  let objects = 0;
  let coming: ComingPage | undefined = askFor();
  while (coming) {
    // The server fetches the next page while it still encodes and sends this one, which takes about as long.
    const guess: string | undefined = await coming.nextToken;
    const guessed: ComingPage | undefined = guess === undefined ? undefined : askFor(guess);
    const { next, objects: raws }: Page = await coming.page;
    coming = undefined;
    if (next !== undefined) {
      if (tokens.has(next)) throw badResponse('the list never ends: the server repeats its continue token');
      if (tokens.add(next).size >= MAX_PAGES) {
        throw badResponse(`the list did not end within ${plural(MAX_PAGES, 'page')}`);
      }
      // A page that had to be asked for again may end elsewhere than its first try did.
      coming = next === guess ? guessed : askFor(next);
      // Let the request go out before this page is decoded.
      await nextTurn();
    }
    const before = objects;
    for (const raw of raws) {
      if (++objects > MAX_OBJECTS) throw badResponse(`the list did not end within ${plural(MAX_OBJECTS, 'object')}`);
      const item = project(raw);
      if (item !== undefined) items.push(item);
    }
    onPage(objects - before);
  }
  return items;
}

/** A whole list as of one moment, projected page by page. It throws rather than give a part. */
export async function listAll<Item>(client: ApiClient, listing: Listing<Item>): Promise<Item[]> {
  const askFor = pageRequester(client, listing);
  for (let restarts = 0; ; restarts++) {
    try {
      return await listOnce(askFor, listing);
    } catch (error) {
      // The 410 offers a token to go on with, but from another moment, so that objects could be missed.
      if (!hasStatus(error, 410) || restarts === MAX_RESTARTS) throw error;
    }
  }
}
