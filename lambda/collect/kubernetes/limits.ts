// Every bound on reading a cluster. docs/performance.md states them.

export const MEGABYTE = 1024 * 1024;

/** Each page costs the server a fixed amount of work, so pages of small objects grow, towards PAGE_BYTES inflated. */
export const FIRST_PAGE_SIZE = 500;
export const LARGEST_PAGE_SIZE = 2000;
export const PAGE_BYTES = 8 * MEGABYTE;
/** The first bytes of a page, gzipped or not, which hold the token for the next one. */
export const START_BYTES = 2048;
/** Of one answer, both on the wire and inflated. */
export const MAX_BODY_BYTES = 64 * MEGABYTE;
/** In one list. */
export const MAX_PAGES = 2000;
export const MAX_OBJECTS = 500_000;
/** How often a list starts over because its continue token expired. */
export const MAX_RESTARTS = 2;
/** It also bounds the requests in flight, of which a list may have two. */
export const LISTS_AT_ONCE = 4;
/**
 * Of the pages after a list's first. Priority and fairness charges any such page about a sixth of the seats of the
 * auditor's priority level, so it is their number and not their size that leaves room for other clients.
 */
export const LATER_PAGES_AT_ONCE = 2;

/** For one request, the first included. */
export const MAX_ATTEMPTS = 5;
export const FIRST_BACKOFF_MS = 200;
export const MAX_RETRY_AFTER_MS = 30_000;

/** To connect and shake hands. */
export const CONNECT_TIMEOUT_MS = 15_000;
/** An API server gives up on a request by itself after a minute. */
export const SILENCE_TIMEOUT_MS = 65_000;
