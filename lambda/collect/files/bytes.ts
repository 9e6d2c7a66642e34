import { pipeline, Readable } from 'node:stream';
import { createGunzip, type Gunzip } from 'node:zlib';
import { describeFileError } from '../../model';
import { LIMITS, MB } from './limits';
import { FileProblem } from './problem';

export type Bytes = AsyncIterable<Buffer | string>;

/** Enough to reach the mark of a tar archive. */
const HEAD_SIZE = 512;

/** The first bytes of a stream, and the whole stream again. */
async function withHead(bytes: Bytes): Promise<[Buffer, AsyncIterable<Buffer>]> {
  const iterator = bytes[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_SIZE) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, Buffer.from(next.value)]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield head;
    for await (const chunk of { [Symbol.asyncIterator]: () => iterator }) {
      yield typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    }
  }
  return [head, whole()];
}

async function* withinRatio(gunzip: Gunzip): AsyncGenerator<Buffer> {
  const { ratio, from } = LIMITS.unzipping;
  let size = 0;
  for await (const chunk of gunzip as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > from && size > gunzip.bytesWritten * ratio)
      throw new FileProblem(`unzips to over the limit of ${ratio} times its size; if it is a dump, unzip it first`);
    yield chunk;
  }
}

/** The first bytes of a file, and all of them, unzipped if need be. */
export async function unzipped(bytes: Bytes): Promise<[Buffer, AsyncIterable<Buffer>]> {
  const [head, whole] = await withHead(bytes);
  if (head[0] !== 0x1f || head[1] !== 0x8b) return [head, whole];
  // An error reaches the reader through the last stream, so the callback has nothing to do.
  return withHead(withinRatio(pipeline(Readable.from(whole), createGunzip({ chunkSize: 65_536 }), () => undefined)));
}

export async function* withinSizeLimit(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.fileSize) throw new FileProblem(`is over the limit of ${LIMITS.fileSize / MB} MB for one file`);
    yield chunk;
  }
}

export function problemOf(error: unknown): FileProblem {
  if (error instanceof FileProblem) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  if (code === 'Z_BUF_ERROR') return new FileProblem('the gzip data is cut short; copy the file again');
  return new FileProblem(code.startsWith('Z_') ? 'the gzip data is damaged' : describeFileError(error));
}
