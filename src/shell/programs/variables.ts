import type { Behaviour, Call, Programs } from "../call.ts";
import { isKnown } from "../holes.ts";

/** Inside a function, these make a variable of its own. */
export const LOCAL = /^(local|declare|typeset)$/;

const declare: Behaviour = (call) => {
  const { scope } = call;
  const exported = call.name === "export" || call.has("-x");
  for (const operand of call.operands) {
    if (call.has("-f")) {
      const meanings = scope.functions.get(operand)?.map((each) => each && { ...each, exported });
      if (meanings && exported) scope.functions.set(operand, meanings);
      continue;
    }
    const [, name = "", value] = /^(\w+)(?:=(.*))?$/s.exec(operand) ?? [];
    const isNew = LOCAL.test(call.name) && !call.has("-g", "-p") && scope.shadowed?.has(name) === false;
    if (isNew) scope.shadow(name);
    const values = value !== undefined ? [value] : isNew ? [] : scope.variables.get(name);
    if (values) scope.assign(name, values, exported);
    // A reference, a number and a change of case aren't followed.
    if (LOCAL.test(call.name) && call.has("-n", "-i", "-l", "-u")) scope.variables.delete(name);
    if (LOCAL.test(call.name) && call.has("-n")) scope.variables.delete(value ?? "");
  }
};

const unset: Behaviour = (call) => {
  const { scope, operands } = call;
  if (call.has("-f")) {
    for (const name of operands) scope.functions.delete(name);
    return;
  }
  scope.env = Object.fromEntries(Object.entries(scope.env).filter(([name]) => !operands.includes(name)));
  for (const operand of operands) {
    const [name = "", index] = operand.split("[");
    if (index === undefined) scope.variables.set(name, []);
    else scope.variables.delete(name);
  }
};

/** A value that stands for the files that each line names, if they all do. */
function anyOf({ line, scope }: Call, name: string, lines: string[]): string | undefined {
  const targets = lines.map((each) => line.targets(each, scope.cwd));
  if (targets.includes(undefined)) return undefined;
  return line.holes.make(
    `$${name}`,
    targets.flatMap((each) => each ?? []),
  );
}

const read: Behaviour = (call) => {
  const { scope } = call;
  const names = call.operands.length > 0 ? call.operands : ["REPLY"];
  const [typed, delimiter] = [call.stdin().trim(), call.value("-d") || "\n"];
  const input = call.has("-r") ? typed : typed.replace(/\\(.)/g, "$1");
  for (const name of [...names, ...call.values("-a")]) scope.variables.delete(name);
  if (call.has("-u", "-n", "-N")) return;
  if (isKnown(input) && !input.includes(delimiter)) {
    if (names.length > 1 && scope.variables.has("IFS")) return;
    const fields = names.length > 1 ? input.split(/\s+/) : [input];
    for (const [index, name] of names.entries()) {
      const isLast = index === names.length - 1;
      scope.assign(name, [isLast ? fields.slice(index).join(" ") : (fields[index] ?? "")]);
    }
    return;
  }
  // In a loop that isn't followed line by line, one round stands for all lines.
  const [name] = names;
  const value = name !== undefined && names.length === 1 ? anyOf(call, name, input.split(delimiter)) : undefined;
  if (name && value) scope.assign(name, [value]);
};

const mapfile: Behaviour = (call) => {
  call.scope.assign(
    call.operands[0] ?? "MAPFILE",
    call
      .stdin()
      .split(/[\n\0]/)
      .filter(Boolean),
  );
};

/** The builtins that set variables. */
export const variables: Programs = {
  "export declare typeset local readonly": { options: "-x -f -g -p -n -i -l -u", run: declare },
  unset: { options: "-f", run: unset },
  read: { options: "-r -a= -d= -n= -N= -p= -t= -u=", run: read },
  "mapfile readarray": { options: "-t -d= -n= -O= -s= -u=", run: mapfile },
  let: {
    run({ scope, args }) {
      for (const arg of args) scope.variables.delete(/\w+/.exec(arg)?.[0] ?? "");
    },
  },
};
