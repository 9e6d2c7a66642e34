// A support bundle comes as a tar archive. It is read in memory, so no name in it can touch the disk.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { extract } from 'tar-stream';
import { InputError } from '../../model';
import { problemOf, unzipped, withinSizeLimit } from './bytes';
import { LIMITS, MB } from './limits';
import { FileProblem } from './problem';

/** Helm and Kustomize need these on disk, and their files mislead when read as they are. */
const NEEDS_RENDERING = /(^|\/)(Chart\.yaml|kustomization\.ya?ml|Kustomization)$/;

/** The names of an archive's files, each with its bytes if it is wanted. */
export async function readArchive(
  path: string,
  isWanted: (name: string) => boolean,
): Promise<Map<string, Buffer | undefined>> {
  const files = new Map<string, Buffer | undefined>();
  const entries = extract();
  async function keepFiles(): Promise<void> {
    let kept = 0;
    for await (const entry of entries) {
      const { name, type, size } = entry.header;
      if (NEEDS_RENDERING.test(name))
        throw new FileProblem('holds a chart or a kustomization; unpack it and give the folder');
      const keeps = type === 'file' && isWanted(name);
      kept += keeps ? size : 0;
      if (kept > LIMITS.archiveData)
        throw new FileProblem(
          `has over the limit of ${LIMITS.archiveData / MB} MB of YAML and JSON; unpack it and give the folder`,
        );
      if (type === 'file') files.set(name, keeps ? await buffer(entry as AsyncIterable<Buffer>) : undefined);
      entry.resume();
    }
  }
  try {
    const [, bytes] = await unzipped(createReadStream(path));
    await Promise.all([keepFiles(), pipeline(withinSizeLimit(bytes), entries as unknown as NodeJS.WritableStream)]);
  } catch (error) {
    const isOfTar = !(error instanceof FileProblem) && (error as NodeJS.ErrnoException).code === undefined;
    const problem = isOfTar ? new FileProblem('is not a whole tar archive; copy the file again') : problemOf(error);
    throw new InputError(problem.in(path), { cause: error });
  }
  return files;
}
