import type { Behaviour, Call, Programs } from "../call.ts";
import { isKnown } from "../holes.ts";
import { ENDED, knowing, regardless } from "../success.ts";
import { scriptText } from "./interpreters.ts";

function changeDirectory({ scope, line }: Call, word: string): string {
  const from = scope.cwd;
  scope.cwd = scope.remote ? from : word === "-" ? scope.previous.at(-1) : line.path(word, from);
  scope.previous = [...scope.previous, from];
  const missing = scope.cwd !== undefined && line.disk.kind(scope.cwd) !== "folder";
  if (missing && from !== undefined && line.disk.kind(from) === "folder") scope.fallback ??= from;
  return "";
}

const declare: Behaviour = (call) => {
  const exported = call.name === "export" || call.has("-x");
  for (const operand of call.operands) {
    const [, name = "", value] = /^(\w+)(?:=(.*))?$/s.exec(operand) ?? [];
    const values = value === undefined ? call.scope.variables.get(name) : [value];
    if (values) call.scope.assign(name, values, exported);
  }
};

const read: Behaviour = (call) => {
  const input = call.stdin().trim();
  const [only, ...others] = call.operands;
  for (const name of [...call.operands, ...call.values("-a")]) call.scope.variables.delete(name);
  if (only === undefined || others.length > 0) return;
  // In a loop, one round stands for all lines: the name takes a value that stands for each of them.
  const targets = input.split("\n").flatMap((each) => call.line.targets(each, call.scope.cwd) ?? [undefined]);
  if (isKnown(input) && !input.includes("\n")) call.scope.assign(only, [input]);
  else if (!targets.includes(undefined))
    call.scope.assign(only, [
      call.line.holes.make(
        `$${only}`,
        targets.flatMap((each) => each ?? []),
      ),
    ]);
};

const set: Behaviour = ({ args, scope }) => {
  const settings = new Set(scope.settings);
  for (const [index, arg] of args.entries()) {
    const change = arg[0] === "-" ? "add" : "delete";
    if (arg === "--") {
      scope.parameters = [scope.parameters?.[0] ?? "bash", ...args.slice(index + 1)];
      break;
    }
    if (/^[-+]\w*e/.test(arg)) settings[change]("errexit");
    if (/^[-+]\w*o$/.test(arg)) settings[change](args[index + 1] ?? "");
  }
  scope.settings = settings;
  return "";
};

const exit: Behaviour = (call) => {
  const { scope, name } = call;
  const code = call.effect.args[0] ?? "$?";
  const known = regardless(scope.status);
  const status =
    code === "$?"
      ? scope.status
      : /^[1-9]\d?$/.test(code)
        ? { ifOk: "never" as const, ifFailed: known }
        : knowing(known);
  ((name === "return" && scope.returns) || scope.exits).push(status);
  return call.ends(ENDED);
};

export const builtins: Programs = {
  "cd pushd": { options: "", run: (call) => changeDirectory(call, call.operands[0] ?? call.line.facts.home) },
  popd: {
    run({ scope }) {
      scope.cwd = scope.previous.at(-1);
      scope.previous = scope.previous.slice(0, -1);
    },
  },
  "export declare typeset local readonly": { options: "-x", run: declare },
  unset: {
    options: "",
    run({ scope, operands }) {
      scope.env = Object.fromEntries(Object.entries(scope.env).filter(([name]) => !operands.includes(name)));
      for (const name of operands) scope.variables.set(name, [""]);
    },
  },
  "read mapfile readarray": { options: "-r -a= -d= -n= -N= -p= -t= -u=", run: read },
  set: { run: set },
  shift: {
    run({ scope, args }) {
      scope.parameters = scope.parameters?.toSpliced(1, Number(args[0] ?? 1));
    },
  },
  "exit return": { run: exit },
  "true :": { run: () => "" },
  false: { run: (call) => call.ends({ ifOk: "never", ifFailed: regardless(call.scope.status) }) },
  eval: { run: (call) => call.here((scope) => call.line.runner.script(call.line, call.args.join(" "), scope)) },
  trap: {
    options: "^",
    run: (call) =>
      void (
        call.operands.length > 1 && call.shell(call.operands[0] ?? "", { variables: new Map(call.scope.variables) })
      ),
  },
  "source .": {
    run(call) {
      const [word = ""] = call.args;
      call.files.read(word);
      const text = scriptText(call, word);
      if (text === undefined) return;
      // A `return` there ends just the file.
      const { returns, status } = call.scope;
      call.scope.returns = [];
      call.here((scope) => call.line.runner.script(call.line, text, scope, word));
      Object.assign(call.scope, { returns, status });
    },
  },
  "command builtin": {
    options: "^ -p -v -V",
    run: (call) =>
      call.has("-v", "-V")
        ? call.operands.join("\n")
        : call.here((scope) => call.line.runner.command(call.line, call.operands, scope, call.effect.source)),
  },
};
