/** One query at a time, which answers all who asked while the last one ran. So a flood takes one connection. */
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
