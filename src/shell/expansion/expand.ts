import { expand as expandBraces } from "brace-expansion";
import {
  type ArithmeticExpression,
  forEachChild,
  type HereDoc,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import { checkLength, LIMITS } from "../limits.ts";
import type { Line } from "../line.ts";
import type { Output, Scope } from "../scope.ts";
import { EXTENDED_GLOB, expandZshGlob } from "../zsh/globs.ts";
import { ZshParameters } from "../zsh/parameters.ts";
import { isZsh } from "../zsh/settings.ts";
import { Arithmetic } from "./arithmetic.ts";
import { separators } from "./fields.ts";
import { isKnown, KEPT } from "./holes.ts";
import { expansion, parameter } from "./parameters.ts";
import { escapePattern, expandPathnames } from "./pathnames.ts";

/** A part of a word. `split` text came from an unquoted expansion; `break` separates the values of `"$@"`. */
interface Piece {
  mode: "plain" | "glob" | "split" | "break" | "choice";
  text: string;
  /**
   * During brace expansion: the quoted text and expansions that were replaced by marks, so that braces don't split
   * them.
   */
  kept?: Piece[][];
  /** The text in the parentheses of a zsh glob, which are its qualifiers if they end it. */
  qualifiers?: string;
}

function chosen(choice: string, kept: Piece[][] = []): Piece[] {
  return choice
    .split(KEPT)
    .flatMap((text, at): Piece[] => (at % 2 === 0 ? [{ mode: "glob", text }] : (kept[Number(text)] ?? [])));
}

function spelled({ text, kept }: Piece): string {
  return kept ? chosen(text, kept).map(spelled).join("") : text;
}

const TILDES = new Map<string | undefined, string>([
  ["", "HOME"],
  ["+", "PWD"],
  ["-", "OLDPWD"],
]);

/** Quoted text matches only itself. Braces were expanded already. */
function patternOf(pieces: Piece[]): string {
  return pieces
    .map(({ mode, text }) => (mode === "plain" ? escapePattern(text) : text.replace(/[{}\\]/g, "\\$&")))
    .join("");
}

/** Values that are words of their own. */
function apart(values: string[], mode: Piece["mode"]): Piece[] {
  return values
    .flatMap((text): Piece[] => [
      { mode: "break", text: " " },
      { mode, text },
    ])
    .slice(1);
}

/** Turns words into the strings that a program receives, and runs the substitutions in them. */
export class Expander {
  private readonly line: Line;
  private readonly scope: Scope;
  private readonly substitute: (script: ParsedScript, scope: Scope) => Output;

  constructor(line: Line, scope: Scope, substitute: (script: ParsedScript, scope: Scope) => Output) {
    this.line = line;
    this.scope = scope;
    this.substitute = substitute;
  }

  /** Without splitting or globs, as in an assignment. */
  text(word: Word): string {
    return checkLength(this.pieces(word).map(spelled).join(""));
  }

  pattern(word: Word): string {
    return patternOf(this.operand(word, false));
  }

  /** The value of an assignment, where `~` is also expanded after a colon. */
  assigned(word: Word): string {
    const text = this.text(word);
    if (!/^[^'\\]*:~\/[^"']*$/.test(word.text)) return text;
    return text.replaceAll(
      ":~/",
      () => `:${parameter("HOME", this.scope, this.line)?.[0] ?? this.line.holes.make("~")}/`,
    );
  }

  number(expression: ArithmeticExpression | undefined): number | undefined {
    return new Arithmetic(this.scope, (node) => {
      if (node.type === "ArithmeticWord")
        return node.parts?.flatMap((part) => this.part(part, true).map(({ text }) => text)).join("");
      return node.script && this.substitute(node.script, this.scope)();
    }).of(expression);
  }

  fields(word: Word): string[] {
    if (this.scope.settings.has("extendedglob") && EXTENDED_GLOB.test(word.text))
      return expandZshGlob(word.text, undefined, this.scope, this.line);
    if (!word.parts && !word.text.includes("~")) return [word.value];
    const [only, more] = word.parts ?? [];
    const isText =
      only?.type === "DoubleQuoted"
        ? only.parts.every(({ type }) => type === "Literal")
        : only?.type === "SingleQuoted";
    if (isText && !more) return [word.value];
    let variants: Piece[][] = [[]];
    for (const piece of this.pieces(word)) {
      if (piece.mode !== "choice") {
        for (const variant of variants) variant.push(piece);
        continue;
      }
      // On its own, `{,.bak}` would lose its empty choice.
      const upTo = (most: number) => expandBraces(`_${piece.text}`, { max: most + 1 }).map((choice) => choice.slice(1));
      const choices = upTo(LIMITS.words);
      const all = () => upTo(LIMITS.steps).map((text) => chosen(text, piece.kept).map(spelled).join(""));
      const texts =
        choices.length * variants.length > LIMITS.words
          ? [this.line.holes.make(spelled(piece), undefined, all)]
          : choices;
      variants = variants.flatMap((variant) => texts.map((text) => [...variant, ...chosen(text, piece.kept)]));
    }
    return variants.flatMap((pieces) => this.split(pieces));
  }

  hereDocument({ body, delimiter, operator }: HereDoc): string {
    const literal = () => (delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, "$1"));
    const pieces = body.parts?.flatMap((part) => this.part(part, true));
    const text = checkLength(pieces?.map((piece) => piece.text).join("") ?? literal());
    return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
  }

  /** Runs the substitutions anywhere under a node whose own value doesn't matter. */
  visit(node: SyntaxNode): void {
    if (node.type === "Script") return void this.substitute(node, this.scope);
    if (node.type === "ArithmeticCommand" || node.type === "ArithmeticExpansion") this.number(node.expression);
    else if (node.type === "ParameterExpansion") this.part(node, true);
    else forEachChild(node, (child) => this.visit(child));
  }

  private split(pieces: Piece[]): string[] {
    const fields: Piece[][] = [[]];
    const add = (piece: Piece) => fields.at(-1)?.push(piece);
    for (const piece of pieces) {
      const { mode, text } = piece;
      if (mode === "break") fields.push([]);
      else if (mode !== "split") {
        if (text || mode === "plain") add(piece);
        continue;
      }
      // Texts alternate with the separators that aren't white space, each of which ends a field even if it is empty.
      const parts = mode === "split" ? text.split(separators(this.scope, this.line).gap) : [];
      for (const [index, part] of parts.entries()) {
        if (part)
          add(
            index % 2 === 0 ? { mode: isZsh(this.scope) ? "plain" : "split", text: part } : { mode: "plain", text: "" },
          );
        if (index % 2 === 1) fields.push([]);
      }
    }
    return fields.flatMap((field) => {
      const text = checkLength(field.map((piece) => piece.text).join(""));
      if (field.length === 0) return [];
      const { remote } = this.scope;
      if (remote || !isKnown(text) || field.every(({ mode }) => mode === "plain")) return text;
      if (!isZsh(this.scope)) return expandPathnames(patternOf(field), this.scope, this.line);
      const qualifiers = field.length > 1 ? field.at(-1)?.qualifiers : undefined;
      return expandZshGlob(patternOf(qualifiers ? field.slice(0, -1) : field), qualifiers, this.scope, this.line);
    });
  }

  private pieces(word: Word): Piece[] {
    const pieces = word.parts?.flatMap((part) => this.part(part, false)) ?? [{ mode: "plain", text: word.value }];
    const [tilde, name = "", user] = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(word.text) ?? [];
    const [first, ...rest] = pieces;
    if (!tilde || !first) return pieces;
    const variable = TILDES.get(user);
    const folder = variable && parameter(variable, this.scope, this.line)?.[0];
    const text = name + (folder ?? this.line.holes.make(`~${user}`)) + first.text.slice(tilde.length);
    return [{ mode: "plain", text }, ...rest];
  }

  private part(part: WordPart, quoted: boolean): Piece[] {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [{ mode: "plain", text: part.value }];
      case "Glob":
        if (part.text !== part.value || /^\[[!^]?\]/.test(part.text)) this.line.giveUp("value", part.text);
        return [{ mode: quoted ? "plain" : "glob", text: part.value }];
      case "ExtendedGlob": {
        const inner = part.parts?.flatMap((each) =>
          each.type === "Literal" ? ({ mode: "glob", text: each.value } as const) : this.part(each, quoted),
        ) ?? [{ mode: "glob", text: part.pattern }];
        const group = (operator: string): Piece[] => [
          { mode: "glob", text: `${operator}(` },
          ...inner,
          { mode: "glob", text: ")" },
        ];
        if (!isZsh(this.scope)) return group(part.operator);
        // In zsh, the sign before a group keeps its usual meaning. `@` was put there for the parser.
        const sign: Piece = { mode: "glob", text: part.operator.replace("@", "") };
        const qualifiers = part.pattern.includes("|") ? undefined : part.pattern;
        return [sign, { mode: "glob", text: patternOf(group("@")), qualifiers }];
      }
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.length > 0
          ? part.parts.flatMap((each) => this.part(each, true))
          : [{ mode: "plain", text: "" }];
      case "BraceExpansion": {
        const kept: Piece[][] = [];
        const inner = part.parts?.map((each) =>
          each.type === "Literal" ? each.text : `${KEPT}${kept.push(this.part(each, false)) - 1}${KEPT}`,
        );
        return [{ mode: "choice", text: inner ? `{${inner.join("")}}` : part.text, kept }];
      }
      case "ProcessSubstitution": {
        const { line } = this;
        const { script, operator } = part;
        line.step();
        const path = `/dev/fd/${1000 + line.steps}`;
        if (script && operator === ">") {
          const scope = this.scope.fork();
          line.pipes.set(path, (stdin) => line.pipes.delete(path) && this.substitute(script, scope.fork({ stdin })));
        } else line.disk.set(path, { kind: "file", text: script && this.substitute(script, this.scope)() });
        return [{ mode: "plain", text: path }];
      }
      default: {
        if (isZsh(this.scope) && (part.type === "SimpleExpansion" || part.type === "ParameterExpansion"))
          return this.zshPart(part, quoted);
        const mode = quoted ? "plain" : "split";
        const values = this.values(part) ?? [this.line.holes.make(this.withoutIndirection(part.text))];
        if (!Array.isArray(values)) return this.operand(values, quoted);
        if (quoted && values.length > 1 && /^\$\{!\w+\}$/.test(part.text)) this.line.giveUp("value", part.text);
        // Within quotes, only `$@` and `${list[@]}` can come to several words, or to none.
        if (quoted && !/^\$\{?!?(\w+\[)?@/.test(part.text))
          return [{ mode, text: values.join(values.length > 1 ? separators(this.scope, this.line).first : "") }];
        return apart(values, mode);
      }
    }
  }

  /** zsh doesn't split a parameter's value, nor take it for a glob. */
  private zshPart(part: WordPart, quoted: boolean): Piece[] {
    const { scope, line } = this;
    const {
      values = [line.holes.make(part.text)],
      fallback,
      staysApart,
      isGlob,
    } = new ZshParameters(line, scope, this).expand(part.text, quoted);
    if (fallback) return quoted ? this.operand(fallback, true) : this.pieces(fallback);
    if (quoted) return apart(staysApart ? values : [values.join(" ")], "plain");
    return apart(values.filter(Boolean), isGlob ? "glob" : "plain");
  }

  /** The word in `${name:-word}`, whose own quotes count. */
  private operand(word: Word, quoted: boolean): Piece[] {
    if (quoted)
      return [
        { mode: "plain", text: "" },
        ...(word.parts?.flatMap((part) => this.part(part, true)) ?? this.pieces(word)),
      ];
    if (word.text[0] === "~") return this.pieces(word);
    const unquoted = ({ text, value }: { text: string; value: string }): Piece => ({
      mode: text === value ? "split" : "plain",
      text: value,
    });
    return (
      word.parts?.flatMap((part) => (part.type === "Literal" ? unquoted(part) : this.part(part, false))) ?? [
        unquoted(word),
      ]
    );
  }

  /** `${!name}` is spelt with the variable that it refers to, so that rules can tell which one is expanded. */
  private withoutIndirection(text: string): string {
    return text.replace(/^\$\{!(\w+)(?![\w[*@])/, (typed, name) => {
      const [target] = parameter(name, this.scope, this.line) ?? [];
      return target ? `\${${target}` : typed;
    });
  }

  private values(part: WordPart): string[] | Word | undefined {
    if (part.type === "SimpleExpansion") return parameter(part.text.slice(1), this.scope, this.line);
    if (part.type === "ParameterExpansion") return expansion(part, this.scope, this.line, this);
    if (part.type === "CommandExpansion") {
      const output = part.script && this.substitute(part.script, this.scope)();
      return output === undefined ? undefined : [output.slice(0, output.search(/(?<!\n)\n*$/))];
    }
    const number = part.type === "ArithmeticExpansion" ? this.number(part.expression) : undefined;
    return number === undefined ? undefined : [String(number)];
  }
}
