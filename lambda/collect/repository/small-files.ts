import { readFile, stat } from 'node:fs/promises';
import { decodeText } from '../../model/decode';
import { MB } from '../files/limits';

const LARGEST = 2 * MB;

/** The text of a file that people write. Undefined if it is missing, large, not text, or a device or a pipe. */
export async function readSmallFile(file: string): Promise<string | undefined> {
  try {
    const status = await stat(file);
    return status.isFile() && status.size <= LARGEST ? decodeText(await readFile(file)) : undefined;
  } catch {
    return undefined;
  }
}
