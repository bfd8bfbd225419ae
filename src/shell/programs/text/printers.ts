import { basename, dirname, join } from "../../../core/paths.ts";
import { assignText } from "../../assignments.ts";
import type { Behaviour, Call, Programs } from "../../call.ts";
import { isKnown } from "../../expansion/holes.ts";
import { checkLength, LIMITS } from "../../limits.ts";
import { quoted } from "../../quote.ts";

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

/** `echo` reads escapes as `printf` does, but it keeps quotes as they are, and stops at `\c`. */
function echoed(text: string): string {
  return text.replace(/\\(?:c.*|0([0-7]{0,3})|x[\da-fA-F]{2}|[^"'\d])/gs, (typed, octal?: string) =>
    typed[1] === "c" ? "" : unescaped(octal ? `\\${octal}` : typed),
  );
}

const echo: Behaviour =
  ({ args, scope: { settings } }) =>
  () => {
    const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const flags = args.slice(0, start < 0 ? undefined : start).join("");
    const text = start < 0 ? "" : args.slice(start).join(" ");
    const whole = text + (flags.includes("n") ? "" : "\n");
    return /e[^E]*$/.test((settings.has("xpg_echo") ? "e" : "") + flags) ? echoed(whole) : whole;
  };

function converted(value: string, flags: string, letter: string): string | undefined {
  if (letter === "q") return /^[\w./-]+$/.test(value) ? value : quoted(value);
  const [understood, left, zeros, width, most] = /^(-)?(0)?(\d{1,3})?(?:\.(\d+))?$/.exec(flags) ?? [];
  if (!isKnown(value)) return value;
  if (understood === undefined || !(/[di]/.test(letter) ? /^(0|[1-9]\d*)$/.test(value) && !most : /[sb]/.test(letter)))
    return undefined;
  const text = letter === "b" ? unescaped(value) : most && letter === "s" ? value.slice(0, Number(most)) : value;
  return left
    ? text.padEnd(Number(width ?? 0))
    : text.padStart(Number(width ?? 0), zeros && /[di]/.test(letter) ? "0" : " ");
}

function formatted({ line }: Call, [format = "", ...values]: string[]): string {
  let [output, used] = ["", 0];
  do {
    const round = unescaped(format).replace(/%([-+ #\d.*]*(?:\([^()]*\))?)([a-zA-Z%])/g, (typed, flags, letter) => {
      if (letter === "%") return "%";
      used += flags.split("*").length;
      return converted(values[used - 1] ?? "", flags, letter) ?? line.holes.make(typed);
    });
    output = checkLength(output + round);
  } while (used > 0 && used < values.length);
  return output;
}

const printf: Behaviour = (call) => {
  const [first, name = "", ...rest] = call.args;
  if (first !== "-v") return () => formatted(call, call.args.slice(first === "--" ? 1 : 0));
  assignText(call.scope, name, formatted(call, rest.slice(rest[0] === "--" ? 1 : 0)));
  return "";
};

const seq: Behaviour = ({ args, line, effect }) => {
  if (args.length === 0 || !args.every((arg) => /^-?\d{1,9}$/.test(arg))) return undefined;
  const [first, step] = [args.length > 1 ? Number(args[0]) : 1, args.length > 2 ? Number(args[1]) : 1];
  const length = Math.floor((Number(args.at(-1)) - first) / step) + 1;
  if (!(length >= 0)) return undefined;
  const numbers = () => Array.from({ length: Math.min(length, LIMITS.steps + 1) }, (_, at) => `${first + at * step}`);
  // Longer ones are mostly retries, whose rounds are all alike.
  if (length > LIMITS.counted) return line.holes.make(`$(${effect.source})`, undefined, numbers);
  return numbers()
    .map((number) => `${number}\n`)
    .join("");
};

const mktemp: Behaviour = (call) => {
  const [template] = call.operands;
  const inTemp = template === undefined || call.has("-t", "--tmpdir");
  const folder = call.value("-p", "--tmpdir") ?? (inTemp ? call.line.facts.temp : ".");
  const name = `${template ?? "tmp.XXXXXX"}${call.line.steps}`;
  const path = call.files.path(name[0] === "/" ? name : join(folder, name));
  const kind = call.has("-d") ? "folder" : "file";
  if (path === undefined || call.has("-u")) return path;
  if (folder === "." && name[0] !== "/") call.files.make(path, kind);
  else call.line.disk.set(path, { kind, text: "" });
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
  seq: { run: seq },
  pwd: { run: ({ scope }) => (scope.remote ? undefined : scope.cwd) },
  mktemp: { options: "-d,--directory -u,--dry-run -p= --tmpdir? -t --suffix=", run: mktemp },
  dirname: { options: "", run: ofPath(dirname) },
  basename: { options: "-a,--multiple -s,--suffix=", run: ofPath(basename) },
  "realpath readlink": { options: "-f -m -e", run: (call) => call.files.path(call.operands[0] ?? "") },
  type: { options: "-p,-P", run: (call) => (call.has("-p") ? call.operands.join("\n") : undefined) },
  which: { options: "", run: ({ operands }) => operands.join("\n") },
};
