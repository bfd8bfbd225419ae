import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { parseHistory } from "../../src/features/invariants/history-format.ts";
import { lines, read } from "./support.ts";

const points = [540, 600].map((time) => ({ time, state: { objects: { a: { n: time } }, task_statuses: {} } }));
const envelopes = points.map(({ time, state }) => ({
  time: `${time / 60}:00`,
  time_minutes: time,
  seed: 1,
  run: { resolved_through: time },
  state: { ...state, problems: [] },
  problems: [],
}));
const pretty = (value) => JSON.stringify(value, null, 2);

test.each(
  Object.entries({
    "one document": JSON.stringify({ history: points }),
    "a printed document": `\n${pretty({ history: points })}\n`,
    "a document with a point on each line": `{"history": [\n${lines(points).replace("\n", ",\n")}\n]}`,
    "a list": pretty(points),
    "JSON Lines": lines(points),
    "JSON Lines with a BOM, CRLF and blank lines": `\ufeff${lines(points).replace("\n", "\r\n\r\n")}\r\n`,
    changes: lines([points[0], { time: "10:00", changes: { objects: { a: { n: 600 } } } }]),
    "a list of envelopes": pretty(envelopes),
    "envelopes printed one after another": envelopes.map(pretty).join("\n"),
    "envelopes printed with CRLF and nothing between": envelopes.map(pretty).join("").replaceAll("\n", "\r\n"),
  }),
)("a history may be %s", async (_, history) => {
  expect(await read("c.times().map((time) => ({ time, state: c.stateAt(time) }))", { history })).toEqual(points);
});

test("resolved_through is the end of the run", async () => {
  const history = JSON.stringify({ resolved_through: "11:00", history: points });
  expect(await read('[c.time, c.times(), c.get("a", "n")]', { history })).toEqual([660, [540, 600, 660], 600]);
});

test("an envelope's date and minutes put later dates on the run's scale", async () => {
  const history = lines(envelopes.map((each, at) => ({ ...each, time: `2026-03-01T1${at}:00:00+0100` })));
  const times = '["2026-03-01T09:59:00Z", "2026-03-01T10:00:00Z", "09:30"]';
  expect(await read(`${times}.map((time) => c.getAt(time, "a", "n"))`, { history })).toEqual([540, 600, 540]);
  expect(await read("c.stateAt(601)", { history })).toContain("past the history's end, 2026-03-01T10:00:00Z");
});

test("over dates, a clock time is refused, and isn't read as one in 1970", async () => {
  const history = [{ time: "2026-03-01T08:00:00Z", state: {} }];
  await expect(read("1", { history, time: "09:00" })).rejects.toThrow("'09:00' has no date");
});

test("a key named __proto__ hides no change", async () => {
  const history = '{"time": 0, "state": {"l": [{"__proto__": {}}]}}\n{"time": 1, "state": {"l": [{"b": {}}]}}';
  expect(await read("c.state()", { history })).toEqual({ l: [{ b: {} }] });
});

const ok = '{"time": 5, "state": {}}';

test.each([
  ["", "run: the history has no points"],
  ['{"history": []}', "run: the history has no points"],
  ['{"history": 3}', 'run:1: "history" must be a list'],
  [`${ok}\n\n{"time": 4, "state": {}}`, "run:3: point 2: its time, 4, is before the previous point's, 5"],
  [`{"history": [\n${ok},\n{"time": 4, "state": {}}]}`, "run:3: point 2: its time, 4, is before"],
  [`${ok}\n{"time": "noon", "state": {}}`, 'run:2: point 2: "time" can\'t be "noon". Use minutes'],
  [`${ok}\n{"time": null, "state": {}}`, 'run:2: point 2: "time" can\'t be null'],
  ['{"time": {"day": 0}, "state": {}}', '"time" can\'t be {"day":0}.'],
  ['{"Time": 1, "state": {}}', 'run:1: point 1: it has no "time". Is "Time" misspelt?'],
  ['{"time": 1, "change": {}}', 'it has no "state" or "changes". Is "change" misspelt?'],
  ['{"time": 1, "state": {}, "changes": {}}', 'it has both "state" and "changes"'],
  ['{"time": 1, "changes": [1]}', '"changes" must be an object'],
  [`${ok}\n7\n`, "run:2: point 2: it must be an object"],
  [`${ok}\n{"time": 6, "state": {}\n${ok}`, "run:2: this isn't JSON or JSON Lines: close brace expected"],
  [`{\n "history": [\n  ${ok},\n ]\n}`, "run:4: this isn't JSON or JSON Lines: value expected, at column 2"],
  ["time,stock\n1,2", "run:1: this isn't JSON or JSON Lines"],
  ['{"simulation": {}}', "a WorkSpec project's start, not a history"],
  [`{"resolved_through": 1, "history": [${ok}]}`, '"resolved_through" must be a time'],
  [`{"time": 1, "state": ${'{"a":'.repeat(200)}1${"}".repeat(200)}}`, "nested more than 100 levels"],
  [`[{"time": 1, "state": {"a": ${"[".repeat(50_000)}${"]".repeat(50_000)}}}]`, "nested more than 100 levels"],
])("bad history %# is refused with its position", (text, message) => {
  expect(() => parseHistory(text, "run")).toThrow(message);
});

test("a damaged file is read or refused, and never crashes the reader", () => {
  const text = `${pretty({ history: points })}\n${lines(points)}`;
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(30), fc.constantFrom("", "\n", "}", "[", '"', "null"), (at, cut, put) => {
      try {
        expect(parseHistory(text.slice(0, at) + put + text.slice(at + cut), "run").times.length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
