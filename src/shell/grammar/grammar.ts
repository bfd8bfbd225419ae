import { cached } from "../../core/memo.ts";
import { ABBREVIATING, CORRECTIONS, SAME_GRAMMAR, SINGLE_DASH } from "./corrections.ts";
import generated from "./table.generated.json" with { type: "json" };

export interface OptionSpec {
  names: string[];
  /** `attached` values are optional, so they never take the next word. */
  value?: "required" | "attached";
}

/**
 * The grammar of a program or of one of its sub-commands, written as words:
 * `-f,--force` is a flag, `-m,--message=` takes a value, `--color?` may have one attached,
 * `remove,rm` is a sub-command, `*` is any sub-command, `^` ends the options at the first operand,
 * and `--*=` makes unlisted long options take a value. A later word overrides an earlier one.
 */
export class Grammar {
  readonly options = new Map<string, OptionSpec>();
  readonly commands = new Map<string, string[]>();
  readonly program: string;
  readonly known: boolean;
  readonly stops: boolean;
  readonly singleDash: boolean;
  readonly abbreviates: boolean;
  /** Whose options also apply. */
  readonly parent?: Grammar;
  private readonly path: string;
  private readonly table: Record<string, string>;
  private readonly children = new Map<string, Grammar>();

  constructor(path: string, table: Record<string, string>, extra?: string, parent?: Grammar) {
    const texts = [table[path], CORRECTIONS[path], extra].filter((text) => typeof text === "string");
    const words = texts.join(" ").split(/\s+/).filter(Boolean);
    for (const word of words) {
      const names = word.replace(/[=?]$/, "").split(",");
      const value = word.endsWith("=") ? "required" : word.endsWith("?") ? "attached" : undefined;
      for (const name of names) {
        if (word[0] === "-") this.options.set(name, { names, value });
        else if (word !== "^") this.commands.set(name, names);
      }
    }
    this.path = path;
    this.table = table;
    this.program = parent?.program ?? path;
    // Git's own options are valid only before its sub-command.
    this.parent = parent?.path === "git" ? undefined : parent;
    this.known = texts.length > 0 || parent !== undefined;
    this.stops = words.includes("^");
    this.singleDash = SINGLE_DASH.has(this.program);
    this.abbreviates = ABBREVIATING.has(this.program);
  }

  child(name: string): Grammar {
    const key = this.commands.get(name)?.[0] ?? "*";
    return cached(this.children, key, () => new Grammar(`${this.path} ${key}`, this.table, undefined, this));
  }

  option(name: string): OptionSpec | undefined {
    return this.options.get(name) ?? this.parent?.option(name);
  }

  /** The one option that an abbreviation can mean. */
  abbreviated(prefix: string): OptionSpec | undefined {
    if (!this.abbreviates || !prefix.startsWith("--")) return undefined;
    const found = [...this.options].filter(([name]) => name.startsWith(prefix)).map(([, spec]) => spec);
    // `--forc` is read as `--force`, although `--force-with-lease` starts the same, because that is the safer reading.
    const long = (spec: OptionSpec) => spec.names.find((name) => name.startsWith(prefix)) ?? "";
    return found.find((spec) => found.every((other) => long(other).startsWith(long(spec))));
  }
}

const tables: Record<string, string> = generated;
const grammars = new Map<string, Grammar>();
const UNKNOWN = new Grammar("", {});

export function grammarOf(name: string, extra?: string): Grammar {
  const program = SAME_GRAMMAR.get(name) ?? name;
  const listed = Object.hasOwn(tables, program);
  if (!listed && !Object.hasOwn(CORRECTIONS, program) && extra === undefined) return UNKNOWN;
  return cached(grammars, name, () => new Grammar(program, listed ? JSON.parse(tables[program] ?? "{}") : {}, extra));
}
