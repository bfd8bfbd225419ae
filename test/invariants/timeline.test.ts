import fc from "fast-check";
import { expect, test } from "vitest";
import { parseHistory } from "../../src/features/invariants/history-format.ts";
import { minutesOf, showTime } from "../../src/features/invariants/timeline/minutes.ts";
import { Sessions } from "../../src/features/invariants/timeline/session.ts";
import { lines } from "./support.ts";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** RFC 7386, as it is written there. */
function patched(target, patch) {
  if (!isObject(patch)) return patch;
  const result = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) result.delete(key);
    else result.set(key, patched(result.get(key), value));
  }
  return Object.fromEntries(result);
}

const leaf = fc.constantFrom(null, 0, 1, "a", true, [], [1, { a: null }]);
const fields = (keys, value, maxKeys) =>
  fc.dictionary(fc.constantFrom(...keys), value, { maxKeys, noNullPrototype: true });
const narrow = fields(["a", "b", "__proto__"], fc.oneof(leaf, fields(["a", "b"], leaf, 2)), 3);
const manyKeys = Array.from({ length: 60 }, (_, at) => `k${at}`);
const wide = fc
  .array(fc.tuple(fc.constantFrom(...manyKeys), fc.oneof(leaf, narrow)), { maxLength: 50, size: "max" })
  .map(Object.fromEntries);
const state = fields(["x", "y"], fc.oneof(leaf, narrow, wide, wide), 2);
const steps = fc.array(fc.tuple(fc.nat(1), fc.constantFrom("state", "changes", "changes"), state), {
  minLength: 1,
  maxLength: 12,
});

function build(list) {
  const states = new Map();
  let [time, current] = [0, {}];
  const points = list.map(([gap, key, value]) => {
    time += gap;
    current = key === "state" ? value : patched(current, value);
    states.set(time, current);
    return { time, [key]: value };
  });
  return { timeline: parseHistory(lines(points), "run.jsonl"), states: [...states.values()] };
}

const plain = (value) => JSON.parse(JSON.stringify(value));

test("every state is what applying the points in turn gives, in whatever order they are read", () => {
  fc.assert(
    fc.property(steps, fc.array(fc.nat(), { minLength: 8 }), (list, order) => {
      const { timeline, states } = build(list);
      expect(timeline.times).toHaveLength(states.length);
      for (const point of order.map((each) => each % states.length))
        expect(plain(timeline.root.at(point))).toEqual(plain(states[point]));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("an edit changes its place over its span, and neither anything else nor the original", () => {
  fc.assert(
    fc.property(steps, fc.nat(4), fc.nat(4), fc.constantFrom(undefined, 7, { z: 1 }), (list, from, length, value) => {
      const { timeline, states } = build(list);
      const mutant = timeline.with([{ path: ["x", "k3"], from, to: from + length, change: () => value }]);
      for (const [point, each] of states.entries()) {
        if (Array.isArray(each.x)) continue;
        const applies = point >= from && point < from + length && isObject(each.x);
        expect(plain(mutant.root.at(point))).toEqual(plain(applies ? { ...each, x: { ...each.x, k3: value } } : each));
        expect(plain(timeline.root.at(point))).toEqual(plain(each));
      }
    }),
    { seed: 2, numRuns: 150 },
  );
});

test("a mutant shares every track that its edit doesn't lead through", () => {
  const timeline = parseHistory(
    lines([{ time: 0, state: { objects: { a: { n: 1, m: 2 }, b: { n: 1 } }, usage: [] } }]),
    "",
  );
  const mutant = timeline.with([{ path: ["objects", "a", "n"], from: 0, to: 1, change: () => 5 }]);
  for (const path of [["usage"], ["objects", "b"], ["objects", "a", "m"]])
    expect(mutant.track(path)).toBe(timeline.track(path));
  expect(mutant.track(["objects", "a", "n"]).at(0)).toBe(5);
});

test.each([
  [540.5, 540.5],
  ["09:00", 540],
  ["9:00", 540],
  ["09:00:30", 540.5],
  ["24:00", 1440],
  [{ day: 2, time: "01:00" }, 1500],
  ["1970-01-02T01:00:00+01:00", 1440],
  ...[
    "25:00",
    "09:60",
    "",
    "noon",
    "2026-02-30T00:00:00Z",
    "2026-02-10T09:00:00",
    { day: 0, time: "01:00" },
    null,
    true,
    [],
  ].map((time) => [time, Number.NaN]),
])("the time %j is %d minutes", (time, minutes) => {
  expect(minutesOf(time)).toBe(minutes);
});

test("a time that is shown reads back as itself", () => {
  fc.assert(
    fc.property(fc.nat(1439), fc.constantFrom("clock", "date", "minutes"), (minutes, spelling) => {
      expect(minutesOf(showTime(minutes, spelling))).toBe(minutes);
    }),
    { seed: 3 },
  );
});

test("a session that is continued, whatever was judged in it before, is the one that is built afresh", () => {
  const outcome = fc.constantFrom("passed", "failed", "unknown");
  const name = fc.constantFrom(...manyKeys);
  const step = fc.record({
    outcome,
    command: fc.option(name, { nil: undefined }),
    commands: fc.array(fc.record({ text: name, outcome })),
    files: fc.array(fc.record({ path: name, effect: fc.constantFrom("read", "write") })),
  });
  const statesOf = (timeline) => timeline.times.map((time, point) => [time, JSON.stringify(timeline.root.at(point))]);
  fc.assert(
    fc.property(fc.array(fc.tuple(step, step, fc.nat(1))), (list) => {
      const [sessions, done] = [new Sessions(), [[], []]];
      for (const [at, [judged, taken, session]] of list.entries()) {
        const steps = [...done[session], { time: 1.8e12, data: judged }];
        const states = statesOf(sessions.timelineOf(steps));
        expect(states).toHaveLength(steps.length);
        expect(states).toEqual(statesOf(new Sessions().timelineOf(steps)));
        done[session].push({ id: String(at), time: 1.8e12, data: taken });
      }
    }),
    { seed: 4, numRuns: 60 },
  );
});
