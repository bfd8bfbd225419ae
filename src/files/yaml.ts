import { type Document, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, Parser, parseDocument, visit } from "yaml";
import type * as z from "zod";
import type { Problem } from "../core/rule/constraint.ts";

type Path = readonly PropertyKey[];

export interface Parsed<Value> {
  value?: Value;
  problems: Problem[];
  /** What can be saved from a broken file, for when it has no last good version. */
  fallback?: Value;
}

const KINDS: Record<string, string> = {
  string: "text",
  object: "keys with values",
  array: "a list",
  boolean: "true or false",
  number: "a number",
  int: "a whole number",
};

/** A union reports every branch. The one that the person meant is the one whose type fits. */
function plain(issue: z.core.$ZodIssue, above: Path = []): { path: Path; message: string }[] {
  const path = [...above, ...issue.path];
  if (issue.code === "unrecognized_keys") return [{ path: [...path, issue.keys[0] ?? ""], message: issue.message }];
  const key = path.findLast((step) => typeof step === "string");
  const say = (text: string) => [{ path, message: key ? `${key}: ${text}` : text }];
  if (issue.code === "invalid_type")
    return say(issue.input === undefined ? "is missing" : `expected ${KINDS[issue.expected] ?? issue.expected}`);
  if (issue.code !== "invalid_union") return say(issue.message);
  const wrongType = (each: z.core.$ZodIssue): boolean =>
    each.path.length === 0 &&
    (each.code === "invalid_type" || (each.code === "invalid_union" && each.errors.flat().every(wrongType)));
  const meant = issue.errors.find((branch) => !branch.some(wrongType)) ?? issue.errors[0] ?? [];
  return meant.flatMap((each) => plain(each, path));
}

function withoutBlanks(value: unknown, keys: string[]): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key, each]) => each !== null || !keys.includes(key)));
}

/** A word processor curls the quotes around a value, and YAML would then take them for a part of it. */
function withoutCurlyQuotes(text: string): string {
  const [, double, single] = /^(?:\u201c([^\u201c\u201d]+)\u201d|\u2018([^\u2018\u2019]+)\u2019)$/.exec(text) ?? [];
  const inner = double ?? single ?? "";
  return /\w/.test(inner) ? inner : text;
}

/** Many rules may share one anchor, but aliases of aliases mustn't multiply without end. */
export const TO_JS = { maxAliasCount: 1_000 };
/** A nesting depth far past the one at which the YAML library reports that it has run out of stack. */
const HOPELESS_DEPTH = 20_000;

/**
 * Cuts a long text at a fault that will get it refused, since parsing the rest would take many times its size in
 * memory.
 */
function upToFault(text: string): string {
  if (text.length < 5 * HOPELESS_DEPTH) return text;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text))
    if ([...parser.next(lexeme)].some(({ type }) => type === "error") || parser.stack.length > HOPELESS_DEPTH)
      return text.slice(0, parser.offset);
  return text;
}

/** YAML text from a file, which can say on which line each value stands. */
export class Yaml {
  private readonly lines = new LineCounter();
  private readonly document: Document;
  private readonly file: string;
  private readonly linesAbove: number;
  private readonly isFenced: boolean;

