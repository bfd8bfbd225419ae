import { type Command, forEachChild, type ParsedScript, parse, type SyntaxNode } from "unbash";
import { MODIFIERS } from "./modifiers.ts";

// The parser reads bash, so zsh's own forms are rewritten as bash. Its syntax tree and its errors say where they are,
// which keeps quoted text and here-documents as they were.

interface Edit {
  pos: number;
  end: number;
  text: string;
}

/** Each rewrite parses the text again. Once this many characters are parsed, what is left is a syntax error. */
const MOST_PARSED = 500_000;
const MOST_REWRITES = 200;

/** Text that bash's grammar accepts, but with another meaning. Most lines have none. */
const MAY_DIFFER = /\b(repeat|nocorrect|foreach)\b|[>&]!|<\d*-\d*>|\$[#=~^]\w|\$\d\d|\$\w+[[:]|(?<!\S)=\w/;

const SUFFIX = new RegExp(String.raw`(\[[^\]\s]{1,200}\])?${MODIFIERS.source}`, "y");
const SHORT_FOR = /\bfor\s+(\w+)\s*(?:\(((?:[^()]|\([^()]*\))*)\)|\sin\s([^;\n]*))/g;
const FOREACH = /foreach\s+(\w+)\s*\(((?:[^()]|\([^()]*\))*)\)[\s;]*(.*?[;\n][ \t]*)end\b/sy;

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** `foreach NAME (WORDS) … end` as a `for` loop. */
function foreachEdits(source: string, pos: number): Edit[] {
  FOREACH.lastIndex = pos;
  const [typed, name, words, body = ""] = FOREACH.exec(source) ?? [];
  return typed ? [{ pos, end: pos + typed.length, text: `for ${name} in ${words}; do ${body}done` }] : [];
}

function commandEdits({ name, args, end }: Command, source: string): Edit[] {
  if (name?.text === "foreach") return foreachEdits(source, name.pos);
  // A brace ends a group even without a semicolon before it.
  const edits = args.filter(({ text }) => text === "}").map(({ pos }) => ({ pos, end: pos, text: "; " }));
  // The parser ends a command at a parenthesis, which in zsh goes on with a glob.
  const gap = name && name.text !== "repeat" ? matchAt(/[ \t]*\(/y, source, end) : "";
  if (gap) edits.push(...bracketEdits(source, end + gap.length - 1));
  if (name?.text === "nocorrect" && args[0]) edits.push({ pos: name.pos, end: name.end, text: "" });
  if (name && /^=\w/.test(name.text)) edits.push({ pos: name.pos, end: name.pos + 1, text: "" });
  return edits;
}

/** The edits that one node needs, without those of its children. */
function editsOf(node: SyntaxNode, source: string): Edit[] {
  const { pos, end } = node;
  const replacing = (typed: string, text: string, at = pos) =>
    typed ? [{ pos: at, end: at + typed.length, text }] : [];
  if (node.type === "Command") return commandEdits(node, source);
  if (node.type === "Statement" && node.background) return replacing(matchAt(/&!/y, source, end - 1), "&", end - 1);
  if (node.type === "Redirect") {
    const range = matchAt(/<\d*-\d*>/y, source, pos);
    const isForced = node.target?.text[0] === "!" && source[node.target.pos - 1] === ">";
    return isForced ? replacing("!", " ", node.target.pos) : replacing(range, "[0-9]*");
  }
  if (node.type === "SimpleExpansion") {
    const name = matchAt(/\$(#[A-Za-z_]\w*|\w+|[@*])/y, source, pos);
    const typed = name && name + matchAt(SUFFIX, source, pos + name.length);
    return typed.length > node.text.length ? replacing(typed, `\${${typed.slice(1)}}`) : [];
  }
  if (node.type !== "Literal" && (node.type !== "Word" || node.parts)) return [];
  return [...node.text.matchAll(/(?<!\\)\$([=~^]\w+)/g)].flatMap(({ 0: typed, 1: name, index }) =>
    replacing(typed, `\${${name}}`, pos + index),
  );
}

/** A substitution's script is left out, as it is rewritten when it is run. */
function nodesOf(node: SyntaxNode, nodes: SyntaxNode[] = []): SyntaxNode[] {
  nodes.push(node);
  forEachChild(node, (child) => void (child.type !== "Script" && nodesOf(child, nodes)));
  return nodes;
}

function applied(source: string, edits: Edit[]): string {
  let [text, at] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.pos - b.pos)) {
    if (edit.pos < at) continue;
    text += source.slice(at, edit.pos) + edit.text;
    at = edit.end;
  }
  return text + source.slice(at);
}

/** Parentheses in a word are a group of a glob or its qualifiers, and `=(…)` is a process substitution. */
function bracketEdits(source: string, at: number): Edit[] {
  const pos = source[at] === ")" ? source.lastIndexOf("(", at) : at;
  if (source[pos] !== "(") return [];
  if (/\s=$/.test(source.slice(Math.max(pos - 2, 0), pos))) return [{ pos: pos - 1, end: pos, text: "<" }];
  const isGroup = pos > 0 && source[pos - 1] !== "@" && matchAt(/\([^\s)][^)\n]*\)/y, source, pos);
  return isGroup ? [{ pos, end: pos, text: "@" }] : [];
}

