// What the steps of a fan-out hand to each other, and what a run keeps for its retry, under work/<runId>/ in the store.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { decodeText } from '../model/decode';
import type { Store, StoredObject } from '../publish/store';
import { EXPIRING_PREFIXES } from '../settings/deployment';

const READ_PAUSES_MS = [100, 400];

const folder = (runId: string): string => `${EXPIRING_PREFIXES.work}${runId}`;

export const workKeys = {
  plan: (runId: string): string => `${folder(runId)}/plan.json`,
  items: (runId: string): string => `${folder(runId)}/items.json`,
  shared: (runId: string, sharingKey: string): string => `${folder(runId)}/${sharingKey}.json`,
  /** An id may hold any character, so it is hashed. */
  result: (runId: string, clusterId: string): string =>
    `${folder(runId)}/results/${createHash('sha256').update(clusterId).digest('hex')}.json`,
};

/** The SDK retries a request, but not a body that is cut after its headers. */
async function getWithRetries(store: Store, key: string): Promise<StoredObject | undefined> {
  for (const pause of READ_PAUSES_MS) {
    try {
      return await store.get(key);
    } catch {
      await sleep(pause);
    }
  }
  return store.get(key);
}

/** What an earlier step stored, if it did. */
export async function readWork<Value>(store: Store, key: string): Promise<Value | undefined> {
  const stored = await getWithRetries(store, key);
  try {
    return stored && (JSON.parse(decodeText(stored.body)) as Value);
  } catch {
    throw new Error(`${store.locate(key)} is damaged`);
  }
}

/** The first to write wins, so that a schedule event delivered twice makes one run. Says whether this one did. */
export const writeWorkOnce = (store: Store, key: string, value: unknown): Promise<boolean> =>
  store.putIf(key, JSON.stringify(value), undefined);
