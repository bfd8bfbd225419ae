import type { Function as FunctionNode } from "unbash";
import type { RunEffect } from "../core/effect.ts";
import { checkLength } from "./limits.ts";
import { eitherStatus, knowing, regardless, type Status } from "./success.ts";
import { sameList, sameValue, stored, type Variable } from "./variable.ts";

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
  /** It leads where the output of the command that uses it would go anyway. */
  isOutput?(): boolean;
}

/** An unknown directory is `undefined`. */
type Directory = string | undefined;

export interface Definition {
  body: FunctionNode["body"];
  source: string;
  exported?: boolean;
  isAlias?: boolean;
}

export function common(a: ReadonlySet<string>, b: ReadonlySet<string>): ReadonlySet<string> {
  return a === b ? a : new Set([...a].filter((setting) => b.has(setting)));
}

type Doubt = "parameters" | "settings" | "directory";

const NONE: ReadonlySet<never> = new Set();
const NO_CHANNELS: ReadonlyMap<number, Channel> = new Map();

/** The state of one shell process. */
export class Scope {
  cwd: Directory;
  /** Other directories that the shell may be in, after a `cd` that may not have happened. */
  alternates: Directory[] = [];
  /** Where the shell still is if its last `cd` failed. */
  fallback?: string;
  /** Where `cd -` goes. */
  previous: Directory;
  /** Where each `popd` goes, the next one first. */
  pushed: Directory[] = [];
  /** A name that is absent hasn't been set by the line. */
  variables = new Map<string, Variable>();
  env: Readonly<Record<string, string>> = {};
  /** All that a name may mean, after branches. `undefined` is the program of that name. */
  functions = new Map<string, (Definition | undefined)[]>();
  /** `$0`, `$1` and so on; undefined when unknown. */
  parameters?: string[];
  /** `$_` */
  lastArgument?: string;
  /** Options turned on with `set` or `shopt`. */
  settings: ReadonlySet<string> = NONE;
  /** What the line may have left otherwise, had it gone another way. */
  unsure: ReadonlySet<Doubt> = NONE;
  stdin?: Output;
  /** The descriptors that the line has opened, apart from standard input. */
  channels: ReadonlyMap<number, Channel> = NO_CHANNELS;
  via?: RunEffect;
  /** The text that the running commands were parsed from. */
  source = "";
  /** On another machine or in a container, where paths aren't ours. */
  remote = false;
  status: Status = knowing([]);
  /** The status at each `exit` so far. Branches share the list; a new process has its own. */
  exits: Status[] = [];
  /** The same for `return`, inside a function. */
  returns?: Status[];
  /** The shell as it was at each `return` so far. */
  departures?: Scope[];
  /** The same for `break` and `continue`, in each loop that is running. */
  loops: Record<"break" | "continue", Scope[]>[] = [];
  /** The same for `exit`, once a trap is set. */
  endings: Scope[] = [];
  /** The handlers that run when the process ends. Branches share the list. */
  traps: ((last: Scope) => void)[] = [];
  /** The running function's `local` variables, each with the shell as it was before. */
  shadowed?: Map<string, Scope>;
  /** Something looks at the status, so `set -e` has no effect. */
  tested = false;

  constructor(cwd: Directory) {
    this.cwd = cwd;
  }

  /** One branch of a condition. */
  fork(changes?: Partial<Scope>): Scope {
    const copies = { variables: new Map(this.variables), functions: new Map(this.functions) };
    return Object.assign(new Scope(this.cwd), this, copies, changes);
  }

  subshell(changes?: Partial<Scope>): Scope {
    // Inside a function, `return` ends a subshell as `exit` does.
    const exits: Status[] = [];
    const own = {
      exits,
      traps: [],
      loops: [],
      endings: [],
      departures: undefined,
      shadowed: this.shadowed && new Map(),
    };
    return this.fork({ ...own, returns: this.returns && exits, ...changes });
  }

  /** Runs the traps, and gives the status of the whole process, whichever way it ends. */
  end(): Status {
    this.mayHaveLeftAt(this.endings);
    for (const trap of this.traps.splice(0)) trap(this);
    return eitherStatus([this.status, ...this.exits]);
  }

