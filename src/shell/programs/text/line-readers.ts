import { assignText } from "../../assignments.ts";
import type { Behaviour, Call, Programs } from "../../call.ts";
import { fieldsOf, separators } from "../../expansion/fields.ts";
import { isKnown, KEPT } from "../../expansion/holes.ts";
import { LIMITS } from "../../limits.ts";
import type { Output } from "../../scope.ts";

function inputOf(call: Call): Output {
  const descriptor = Number(call.value("-u") ?? 0);
  const input = descriptor === 0 ? call.scope.stdin : call.scope.channels.get(descriptor)?.input;
  return input ?? (() => call.line.holes.make(""));
}

function delimiterOf(call: Call): string {
  return call.has("-d") ? call.value("-d")?.[0] || "\0" : "\n";
}

/** A value that stands for the files that each line names, if they all do. */
function anyOf({ line, scope }: Call, name: string, lines: string[]): string | undefined {
  const targets = lines.map((each) => line.targets(each, scope.cwd));
  if (targets.includes(undefined)) return undefined;
  return line.holes.make(
    `$${name}`,
    targets.flatMap((each) => each ?? []),
    () => lines,
  );
}

const read: Behaviour = (call) => {
  const { scope, line } = call;
  const [array, input, delimiter] = [
    call.has("-A") ? call.operands[0] : call.value("-a"),
    inputOf(call),
    delimiterOf(call),
  ];
  const names = array !== undefined ? [array] : call.operands.length > 0 ? call.operands : ["REPLY"];
  const typed = line.inputs.rest(input)();
  const text = call.has("-r") ? typed : typed.replace(/\\(.)/gs, (pair, letter) => (letter === "\n" ? "" : pair));
  const records = text.split(delimiter, LIMITS.rounds + 2);
  const [record = ""] = records;
  const isLong = records.length > LIMITS.rounds + 1 || (records.length > 2 && line.steps > LIMITS.fullSteps);
  if (call.has("-n", "-N") || isLong || !isKnown(text)) {
    // In a loop that isn't followed line by line, one round stands for all lines.
    const isWhole = names.length === 1 && !call.has("-a", "-A", "-n", "-N");
    for (const name of names)
      assignText(scope, name, isWhole ? anyOf(call, name, text.trim().split(delimiter)) : undefined);
    if (call.has("-n", "-N")) line.inputs.leave(input, isKnown(text) ? line.holes.make("…") : "");
    return "";
  }
  line.inputs.leave(input, text.slice(record.length + 1), records.length > 1);
  const kept: string[] = [];
  const masked = call.has("-r") ? record : record.replace(/\\(.)/gs, (_, letter) => (kept.push(letter) ? KEPT : ""));
  const most = array === undefined ? names.length : Number.POSITIVE_INFINITY;
  const fields = (
    array === undefined && call.operands.length === 0 ? [masked] : fieldsOf(masked, separators(scope, line), most)
  ).map((field) => field.replaceAll(KEPT, () => kept.shift() ?? ""));
  if (array !== undefined) scope.store(array, { values: fields, isArray: true });
  else for (const [index, name] of names.entries()) assignText(scope, name, fields[index] ?? "");
  return "";
};

const mapfile: Behaviour = (call) => {
  const [input, delimiter] = [inputOf(call), delimiterOf(call)];
  const records = call.line.inputs.rest(input)().split(delimiter);
  const isEnded = call.has("-t") || delimiter === "\0";
  const lines = records.flatMap((text, at) =>
    at < records.length - 1 ? text + (isEnded ? "" : delimiter) : text || [],
  );
  const skipped = Number(call.value("-s") ?? 0);
  const taken = lines.slice(skipped, skipped + (Number(call.value("-n")) || lines.length));
  const isExact = !call.has("-O") && (!call.has("-s", "-n") || lines.every(isKnown));
  call.scope.assign(call.operands[0] ?? "MAPFILE", isExact ? taken : undefined);
  if (call.has("-C")) call.line.giveUp("program", call.effect.source);
};

/** The builtins that read lines into variables. */
export const lineReaders: Programs = {
  read: { options: "-r -A -a= -d= -i= -n= -N= -p= -t= -u=", run: read },
  "mapfile readarray": { options: "-t -d= -n= -O= -s= -u= -C= -c=", run: mapfile },
};
