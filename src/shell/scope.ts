import type { Function as FunctionNode } from "unbash";
import type { RunEffect } from "../core/effect.ts";
import { sameValue, stored, type Variable } from "./expansion/variable.ts";
import { checkLength } from "./limits.ts";
import { knowing, regardless, type StatusFacts } from "./success.ts";

/** What a command prints, worked out only if something reads it. */
export type Output = () => string;

export const SILENT: Output = () => "";

export function joined(outputs: Output[]): Output {
  return () => outputs.reduce((text, output) => checkLength(text + output()), "");
}

/** Where an open descriptor leads. */
export interface Channel {
  input?: Output;
  send?(output: Output): void;
  /** Where it ends, if that is somewhere that the person and the agent don't see. */
  end?: "discarded" | "file";
  /** It leads where the output of the command that uses it would go anyway. */
  isOutput?(): boolean;
}

/** An unknown directory is `undefined`. */
type Directory = string | undefined;

export interface FunctionDefinition {
  body: FunctionNode["body"];
  source: string;
  exported?: boolean;
  isAlias?: boolean;
}

interface Saved {
  variable: Variable | undefined;
  exported: boolean;
}

type Meanings = (FunctionDefinition | undefined)[];

type Doubt = "parameters" | "settings" | "directory";

const NONE: ReadonlySet<never> = new Set();
const NO_FUNCTIONS: Scope["functions"] = new Map();
const NO_CHANNELS: ReadonlyMap<number, Channel> = new Map();

/** The state of one shell process. */
export class Scope {
  cwd: Directory;
  /** The word that led to `cwd`, with a star for each part that isn't known. */
  cwdGlob?: string;
  /** Other directories that the shell may be in, after a `cd` that may not have happened. */
  alternates: Directory[];
  /** Where the shell still is if its last `cd` failed. */
  fallback?: string;
  /** Where `cd -` goes. */
  previous: Directory;
  /** Where each `popd` goes, the next one first. */
  pushed: Directory[];
  /** A name that is absent hasn't been set by the line. */
  variables: Map<string, Variable>;
  env: Readonly<Record<string, string>>;
  /** All that a name may mean, after branches. `undefined` is the program of that name. Branches share the map. */
  functions: ReadonlyMap<string, Meanings>;
  /** `$0`, `$1` and so on; undefined when unknown. */
  parameters?: string[];
  /** `$_` */
  lastArgument?: string;
  /** Options turned on with `set` or `shopt`. */
  settings: ReadonlySet<string>;
  /** The parts of the state that could differ if the line had taken another branch. */
  unsure: ReadonlySet<Doubt>;
  stdin?: Output;
  /** The descriptors that the line has opened, apart from standard input. */
  channels: ReadonlyMap<number, Channel>;
  via?: RunEffect;
  /** The text that the running commands were parsed from. */
  source: string;
  /** On another machine or in a container, where paths aren't ours. */
  remote: boolean;
  status: StatusFacts;
  /** The status at each `exit` so far. Branches share the list; a new process has its own. */
  exits: StatusFacts[];
  /** The same for `return`, inside a function. */
  returns?: StatusFacts[];
  /** The shell as it was at each `return` so far. */
  departures?: Scope[];
  /** The same for `break` and `continue`, in each loop that is running. */
  loops: Record<"break" | "continue", Scope[]>[];
  /** The same for `exit`, once a trap is set. */
  endings: Scope[];
  /** The functions that are running in this process, or in one that waits for it. */
  calls: readonly FunctionDefinition[];
  /** The handlers that run when the process ends. Branches share the list. */
  traps: ((last: Scope) => void)[];
  /** The running function's `local` variables, each with what it hides. */
  shadowed?: Map<string, Saved>;
  /** Something looks at the status, so `set -e` has no effect. */
  tested: boolean;

  /** Fields are copied by name: a line forks many times, and a generic copy is several times slower. */
  constructor(cwd: Directory, from?: Scope) {
    this.cwd = cwd;
    this.cwdGlob = from?.cwdGlob;
    this.alternates = from?.alternates ?? [];
    this.fallback = from?.fallback;
    this.previous = from?.previous;
    this.pushed = from?.pushed ?? [];
    this.variables = from?.variables.size ? new Map(from.variables) : new Map();
    this.env = from?.env ?? {};
    this.functions = from?.functions ?? NO_FUNCTIONS;
    this.parameters = from?.parameters;
    this.lastArgument = from?.lastArgument;
    this.settings = from?.settings ?? NONE;
    this.unsure = from?.unsure ?? NONE;
    this.stdin = from?.stdin;
    this.channels = from?.channels ?? NO_CHANNELS;
    this.via = from?.via;
    this.source = from?.source ?? "";
    this.remote = from?.remote ?? false;
    this.status = from?.status ?? knowing([]);
    this.exits = from?.exits ?? [];
    this.returns = from?.returns;
    this.departures = from?.departures;
    this.loops = from?.loops ?? [];
    this.endings = from?.endings ?? [];
    this.calls = from?.calls ?? [];
    this.traps = from?.traps ?? [];
    this.shadowed = from?.shadowed;
    this.tested = from?.tested ?? false;
  }

