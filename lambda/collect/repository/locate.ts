import type { KubeObject } from '../../inputs';
import type { FieldRef, SourceLocation } from '../../model';
import type { ObjectLines } from '../files/object-lines';
import { readSmallFile } from './small-files';

/** What one chart or kustomization was made from. */
export interface MadeFrom {
  isChart?: boolean;
  /** The files that may patch its objects, the outermost first. */
  patches?: readonly string[];
}

export interface Located {
  source?: SourceLocation;
  fieldSource?: SourceLocation;
}

/** A template is no YAML, but a key that it has only once is the field. */
function lineInTemplate(text: string, { path, holding }: FieldRef): number | undefined {
  const key = path.split('/').findLast((step) => !/^\d+$/.test(step)) ?? '';
  const lines = text.split('\n');
  const onlyLine = (holds: (line: string) => boolean): number | undefined => {
    const at = lines.findIndex(holds);
    return at >= 0 && at === lines.findLastIndex(holds) ? at + 1 : undefined;
  };
  const hasKey = (line: string): boolean => line.replace(/^[\s-]*/, '').startsWith(`${key}:`);
  return (holding === undefined ? undefined : onlyLine((line) => line.includes(holding))) ?? onlyLine(hasKey);
}

/** Finds where an object and one of its fields were written. It parses each file once. */
export class Locator {
  private readonly parsed = new Map<string, ObjectLines>();

  async locate(object: KubeObject, field: FieldRef | undefined, { isChart, patches }: MadeFrom): Promise<Located> {
    const { source } = object;
    if (!source) return {};
    const at = (file: string, line?: number): SourceLocation | undefined => (line ? { file, line } : undefined);
    if (isChart) {
      const line = field && lineInTemplate((await readSmallFile(source.file)) ?? '', field);
      return { source, fieldSource: at(source.file, line) };
    }
    // Without a line or a kustomization, the file is only what a comment in a pipe named.
    if (source.line === undefined ? !patches : !field) return { source };

    const lines = await this.linesOf(source.file);
    const written = source.line === undefined ? lines.originalOf(object) : lines.startingAt(source.line);
    const located = { source: at(source.file, written?.line) ?? source };
    if (!field) return located;
    for (const file of patches ?? []) {
      const patch = (await this.linesOf(file)).originalOf(object);
      const line =
        patch?.name === written?.name || patch?.name === object.name ? patch?.lineOf(field, true) : undefined;
      if (line) return { ...located, fieldSource: { file, line } };
    }
    return { ...located, fieldSource: at(source.file, written?.lineOf(field)) };
  }

  private async linesOf(file: string): Promise<ObjectLines> {
    const { ObjectLines } = await import('../files/object-lines');
    const lines = this.parsed.get(file) ?? new ObjectLines((await readSmallFile(file)) ?? '');
    this.parsed.set(file, lines);
    return lines;
  }
}
