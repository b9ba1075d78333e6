import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface Pages<Item> {
  items: Item[];
  first: number;
  total: number;
  turn: (by: 1 | -1) => void;
}

export function usePages<Item>(all: Item[], size: number): Pages<Item> {
  const [wanted, setWanted] = useState(0);
  const page = wanted * size < all.length ? wanted : 0;
  const first = page * size;
  return {
    items: all.slice(first, first + size),
    first,
    total: all.length,
    turn: (by) => setWanted(page + by),
  };
}

export function Pager({ pages, noun }: { pages: Pages<unknown>; noun: string }): JSX.Element | null {
  const { items, first, total, turn } = pages;
  if (items.length === total) return null;
  const last = first + items.length;
  return (
    <span class="pager">
      <span class="quiet" role="status">
        {noun} {first + 1}–{last} of {total}
      </span>
      <button type="button" aria-label={`${noun}: previous`} disabled={first === 0} onClick={() => turn(-1)}>
        ‹
      </button>
      <button type="button" aria-label={`${noun}: next`} disabled={last === total} onClick={() => turn(1)}>
        ›
      </button>
    </span>
  );
}
