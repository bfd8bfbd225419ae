import { wildcard } from "../../core/match/wildcard.ts";
import { basename } from "../../core/paths.ts";
import { ANY_FILE, isKnown } from "../expansion/holes.ts";

const TAKES_VALUE =
  /^-(i?(l?name|path|wholename|regex)|[acm](time|min|newer)|newer\w*|(max|min)depth|x?type|size|perm|user|group|[ug]id|inum|links|samefile|fstype|regextype|printf|fprint0?|fls|used)$/;

export interface FindAction {
  kind: "delete" | "run" | "print";
  command: string[];
  /** Whatever reaches the action has one of these names. */
  names?: string[];
}

/** One path that find looks at, and what the expression does with it. */
interface Visit {
  path: string;
  isFolder: boolean;
  reached: Set<FindAction>;
  pruned: boolean;
}

/** `undefined` is an answer that depends on something we don't look at, such as a file's age. */
type Answer = boolean | undefined;

interface Part {
  /** `certain`: find is sure to get this far. */
  test(visit: Visit, certain: boolean): Answer;
  /** Whatever passes the part has one of these names. */
  names?: string[];
}

/** `decisive` is the answer that ends the list: false for `-a`, and true for `-o`. */
function listOf(parts: Part[], decisive: boolean): Part["test"] {
  return (visit, certain) => {
    let sure = true;
    for (const part of parts) {
      const answer = part.test(visit, certain && sure);
      if (answer === decisive) return decisive;
      sure &&= answer !== undefined;
    }
    return sure ? !decisive : undefined;
  };
}

function globTest(glob: string, anyCase: boolean): (text: string) => Answer {
  if (!isKnown(glob)) return () => undefined;
  const matches = wildcard(anyCase ? glob.toLowerCase() : glob);
  return (text) => {
    const matched = matches(anyCase ? text.toLowerCase() : text);
    return !matched && text.endsWith(ANY_FILE) ? undefined : matched;
  };
}

/** The tests and actions of a `find` command. */
export class FindExpression {
  readonly actions: FindAction[] = [];
  /** It leaves files out by their place, or by names that they don't have. */
  narrowsByPlace = false;
  private readonly words: string[];
  private readonly whole: Part;
  private readonly depth = { least: 0, most: Number.POSITIVE_INFINITY };
  private at = 0;

  constructor(words: string[]) {
    this.words = words;
    const typed = this.alternatives(undefined);
    const print = this.actions.length === 0 ? [this.action("print", typed.names)] : [];
    this.whole = { test: listOf([typed, ...print], false) };
  }

  get findsOnlyEmptyFolders(): boolean {
    const { words } = this;
    const findsFolders = words[words.indexOf("-type") + 1] === "d";
    return findsFolders && words.includes("-empty") && !words.some((word) => /^(!|-not|-or?)$/.test(word));
  }

  /** Whether the action may be applied to the last of these paths, or to one of the folders that lead to it. */
  mayReach(action: FindAction, trail: string[]): boolean {
    for (const [depth, path] of trail.entries()) {
      if (depth > this.depth.most) return false;
      const isLast = depth === trail.length - 1;
      if (depth < this.depth.least && !path.endsWith(ANY_FILE)) continue;
      const visit: Visit = { path, isFolder: !isLast, reached: new Set(), pruned: false };
      this.whole.test(visit, true);
      // `-delete` removes a folder only once it is empty.
      if (visit.reached.has(action) && (isLast || action.kind !== "delete")) return true;
      if (visit.pruned) return false;
    }
    return false;
  }

  private alternatives(names: string[] | undefined): Part {
    const parts = [this.sequence(names)];
    while (this.take(/^(-or?|,)$/)) parts.push(this.sequence(names));
    const named = parts.every((part) => part.names);
    return { test: listOf(parts, true), names: named ? parts.flatMap((part) => part.names ?? []) : undefined };
  }

  private sequence(outer: string[] | undefined): Part {
    const parts: Part[] = [];
    let names: string[] | undefined;
    while (this.at < this.words.length && !/^(-or?|,|\))$/.test(this.words[this.at] ?? "")) {
      const part = this.single(names ?? outer);
      parts.push(part);
      names ??= part.names;
    }
    return { test: listOf(parts, false), names };
  }

  private single(names: string[] | undefined): Part {
    if (this.take(/^(!|-not)$/)) {
      this.narrowsByPlace = true;
      const { test } = this.single(names);
      return {
        test(visit, certain) {
          const answer = test(visit, certain);
          return answer === undefined ? undefined : !answer;
        },
      };
    }
    if (!this.take(/^\($/)) return this.primary(this.words[this.at++] ?? "", names);
    const group = this.alternatives(names);
    this.take(/^\)$/);
    return group;
  }

  private primary(word: string, names: string[] | undefined): Part {
    const value = TAKES_VALUE.test(word) ? (this.words[this.at++] ?? "") : "";
    this.narrowsByPlace ||= /^-(i?path|prune|(max|min)depth)$/.test(word);
    switch (word) {
      case "-name":
      case "-iname": {
        const matches = globTest(value, word === "-iname");
        const glob =
          word === "-name"
            ? value
            : value.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
        return { test: ({ path }) => matches(basename(path)), names: [value.includes("[") ? value : glob] };
      }
      case "-path":
      case "-ipath": {
        const matches = globTest(value, word === "-ipath");
        return { test: ({ path }) => matches(path) };
      }
      case "-type":
        return {
          test: ({ path, isFolder }) =>
            /^[df]$/.test(value) && !path.endsWith(ANY_FILE) ? isFolder === (value === "d") : undefined,
        };
      case "-maxdepth":
      case "-mindepth":
        this.depth[word === "-maxdepth" ? "most" : "least"] = Number(value);
        return { test: () => true };
      case "-prune":
        return {
          test(visit, certain) {
            visit.pruned ||= certain;
            return true;
          },
        };
      case "-delete":
        return this.action("delete", names);
      case "-print":
      case "-print0":
        return this.action("print", names);
      default:
        if (/^-(exec|ok)(dir)?$/.test(word)) return this.action("run", names, this.command());
        return { test: () => (/^-(a|and)$/.test(word) ? true : undefined) };
    }
  }

  private action(kind: FindAction["kind"], names: string[] | undefined, command: string[] = []): Part {
    const action = { kind, names, command };
    this.actions.push(action);
    return {
      test({ reached }) {
        reached.add(action);
        return undefined;
      },
    };
  }

  private command(): string[] {
    const rest = this.words.slice(this.at);
    const end = rest.findIndex((word, index) => word === ";" || (word === "+" && rest[index - 1] === "{}"));
    const command = end < 0 ? rest : rest.slice(0, end);
    this.at += command.length + 1;
    return command;
  }

  private take(word: RegExp): boolean {
    const found = word.test(this.words[this.at] ?? "");
    if (found) this.at++;
    return found;
  }
}
