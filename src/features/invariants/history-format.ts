import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { InputError } from "../../core/errors.ts";
import { nearest } from "../../core/nearest.ts";
import { describeProblem } from "../../core/rule/constraint.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { isFields, type JsonObject, TooDeep } from "./timeline/json.ts";
import { minutesOf, spellingOf, TIME_FORMS } from "./timeline/minutes.ts";
import { Timeline } from "./timeline/timeline.ts";

/** Finding a point's line in one JSON document takes a tree of all of it. */
const MOST_LOCATED = 8_000_000;

/** What is wrong with a point. The reader adds where it is. */
class Fault extends Error {}

function missing(point: JsonObject, keys: string[]): Fault {
  const slip = Object.keys(point).find((key) => nearest(key, keys).length > 0);
  const wanted = keys.map((key) => `"${key}"`).join(" or ");
  return new Fault(`it has no ${wanted}.${slip ? ` Is "${slip}" misspelt?` : ""}`);
}

function timeOf(timeline: Timeline, value: unknown): number {
  const time = timeline.minutesOf(value);
  if (!Number.isNaN(time)) return time;
  const shown = unlessTooDeep(() => JSON.stringify(value).slice(0, 60)) ?? "what it is";
  throw new Fault(`"time" can't be ${shown}. Use ${TIME_FORMS}.`);
}

function add(timeline: Timeline, point: unknown): void {
  if (!isFields(point)) throw new Fault('it must be an object, such as {"time": 0, "state": {…}}.');
  const { state, changes } = point;
  const written = point.time_minutes ?? point.time;
  if (written === undefined) throw missing(point, ["time"]);
  const time = timeOf(timeline, written);
  if (timeline.times.length === 0) {
    timeline.spelling = spellingOf(point.time ?? written);
    // An envelope with a date and its minutes tells where the run's minutes start.
    if (timeline.spelling === "date") timeline.origin = minutesOf(point.time) - time || 0;
  } else if (time < timeline.end)
    throw new Fault(
      `its time, ${timeline.show(time)}, is before the previous point's, ${timeline.show(timeline.end)}. Put the points in order of time.`,
    );
  if (state === undefined && changes === undefined) throw missing(point, ["state", "changes"]);
  if (state !== undefined && changes !== undefined) throw new Fault('it has both "state" and "changes". Give one.');
  const value = state === undefined ? changes : state;
  if (!isFields(value)) throw new Fault(`"${state === undefined ? "changes" : "state"}" must be an object.`);
  // WorkSpec's snapshots carry the run's problems, which its constraints don't see.
  const hidden =
    state !== undefined && Array.isArray(value.problems) && ("task_statuses" in value || "time_minutes" in point);
  timeline.add(time, hidden ? { ...value, problems: undefined } : value, state === undefined);
}

class Reader {
  readonly timeline = new Timeline();
  private readonly text: string;
  private readonly file: string;
  private points = 0;
  private resolved?: number;

  constructor(text: string, file: string) {
    this.text = text;
    this.file = file;
  }

  read(): Timeline {
    const { text, timeline } = this;
    for (let start = 0; start < text.length; ) {
      const lineEnd = text.indexOf("\n", start);
      const end = lineEnd < 0 ? text.length : lineEnd;
      const line = text.slice(start, end);
      const document = attempt(line);
      if (document !== undefined) this.document(document, start, end);
      start = document !== undefined || line.trim() === "" ? end + 1 : this.longDocument(start, end);
    }
    if (this.points === 0)
      throw this.error(undefined, 'the history has no points. It needs one, such as {"time": 0, "state": {…}}.');
    timeline.end = this.resolved ?? timeline.end;
    return timeline;
  }

  /** Reads JSON that spans lines, and gives its end. Printed documents may follow each other, each closed at a line's start. */
  private longDocument(start: number, lineEnd: number): number {
    const { text } = this;
    const next = /\n[}\]](?=\s*[{[])/g;
    next.lastIndex = lineEnd;
    for (const end of new Set([next.test(text) ? next.lastIndex : text.length, text.length])) {
      const document = attempt(text.slice(start, end));
      if (document === undefined) continue;
      this.document(document, start, end);
      return end;
    }
    // In JSON Lines the fault is this line's, though a parser would only stumble on the next.
    const isLine =
      /^\s*\{\s*"(?!history")/.test(text.slice(start, lineEnd)) &&
      /^\s*(\{|$)/.test(text.slice(lineEnd, lineEnd + 200));
    throw this.syntaxError(start, isLine ? lineEnd : text.length);
  }

  private document(document: unknown, start: number, end: number): void {
    const wrapped = isFields(document) && "history" in document;
    const list = wrapped ? document.history : document;
    if (wrapped && !Array.isArray(list)) throw this.error(start, '"history" must be a list of points.');
    if (!Array.isArray(list)) {
      if (isFields(document) && "simulation" in document)
        throw this.error(
          start,
          "this is a WorkSpec project's start, not a history. Save snapshots of its run, and give those.",
        );
      this.point(document, () => start);
      return;
    }
    for (const [at, point] of list.entries())
      this.point(point, () => {
        const tree =
          end - start < MOST_LOCATED ? unlessTooDeep(() => parseTree(this.text.slice(start, end))) : undefined;
        const node = tree && findNodeAtLocation(tree, wrapped ? ["history", at] : [at]);
        return node && start + node.offset;
      });
    if (!wrapped || (document.resolved_through ?? undefined) === undefined) return;
    this.resolved = this.timeline.minutesOf(document.resolved_through);
    if (!(this.resolved >= (this.timeline.times[0] ?? 0)))
      throw this.error(
        undefined,
        `"resolved_through" must be a time, and not before the first point's. Use ${TIME_FORMS}.`,
      );
  }

  private point(point: unknown, offset: () => number | undefined): void {
    this.points++;
    try {
      add(this.timeline, point);
    } catch (error) {
      if (!(error instanceof Fault || error instanceof TooDeep)) throw error;
      throw this.error(offset(), `point ${this.points}: ${error.message}`);
    }
  }

  private syntaxError(start: number, end: number): InputError {
    let first: { cause: string; offset: number } | undefined;
    const onError = (code: ParseError["error"], offset: number) => {
      first = {
        cause: printParseErrorCode(code)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase(),
        offset: start + offset,
      };
      throw new RangeError();
    };
    unlessTooDeep(() => visit(this.text.slice(start, end), { onError }, { disallowComments: true }));
    const { cause, offset } = first ?? { cause: "it can't be parsed", offset: start };
    const found = excerpt(this.text.slice(offset, Math.min(offset + 200, end)).replace(/\n.*/s, ""), 20);
    const column = offset - this.text.lastIndexOf("\n", offset - 1);
    return this.error(
      offset,
      `this isn't JSON or JSON Lines: ${cause}, at column ${Math.max(column, 1)}${found ? `, before ${found}` : "."}`,
    );
  }

  private error(offset: number | undefined, message: string): InputError {
    const line = offset === undefined ? undefined : this.text.slice(0, offset).split("\n").length;
    return new InputError(describeProblem({ file: this.file, line, message }));
  }
}

function attempt(text: string): unknown {
  try {
    return text.length > 1 ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function unlessTooDeep<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return undefined;
  }
}

/** Reads `{"history": […]}`, a list of points, JSON Lines, or WorkSpec's snapshot envelopes one after another. */
export function parseHistory(text: string, file: string): Timeline {
  return new Reader(text.includes("\n") ? text : text.replaceAll("\r", "\n"), file).read();
}
