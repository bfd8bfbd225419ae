import type { LineEdit } from "../../../core/effect.ts";
import type { Call } from "../../call.ts";
import { isKnown } from "../../expansion/holes.ts";
import { regexOf } from "./sed-script.ts";

const SED_COMMAND =
  /[\s;]*(?:\/((?:\\.|[^/\\])*)\/(!)?\s*)?(?:s(\W)((?:\\.|(?!\3)[^\\])*)\3((?:\\.|(?!\3)[^\\])*)\3([gipI]*)|([dp]))\s*(?:[;\n]|$)/gy;
const DELETED = "\0";

function grep(call: Call): LineEdit | undefined {
  if (call.has("-f", "-A", "-B", "-C", "-F", "-z", "--replace", "--passthru", "--multiline")) return undefined;
  if (call.args.some((arg) => /^-\d+$/.test(arg)) || (call.has("-v") && call.has("-w", "-x"))) return undefined;
  const patterns = call.has("-e") ? call.values("-e") : call.operands.slice(0, 1);
  const isExtended = call.name !== "grep" || call.has("-E", "-P");
  const flags = call.has("-i", "--smart-case") ? "gi" : "g";
  const regexes = patterns.flatMap((pattern) =>
    /\\K/.test(pattern) ? [] : (regexOf(pattern, isExtended, flags) ?? []),
  );
  if (regexes.length < patterns.length) return undefined;
  return (line) => {
    const found = regexes.flatMap((regex) => line.match(regex) ?? []);
    if (found.length > 0 === call.has("-v")) return undefined;
    return call.has("-o") ? found.join("\n") : line;
  };
}

function cut(call: Call): LineEdit | undefined {
  const list = call.value("-f", "-c", "-b");
  if (list === undefined || !/^[\d,-]+$/.test(list) || call.has("--complement")) return undefined;
  const ranges = list.split(",").map((range) => range.split("-"));
  const isPicked = (_: string, index: number) =>
    ranges.some(([from, to = from]) => index + 1 >= Number(from) && (to === "" || index + 1 <= Number(to)));
  const delimiter = call.has("-f") ? (call.value("-d") ?? "\t") : "";
  return (line) => (line.includes(delimiter) ? line.split(delimiter).filter(isPicked).join(delimiter) : line);
}

function sed(call: Call): LineEdit | undefined {
  const script = (call.has("-e") ? call.values("-e") : call.operands.slice(0, 1)).join("\n").trim();
  const commands = [...script.matchAll(SED_COMMAND)];
  if (call.has("-f") || commands.map(([text]) => text).join("") !== script) return undefined;
  return (line) => {
    const printed: string[] = [];
    let text = line;
    for (const [, address, negated, , pattern = "", replacement = "", flags = "", letter] of commands) {
      const where = address === undefined ? /^/ : regexOf(address, call.has("-E"));
      const regex = letter ? /^/ : regexOf(pattern, call.has("-E"), flags.toLowerCase().replace("p", ""));
      if (!where || !regex) return line;
      if (where.test(text) === Boolean(negated) || text.search(regex) < 0) continue;
      const template = replacement.replace(/\\(\d)|\\(.)|&|\$/g, (typed, group, plain) =>
        group ? `$${group}` : (plain ?? `$${typed}`),
      );
      text = letter === "d" ? DELETED : text.replace(regex, template);
      if (text === DELETED) break;
      if (letter === "p" || flags.includes("p")) printed.push(text);
    }
    if (!call.has("-n") && text !== DELETED) printed.push(text);
    return printed.length > 0 ? printed.join("\n") : undefined;
  };
}

/** Understands only `perl -pe` with plain substitutions. */
function perl(call: Call): LineEdit | undefined {
  const script = call.values("-e").join("\n").trim();
  const commands = [...script.matchAll(SED_COMMAND)];
  if (!call.has("-p") || script === "" || commands.map(([text]) => text).join("") !== script) return undefined;
  const edits = commands.flatMap(([, address, , , pattern, replacement = "", flags = ""]) => {
    if (address !== undefined || pattern === undefined || /\$(?![1-9&])|@/.test(replacement)) return [];
    const regex = regexOf(pattern.replace(/^(.*)\\K/, "(?<=$1)"), true, flags);
    return regex ? { regex, template: replacement.replace(/\\(\d)/g, "$$$1") } : [];
  });
  if (edits.length < commands.length) return undefined;
  return (line) => edits.reduce((text, { regex, template }) => text.replace(regex, template), line);
}

/** Understands only a program that prints the first field, and tests or measures the others. */
function awk(call: Call): LineEdit | undefined {
  const separator = call.value("-F");
  const program = (call.operands[0] ?? "")
    .replace(/"[^"]*"/g, '""')
    .replace(/length\(\$\w+\)|\$\w+\s*(==|!=|!?~|\?)|if\s*\(\$\w+\)/g, "");
  const printsMore =
    /\$(?!1\b)|\bprint\s*([;}>|]|$)|getline|system/.test(program) || !/^[^;]*\{.*\}\s*$/s.test(program);
  if (separator?.length !== 1 || call.has("-f") || printsMore) return undefined;
  return (line) => line.split(separator)[0];
}

function head(call: Call): LineEdit | undefined {
  const bytes = Number(call.value("-c"));
  return bytes > 0 ? (line) => line.slice(0, bytes) : undefined;
}

/** These programs' queries print only the names in an object, or their number. */
function jq(call: Call): LineEdit | undefined {
  return /(^|\|)\s*(keys(_unsorted)?(\[\])?|length)\s*$/.test(call.operands[0] ?? "") &&
    !call.operands[0]?.includes(",")
    ? () => ""
    : undefined;
}

const EDITS = new Map(
  Object.entries({ grep, egrep: grep, rg: grep, cut, sed, gsed: sed, awk, gawk: awk, head, jq, perl }),
);

/** What a text filter makes of each line that it is given, where that can be worked out. */
export function lineEditOf(call: Call): LineEdit | undefined {
  return call.args.every(isKnown) ? EDITS.get(call.name)?.(call) : undefined;
}
