/** What makes two items the same. An item whose key is undefined has no partner by it. */
export type KeyOf<Item> = (item: Item) => string | undefined;

/**
 * Maps items to their partners among `earlier`, each of which is used once. `keys` go from the
 * strictest to the loosest, so that an exact twin is never lost to an item that is only alike.
 */
export function pairUp<Item extends object, Now extends Item, Earlier extends Item>(
  items: readonly Now[],
  earlier: readonly Earlier[],
  keys: readonly KeyOf<Item>[],
): Map<Now, Earlier> {
  const pairs = new Map<Now, Earlier>();
  for (const keyOf of keys) {
    const taken = new Set(pairs.values());
    const free = Map.groupBy(earlier.filter((one) => !taken.has(one)).reverse(), keyOf);
    free.delete(undefined);
    for (const item of items.filter((one) => !pairs.has(one))) {
      const partner = free.get(keyOf(item))?.pop();
      if (partner) pairs.set(item, partner);
    }
  }
  return pairs;
}

/** The items that {@linkcode pairUp} leaves without a partner. */
export function unpaired<Item extends object, Now extends Item>(
  items: readonly Now[],
  earlier: readonly Item[],
  keys: readonly KeyOf<Item>[],
): Now[] {
  const pairs = pairUp(items, earlier, keys);
  return items.filter((item) => !pairs.has(item));
}
