import type { Behaviour, Call, Programs } from "../call.ts";
import { LIMITS } from "../limits.ts";
import { unescaped } from "./printers.ts";

/** Too many items to follow one by one become a single word that stands for them all. */
function bounded(call: Call, items: string[]): string[] {
  if (items.length <= LIMITS.rounds) return items;
  return [
    call.line.holes.make(
      "{}",
      items.flatMap((item) => call.line.targets(item, call.scope.cwd) ?? []),
    ),
  ];
}

function inputItems(call: Call, separator: string | RegExp): string[] {
  const text = call.files.reader(call.value("--arg-file") ?? "-")() ?? call.line.holes.make("…");
  return bounded(call, text.replace(/\n$/, "").split(separator).filter(Boolean));
}

const xargs: Behaviour = (call) => {
  const placeholder = call.has("-I", "--replace") ? call.value("-I", "--replace") || "{}" : undefined;
  const delimiter = call.has("--null") ? "\0" : call.value("--delimiter");
  const items = inputItems(call, delimiter === undefined ? (placeholder ? "\n" : /\s+/) : unescaped(delimiter));
  const command = call.operands.length > 0 ? call.operands : ["echo"];
  call.form.operands = [];
  const run = (argv: string[]) => call.exec(argv, { stdin: undefined });
  if (placeholder) for (const item of items) run(command.map((word) => word.replaceAll(placeholder, () => item)));
  else if (call.value("--max-args") === "1") for (const item of items) run([...command, item]);
  else run([...command, ...items]);
};

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

const parallel: Behaviour = (call) => {
  const end = call.operands.findIndex((word) => word.startsWith(":::"));
  const command = end < 0 ? call.operands : call.operands.slice(0, end);
  const items =
    end < 0
      ? inputItems(call, "\n")
      : bounded(
          call,
          call.operands.slice(end + 1).filter((word) => word !== ":::"),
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
