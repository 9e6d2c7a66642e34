// Finds a field's line by parsing a file again, which is done only for the few objects that have a fault.
import { isMap, isScalar, isSeq, LineCounter, type Node, parseAllDocuments, visit, type YAMLMap } from 'yaml';
import type { FieldRef, ObjectRef } from '../../model';

export interface WrittenObject {
  line: number;
  kind: string;
  name: string;
  /** The line of the field, or else of the nearest field around it. With `exactly`, only that of the field. */
  lineOf(field: FieldRef, exactly?: boolean): number | undefined;
}

/** The key, or the item of a list, that one step of a path leads to, and its value. */
function stepInto(node: unknown, step: string): { start?: Node; value: unknown } | undefined {
  if (isSeq<Node>(node)) {
    const item = node.items[Number(step)];
    return item && { start: item, value: item };
  }
  const pair = isMap(node) ? node.items.findLast(({ key }) => isScalar(key) && key.value === step) : undefined;
  return pair && { start: pair.key as Node, value: pair.value };
}

function scalarHolding(root: unknown, text: string): Node | undefined {
  let found: Node | undefined;
  visit(root as Node | null, {
    Scalar(role, node) {
      if (role === 'key' || !String(node.value).includes(text)) return undefined;
      found = node;
      return visit.BREAK;
    },
  });
  return found;
}

function fieldNode(object: YAMLMap, { path, holding }: FieldRef, exactly: boolean): Node | undefined {
  let reached: ReturnType<typeof stepInto> = { value: object };
  for (const step of path.split('/').slice(1)) {
    const next = stepInto(reached.value, step.replaceAll('~1', '/'));
    if (!next) return exactly ? undefined : reached.start;
    reached = next;
  }
  if (holding === undefined) return reached.start;
  return scalarHolding(reached.value, holding) ?? (exactly ? undefined : reached.start);
}

/** The objects of a text of YAML documents or of JSON, and those of its lists. */
export class ObjectLines {
  private readonly objects: WrittenObject[];

  constructor(text: string) {
    const lineCounter = new LineCounter();
    const lineAt = (node?: Node): number | undefined =>
      node?.range ? lineCounter.linePos(node.range[0]).line : undefined;
    const objectsIn = (node: unknown): YAMLMap[] => {
      if (isSeq(node)) return node.items.flatMap(objectsIn);
      return isMap(node) ? [node, ...objectsIn(node.get('items'))] : [];
    };
    const documents = parseAllDocuments(text, { lineCounter, schema: 'failsafe', uniqueKeys: false });
    this.objects = documents
      .flatMap(({ contents }) => objectsIn(contents))
      .map((node) => ({
        line: lineAt(node) ?? 0,
        kind: String(node.get('kind')),
        name: String(node.getIn(['metadata', 'name'])),
        lineOf: (field, exactly = false) => lineAt(fieldNode(node, field, exactly)),
      }));
  }

  startingAt(line: number): WrittenObject | undefined {
    return this.objects.findLast((object) => object.line === line);
  }

  /** The object from which a kustomization made this one, perhaps with a prefix and a suffix. */
  originalOf({ kind, name }: ObjectRef): WrittenObject | undefined {
    return this.objects
      .filter((object) => object.kind === kind && name.includes(object.name))
      .sort((a, b) => b.name.length - a.name.length)[0];
  }
}
