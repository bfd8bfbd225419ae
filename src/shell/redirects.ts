import type { Redirection } from "unbash";
import type { Expander } from "./expand.ts";
import type { Files } from "./files.ts";
import type { Line } from "./line.ts";
import type { Output } from "./scope.ts";

/** A command's redirections, with their words expanded. */
export class Redirects {
  stdin?: Output;
  private readonly reads: string[] = [];
  private readonly writes: { word: string; append: boolean; stdout: boolean }[] = [];
  private diverted = false;

  constructor(nodes: readonly Redirection[], expander: Expander, files: Files, line: Line) {
    for (const node of nodes) {
      const descriptor = node.descriptor?.type === "FileDescriptor" ? node.descriptor.value : undefined;
      if (node.type !== "Redirect") {
        const text =
          node.type === "HereDoc" ? expander.hereDocument(node) : `${node.target ? expander.text(node.target) : ""}\n`;
        if (!descriptor) this.stdin = () => text;
        continue;
      }
      const [word] = node.target ? expander.fields(node.target) : [];
      if (word === undefined) continue;
      const stdout = node.operator.includes(">") && (!node.descriptor || descriptor === 1);
      if (stdout && (word === "/dev/stdout" || node.operator + word === ">&1")) continue;
      this.diverted ||= stdout;
      if (node.operator.endsWith("&") && /^(\d+-?|-)$/.test(word)) continue;
      if (node.operator[0] === "<") {
        this.reads.push(word);
        const read = files.reader(word);
        if (!descriptor) this.stdin = () => read() ?? line.holes.make(`$(< ${word})`);
      }
      if (node.operator.includes(">")) this.writes.push({ word, append: /^(&?>>|<>)$/.test(node.operator), stdout });
    }
  }

  /** Records the file effects, and returns what is left of the command's output. */
  apply(files: Files, output: Output): Output {
    for (const word of this.reads) files.read(word);
    for (const { word, append, stdout } of this.writes) {
      if (word !== "/dev/null") files.write(word, { append, text: stdout ? output() : undefined });
    }
    return this.diverted ? () => "" : output;
  }
}
