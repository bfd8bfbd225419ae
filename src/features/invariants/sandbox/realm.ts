import { writeSync } from "node:fs";
import { format, types } from "node:util";
import { type Context, compileFunction, createContext, Script } from "node:vm";
import type { InvariantCode } from "../../../project/listener.ts";
import type { JobRequest } from "../job.ts";
import { restorePrototypes } from "./prototypes.ts";

const MOST_LOGS = 200;
const SLOT = Symbol.for("step");
const STEP = new Script('globalThis[Symbol.for("step")]()');
/** Looking a global up in a context is slow, so the ones that checks use in their loops are handed to the file. */
const QUICK = ["Object", "Array", "Math", "Number", "String", "Boolean", "JSON", "Map", "Set", "Infinity", "NaN"];
/** The history and its errors are made outside the context, and must still be `instanceof` these. */
const KINDS = { Object, Array, Error, TypeError, RangeError };
let last: { text: string; code: string } | undefined;

/** Tells the parent what is about to run, in case it is the end of this process. "" is our own work. */
export function announce(step: string): void {
  writeSync(1, `${step}\n`);
}

/** The project's code threw, or passed a limit. */
export class Failure extends Error {
  readonly line?: number;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

function failureOf(thrown: unknown, { name }: InvariantCode): Failure {
  if (thrown instanceof Failure) return thrown;
  if (!types.isNativeError(thrown)) return new Failure(`it threw ${format(thrown).slice(0, 300)}`);
  const line =
    (thrown as { loc?: { line: number } }).loc?.line ?? Number.parseInt(thrown.stack?.split(`${name}:`)[1] ?? "", 10);
  return new Failure(`${thrown.name}: ${thrown.message.slice(0, 600)}`, line || undefined);
}

function refuseImport(name: string): never {
  throw new Error(`"${name}" can't be loaded: an invariant file has no require, and may import only types`);
}

/** A wide object is a proxy, which structuredClone refuses. */
function clone(value: unknown): unknown {
  try {
    return structuredClone(value);
  } catch {
    return JSON.parse(JSON.stringify(value));
  }
}

/** A global scope with nothing of Node's in it, and the limits on what runs there. */
export class Realm {
  readonly logs: string[] = [];
  /** Milliseconds for each step. */
  limit: number;
  /** Says what is being done, to whoever watches. */
  readonly tell: (doing: string, done?: number, total?: number) => void;
  private readonly fatal: string[];
  private readonly megabytes: number;
  private readonly context: Context;
  private readonly globals: Record<string, unknown>;
  private steps = 0;

  constructor({
    limit,
    fatal,
    megabytes,
    isWatched,
  }: Pick<JobRequest, "fatal" | "megabytes" | "isWatched"> & { limit: number }) {
    this.tell = (doing, done = 0, total = 0) => isWatched && process.send?.({ done, total, running: [doing] });
    this.limit = limit;
    this.fatal = fatal;
    this.megabytes = megabytes;
    const log = (...values: unknown[]) => {
      if (this.logs.length < MOST_LOGS) this.logs.push(format(...values).slice(0, 2000));
    };
    const console = Object.fromEntries(["log", "info", "warn", "error", "debug", "table"].map((name) => [name, log]));
    this.context = createContext(Object.assign(Object.create(null), { console, structuredClone: clone }), {
      microtaskMode: "afterEvaluate",
      codeGeneration: { wasm: false },
    });
    this.globals = new Script("globalThis").runInContext(this.context);
    for (const [name, outer] of Object.entries(KINDS)) this.acceptInstances(this.globals[name] as object, outer);
    for (const name of Object.getOwnPropertyNames(this.globals))
      if (/\d+(Clamped)?Array$|Buffer$/.test(name)) this.meter(name);
  }

  /** Runs the project's code within the limits. Throws a Failure. */
  step<Result>(source: InvariantCode, work: () => Result): Result {
    const name = String(++this.steps);
    if (this.fatal.includes(name)) throw this.outOfMemory();
    let ending: { result: Result } | Failure | undefined;
    Reflect.set(this.context, SLOT, () => {
      try {
        ending = { result: work() };
      } catch (thrown) {
        ending = failureOf(thrown, source);
      }
    });
    announce(name);
    try {
      STEP.runInContext(this.context, { timeout: Math.ceil(this.limit) });
    } catch {
      if (!(ending instanceof Failure))
        ending = new Failure(`it didn't end within ${Number((this.limit / 1000).toFixed(1))} s`);
    }
    if (restorePrototypes()) ending = new Failure("it changed a prototype of the history, which is read-only");
    announce("");
    if (!ending || ending instanceof Failure) throw ending;
    return ending.result;
  }

  /** The file as a function of `WorkSpec` that runs it afresh, and gives its exports. Throws a Failure. */
  async compile(source: InvariantCode): Promise<(workSpec?: object) => unknown> {
    const body = await this.bodyOf(source).catch((thrown) => {
      throw failureOf(thrown, source);
    });
    return (workSpec) => {
      const module = { exports: {} };
      body(workSpec, module, module.exports);
      return module.exports;
    };
  }

  /** The transpiler takes longer to load than most files take to run, so only a file that needs it pays for it. */
  private async bodyOf({ name, text }: InvariantCode): Promise<(...values: unknown[]) => void> {
    const parse = (code: string, more: Record<string, unknown> = {}) => {
      const scope = { ...Object.fromEntries(QUICK.map((each) => [each, this.globals[each]])), ...more };
      const wrapped = `return function (WorkSpec, module, exports) {"use strict";${code.replace(/^#!/, "//")}\n}`;
      const options = { filename: name, parsingContext: this.context };
      return compileFunction(wrapped, Object.keys(scope), options)(...Object.values(scope));
    };
    try {
      if (!/\.[cm]?ts$/i.test(name)) return parse(text);
    } catch (thrown) {
      if (!/\b(import|export)\b/.test(text)) throw thrown;
    }
    if (last?.text !== text) last = { text, code: (await import("./invariant-transpiler.bundle.ts")).transpile(text) };
    return parse(last.code, /\bimport\b/.test(text) ? { require: refuseImport } : {});
  }

  private outOfMemory(): Failure {
    return new Failure(`it used more than ${this.megabytes} MB of memory`);
  }

  private acceptInstances(inner: object, outer: abstract new () => unknown): void {
    const ordinary = Function.prototype[Symbol.hasInstance];
    Object.defineProperty(inner, Symbol.hasInstance, {
      value(this: unknown, value: unknown) {
        return ordinary.call(this, value) || (this === inner && value instanceof outer);
      },
    });
  }

  /** Buffers lie outside the heap, whose limit doesn't count them. */
  private meter(name: string): void {
    let unmeasured = 0;
    this.context[name] = new Proxy(this.globals[name] as new () => ArrayBuffer, {
      construct: (...parts) => {
        const buffer: ArrayBuffer = Reflect.construct(...parts);
        unmeasured += buffer.byteLength;
        if (unmeasured < 2 ** 24) return buffer;
        unmeasured = 0;
        if (process.memoryUsage().arrayBuffers > this.megabytes * 2 ** 20) throw this.outOfMemory();
        return buffer;
      },
    });
  }
}
