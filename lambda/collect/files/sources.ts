import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, normalize, relative, sep } from 'node:path';
import { Readable } from 'node:stream';
import picomatch from 'picomatch';
import { describeFileError, InputError, STDIN } from '../../model';
import { LIMITS, MB } from './limits';

const DATA_FILE = /\.(ya?ml|json|jsonl|ndjson)(\.gz)?$/i;
const TAR_FILE = /\.(tar|tar\.gz|tgz)$/i;

const isLeftOut = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

export interface InputFile {
  file: string;
  /** It was found in a folder, so it may have nothing to do with Kubernetes. */
  found: boolean;
  open(): Readable;
}

interface FoundFiles {
  sources: InputFile[];
  /** Files in folders that are not named as YAML or JSON. */
  others: string[];
  /** The files and folders that a glob left out. */
  excluded: string[];
}

function about<Result>(path: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    throw new InputError(`${path}: ${describeFileError(error)}`);
  });
}

/** A glob matches a path as it is printed or from a folder that was named. One without a slash matches a name at any depth. */
function excluder(globs: readonly string[], roots: readonly string[]): (path: string) => boolean {
  const matchers = globs.map((glob) => {
    const pattern = glob.replace(/(?<=.)\/+$/, '');
    if (pattern === '') throw new InputError('--exclude: the glob is empty');
    const matches = picomatch(pattern, { dot: true, nonegate: true, windows: sep === '\\' });
    return (path: string): boolean =>
      pattern.includes('/')
        ? [normalize(path), ...roots.map((root) => relative(root, path))].some((name) => matches(name))
        : matches(basename(path));
  });
  return (path) => matchers.some((matches) => matches(path));
}

/** The files that these arguments name, in a fixed order. */
export async function findSources(
  paths: readonly string[],
  stdin: Readable,
  exclude: readonly string[] = [],
): Promise<FoundFiles> {
  const result: FoundFiles = { sources: [], others: [], excluded: [] };
  const isExcluded = excluder(exclude, paths);
  const visited = new Set<string>();

  async function visit(path: string, found: boolean): Promise<void> {
    if (isExcluded(path)) return void result.excluded.push(path);
    const named = !found || DATA_FILE.test(path);
    // A dangling link matters only if it is named as data.
    const status = named ? await about(path, stat(path)) : await stat(path).catch(() => undefined);
    if (status?.isDirectory()) return visitFolder(path);
    if (!found && TAR_FILE.test(path)) return visitArchive(path);
    if (!status || !named || (found && !status.isFile())) {
      result.others.push(path);
    } else if (status.size > LIMITS.fileSize) {
      throw new InputError(`${path}: is over the limit of ${LIMITS.fileSize / MB} MB for one file`);
    } else {
      result.sources.push({ file: path, found, open: () => createReadStream(path) });
    }
  }

  async function visitFolder(path: string): Promise<void> {
    const real = await about(path, realpath(path));
    if (visited.has(real)) return;
    visited.add(real);
    for (const name of (await about(path, readdir(path))).sort()) {
      if (!isLeftOut(name)) await visit(join(path, name), true);
    }
  }

  /** Its files count as those of a folder of its name. */
  async function visitArchive(path: string): Promise<void> {
    const { readArchive } = await import('./archives');
    const entries = await readArchive(path, (name) => DATA_FILE.test(name));
    for (const name of [...entries.keys()].sort()) {
      const steps = name.split('/').filter((step) => step !== '' && step !== '.');
      const [file, bytes] = [join(path, ...steps), entries.get(name)];
      const excluded = steps.map((_, depth) => join(path, ...steps.slice(0, depth + 1))).some(isExcluded);
      if (steps.some(isLeftOut)) continue;
      if (excluded) result.excluded.push(file);
      else if (bytes) result.sources.push({ file, found: true, open: () => Readable.from([bytes]) });
      else result.others.push(file);
    }
  }

  for (const path of new Set(paths)) {
    if (path === '-') result.sources.push({ file: STDIN, found: false, open: () => stdin });
    else await visit(path, false);
  }
  return result;
}
