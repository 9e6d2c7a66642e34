import { isDeepStrictEqual } from 'node:util';
import type { KubeObject, ResourceInput } from '../../inputs';
import { qualifiedName } from '../../model';
import { LIMITS } from './limits';
import { FileProblem } from './problem';

const isSame = (a: KubeObject, b: KubeObject): boolean => isDeepStrictEqual({ ...a, source: 0 }, { ...b, source: 0 });

const placeOf = ({ source }: KubeObject): string => [source?.file, source?.line].join(':');

export interface StoredItem {
  input: ResourceInput;
  item: KubeObject;
}

export interface Replacement {
  earlier: string;
  later: string;
  isInOneFile: boolean;
}

/** The projected objects, each once. */
export class ItemStore {
  /** Objects that were given twice with different UIDs. */
  readonly withTwoUids = new Set<string>();
  /** For each object that a different copy replaced, where the two are. */
  readonly replaced = new Map<string, Replacement>();
  /** Copies without a resourceVersion whose place another file's copy has, whether or not they differ. */
  readonly displaced: StoredItem[] = [];
  private readonly byInput = new Map<ResourceInput, Map<string, { item: KubeObject; version: number }>>();
  private size = 0;

  /**
   * Of two copies, the one with the higher resourceVersion stays. If neither has one, the last stays, as it would if
   * they were applied. Copies with different variants both stay.
   */
  put(input: ResourceInput, projected: KubeObject, version: number, variant = ''): void {
    const items = this.byInput.get(input) ?? new Map<string, { item: KubeObject; version: number }>();
    this.byInput.set(input, items);
    // A parsed string is a view of the file's text, and would keep all of that in memory.
    const item = JSON.parse(JSON.stringify(projected)) as KubeObject;
    const key = [qualifiedName(item), item.kind, variant].join(' ');
    const earlier = items.get(key);
    const label = `${item.kind} ${qualifiedName(item)}`;
    const isCopy = earlier?.version === 0 && version === 0 && variant === '';
    const replaces = isCopy && !isSame(earlier.item, item);
    const isInOneFile = earlier?.item.source?.file === item.source?.file;
    if (isCopy && !isInOneFile) this.displaced.push({ input, item: replaces ? earlier.item : item });
    if (replaces) this.replaced.set(label, { earlier: placeOf(earlier.item), later: placeOf(item), isInOneFile });
    else if (earlier?.item.uid && item.uid && earlier.item.uid !== item.uid) this.withTwoUids.add(label);
    if (!earlier && ++this.size > LIMITS.objects) {
      throw new FileProblem(`the files hold more than the limit of ${LIMITS.objects.toLocaleString('en-US')} objects`);
    }
    if (!earlier || replaces || version > earlier.version) items.set(key, { item, version });
  }

  /** In the order in which an API server lists them, whatever the order of the files. */
  itemsOf(input: ResourceInput): KubeObject[] {
    return [...(this.byInput.get(input) ?? [])].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, { item }]) => item);
  }
}
