import { InputError, plural, STDIN, type UncheckedFile } from '../../model';
import { Contents, type ContentsOptions, Tally } from './contents';
import { isForeign, isTemplate, mentionsCheckedKind } from './foreign';
import { MB } from './limits';
import { FileProblem, GET_YAML } from './problem';
import type { InputFile } from './sources';
import { readText } from './text';
import { textChunks } from './text/chunks';
import { kubectlFailure } from './text/lines';

export interface SourceOptions extends ContentsOptions {
  /** A named file may hold no object. */
  allowEmpty?: boolean;
  /** A malformed file that was found in a folder is set aside, and does not end the reading. */
  setsAsideMalformed?: boolean;
  onProgress?: (status: string) => void;
}

export interface SourcesRead {
  contents: Contents;
  otherFiles: Tally;
  emptyFiles: string[];
  unchecked: UncheckedFile[];
}

/** So much of a file's start is kept, to tell what the file is and to find the line of a field. */
const HEAD_SIZE = MB / 4;

const IS_TEMPLATE = 'it is a template. Render it, and scan the result';

export const firstMalformedOf = ({ unchecked }: SourcesRead): UncheckedFile | undefined =>
  unchecked.find(({ reason }) => reason !== IS_TEMPLATE);

type Held = 'objects' | 'other' | 'nothing' | UncheckedFile;

async function atFieldLine(problem: FileProblem, head: string): Promise<FileProblem> {
  const { place, field } = problem;
  if (!place || field === undefined) return problem;
  const { ObjectLines } = await import('./object-lines');
  const line = new ObjectLines(head).startingAt(place.line)?.lineOf({ path: field });
  return line === undefined ? problem : new FileProblem(problem.message, { line });
}

function setAside(source: InputFile, problem: FileProblem, head: string, options: SourceOptions): Held {
  const { file: path, found } = source;
  // Only a file that was seen whole is known to hold no kind that the rules read.
  const isBadSyntax = problem.message.startsWith('not valid ') && head.length < HEAD_SIZE;
  if (found && (isBadSyntax || isTemplate(head, problem.place?.line)) && !mentionsCheckedKind(head)) return 'other';
  if (found && isTemplate(head, problem.place?.line)) return { kind: 'file', path, reason: IS_TEMPLATE };
  if (found && options.setsAsideMalformed) return { kind: 'file', path, reason: problem.in(path) };
  throw new InputError(problem.in(path), { cause: problem });
}

async function readSource(source: InputFile, contents: Contents, options: SourceOptions): Promise<Held> {
  const countBefore = contents.count;
  const stream = source.open();
  let head = '';
  async function* chunks(): AsyncGenerator<string, void> {
    for await (const chunk of textChunks(stream)) {
      if (head.length < HEAD_SIZE) head += chunk;
      options.onProgress?.(`Reading ${source.file}, ${plural(contents.count, 'object')} so far`);
      yield chunk;
    }
  }
  try {
    await readText(chunks(), contents.sinkFor(source));
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    if (source.found && contents.count === countBefore && isForeign(head)) return 'other';
    return setAside(source, await atFieldLine(error, head), head, options);
  } finally {
    stream.destroy();
  }
  if (contents.count > countBefore) return 'objects';
  const failure = kubectlFailure(head);
  if (failure) throw new InputError(`${source.file}: holds no Kubernetes object, only ${failure}; collect it again`);
  const isEmpty = head.trim() === '';
  if (source.found) return isEmpty ? 'nothing' : 'other';
  if (options.allowEmpty) return 'objects';
  throw new InputError(`${source.file}: ${isEmpty ? 'is empty' : 'holds no Kubernetes object'}; ${GET_YAML}`);
}

/** Only a file that was found in a folder may be passed over or set aside. */
export async function readSources(sources: readonly InputFile[], options: SourceOptions): Promise<SourcesRead> {
  const contents = new Contents(options);
  const read: SourcesRead = { contents, otherFiles: new Tally(), emptyFiles: [], unchecked: [] };
  let halfRead: UncheckedFile | undefined;
  for (const source of sources) {
    const groupsBefore = contents.groups.length;
    const held = await readSource(source, contents, options);
    if (held === 'other') read.otherFiles.add(source.file);
    else if (held === 'nothing') read.emptyFiles.push(source.file);
    else if (held !== 'objects') {
      read.unchecked.push(held);
      if (contents.groups.length > groupsBefore) halfRead ??= held;
    }
  }
  if (!halfRead) return read;

  // Half of a file would show Services without their workloads, so the others are read again without it.
  if (sources.some(({ file }) => file === STDIN)) throw new InputError(`${halfRead.path}: ${halfRead.reason}`);
  const aside = new Set(read.unchecked.map(({ path }) => path));
  const rest = sources.filter(({ file }) => !aside.has(file));
  return { ...(await readSources(rest, options)), unchecked: read.unchecked };
}
