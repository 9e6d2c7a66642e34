export interface TextPosition {
  line: number;
  column?: number;
}

/**
 * What is wrong with the file that is being read, whose name the catcher adds.
 * It never quotes the file's text, which may hold a secret.
 */
export class FileProblem extends Error {
  override name = 'FileProblem';

  constructor(
    message: string,
    readonly place?: TextPosition,
    /** A JSON pointer to the field that is wrong, in the object that starts at that place. */
    readonly field?: string,
  ) {
    super(message);
  }

  in(file: string): string {
    return `${[file, this.place?.line, this.place?.column].filter(Boolean).join(':')}: ${this.message}`;
  }
}

export const GET_YAML = 'run kubectl get with -o yaml or -o json';