  /** One branch of a condition. */
  fork(changes?: Partial<Scope>): Scope {
    return Object.assign(new Scope(this.cwd, this), changes);
  }

  subshell(changes?: Partial<Scope>): Scope {
    // Inside a function, `return` ends a subshell as `exit` does.
    const own = new Scope(this.cwd, this);
    [own.exits, own.traps, own.loops, own.endings] = [[], [], [], []];
    own.returns &&= own.exits;
    own.shadowed &&= new Map();
    own.departures = undefined;
    return Object.assign(own, changes);
  }

  /** A new process, which inherits only the directory and the environment. */
  child(): Scope {
    const { env, stdin, via, remote, source } = this;
    const own = Object.assign(new Scope(this.cwd), { env, stdin, via, remote, source });
    for (const name in env)
      if (name !== "IFS") own.variables.set(name, { ...this.variables.get(name), traits: undefined });
    for (const [name, meanings] of this.functions)
      if (meanings.some((each) => each?.exported)) own.define(name, meanings);
    own.channels = this.capturing();
    own.status = knowing(regardless(this.status));
    return own;
  }

  /** The descriptors for commands whose output is captured, as by a pipe. */
  capturing(): Scope["channels"] {
    return this.channels.has(1) ? new Map([...this.channels].filter(([number]) => number !== 1)) : this.channels;
  }

  /** The variable that a name leads to, after `declare -n`. */
  referent(name: string, hops = 8): string {
    const variable = this.variables.get(name);
    return variable?.traits?.includes("n") && hops > 0 ? this.referent(variable.values?.[0] ?? "", hops - 1) : name;
  }

  variable(name: string): Variable | undefined {
    return this.variables.get(this.referent(name));
  }

  /** Undefined values are unknown ones. */
  assign(name: string, values: string[] | undefined): void {
    this.store(name, { values });
  }

  store(typed: string, variable: Variable): void {
    const name = this.referent(typed);
    const traits = this.variables.get(name)?.traits;
    if (traits?.includes("r")) return;
    this.variables.set(name, { ...variable, values: stored(variable.values, traits), traits });
    if (Object.hasOwn(this.env, name) || this.settings.has("allexport")) this.export(name);
  }

  export(name: string): void {
    this.env = { ...this.env, [name]: this.variables.get(name)?.values?.[0] ?? `$${name}` };
  }

  unexport(name: string): void {
    const { [name]: _, ...env } = this.env;
    this.env = env;
  }

  /** Makes the variable the running function's own, until that ends. */
  shadow(name: string): void {
    if (this.shadowed?.has(name) !== false || this.variables.get(name)?.traits?.includes("r")) return;
    this.shadowed.set(name, this.saved(name));
    this.variables.set(name, { values: [] });
  }

  saved(name: string): Saved {
    return { variable: this.variables.get(name), exported: Object.hasOwn(this.env, name) };
  }

  restore(name: string, { variable, exported }: Saved): void {
    if (variable) this.variables.set(name, variable);
    else this.variables.delete(name);
    if (exported) this.export(name);
    else if (Object.hasOwn(this.env, name)) this.unexport(name);
  }

  /** Whether anything that was known in the earlier state has changed. */
  changedSince(earlier: Scope): boolean {
    const isChanged = ([name, old]: [string, Variable]) => old.values && !sameValue(old, this.variables.get(name));
    return earlier.cwd !== this.cwd || earlier.parameters !== this.parameters || [...earlier.variables].some(isChanged);
  }

  define(name: string, meanings: Meanings | undefined): void {
    if (!meanings && !this.functions.has(name)) return;
    const functions = new Map(this.functions);
    if (meanings) functions.set(name, meanings);
    else functions.delete(name);
    this.functions = functions;
  }

  mayAlsoBeIn(directories: Directory[]): void {
    const all = [...new Set([...this.alternates, ...directories])].filter((each) => each !== this.cwd);
    this.alternates = all.length > 3 ? [...all.slice(0, 2), undefined] : all;
  }

  doubt(what: Doubt): void {
    if (!this.unsure.has(what)) this.unsure = new Set([...this.unsure, what]);
  }
}
