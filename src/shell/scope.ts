import type { Function as FunctionNode } from "unbash";
import type { RunEffect } from "../core/effect.ts";
import { eitherStatus, knowing, regardless, type Status } from "./success.ts";

/** What a command prints, worked out only if something reads it. */
export type Output = () => string;

export const SILENT: Output = () => "";

/** An unknown directory is `undefined`. */
type Directory = string | undefined;

export interface Definition {
  body: FunctionNode["body"];
  source: string;
  exported?: boolean;
}

export function common(a: ReadonlySet<string>, b: ReadonlySet<string>): ReadonlySet<string> {
  return a === b ? a : new Set([...a].filter((setting) => b.has(setting)));
}

/** The state of one shell process. */
export class Scope {
  cwd: Directory;
  /** Other directories that the shell may be in, after a `cd` that may not have happened. */
  alternates: Directory[] = [];
  /** Where the shell still is if its last `cd` failed. */
  fallback?: string;
  /** Where `cd -` goes. */
  previous: Directory;
  /** Where each `popd` goes. */
  pushed: Directory[] = [];
  /** A plain variable is a list of one, and an unset one is empty. A name that is absent has an unknown value. */
  variables = new Map<string, string[]>();
  env: Readonly<Record<string, string>> = {};
  /** All that a name may mean, after branches. `undefined` is the program of that name. */
  functions = new Map<string, (Definition | undefined)[]>();
  /** `$0`, `$1` and so on; undefined when unknown. */
  parameters?: string[];
  /** `$_` */
  lastArgument?: string;
  /** Options turned on with `set` or `shopt`. */
  settings: ReadonlySet<string> = new Set();
  stdin?: Output;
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
  /** The handlers that run when the process ends. Branches share the list. */
  traps: ((last: Scope) => void)[] = [];
  /** What the running function's `local` variables held before. */
  shadowed?: Map<string, string[] | undefined>;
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
    return this.fork({ exits, traps: [], returns: this.returns && exits, ...changes });
  }

  /** Runs the traps, and gives the status of the whole process, whichever way it ends. */
  end(): Status {
    for (const trap of this.traps.splice(0)) trap(this);
    return eitherStatus([this.status, ...this.exits]);
  }

  /** A new process, which inherits only the directory and the environment. */
  child(): Scope {
    const { env, stdin, via, remote, source } = this;
    const variables = new Map(Object.entries(env).map(([name, value]) => [name, [value]]));
    return Object.assign(new Scope(this.cwd), {
      env,
      stdin,
      via,
      remote,
      source,
      variables,
      functions: new Map([...this.functions].filter(([, meanings]) => meanings.some((each) => each?.exported))),
      status: knowing(regardless(this.status)),
    });
  }

  assign(name: string, values: string[], exported = false): void {
    this.variables.set(name, values);
    if (exported || Object.hasOwn(this.env, name)) this.env = { ...this.env, [name]: values[0] ?? "" };
  }

  /** The variable gets its present value back when the running function ends. */
  shadow(name: string): void {
    if (!this.shadowed?.has(name)) this.shadowed?.set(name, this.variables.get(name));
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
    const { cwd, alternates, variables, env, functions, settings } = first;
    Object.assign(this, { cwd, alternates, variables, env, functions, settings });
    for (const other of others) {
      this.mayAlsoBeIn([other.cwd, ...other.alternates]);
      this.env = { ...other.env, ...this.env };
      this.settings = common(this.settings, other.settings);
      for (const name of new Set([...functions.keys(), ...other.functions.keys()])) {
        const meanings = [functions, other.functions].flatMap((each) => each.get(name) ?? [undefined]);
        functions.set(name, [...new Set(meanings)]);
      }
      for (const [name, values] of variables) {
        if (other.variables.get(name)?.join("\0") !== values.join("\0")) variables.delete(name);
      }
    }
  }
}
