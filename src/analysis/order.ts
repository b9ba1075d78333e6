/** Code-point order, which is the same in every locale. */
export function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at += 1;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Drops the last bits of a sum of fractions, so that equal scores tie whatever the order of their terms. */
export function settled(value: number): number {
  // Adding 0 turns -0 into 0.
  return Math.round(value * 1e10) / 1e10 + 0;
}

/** The first item with the highest value. */
export function best<Item>(items: readonly Item[], valueFor: (item: Item) => number): Item | undefined {
  let found: Item | undefined;
  let highest = -Infinity;
  for (const item of items) {
    const value = settled(valueFor(item));
    if (found === undefined || value > highest) {
      found = item;
      highest = value;
    }
  }
  return found;
}

/** Every two items, the earlier one first. */
export function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((a, position) => items.slice(position + 1).map((b): [Item, Item] => [a, b]));
}

/** Each item with the next. */
export function neighboursOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.slice(1).map((b, position): [Item, Item] => [items[position] ?? b, b]);
}