  constructor(text: string, file: string, linesAbove = 0) {
    // Old Mac line ends, and the no-break spaces that come with text copied from a web page.
    const plainText = text
      .replace(/\r(?!\n)/g, "\n")
      .replace(/^[ \u00a0]+|(?<=[:-])\u00a0/gm, (spaces) => " ".repeat(spaces.length));
    this.document = parseDocument(upToFault(plainText), {
      lineCounter: this.lines,
      prettyErrors: false,
      logLevel: "error",
      // Its own check compares each key with all before it.
      uniqueKeys: false,
    });
    this.isFenced = /^\s*```/.test(text);
    this.file = file;
    this.linesAbove = linesAbove;
  }

  /** The `optional` keys may be left without a value, as when all that was under them is commented out. */
  read<Schema extends z.ZodType>(schema: Schema, optional: string[] = []): Parsed<z.output<Schema>> {
    const syntax = this.syntaxProblem();
    if (syntax) return { problems: [syntax] };
    try {
      return this.readPart([], withoutBlanks(this.document.toJS(TO_JS) ?? {}, optional), schema);
    } catch (error) {
      if (!(error instanceof ReferenceError)) throw error;
      return { problems: [this.problem([], "invalid YAML: an anchor is used more than 1,000 times.")] };
    }
  }

  /** Checks a value that was read from this path of the document. */
  readPart<Schema extends z.ZodType>(at: Path, value: unknown, schema: Schema): Parsed<z.output<Schema>> {
    const result = schema.safeParse(value, { reportInput: true });
    if (result.success) return { value: result.data, problems: [] };
    return {
      problems: result.error.issues
        .flatMap((issue) => plain(issue, at))
        .map(({ path, message }) => this.problem(path, message)),
    };
  }

  problem(path: Path, message: string): Problem {
    return { file: this.file, line: this.lineOf(path), message };
  }

  lineOf(path: Path): number {
    return this.lineAt(this.find(path).offset);
  }

  /** How YAML changed the value at a path from what its author most likely meant. */
  alteration(path: Path): string | undefined {
    const { node } = this.find(path);
    if (!isScalar(node) || node.type !== "PLAIN" || !node.range) return undefined;
    const [start, end] = node.range;
    if (this.lineAt(start) !== this.lineAt(end - 1))
      return "is read as one line. To give several, start each with a dash.";
    const isCut = /^[^\s#]\S*$/.test(node.comment ?? "");
    return isCut ? `ends there, as YAML takes #${node.comment} for a comment. Put it all in single quotes.` : undefined;
  }

  /** The deepest node on the path, and where its key starts. */
  private find(path: Path): { node: unknown; offset: number } {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const step of path) {
      const isStep = (key: unknown) => isScalar(key) && String(key.value).toLowerCase() === String(step).toLowerCase();
      const pair = isMap(node) ? node.items.find(({ key }) => isStep(key)) : undefined;
      const next = pair ? pair.key : isSeq(node) && typeof step === "number" ? node.items[step] : undefined;
      if (!isNode(next)) continue;
      offset = next.range?.[0] ?? offset;
      node = pair ? pair.value : next;
    }
    return { node, offset };
  }

  private lineAt(offset: number): number {
    return this.lines.linePos(offset).line + this.linesAbove;
  }

  private syntaxProblem(): Problem | undefined {
    const { document, file } = this;
    const quote = "If this is a glob, a regex or a command, put it in single quotes.";
    const [error] = [...document.errors, ...document.warnings];
    if (error && this.isFenced)
      return {
        file,
        line: this.lineAt(0),
        message: "invalid YAML: it is inside a Markdown fence. Remove the ``` lines.",
      };
    const hint = error?.code === "TAB_AS_INDENT" ? "Use spaces." : quote;
    let problem = error && {
      file,
      line: this.lineAt(error.pos[0]),
      message: `invalid YAML: ${error.code === "RESOURCE_EXHAUSTION" ? "it is nested too deeply." : `${error.message}. ${hint}`}`,
    };
    const anchors = new Set<string | undefined>();
    visit(document, {
      Collection: (_, node) => {
        anchors.add(node.anchor);
        const keys = new Set<unknown>();
        for (const { key } of isMap(node) ? node.items : []) {
          if (!isScalar(key)) continue;
          const message = "invalid YAML: Map keys must be unique. To give several values, use a list.";
          if (keys.has(key.value)) problem ??= { file, line: this.lineAt(key.range?.[0] ?? 0), message };
          keys.add(key.value);
        }
      },
      Alias: (_, alias) => {
        const message = `invalid YAML: *${alias.source} refers to no anchor. ${quote}`;
        if (!anchors.has(alias.source)) problem ??= { file, line: this.lineAt(alias.range?.[0] ?? 0), message };
      },
      // `version: 1.10` and `branch: 2.0` mean what was typed.
      Scalar: (_, node) => {
        anchors.add(node.anchor);
        if (typeof node.value === "number" && node.source && String(node.value) !== node.source)
          node.value = node.source;
        // People use a one-line block to avoid quotes, so its final newline isn't part of the value.
        if (node.type?.startsWith("BLOCK")) node.value = String(node.value).replace(/^(.+)\n$/, "$1");
        if (node.type === "PLAIN" && typeof node.value === "string") node.value = withoutCurlyQuotes(node.value);
      },
    });
    return problem;
  }
}
