import type { Behaviour, Call, Programs } from "../call.ts";
import { isKnown, type WordTarget } from "../expansion/holes.ts";
import type { Output } from "../scope.ts";

function readAll(call: Call, words = call.paths()): void {
  for (const word of words) call.files.read(word);
}

/** The content of the operands, or of standard input. */
function content(call: Call): Output {
  const readers = (call.operands.length > 0 ? call.operands : ["-"]).map((word) => call.files.reader(word));
  return () => readers.map((read) => read() ?? call.unknownOutput()).join("");
}

/** A filter lets through some of a search's results, so they still stand for the same files, less those it drops. */
export function filtered(call: Call, stdin: Output | undefined, drops?: WordTarget["skips"]): string {
  const { holes } = call.line;
  const narrowed = (target: WordTarget): WordTarget =>
    drops && target.found ? { ...target, skips: (file) => drops(file) || target.skips?.(file) === true } : target;
  return call.unknownOutput(holes.targets(stdin?.().trim() ?? "")?.map(narrowed));
}

const plain: Behaviour = (call) => readAll(call);

const lineFilter: Behaviour = (call) => {
  readAll(call);
  const { stdin } = call.scope;
  // `head` leaves its unread input for the next command.
  if (stdin && call.name === "head" && call.operands.length === 0)
    call.line.inputs.leave(stdin, call.line.holes.make("…"));
  return () => filtered(call, stdin);
};

const base64: Behaviour = (call) => {
  readAll(call, [...call.paths(), ...call.values("-i")]);
  const read = content(call);
  if (!call.has("-d")) return undefined;
  return () => (isKnown(read()) ? Buffer.from(read(), "base64").toString() : read());
};

/** What a plain `ls` prints. */
function listing(call: Call): string | undefined {
  const { files, operands, options, line } = call;
  if (!options.every(({ names }) => /^-[1dAtr]$/.test(names[0] ?? ""))) return undefined;
  const printed = (names: string[]) => `${(call.has("-r") ? names.toReversed() : names).join("\n")}\n`;
  if (operands.length > 0 && (call.has("-d") || operands.every((word) => files.kind(word) === "file"))) {
    return printed(operands.toSorted());
  }
  const folder = operands.length > 1 ? undefined : files.path(operands[0] ?? ".");
  if (folder === undefined || line.disk.kind(folder) !== "folder") return undefined;
  const names = line.disk.names(folder).filter((name) => name[0] !== "." || call.has("-A"));
  if (names.some((name) => line.disk.entry(`${folder}/${name}`)?.unsure)) line.giveUp("value", call.effect.source);
  return printed(names);
}

export const readers: Programs = {
  cat: {
    options: "-n,--number -u",
    run(call) {
      readAll(call);
      return call.options.some(({ names }) => !/^-[u-]$/.test(names[0] ?? "")) ? undefined : content(call);
    },
  },
  "head tail": { options: "-n,--lines= -c,--bytes= -f,--follow?", run: lineFilter },
  "tac shuf": { options: "-n=", run: lineFilter },
  uniq: {
    options: "-f= -s= -w=",
    run(call) {
      for (const word of call.operands.splice(1)) call.files.write(word);
      return lineFilter(call);
    },
  },
  split: {
    options: "-l,--lines= -b,--bytes= -n,--number= -a= -C=",
    run(call) {
      const [input = "-", prefix = "x"] = call.paths();
      call.files.read(input);
      call.files.write(prefix + call.line.holes.make("…"));
    },
  },
  sort: {
    options: "-o,--output= -k,--key= -t,--field-separator= -S= -T=",
    run(call) {
      for (const word of call.values("-o"))
        call.files.write(word, { inPlace: call.operands.includes(word) || undefined });
      return lineFilter(call);
    },
  },
  "less more bat batcat view zcat zless bzcat xzcat rev strings od hexdump hd diff sdiff cmp comm join fold fmt pr column expand wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum iconv":
    { options: "", run: plain },
  nl: { options: "-b= -w= -s= -v= -n=", run: plain },
  xxd: { options: "-l= -s= -c= -g=", run: plain },
  "cut paste": { options: "-d,--delimiter= -f,--fields= -c,--characters= -b,--bytes=", run: plain },
  base64: { options: "-d,-D,--decode -i= -w,--wrap=", run: base64 },
  jq: {
    options: "-f,--from-file= --arg= --argjson= --slurpfile= --rawfile= --indent=",
    // `--arg NAME VALUE` takes two words, so each leaves one among the operands.
    run: (call) =>
      readAll(call, call.operands.slice((call.has("-f") ? 0 : 1) + call.values("--arg", "--argjson").length)),
  },
  ls: { options: "-I= -w=", run: (call) => () => listing(call) ?? call.unknownOutput() },
  openssl: { run: (call) => readAll(call, call.values("-in")) },
};
