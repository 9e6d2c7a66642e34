import { decodeChunks } from '../../../model/decode';
import { type Bytes, problemOf, unzipped, withinSizeLimit } from '../bytes';
import { LIMITS, MB } from '../limits';
import { FileProblem } from '../problem';

const isArchive = (head: Buffer): boolean =>
  head.toString('latin1', 0, 4) === 'PK\x03\x04' || head.toString('latin1', 257, 262) === 'ustar';

/**
 * A file's text in chunks: unzipped, decoded, without byte-order marks, with \n for every line ending, and with plain
 * spaces for the non-breaking ones that a paste from a browser has.
 */
export async function* textChunks(bytes: Bytes): AsyncGenerator<string, void> {
  try {
    const [head, whole] = await unzipped(bytes);
    if (isArchive(head)) throw new FileProblem('is an archive; unpack it and give the folder');
    let afterReturn = false;
    let blank = 0;
    for await (const text of decodeChunks(head, withinSizeLimit(whole))) {
      if (text === '') continue;
      blank = /\S/.test(text) ? 0 : blank + text.length;
      if (blank > LIMITS.blank)
        throw new FileProblem(`has over the limit of ${LIMITS.blank / MB} MB of blank lines in a row`);
      const fresh = afterReturn && text.startsWith('\n') ? text.slice(1) : text;
      afterReturn = text.endsWith('\r');
      yield fresh.replace(/\r\n?/g, '\n').replaceAll('\ufeff', '').replaceAll('\u00a0', ' ');
    }
  } catch (error) {
    throw problemOf(error);
  }
}
