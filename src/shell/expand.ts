import { expand as expandBraces } from "brace-expansion";
import { forEachChild, type HereDoc, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash";
import { isKnown } from "./holes.ts";
import { checkLength, LIMITS } from "./limits.ts";
import type { Line } from "./line.ts";
import { expansion, parameter } from "./parameters.ts";
import { escapeGlob, expandPathnames } from "./pathnames.ts";
import type { Output, Scope } from "./scope.ts";

/** A stretch of a word. `split` text came from an unquoted expansion; `break` separates the values of `"$@"`. */
type Piece = { mode: "plain" | "glob" | "split" | "break"; text: string } | { mode: "choice"; text: string };

/** What an arithmetic expression changes. Its new value isn't worked out. */
function assignedBy(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === "ArithmeticUnary") return /\+\+|--/.test(node.operator) ? node.operand : undefined;
  return node.type === "ArithmeticBinary" && /^([-+*/%&|^]|<<|>>)?=$/.test(node.operator) ? node.left : undefined;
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
    return checkLength(
      this.pieces(word)
        .map(({ text }) => text)
        .join(""),
    );
  }

  fields(word: Word): string[] {
    if (!word.parts && !word.text.includes("~")) return [word.value];
    let variants: Piece[][] = [[]];
    for (const piece of this.pieces(word)) {
      if (piece.mode !== "choice") {
        for (const variant of variants) variant.push(piece);
        continue;
      }
      // On its own, `{,.bak}` would lose its empty choice.
      const choices = expandBraces(`_${piece.text}`, { max: LIMITS.words + 1 }).map((choice) => choice.slice(1));
      const texts = choices.length * variants.length > LIMITS.words ? [this.line.holes.make(piece.text)] : choices;
      variants = variants.flatMap((variant) => texts.map((text): Piece[] => [...variant, { mode: "glob", text }]));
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
    forEachChild(node, (child) => this.visit(child));
    const assigned = assignedBy(node);
    if (assigned?.type === "ArithmeticWord") this.scope.variables.delete(assigned.value);
  }

  private split(pieces: Piece[]): string[] {
    const fields: Piece[][] = [[]];
    for (const piece of pieces) {
      const texts = piece.mode === "split" ? piece.text.split(/[ \t\n]+/) : [piece.text];
      for (const [index, text] of texts.entries()) {
        if (index > 0 || piece.mode === "break") fields.push([]);
        if (piece.mode === "plain" || (piece.mode !== "break" && text)) fields.at(-1)?.push({ mode: piece.mode, text });
      }
    }
    return fields.flatMap((field) => {
      const text = checkLength(field.map((piece) => piece.text).join(""));
      if (field.length === 0) return [];
      const { remote, settings } = this.scope;
      if (remote || !isKnown(text) || field.every(({ mode }) => mode === "plain") || settings.has("noglob"))
        return text;
      const glob = field.map(({ mode, text }) =>
        mode === "plain" ? escapeGlob(text) : text.replace(/[{}\\]/g, "\\$&"),
      );
      return expandPathnames(glob.join(""), this.scope, this.line);
    });
  }

  private pieces(word: Word): Piece[] {
    const pieces = word.parts?.flatMap((part) => this.part(part, false)) ?? [{ mode: "plain", text: word.value }];
    const [tilde, name = "", user] = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(word.text) ?? [];
    const [first, ...rest] = pieces;
    if (!tilde || !first) return pieces;
    const folder =
      user === "" || user === "+" ? parameter(user ? "PWD" : "HOME", this.scope, this.line)?.[0] : undefined;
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
        return [{ mode: quoted ? "plain" : "glob", text: part.value }];
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.length > 0
          ? part.parts.flatMap((each) => this.part(each, true))
          : [{ mode: "plain", text: "" }];
      case "BraceExpansion": {
        const inner = part.parts?.flatMap((each) => this.part(each, true)).map(({ text }) => text);
        return [{ mode: "choice", text: inner ? `{${inner.join("")}}` : part.text }];
      }
      case "ProcessSubstitution": {
        const output = part.script && this.substitute(part.script, this.scope);
        const path = `/dev/fd/${1000 + this.line.steps}`;
        this.line.disk.set(path, { kind: "file", text: output?.() });
        return [{ mode: "plain", text: path }];
      }
      default: {
        const mode = quoted ? "plain" : "split";
        const values = this.values(part) ?? [this.line.holes.make(part.text)];
        // Within quotes, only `$@` and `${list[@]}` can come to several words, or to none.
        if (quoted && !/^\$\{?(\w+\[)?@/.test(part.text)) return [{ mode, text: values.join(" ") }];
        return values.flatMap((text, index): Piece[] =>
          index > 0
            ? [
                { mode: "break", text: " " },
                { mode, text },
              ]
            : [{ mode, text }],
        );
      }
    }
  }

  private values(part: WordPart): string[] | undefined {
    if (part.type === "SimpleExpansion") {
      const name = part.text.slice(1);
      return parameter(name, this.scope, this.line)?.slice(0, name === "@" || name === "*" ? undefined : 1);
    }
    if (part.type === "CommandExpansion") {
      const output = part.script && this.substitute(part.script, this.scope)();
      return output === undefined ? undefined : [output.slice(0, output.search(/(?<!\n)\n*$/))];
    }
    const values =
      part.type === "ParameterExpansion"
        ? expansion(part, this.scope, this.line, (word) => this.text(word))
        : undefined;
    if (!values) this.visit(part);
    return values;
  }
}