class Rewriter {
  private parsed = 0;
  private rewrites = 0;

  rewrite(typed: string): [string, ParsedScript] {
    let [source, script] = [typed, parse(typed)];
    while ((script.errors?.length || MAY_DIFFER.test(source)) && this.hasRoom(source)) {
      const edits = this.edits(source, script);
      if (edits.length === 0) break;
      source = applied(source, edits);
      script = parse(source);
    }
    return [source, script];
  }

  private hasRoom(source: string): boolean {
    this.parsed += source.length;
    return this.parsed <= MOST_PARSED && ++this.rewrites <= MOST_REWRITES;
  }

  private edits(source: string, script: ParsedScript): Edit[] {
    const nodes = nodesOf(script);
    const edits = nodes.flatMap((node) => editsOf(node, source));
    if (edits.length > 0) return edits;
    for (const node of nodes) {
      const count = node.type === "Command" && node.name?.text === "repeat" && node.args[0];
      if (count) return this.loop(source, node.pos, count.end, `while ((${count.text}))`);
    }
    const error = script.errors?.[0];
    if (!error) return [];
    const head = [...source.matchAll(SHORT_FOR)].findLast(({ index }) => index < error.pos);
    const bash = `for ${head?.[1]} in ${head?.[2] ?? head?.[3]}`;
    // This error is placed after the token that the parser found instead.
    const lacksDo = error.message === "expected 'do'";
    const at = lacksDo ? error.pos - 1 : error.pos;
    const isShort = lacksDo && (head?.[2] !== undefined || source[at] !== "(");
    if (head && isShort) return this.loop(source, head.index, head.index + head[0].length, bash);
    return bracketEdits(source, at);
  }

  /** Without `do`, a loop's body is the one statement that follows its head. */
  private loop(source: string, pos: number, end: number, head: string): Edit[] {
    const rest = source.slice(end).replace(/^[\s;]+/, "");
    if (/^do\s/.test(rest)) return [{ pos, end: source.length, text: `${head}; ${rest}` }];
    const [after, { commands }] = this.rewrite(rest);
    const cut = commands[0]?.command.end;
    if (cut === undefined) return [];
    return [{ pos, end: source.length, text: `${head}; do ${after.slice(0, cut)}; done${after.slice(cut)}` }];
  }
}

/** A zsh script as bash text, with its syntax tree. Undefined if it needs no rewriting. */
export function rewrittenAsBash(text: string, { errors }: ParsedScript): [string, ParsedScript] | undefined {
  return errors?.length || MAY_DIFFER.test(text) ? new Rewriter().rewrite(text) : undefined;
}
