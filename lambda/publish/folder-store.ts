import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { describeFileError } from '../model';
import type { Store, StoredObject } from './store';

const UNFINISHED = /\.(tmp|lock)$/;
// Together longer than the ten seconds after which a dead process's lock counts as stale.
const LOCK_RETRIES = { retries: 60, minTimeout: 20, maxTimeout: 500, randomize: true };

function undefinedIfMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  return undefined;
}

async function read(path: string): Promise<StoredObject | undefined> {
  const body = await readFile(path).catch(undefinedIfMissing);
  return body && { body, version: createHash('sha256').update(body).digest('hex') };
}

async function write(path: string, body: Uint8Array | string): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, body, { flag: 'wx', flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

async function writeIf(path: string, body: Uint8Array | string, version: string | undefined): Promise<boolean> {
  // Loaded late, since it hooks the process's signals.
  const { default: lockfile } = await import('proper-lockfile');
  const release = await lockfile.lock(path, { realpath: false, retries: LOCK_RETRIES });
  try {
    if ((await read(path))?.version !== version) return false;
    await write(path, body);
    return true;
  } finally {
    await release();
  }
}

/** As in S3, a folder is there only if it holds something. A full disk leaves empty ones behind. */
async function list(path: string): Promise<string[]> {
  const names: string[] = [];
  for (const entry of (await readdir(path, { withFileTypes: true }).catch(undefinedIfMissing)) ?? []) {
    if (UNFINISHED.test(entry.name)) continue;
    if (!entry.isDirectory() || (await list(join(path, entry.name))).length > 0) names.push(entry.name);
  }
  return names.sort();
}

export function folderStore(folder: string): Store {
  const locate = (key: string): string => join(resolve(folder), key);

  async function attempt<Result>(
    verb: 'read' | 'write',
    key: string,
    work: (path: string) => Promise<Result>,
  ): Promise<Result> {
    const path = locate(key);
    try {
      if (verb === 'write') await mkdir(dirname(path), { recursive: true });
      return await work(path);
    } catch (cause) {
      throw new Error(`Could not ${verb} ${path}: ${describeFileError(cause)}`, { cause });
    }
  }

  return {
    locate,
    get: (key) => attempt('read', key, read),
    put: (key, body) => attempt('write', key, (path) => write(path, body)),
    putIf: (key, body, version) => attempt('write', key, (path) => writeIf(path, body, version)),
    list: (key) => attempt('read', key, list),
  };
}
