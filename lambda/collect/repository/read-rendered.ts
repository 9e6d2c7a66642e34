import { Readable } from 'node:stream';
import type { Snapshot } from '../../inputs/snapshot';
import { InputError, STDIN } from '../../model';
import { type FileOptions, snapshotOf } from '../files';
import { FileProblem } from '../files/problem';
import { readSources } from '../files/read-sources';
import type { InputFile } from '../files/sources';
import type { Fields } from '../files/text/document';
import { RenderError } from './programs';

export interface Rendered {
  output: Buffer;
  /** The file that an object came from. `template` is what Helm's comment says. */
  fileOf: (fields: Fields, template: string | undefined) => string;
}

/** Undefined if it holds nothing that a rule reads. */
export async function readRendered({ output, fileOf }: Rendered, options: FileOptions): Promise<Snapshot | undefined> {
  let lastFile = '';
  const source: InputFile = { file: STDIN, found: false, open: () => Readable.from([output]) };
  try {
    const { contents } = await readSources([source], {
      ownerKeys: options.ownerKeys,
      namespace: options.namespace,
      allowEmpty: true,
      areManifests: true,
      fileOf: (fields, template) => (lastFile = fileOf(fields, template)),
    });
    return snapshotOf([lastFile], contents, options.now());
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A line of the output would mean nothing to the reader.
    throw new RenderError(error.cause instanceof FileProblem ? `${lastFile}: ${error.cause.message}` : error.message);
  }
}
