import { assignText } from "../assignments.ts";
import type { Behaviour, Programs } from "../call.ts";
import { Arithmetic, REFERENCE } from "../expansion/arithmetic.ts";
import { isKnown } from "../expansion/holes.ts";
import { withElements } from "../expansion/variable.ts";
import type { Scope } from "../scope.ts";

/** Inside a function, these make a variable of its own. */
const LOCAL = /^(local|declare|typeset)$/;

/** What `declare` and similar builtins do to a name before they assign to it. `flags` holds their option letters. */
export function declareName(scope: Scope, program: string, flags: string, name: string): void {
  if (!LOCAL.test(program)) return;
  if (!/[gp]/.test(flags)) scope.shadow(name);
  const [old, traits] = [scope.variables.get(name), flags.replace(/[^Ailnu]/g, "")];
  if (traits) scope.variables.set(name, { ...(traits.includes("n") ? {} : (old ?? { values: [] })), traits });
}

const declare: Behaviour = (call) => {
  const { scope, name: program } = call;
  const flags = call.args.filter((arg) => arg[0] === "-").join("");
  const unexported = call.args.includes("+x") || (program === "export" && call.has("-n"));
  const exported = !unexported && (program === "export" || call.has("-x"));
  for (const operand of call.operands) {
    if (call.has("-f")) {
      const meanings = scope.functions.get(operand)?.map((each) => each && { ...each, exported });
      if (meanings && exported) scope.define(operand, meanings);
      continue;
    }
    if (operand === "-") scope.doubt("settings");
    const [, name, subscript = "", append, value] = /^(\w+)(\[.*?\])?(?:(\+)?=(.*))?$/s.exec(operand) ?? [];
    if (name === undefined) {
      if (!isKnown(operand)) call.line.giveUp("value", call.effect.source);
      continue;
    }
    declareName(scope, program, flags, name);
    if (LOCAL.test(program) && call.has("-n")) scope.variables.set(name, { values: [value ?? ""], traits: "n" });
    else if (value !== undefined)
      assignText(scope, name + subscript, /[aA]/.test(flags) && value[0] === "(" ? undefined : value, Boolean(append));
    const variable = scope.variables.get(name);
    if (program === "readonly" || flags.includes("r"))
      scope.variables.set(name, { ...variable, traits: `${variable?.traits ?? ""}r` });
    if (exported) scope.export(name);
    if (unexported) scope.unexport(name);
  }
};

const unset: Behaviour = (call) => {
  const { scope } = call;
  for (const operand of call.operands) {
    if (call.has("-f") || (!call.has("-v") && !scope.variables.has(operand))) scope.define(operand, undefined);
    const [, name, subscript] = REFERENCE.exec(operand) ?? [];
    if (name === undefined || call.has("-f")) continue;
    if (subscript !== undefined) {
      const key = new Arithmetic(scope).key(name, subscript);
      scope.store(name, withElements(scope.variable(name) ?? {}, [[key]]));
      continue;
    }
    const target = call.has("-n") ? name : scope.referent(name);
    scope.variables.set(target, { values: [] });
    scope.unexport(target);
  }
};

/** The builtins that set variables. */
export const variables: Programs = {
  "export declare typeset local readonly": { options: "-x -f -g -p -n -i -l -u", run: declare },
  unset: { options: "-f -v -n", run: unset },
  let: {
    run({ scope, args }) {
      for (const arg of args) new Arithmetic(scope).ofText(arg);
    },
  },
  getopts: {
    run({ scope, args }) {
      for (const name of [args[1] ?? "", "OPTARG", "OPTIND"]) assignText(scope, name, undefined);
    },
  },
};
