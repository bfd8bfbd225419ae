import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { InputError } from "../core/errors.ts";

export type JsonPath = (string | number)[];

/** A JSON file that someone else owns. Each edit touches only its own bytes, and `remove` undoes `add` exactly. */
export class JsonText {
  text: string;
  private readonly file: string;
  private parsed?: { text: string; root?: Node };

  constructor(text: string, file: string) {
    this.text = text;
    this.file = file;
    this.expect([], "object");
  }

  get(path: JsonPath): unknown {
    const node = this.node(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** Throws if there is something else at the path. */
  expect(path: JsonPath, type: "object" | "array"): void {
    const node = this.node(path);
    if (node && node.type !== type) this.fail(node.offset, `${path.join(".") || "the file"} should hold an ${type}`);
  }

  /** Adds a property to the object at the path or, without a key, an item to the array. */
  add(path: JsonPath, key: string | undefined, value: unknown): void {
    const parent = this.node(path) as Node;
    const unit = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
    const newline = this.text.includes("\r\n") ? "\r\n" : "\n";
    const margin = (depth: number) => newline + unit.repeat(depth);
    const item =
      `\n${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, unit)}`.replaceAll(
        "\n",
        margin(path.length + 1),
      );
    const last = parent.children?.at(-1);
    const at = last ? last.offset + last.length : parent.offset + 1;
    const isBare = this.text.slice(at, parent.offset + parent.length - 1).trim() === "";
    this.splice(at, at, last ? `,${item}` : item + (isBare ? margin(path.length) : ""));
  }

  /** Replaces the value at the path, which must be there. */
  set(path: JsonPath, value: string): void {
    const { offset, length } = this.node(path) as Node;
    this.splice(offset, offset + length, JSON.stringify(value));
  }

  remove(path: JsonPath): void {
    const value = this.node(path) as Node;
    const node = value.parent?.type === "property" ? value.parent : value;
    const siblings = node.parent?.children ?? [];
    const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(node) + step]);
    const end = node.offset + node.length;
    const start = this.text.slice(0, node.offset).trimEnd().length;
    // Comments between the neighbours stay; only the item, its margin and one comma go.
    const comma = (from: number) =>
      from +
      this.text
        .slice(from)
        .replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (comment) => " ".repeat(comment.length))
        .search(/\S/);
    const after = comma(end);
    if (this.text[after] === "," && (next || !previous)) this.splice(after, after + 1, "");
    const gap = this.text.slice(previous ? previous.offset + previous.length : node.parent?.offset, start);
    const closesComment = gap.slice(gap.lastIndexOf("\n") + 1).includes("//");
    const isAlone = !previous && !next && !closesComment;
    const margin = (isAlone && /^\r?\n[ \t]*(?=\s*[}\]])/.exec(this.text.slice(end))?.[0]) || "";
    this.splice(closesComment ? node.offset : start, end + margin.length, "");
    if (previous && !next)
      this.splice(comma(previous.offset + previous.length), comma(previous.offset + previous.length) + 1, "");
  }

  private splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }

  private node(path: JsonPath): Node | undefined {
    if (this.parsed?.text !== this.text) this.parsed = { text: this.text, root: this.parse() };
    return this.parsed.root && findNodeAtLocation(this.parsed.root, path);
  }

  private parse(): Node | undefined {
    const errors: ParseError[] = [];
    const root = parseTree(this.text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error)
      this.fail(
        error.offset,
        `invalid JSON (${printParseErrorCode(error.error)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase()})`,
      );
    return root;
  }

  private fail(offset: number, cause: string): never {
    const line = this.text.slice(0, offset).split("\n").length;
    throw new InputError(`${this.file}:${line}: ${cause}. The file was left as it is: fix it, then run this again.`);
  }
}
