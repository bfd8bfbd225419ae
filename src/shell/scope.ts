import type { Function as FunctionNode } from "unbash";
import type { RunEffect } from "../core/effect.ts";
import { eitherStatus, knowing, regardless, type Status } from "./success.ts";

/** What a command prints, worked out only if something reads it. */
export type Output = () => string;

export const SILENT: Output = () => "";

/** An unknown directory is `undefined`. */
type Directory = string | undefined;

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
  /** A plain variable is a list of one. A name that is absent has an unknown value. */
  variables = new Map<string, string[]>();
  env: Readonly<Record<string, string>> = {};
  functions = new Map<string, { body: FunctionNode["body"]; source: string }>();
  /** `$0`, `$1` and so on; undefined when unknown. */
  parameters?: string[];
  /** Options turned on with `set`. */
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
    return this.fork({ exits, returns: this.returns && exits, ...changes });
  }

  /** The status of the whole process, whichever way it ends. */
  finalStatus(): Status {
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
      status: knowing(regardless(this.status)),
    });
  }

  assign(name: string, values: string[], exported = false): void {
    this.variables.set(name, values);
    if (exported || Object.hasOwn(this.env, name)) this.env = { ...this.env, [name]: values[0] ?? "" };
  }

  mayAlsoBeIn(directories: Directory[]): void {
    const all = [...new Set([...this.alternates, ...directories])].filter((each) => each !== this.cwd);
    this.alternates = all.length > 3 ? [...all.slice(0, 2), undefined] : all;
  }

  /** Continues after branches, any one of which may have run. What they disagree on becomes unknown. */
  join(branches: Scope[]): void {
    this.status = eitherStatus(branches.map(({ status }) => status));
    const [first, ...others] = branches.filter(({ status }) => regardless(status) !== "never");
    if (!first) return;
    const { cwd, alternates, variables, env, functions, settings } = first;
    Object.assign(this, { cwd, alternates, variables, env, functions, settings });
    for (const other of others) {
      this.mayAlsoBeIn([other.cwd, ...other.alternates]);
      this.env = { ...other.env, ...this.env };
      this.settings = common(this.settings, other.settings);
      for (const [name, body] of other.functions) this.functions.set(name, body);
      for (const [name, values] of variables) {
        if (other.variables.get(name)?.join("\0") !== values.join("\0")) variables.delete(name);
      }
    }
  }
}
