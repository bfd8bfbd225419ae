import { basename, dirname, join } from "../../core/paths.ts";
import type { Behaviour, Programs } from "../call.ts";
import { isKnown } from "../holes.ts";
import { checkLength } from "../limits.ts";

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

function formatted([format = "", ...values]: string[]): string {
  let [output, used] = ["", 0];
  do {
    const round = unescaped(format).replace(/%[-+ #\d.]*([a-zA-Z%])/g, (_, letter) => {
      const value = letter === "%" ? "%" : (values[used++] ?? "");
      return letter === "b" ? unescaped(value) : value;
    });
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
  ({ operands: [path = "", suffix] }) =>
    isKnown(basename(path)) ? change(path, suffix) : undefined;

/** Programs whose output is worth knowing, because it becomes a path, a command or a file's content. */
export const printers: Programs = {
  echo: { run: echo },
  printf: { run: printf },
  pwd: { run: ({ scope }) => (scope.remote ? undefined : scope.cwd) },
  mktemp: { options: "-d,--directory -p= --tmpdir? -t --suffix=", run: mktemp },
  dirname: { options: "", run: ofPath(dirname) },
  basename: { options: "", run: ofPath(basename) },
  "realpath readlink": { options: "-f -m -e", run: (call) => call.files.path(call.operands[0] ?? "") },
  which: { options: "", run: ({ operands }) => operands.join("\n") },
};
