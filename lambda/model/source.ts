/** Stands for the file of what came through a pipe. */
export const STDIN = 'standard input';

export interface SourceLocation {
  file: string;
  line?: number;
}

/** A field of an object. */
export interface FieldRef {
  /** A JSON pointer, such as /spec/ports/0/targetPort. */
  path: string;
  /** Narrows it to the first value below that has this text. */
  holding?: string;
}
