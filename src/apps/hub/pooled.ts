/**
 * Batches requests: one query runs at a time, and the next answers all who waited. A flood then needs one connection.
 */
export function pooled<Item, Answer>(query: (items: Item[]) => Promise<Answer>): (item: Item) => Promise<Answer> {
  let waiting: Item[] = [];
  let next: Promise<Answer> | undefined;
  let last: Promise<unknown> = Promise.resolve();
  return (item) => {
    waiting.push(item);
    next ??= last.then(() => {
      const items = waiting;
      [waiting, next] = [[], undefined];
      return query(items);
    });
    last = next.catch(() => {});
    return next;
  };
}
