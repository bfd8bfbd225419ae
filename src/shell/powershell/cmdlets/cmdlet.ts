import type { Call } from "../../call.ts";
import type { Output, Scope } from "../../scope.ts";
import { matchingPaths, slashed } from "../../windows/paths.ts";
import type { Interpreter, Invocation } from "../interpreter.ts";
import type { BoundArguments } from "../parameters.ts";
import type { ScriptBlock } from "../parser/tree.ts";
import { itemsOf, linesOf, type Stream, type Value } from "../values.ts";

export interface Cmdlet {
  /** In the notation of `parametersOf`. */
  parameters?: string;
  /** Without this, the cmdlet changes no file. Where it returns nothing, its output isn't known. */
  run?: ((call: CmdletCall) => Stream | undefined) | ((call: CmdletCall) => void);
}

/** Rows of cmdlets. A key is a cmdlet's name and then its aliases, separated by spaces. */
export type Cmdlets = Record<string, Cmdlet>;

/** A drive such as `Env:` or `HKCU:` holds no files. */
export const OTHER_DRIVE = /^[a-z]{2,}:/i;

/** One cmdlet being run. */
export class CmdletCall {
  readonly shell: Interpreter;
  readonly run: Call;
  readonly scope: Scope;
  readonly args: BoundArguments;
  readonly input: Stream | undefined;

  constructor(shell: Interpreter, run: Call, args: BoundArguments, { input }: Invocation) {
    this.shell = shell;
    this.run = run;
    this.scope = run.scope;
    this.args = args;
    this.input = input;
  }

  /** The paths that it is given by `-Path`, by `-LiteralPath` or else by the pipeline. */
  paths(parameter = "path"): string[] {
    const { args, scope, shell } = this;
    const files = (words: string[]) => words.filter((word) => !OTHER_DRIVE.test(word));
    if (args.get(parameter) !== undefined)
      return files(args.items(parameter)).flatMap((word) => matchingPaths(word, scope, shell.line, args.has("force")));
    const literal = args.get("literalpath") ?? this.input?.() ?? [];
    return files(itemsOf(literal)).map((word) => this.path(word));
  }

  path(word: string): string {
    return slashed(word, this.scope, this.shell.line);
  }

  /** The items that it works on: those of a parameter, or else of the pipeline. */
  items(parameter = "inputobject"): string[] {
    return itemsOf(this.args.get(parameter) ?? this.input?.());
  }

  block(value: Value | undefined): ScriptBlock | undefined {
    return this.shell.objects.of(value).block;
  }

  /** Does the work by the Unix program that does the same, so that rules on that program apply too. */
  like(...argv: string[]): Stream {
    const output: Output | undefined = this.run.exec(argv);
    return () => linesOf(output?.() ?? "");
  }

  unknown(): string {
    return this.run.unknownOutput();
  }
}
