import { basename, dirname, join } from "../../core/paths.ts";
import type { Behaviour, Programs } from "../call.ts";
import { isKnown } from "../holes.ts";
import { checkLength } from "../limits.ts";
import { quoted } from "../quote.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", '"': '"', "'": "'" };

/** Backslash escapes, as `printf` and most languages read them. */
export function unescaped(text: string): string {
  return text.replace(
    /\\(?:x([\da-f]{2})|([0-7]{1,3})|(.))/gis,
    (typed, hex?: string, octal?: string, letter?: string) =>
      letter
        ? (ESCAPES[letter] ?? typed)
        : String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal ?? "", 8)),
  );
}

const echo: Behaviour =
  ({ args }) =>
  () => {
    const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const flags = args.slice(0, start < 0 ? undefined : start).join("");
    const text = start < 0 ? "" : args.slice(start).join(" ");
    return (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
  };

function converted(value: string, flags: string, letter: string): string {
  if (letter === "q") return /^[\w./-]+$/.test(value) ? value : quoted(value);
  const [, left, zeros, width, most] = /^(-)?(0)?(\d{1,3})?(?:\.(\d+))?$/.exec(flags) ?? [];
  if (!isKnown(value)) return value;
  const text = letter === "b" ? unescaped(value) : most && letter === "s" ? value.slice(0, Number(most)) : value;
  return left
    ? text.padEnd(Number(width ?? 0))
    : text.padStart(Number(width ?? 0), zeros && letter === "d" ? "0" : " ");
}

function formatted([format = "", ...values]: string[]): string {
  let [output, used] = ["", 0];
  do {
    const round = unescaped(format).replace(/%([-+ #\d.]*)([a-zA-Z%])/g, (_, flags, letter) =>
      letter === "%" ? "%" : converted(values[used++] ?? "", flags, letter),
    );
    output = checkLength(output + round);
  } while (used > 0 && used < values.length);
  return output;
}

const printf: Behaviour = ({ args, scope }) => {
  if (args[0] !== "-v") return () => formatted(args[0] === "--" ? args.slice(1) : args);
  scope.assign(args[1] ?? "", [formatted(args.slice(2))]);
  return "";
};

const mktemp: Behaviour = (call) => {
  const [template] = call.operands;
  const inTemp = template === undefined || call.has("-t", "--tmpdir");
  const folder = call.value("-p", "--tmpdir") ?? (inTemp ? call.line.facts.temp : ".");
  const name = `${template ?? "tmp.XXXXXX"}${call.line.steps}`;
  const path = call.files.path(name[0] === "/" ? name : join(folder, name));
  if (path !== undefined) call.line.disk.set(path, { kind: call.has("-d") ? "folder" : "file", text: "" });
  return path;
};

const ofPath =
  (change: (path: string, suffix?: string) => string): Behaviour =>
  (call) => {
    const several = call.name === "dirname" || call.has("-a", "-s");
    const paths = several ? call.operands : call.operands.slice(0, 1);
    const suffix = several ? call.value("-s") : call.operands[1];
    if (!paths.every((path) => isKnown(basename(path)))) return undefined;
    return paths.map((path) => `${change(path, suffix)}\n`).join("");
  };

/** Programs whose output is worth knowing, because it becomes a path, a command or a file's content. */
export const printers: Programs = {
  echo: { run: echo },
  printf: { run: printf },
  pwd: { run: ({ scope }) => (scope.remote ? undefined : scope.cwd) },
  mktemp: { options: "-d,--directory -p= --tmpdir? -t --suffix=", run: mktemp },
  dirname: { options: "", run: ofPath(dirname) },
  basename: { options: "-a,--multiple -s,--suffix=", run: ofPath(basename) },
  "realpath readlink": { options: "-f -m -e", run: (call) => call.files.path(call.operands[0] ?? "") },
  which: { options: "", run: ({ operands }) => operands.join("\n") },
};
