import { sendOutput } from "../../core/output.ts";
import { dirname } from "../../core/paths.ts";
import { Files } from "../files.ts";
import { checkLength, LIMITS } from "../limits.ts";
import type { Line } from "../line.ts";
import { join } from "../merging.ts";
import { joined, type Output, type Scope, SILENT } from "../scope.ts";
import { eitherStatus, knowing, regardless } from "../success.ts";
import { asProgram, foundBelow, orNull } from "./cmd-commands.ts";
import { type Token, tokensOf } from "./cmd-syntax.ts";
import { environmentValue, setEnvironment } from "./environment.ts";
import { matchingPaths, slashed } from "./paths.ts";

const ENDS_COMMAND = /^(&&?|\|\|?|\n)$/;
const NO_EFFECT = /^(rem|setlocal|endlocal|title|cls|pause|chcp|ver|color|shift)$/;

/** Follows a line or a batch file of cmd. Every branch counts as taken. */
class CmdWalker {
  private readonly line: Line;
  private readonly tokens: Token[];
  private at = 0;
  /** How many brackets are open. Outside them, a closing one is plain text. */
  private open = 0;

  constructor(line: Line, text: string) {
    this.line = line;
    this.tokens = tokensOf(checkLength(text));
  }

  /** Commands up to the end, a closing bracket or, for the body of `if` and `for`, the end of the line. */
  list(scope: Scope, isBody = false): Output {
    const outputs: Output[] = [];
    while (this.at < this.tokens.length && !this.atClosing() && !(isBody && this.sees("\n"))) {
      if (!this.take("\n") && !this.take("&")) outputs.push(this.chain(scope));
    }
    return joined(outputs);
  }

  private sees(operator: string): boolean {
    const token = this.tokens[this.at];
    return token?.isOperator === true && token.text === operator;
  }

  private take(operator: string): boolean {
    return this.sees(operator) && ++this.at > 0;
  }

  private takeWord(pattern: RegExp): string | undefined {
    const token = this.tokens[this.at];
    return token && !token.isOperator && pattern.test(token.text) ? this.tokens[this.at++]?.text : undefined;
  }

  private atClosing(): boolean {
    return this.open > 0 && this.sees(")");
  }

  private chain(scope: Scope): Output {
    const outputs = [this.pipeline(scope)];
    for (let isAnd = this.sees("&&"); this.take("&&") || this.take("||"); isAnd = this.sees("&&")) {
      const { ifOk, ifFailed } = scope.status;
      scope.status = knowing(isAnd ? ifOk : ifFailed);
      if (isAnd) scope.fallback = undefined;
      outputs.push(this.pipeline(scope));
      scope.status = eitherStatus([scope.status, isAnd ? { ifOk: "never", ifFailed } : { ifOk, ifFailed: "never" }]);
    }
    // If a `cd` into a folder that isn't there fails, what follows runs where the shell was.
    scope.cwd = scope.fallback ?? scope.cwd;
    scope.fallback = undefined;
    return joined(outputs);
  }

  private pipeline(scope: Scope): Output {
    const { effects } = this.line;
    const { stdin } = scope;
    let previous = effects.length;
    let output = this.line.nested(() => this.command(scope));
    while (this.take("|")) {
      const start = effects.length;
      scope.stdin = output;
      output = this.line.nested(() => this.command(scope));
      sendOutput(
        effects.slice(previous, start),
        effects.slice(start).filter((effect) => effect.kind === "run"),
      );
      previous = start;
    }
    scope.stdin = stdin;
    return output;
  }

  private expanded(text: string, scope: Scope): string {
    const { line } = this;
    const variable = (typed: string, name?: string, loop?: string, place?: string) => {
      const [script, ...args] = scope.parameters ?? [];
      if (place === "~dp0" && script) return `${dirname(script)}/`;
      if (place) return script ? (place === "*" ? args.join(" ") : (args[Number(place.at(-1)) - 1] ?? "")) : typed;
      if (loop) return scope.variables.get(`%${loop}`)?.values?.[0] ?? typed;
      return (
        (/^cd$/i.test(name ?? "") ? scope.cwd : environmentValue(name ?? "", scope, line)) ?? line.holes.make(typed)
      );
    };
    return checkLength(text.replace(/%([a-z_]\w+)%|%%?(?:~f?)?([a-z])|%(~dp0|~?[1-9]|\*)/gi, variable));
  }

