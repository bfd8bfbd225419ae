/** Remembers a result for as long as its argument lives, so a rule is compiled on first use and freed with it. */
export function memo<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => cached(known, key, compute);
}

/** Like `memo`, for a list that is made anew for each call but usually has the same items. */
export function memoList<Item extends object, Value>(
  compute: (list: readonly Item[]) => Value,
): (list: readonly Item[]) => Value {
  const byFirstItem = new WeakMap<Item, { items: readonly Item[]; value: Value }>();
  return (list) => {
    const [first] = list;
    if (!first) return compute(list);
    const known = byFirstItem.get(first);
    if (known && haveSameItems(known.items, list)) return known.value;
    const items = list.slice();
    const value = compute(items);
    byFirstItem.set(first, { items, value });
    return value;
  };
}

function haveSameItems(one: readonly unknown[], other: readonly unknown[]): boolean {
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return true;
}

const MOST_TEXTS = 2000;

/** Like `memo`, for strings. They can't be held weakly, so the cache is emptied when it gets large. */
export function memoText<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    if (known.size > MOST_TEXTS) known.clear();
    return cached(known, text, compute);
  };
}

interface Cache<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

export function cached<Key, Value>(cache: Cache<Key, Value>, key: Key, compute: (key: Key) => Value): Value {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as Value;
  const value = compute(key);
  cache.set(key, value);
  return value;
}