  /** A new process, which inherits only the directory and the environment. */
  child(): Scope {
    const { env, stdin, via, remote, source } = this;
    const variables = new Map<string, Variable>();
    for (const name in env) if (name !== "IFS") variables.set(name, { ...this.variables.get(name), traits: undefined });
    return Object.assign(new Scope(this.cwd), {
      env,
      stdin,
      via,
      remote,
      source,
      variables,
      channels: this.capturing(),
      functions: new Map([...this.functions].filter(([, meanings]) => meanings.some((each) => each?.exported))),
      status: knowing(regardless(this.status)),
    });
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
    this.shadowed.set(name, this.fork());
    this.variables.set(name, { values: [] });
  }

  /** Gives a variable back the value that it had in `outer`. */
  restore(name: string, outer: Scope): void {
    const variable = outer.variables.get(name);
    if (variable) this.variables.set(name, variable);
    else this.variables.delete(name);
    if (Object.hasOwn(outer.env, name)) this.export(name);
    else if (Object.hasOwn(this.env, name)) this.unexport(name);
  }

  /** Something that was known then is different now. */
  changedSince(earlier: Scope): boolean {
    const isChanged = ([name, old]: [string, Variable]) => old.values && !sameValue(old, this.variables.get(name));
    return earlier.cwd !== this.cwd || earlier.parameters !== this.parameters || [...earlier.variables].some(isChanged);
  }

  mayAlsoBeIn(directories: Directory[]): void {
    const all = [...new Set([...this.alternates, ...directories])].filter((each) => each !== this.cwd);
    this.alternates = all.length > 3 ? [...all.slice(0, 2), undefined] : all;
  }

  /** Continues after branches, any one of which may have run. What they disagree on becomes unknown. */
  join(branches: Scope[]): void {
    this.status = eitherStatus(branches.map(({ status }) => status));
    this.lastArgument = undefined;
    const [first, ...others] = branches.filter(({ status }) => regardless(status) !== "never");
    if (!first) return;
    const { cwd, alternates, previous, pushed, variables, env, functions, settings, unsure, channels, stdin } = first;
    Object.assign(this, {
      cwd,
      alternates,
      previous,
      pushed,
      variables,
      env,
      functions,
      settings,
      unsure,
      channels,
      stdin,
    });
    if (others.every(({ parameters }) => sameList(parameters, first.parameters))) this.parameters = first.parameters;
    else this.doubt("parameters");
    for (const other of others) this.merge(other, (mine) => ({ traits: mine.traits, unsure: true }));
  }

  /** The shell may have got here from one of these points instead. Its values are kept, as the likely ones. */
  mayHaveLeftAt(points: Scope[]): void {
    for (const other of points) {
      if (!sameList(other.parameters, this.parameters)) this.doubt("parameters");
      this.merge(other, (mine) => ({ ...mine, unsure: true }));
    }
  }

  doubt(what: Doubt): void {
    if (!this.unsure.has(what)) this.unsure = new Set([...this.unsure, what]);
  }

  private merge(other: Scope, differing: (mine: Variable) => Variable): void {
    const { variables, functions, settings } = this;
    if (other.cwd !== this.cwd || other.alternates.length > 0) this.mayAlsoBeIn([other.cwd, ...other.alternates]);
    if (other.previous !== this.previous) this.previous = undefined;
    if (!sameList(other.pushed, this.pushed)) this.pushed = [];
    if (other.env !== this.env) this.env = { ...other.env, ...this.env };
    if (other.channels !== this.channels) this.channels = new Map([...other.channels, ...this.channels]);
    for (const what of other.unsure) this.doubt(what);
    this.settings = common(settings, other.settings);
    if (this.settings.size < Math.max(settings.size, other.settings.size)) this.doubt("settings");
    if (functions.size + other.functions.size + variables.size + other.variables.size === 0) return;
    for (const name of new Set([...functions.keys(), ...other.functions.keys()])) {
      const meanings = [functions, other.functions].flatMap((each) => each.get(name) ?? [undefined]);
      functions.set(name, [...new Set(meanings)]);
    }
    for (const name of other.variables.keys()) if (!variables.has(name)) variables.set(name, {});
    for (const [name, mine] of variables) {
      const theirs = other.variables.get(name);
      if (!sameValue(mine, theirs)) variables.set(name, differing(mine));
      else if (theirs?.unsure) variables.set(name, theirs);
    }
  }
}
