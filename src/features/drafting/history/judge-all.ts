import { OutOfTime } from "../../../core/out-of-time.ts";
import { runStep } from "../../../enforce/time-limit.ts";
import { Pending } from "../../../facts/fetched-facts.ts";

const STEP_MS = 1_500;

/**
 * Judges many items under few time limits, since each limit costs a thread. An item that waits for a parser is tried
 * again after the others. Once one item has used up a whole limit, as with a slow regex, the rest get `unfinished`.
 */
export async function judgeAll<Item, Result>(
  items: Item[],
  judge: (item: Item) => Result,
  unfinished: Result,
): Promise<Result[]> {
  const results = items.map(() => unfinished);
  let open = [...items.keys()];
  while (open.length > 0) {
    const waiting = new Map<number, Pending>();
    let next = 0;
    const step = () => {
      for (let at = open[next]; at !== undefined; at = open[++next]) {
        try {
          results[at] = judge(items[at] as Item);
        } catch (error) {
          if (!(error instanceof Pending)) throw error;
          waiting.set(at, error);
        }
      }
    };
    while (next < open.length) {
      const start = next;
      try {
        await runStep(step, STEP_MS);
      } catch (error) {
        if (!(error instanceof OutOfTime)) throw error;
        if (next === start) return results;
      }
    }
    await Promise.all([...waiting.values()].map(({ ready }) => ready));
    open = [...waiting.keys()];
  }
  return results;
}
