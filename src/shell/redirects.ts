import type { Redirect, Redirection } from "unbash";
import { sendOutput } from "../core/output.ts";
import type { Expander } from "./expansion/expand.ts";
import { descriptorOf, Files, type PathContext } from "./files.ts";
import { LIMITS } from "./limits.ts";
import type { Line } from "./line.ts";
import { type Channel, joined, type Output, type Scope, SILENT } from "./scope.ts";
import { isZsh } from "./zsh/settings.ts";

/** A file that is opened for writing. What is sent to it while its command runs is written when that ends. */
interface Opened extends Channel {
  word: string;
  append: boolean;
  keepsExisting: boolean;
  sent: Output[];
}

/** A command's redirections, with their words expanded. */
export class Redirects {
  /** The input that they give the command, if they do. */
  stdin?: Output;
  private readonly line: Line;
  private readonly scope: Scope;
  private readonly source: string;
  /** The shell as it was when the files were opened. */
  private readonly before: PathContext;
  private readonly channels: Map<number, Channel>;
  private readonly changed = new Set<number>();
  private readonly reads: string[] = [];
  private readonly writes: Opened[] = [];
  /** What reaches the command's own output by another descriptor, as after `3>&1`. */
  private readonly passed: Output[] = [];
  private isDone = false;

  constructor(nodes: readonly Redirection[], expander: Expander, line: Line, scope: Scope, source: string) {
    this.line = line;
    this.scope = scope;
    this.source = source;
    const { cwd, remote, stdin, channels, settings } = scope;
    this.before = { cwd, remote, stdin, channels, settings };
    this.channels = new Map(scope.channels);
    for (const node of nodes) {
      if (node.type === "Redirect") {
        const words = node.target ? expander.fields(node.target) : [];
        // zsh opens every file that a glob or an array names.
        for (const word of isZsh(scope) ? words : words.slice(0, 1)) this.redirect(node, word);
        continue;
      }
      const text =
        node.type === "HereDoc" ? expander.hereDocument(node) : `${node.target ? expander.text(node.target) : ""}\n`;
      this.open(this.numberOf(node) ?? 0, { input: () => text });
    }
  }

  /** A file that they read isn't known to be there. */
  get lacksInput(): boolean {
    const files = new Files(this.line, this.before, this.source);
    return this.reads.some((word) => files.kind(word) === undefined);
  }

  /** Runs the command with its descriptors in place. `lasting` keeps them, as a bare `exec` does. */
  around(scope: Scope, run: () => Output, lasting = false): Output {
    const { stdin, channels } = scope;
    const inner = new Map(this.channels);
    // What the command prints comes back as its output, and is sent on from here.
    if (!lasting || inner.get(1)?.isOutput) inner.delete(1);
    scope.stdin = this.stdin ?? stdin;
    scope.channels = inner;
    const first = this.line.effects.length;
    const output = run();
    const target = this.changed.has(1) ? this.channels.get(1) : undefined;
    if (target && !target.isOutput?.()) sendOutput(this.line.effects.slice(first), target.end ?? "terminal");
    if (lasting) return () => this.line.holes.make("");
    if (this.stdin) scope.stdin = stdin;
    // Descriptors that an `exec` inside the command opened stay open.
    const after = new Map(scope.channels);
    for (const number of channels.has(1) ? [1, ...this.changed] : this.changed) {
      const old = channels.get(number);
      if (old) after.set(number, old);
      else after.delete(number);
    }
    scope.channels = after;
    return output;
  }

  /** Records the file effects, and returns what is left of the command's output. */
  apply(via: Scope["via"], output: Output): Output {
    const files = new Files(this.line, this.before, this.source, via);
    const target = this.channels.get(1);
    const isPassed = !target || (target.isOutput?.() ?? false);
    if (!isPassed) target.send?.(output);
    for (const word of this.reads) files.read(word);
    for (const { word, append, keepsExisting, sent } of this.writes) {
      const text = sent.length > 0 ? joined(sent)() : undefined;
      files.write(word, { append, text, keepsExisting, emptiesFirst: true });
    }
    this.isDone = true;
    const rest = isPassed ? output : SILENT;
    return this.passed.length > 0 ? this.line.doubted(joined([rest, ...this.passed])) : rest;
  }

  private numberOf({ descriptor }: Redirection, closes = false): number | undefined {
    if (descriptor?.type !== "FileDescriptorVariable") return descriptor?.value;
    if (closes) return Number(this.scope.variable(descriptor.name)?.values?.[0]);
    let number = 10;
    while (this.channels.get(number)?.send || this.channels.get(number)?.input) number++;
    this.scope.assign(descriptor.name, [String(number)]);
    return number;
  }

  private open(number: number, channel: Channel): void {
    if (number === 0) this.stdin = channel.input ?? (() => this.line.holes.make(""));
    else this.channels.set(number, channel);
    this.changed.add(number);
  }

  private copyOf(number: number): Channel {
    if (number === 0) return { input: this.stdin ?? this.scope.stdin };
    const channel = this.channels.get(number);
    if (channel || number !== 1) return channel ?? {};
    // This descriptor is the command's own output, for it and for later commands after `exec 3>&1`, but not for
    // commands inside it.
    const own: Channel = {
      send: (output) => this.passed.push(output),
      isOutput: () => this.isDone || this.channels.get(1) === own,
    };
    return own;
  }

  private redirect(node: Redirect, word: string): void {
    const { operator } = node;
    const duplicates = operator.endsWith("&");
    const number = this.numberOf(node, duplicates && word === "-") ?? (operator[0] === "<" ? 0 : 1);
    const copied = duplicates ? /^\d+(?=-?$)/.exec(word)?.[0] : descriptorOf(word);
    const isCopy = copied !== undefined;
    const channel = isCopy ? this.copyOf(Number(copied)) : duplicates && word === "-" ? {} : this.file(operator, word);
    this.open(number, channel);
    if (operator[0] === "&" || (operator === ">&" && !isCopy && word !== "-")) this.open(2, channel);
  }

  private file(operator: string, word: string): Channel {
    const { line } = this;
    const files = new Files(line, this.before, this.source, this.scope.via);
    let input: Output | undefined;
    if (operator[0] === "<") {
      this.reads.push(word);
      const read = files.reader(word);
      input = () => read() ?? line.holes.make(`$(< ${word})`);
      line.inputs.whole.set(input, files.reader(word, LIMITS.input));
    }
    if (!operator.includes(">") || word === "/dev/null") return { input, end: "discarded" };
    const opened: Opened = {
      word,
      input,
      append: /^(&?>>|<>)$/.test(operator),
      keepsExisting: operator !== ">|" && this.before.settings.has("noclobber"),
      end: word.startsWith("/dev/") ? undefined : "file",
      sent: [],
      send: (output) => {
        if (!this.isDone) opened.sent.push(output);
        else if (line.holes.strip(output()).trim()) files.write(word, { append: true, text: output() });
      },
    };
    this.writes.push(opened);
    return opened;
  }
}
