import type { Behaviour, Call, Programs } from "../call.ts";
import { checkLength, LIMITS } from "../limits.ts";
import { quoted } from "../quote.ts";
import { unescaped } from "./text/printers.ts";

/** Too many items to follow one by one become a single word that stands for them all. */
function bounded(call: Call, items: string[]): string[] {
  if (items.length <= LIMITS.rounds) return items;
  return [
    call.line.holes.make(
      "{}",
      items.flatMap((item) => call.line.targets(item, call.scope.cwd) ?? []),
      () => items,
    ),
  ];
}

function inputText(call: Call): string {
  const text = call.files.reader(call.value("--arg-file") ?? "-")() ?? call.line.holes.make("…");
  return text.replace(/\n$/, "");
}

const ITEM = /(?:"[^"\n]*"|'[^'\n]*'|\\.|\S)+/gs;

function unquoted(item: string): string {
  return item.replace(/"([^"\n]*)"|'([^'\n]*)'|\\(.)/gs, "$1$2$3");
}

/** Unless it is given a delimiter, xargs honours quotes and backslashes. */
function xargsItems(call: Call, byLine: boolean): string[] {
  const text = inputText(call);
  const delimiter = call.has("--null") ? "\0" : call.value("--delimiter");
  if (delimiter !== undefined) return text.split(unescaped(delimiter));
  return (byLine ? text.split("\n").map((each) => each.trimStart()) : (text.match(ITEM) ?? [])).map(unquoted);
}

function chunks(items: string[], size: number): string[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** The items that each run of the command gets. */
function batches(call: Call, items: string[]): string[][] {
  if (items.length < 2) return [items];
  const sizeOf = (option: string) => Math.max(Math.trunc(Number(call.value(option))) || items.length, 1);
  if (!call.has("-L") || call.has("--null", "--delimiter")) return chunks(items, sizeOf(call.has("-L") ? "-L" : "-n"));
  const lines = inputText(call).split("\n").filter(Boolean);
  return chunks(lines, sizeOf("-L")).map((some) => (some.join("\n").match(ITEM) ?? []).map(unquoted));
}

const xargs: Behaviour = (call) => {
  const placeholder = call.has("-I", "--replace") ? call.value("-I", "--replace") || "{}" : undefined;
  const items = bounded(call, xargsItems(call, placeholder !== undefined).filter(Boolean));
  const command = call.operands.length > 0 ? call.operands : ["echo"];
  call.form.operands = [];
  const commands = placeholder
    ? items.map((item) => command.map((word) => word.replaceAll(placeholder, () => item)))
    : batches(call, items).map((batch) => [...command, ...batch]);
  const outputs = commands.map((argv) => call.exec(argv, { stdin: undefined }));
  return () => checkLength(outputs.map((output) => output?.() ?? "").join(""));
};

const parallel: Behaviour = (call) => {
  const end = call.operands.findIndex((word) => word.startsWith(":::"));
  const command = end < 0 ? call.operands : call.operands.slice(0, end);
  const given = end < 0 ? inputText(call).split("\n") : call.operands.slice(end + 1);
  const items = bounded(
    call,
    given.filter((word) => word !== "" && word !== ":::"),
  );
  const placeholder = /\{\d*\}/g;
  for (const item of items) {
    const filled = command.map((word) => word.replace(placeholder, () => (command.length === 1 ? quoted(item) : item)));
    const rest = command.some((word) => word.search(placeholder) >= 0) ? [] : [item];
    if (command.length > 1) call.exec([...filled, ...rest], { stdin: undefined });
    else call.shell(command.length === 0 ? item : [...filled, ...rest.map(quoted)].join(" "), { stdin: undefined });
  }
};

export const fanOut: Programs = {
  "xargs gxargs": {
    options:
      "^ -I,-J= -i,--replace? -0,--null -d,--delimiter= -a,--arg-file= -n,--max-args= -P,--max-procs= -L= -l? -E= -e,--eof? -s,--max-chars= -R= -S= --process-slot-var=",
    run: xargs,
  },
  parallel: {
    options: "^ -j,--jobs= -a,--arg-file= -n,-N= -S= --colsep= --timeout= --delay= --joblog= --halt=",
    run: parallel,
  },
};
