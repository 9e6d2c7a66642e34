import pLimit from 'p-limit';
import { type ResourceInput, RESOURCES } from '../../inputs';
import { ClusterError, memoize } from '../../model';
import type { ApiClient } from './client';
import { FIRST_PAGE_SIZE, LARGEST_PAGE_SIZE, LATER_PAGES_AT_ONCE, PAGE_BYTES } from './limits';
import { pageFormat } from './page';
import { type Page, tokenAtStart } from './protobuf';

export interface ListAddress {
  input: ResourceInput;
  path: string;
  ownerKeys?: readonly string[];
}

/** Nobody need await it: a list that fails, or guessed a wrong token, leaves it behind. */
export interface ComingPage {
  page: Promise<Page>;
  /** What the page's first bytes give as the next token. It is undefined if the page ends or fails before they do. */
  nextToken: Promise<string | undefined>;
}

export type PageRequester = (token?: string) => ComingPage;

const laterPagesOf = memoize<ApiClient, ReturnType<typeof pLimit>>(() => pLimit(LATER_PAGES_AT_ONCE));

/** Each page is sized by the last that came. After one that was too large, this one and all later ones are smaller. */
export function pageRequester(client: ApiClient, { input, path, ownerKeys }: ListAddress): PageRequester {
  const { labelSelector, fieldSelector } = RESOURCES[input];
  const { accept, parse } = pageFormat(input, ownerKeys);
  let fitting = FIRST_PAGE_SIZE;
  let largest = LARGEST_PAGE_SIZE;

  async function read(token?: string, peek?: (start: Buffer) => void): Promise<Page> {
    for (;;) {
      const limit = Math.min(fitting, largest);
      const query = new URLSearchParams({
        limit: String(limit),
        ...(labelSelector && { labelSelector }),
        ...(fieldSelector && { fieldSelector }),
        ...(token && { continue: token }),
      });
      const parseAndMeasure = (body: Buffer): Page => {
        const page = parse(body);
        fitting = Math.max(FIRST_PAGE_SIZE, Math.floor((limit * PAGE_BYTES) / body.length));
        return page;
      };
      try {
        return await client.get(`${path}?${query.toString()}`, accept, parseAndMeasure, peek);
      } catch (error) {
        if (!(error instanceof ClusterError && error.kind === 'too-large' && limit > 1)) throw error;
        largest = Math.min(largest, Math.ceil(limit / 4));
      }
    }
  }

  return (token) => {
    let announce: (token?: string) => void = () => undefined;
    const nextToken = new Promise<string | undefined>((resolve) => (announce = resolve));
    // The first page is awaited whole, since it tells how large the second may be.
    const page =
      token === undefined ? read() : laterPagesOf(client)(read, token, (start) => announce(tokenAtStart(start)));
    const settle = (): void => announce();
    page.then(settle, settle);
    return { page, nextToken };
  };
}
