export const MB = 1024 * 1024;

/** Past one of these a file is refused. docs/files.md states them. */
export const LIMITS = {
  /** The text of one file, once unzipped. */
  fileSize: 2048 * MB,
  /** How many times its own size a gzip file may unzip to, past its first 4 MB. Blank lines reach 1,000. */
  unzipping: { ratio: 400, from: 4 * MB },
  /** Nothing but spaces and line breaks, in a row. */
  blank: 16 * MB,
  /** One object. An API server stores none over 1.5 MB, though YAML spells it longer. */
  objectSize: 16 * MB,
  /** A saved snapshot, which is read whole. */
  snapshotSize: 256 * MB,
  /** The YAML and JSON in a tar archive, which are held in memory. */
  archiveData: 512 * MB,
  /** Objects of the kinds that are kept, in all files together. */
  objects: 1_000_000,
  nesting: 200,
  /** What YAML aliases may add to one file. */
  aliasGrowth: 16 * MB,
} as const;
