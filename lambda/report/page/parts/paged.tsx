import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { figure } from '../../../model';
import { IS_SCRIPTED } from './labels';

export interface PageTurner {
  /** The page that each list was turned to, by the list's name. */
  pages: Readonly<Record<string, number>>;
  turn: (list: string, page: number) => void;
}

/** The pages are kept outside the lists, so that Back and a reload can restore them. */
export const TurnedPages = createContext<PageTurner>({ pages: {}, turn: () => undefined });

/** Names the card that a list is in, since many cards have a list of the same things. */
const EnclosingCard = createContext('');

interface PagedProps<Item> {
  items: readonly Item[];
  size: number;
  /** What the items are, in the plural. */
  noun: string;
  /** The list opens on the page that has this item. */
  opensAt?: (item: Item) => boolean;
}

type Drawing<Item, Shown, Drawn> = PagedProps<Item> & { children: (shown: Shown) => Drawn };

/** Draws one page of a list at a time, which is what keeps a large fleet's report quick. */
export function Paged<Item>({
  items,
  size,
  noun,
  opensAt,
  children,
}: Drawing<Item, readonly Item[], ComponentChildren>): VNode {
  const top = useRef<HTMLDivElement>(null);
  const { pages, turn } = useContext(TurnedPages);
  const name = useContext(EnclosingCard) + noun;
  const wanted = pages[name] ?? Math.floor((opensAt ? items.findIndex(opensAt) : 0) / size);
  const page = Math.max(0, Math.min(wanted, Math.ceil(items.length / size) - 1));
  const [from, to] = [page * size, Math.min(items.length, (page + 1) * size)];

  const extent = `${figure(from + 1)}–${figure(to)} of ${figure(items.length)} ${noun}`;

  // The reader and the keyboard go on from the top of the new page.
  const wasTurned = useRef(false);
  useLayoutEffect(() => {
    if (!wasTurned.current || !top.current) return;
    wasTurned.current = false;
    top.current.focus({ preventScroll: true });
    top.current.scrollIntoView();
  }, [page]);

  // A `disabled` button would be skipped by Tab, so the two would change places for the keyboard.
  const button = (label: string, step: number, isAtEnd: boolean): VNode => (
    <button
      type="button"
      aria-label={`${label} ${noun}`}
      aria-disabled={isAtEnd}
      onClick={() => {
        if (isAtEnd) return;
        wasTurned.current = true;
        turn(name, page + step);
      }}
    >
      {label}
    </button>
  );
  const shown = children(items.slice(from, to));
  if (items.length <= size) return <div>{shown}</div>;
  return (
    <div ref={top} tabIndex={-1} role="group" aria-label={extent}>
      {shown}
      <p class="pager row">
        <span class="quiet">{extent}</span>
        {IS_SCRIPTED && [button('Previous', -1, from === 0), button('Next', 1, to === items.length)]}
      </p>
    </div>
  );
}

export function PagedCards<Item>({ children, ...list }: Drawing<Item, Item, VNode>): VNode {
  const name = useContext(EnclosingCard) + list.noun;
  const draw = (item: Item): VNode => {
    const card = children(item);
    return (
      <EnclosingCard.Provider key={card.key as unknown} value={`${name}/${list.items.indexOf(item)}/`}>
        {card}
      </EnclosingCard.Provider>
    );
  };
  return <Paged {...list}>{(shown) => <div class="cards">{shown.map(draw)}</div>}</Paged>;
}