  private command(scope: Scope): Output {
    this.line.step();
    scope.status = knowing(regardless(scope.status));
    if (this.takeWord(/^@?if$/i)) return this.conditional(scope);
    if (this.takeWord(/^@?for$/i)) return this.loop(scope);
    const first = this.line.effects.length;
    const grouped = this.sees("(") ? this.group(scope) : undefined;
    const words: string[] = [];
    const redirections: [operator: string, path: string][] = [];
    const start = this.at;
    for (let token = this.tokens[start]; token && !this.atClosing(); token = this.tokens[this.at]) {
      if (token.isOperator && ENDS_COMMAND.test(token.text)) break;
      this.at++;
      if (!token.isOperator || /[()]/.test(token.text)) words.push(this.expanded(token.text, scope));
      else if (!token.text.includes("&"))
        redirections.push([
          token.text,
          orNull(slashed(this.expanded(this.takeWord(/^/) ?? "", scope), scope, this.line)),
        ]);
    }
    const source = this.tokens
      .slice(start, this.at)
      .map(({ text }) => text)
      .join(" ");
    let output = grouped ?? this.simple(words, scope, source);
    const files = new Files(this.line, scope, source, scope.via);
    for (const [operator, path] of redirections) {
      const takesOutput = /^1?>/.test(operator);
      if (operator === "<") files.read(path);
      else
        files.write(path, {
          append: operator.endsWith(">>"),
          text: takesOutput ? output() : undefined,
          emptiesFirst: true,
        });
      if (!takesOutput) continue;
      sendOutput(this.line.effects.slice(first), path === "/dev/null" ? "discarded" : "file");
      output = SILENT;
    }
    return output;
  }

  private simple([typed = "", ...args]: string[], scope: Scope, source: string): Output {
    const { line } = this;
    // `cd..` and `rd/s` need no space after the name.
    const [, first = typed.replace(/^@/, ""), attached] =
      /^@?(cd(?=\.\.|\\)|(?:rd|rmdir|del)(?=\/))(.+)/i.exec(typed) ?? [];
    if (attached) args.unshift(attached);
    const name = first.toLowerCase();
    const [, variable, value = ""] = (name === "set" && /^(?:\/[ap] )?([^=]+)=(.*)$/is.exec(args.join(" "))) || [];
    if (variable) setEnvironment(variable, value, scope);
    else if (name === "exit" || name === "goto") scope.exits.push(scope.status);
    else if (name === "call")
      return args[0]?.[0] === ":" ? SILENT : line.nested(() => this.simple(args, scope, source));
    else if (name === "start") {
      const program = args.findIndex(
        (word, index) => word[0] !== "/" && !/^\/d$/i.test(args[index - 1] ?? "") && /^\S+$/.test(word),
      );
      if (program >= 0) line.nested(() => this.simple(args.slice(program), scope.subshell(), source));
    } else if (name !== "" && !NO_EFFECT.test(name))
      return line.runner.command(line, asProgram([first, ...args], scope, line), scope, source);
    return SILENT;
  }

  private group(scope: Scope): Output {
    this.take("(");
    this.open++;
    const output = this.line.nested(() => this.list(scope));
    this.open--;
    this.take(")");
    return output;
  }

  /** The body of `if` or `for`, which may be skipped. */
  private body(scope: Scope): Output {
    const own = scope.fork();
    const output = this.line.tentatively(() => (this.sees("(") ? this.group(own) : this.list(own, true)));
    join(scope, [own, scope.fork()]);
    return output;
  }

  private conditional(scope: Scope): Output {
    while (this.takeWord(/^(\/i|not)$/i));
    const left = this.takeWord(/^/) ?? "";
    if (this.takeWord(/^(==|equ|neq|lss|leq|gtr|geq)$/i) || !left.includes("==")) this.takeWord(/^/);
    const output = this.body(scope);
    return this.takeWord(/^else$/i) ? joined([output, this.body(scope)]) : output;
  }

  private loop(scope: Scope): Output {
    const { line } = this;
    const head: string[] = [];
    for (let word = this.takeWord(/^/); word !== undefined; word = this.takeWord(/^/)) head.push(word);
    const set: string[] = [];
    this.take("(");
    while (this.at < this.tokens.length && !this.take(")"))
      set.push(this.expanded(this.tokens[this.at++]?.text ?? "", scope));
    this.takeWord(/^do$/i);
    const has = (option: string) => head.some((word) => word.toLowerCase() === option);
    const command = has("/f") ? /^['`](.*)['`]$/s.exec(set.join(" "))?.[1] : undefined;
    const root = head.slice(0, -2).find((word) => word[0] !== "/") ?? ".";
    const itemsOf = (word: string) =>
      has("/r") ? foundBelow(slashed(`${root}/${word}`, scope, line), scope, line) : matchingPaths(word, scope, line);
    const first = line.effects.length;
    const printed = command === undefined ? undefined : runCmd(line, command, scope.subshell());
    sendOutput(line.effects.slice(first), "captured");
    const known =
      has("/f") || has("/l") ? [printed?.().trim() ?? line.holes.make(set.join(" "))] : set.flatMap(itemsOf);
    const items = known.length > 0 && known.length <= LIMITS.rounds ? known : [line.holes.make(set.join(" "))];
    const start = this.at;
    const outputs = items.map((item) => {
      this.at = start;
      scope.assign(`%${head.at(-2)?.at(-1)}`, [item]);
      return this.body(scope);
    });
    return joined(outputs);
  }
}

/** Analyses text for cmd. In a batch file, `scope.parameters` has its path and its arguments. */
export function runCmd(line: Line, text: string, scope: Scope): Output {
  return new CmdWalker(line, text).list(scope);
}
