import type { EventKind } from "../../../core/events/events.ts";
import { memo } from "../../../core/memo.ts";
import type { Project } from "../../../project/project.ts";
import type { Store } from "../../../store/store.ts";

/** The stored events that a figure depends on, besides the rules and settings. */
interface Sources {
  kinds: EventKind[];
  /** Stands for anything else. */
  stamp?: string;
  freshMs: number;
}

/** These also change as the hours that they cover move on. */
const STOPS: Sources = { kinds: ["violation", "breaker"], freshMs: 30_000 };
const MOST_KEPT = 64;
/** Looking through more new events than this is no quicker than starting afresh. */
const MOST_NEW = 2000;

const keptFor = memo((_: Store) => new Map<string, { seq: number; time: number; rules: string; value: unknown }>());

/** A process that stays up works a figure out again only when its sources have changed. */
export async function cachedFigure<Value>(
  project: Project,
  name: string,
  read: () => Promise<Value>,
  { kinds, stamp, freshMs } = STOPS,
): Promise<Value> {
  const { runtime, settings } = project;
  const { constraints } = project.rules;
  const store = await runtime.existingStore();
  if (!store) return read();
  const kept = keptFor(store);
  const key = `${project.root}\0${name}`;
  const [last, seq, time] = [kept.get(key), store.newest(), runtime.now()];
  const rules = `${stamp} ${JSON.stringify(settings)} ${constraints.map((each) => each.id + each.state + each.severity + each.response)}`;
  const isNews = ({ repository, kind }: { repository: string; kind: EventKind }) =>
    repository === project.repository && kinds.includes(kind);
  if (
    last?.rules === rules &&
    Math.abs(time - last.time) < freshMs &&
    (seq === last.seq || (seq - last.seq < MOST_NEW && !store.kindsBetween(last.seq, seq).some(isNews)))
  ) {
    last.seq = seq;
    return last.value as Value;
  }
  const value = await read();
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(key, { seq, time, rules, value });
  return value;
}
