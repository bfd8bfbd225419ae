import type { Behaviour, Call, Programs } from "../call.ts";
import { isKnown } from "../holes.ts";
import { ENDED, knowing, regardless, type Status } from "../success.ts";
import { scriptText } from "./interpreters.ts";

function changeDirectory({ scope, line }: Call, word: string): string {
  const from = scope.cwd;
  if (scope.remote || word === "") return "";
  scope.cwd = word === "-" ? scope.previous : line.path(word, from);
  scope.previous = from;
  const missing = scope.cwd !== undefined && line.disk.kind(scope.cwd) !== "folder";
  if (missing && from !== undefined && line.disk.kind(from) === "folder") scope.fallback ??= from;
  return "";
}

const declare: Behaviour = (call) => {
  const exported = call.name === "export" || call.has("-x");
  for (const operand of call.operands) {
    const [, name = "", value] = /^(\w+)(?:=(.*))?$/s.exec(operand) ?? [];
    const { shadowed, variables } = call.scope;
    if (call.name === "local" && !shadowed?.has(name)) shadowed?.set(name, variables.get(name));
    const values = value === undefined ? variables.get(name) : [value];
    if (values) call.scope.assign(name, values, exported);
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
  const { scope, operands: names } = call;
  const input = call.stdin().trim();
  for (const name of [...names, ...call.values("-a")]) scope.variables.delete(name);
  if (isKnown(input) && !input.includes("\n")) {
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
  const value = name !== undefined && names.length === 1 ? anyOf(call, name, input.split("\n")) : undefined;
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

function statusOfExit(code: string, last: Status): Status {
  if (code === "$?") return last;
  return /^[1-9]\d?$/.test(code) ? failure(last) : knowing(regardless(last));
}

function failure(last: Status): Status {
  return { ifOk: "never", ifFailed: regardless(last) };
}

const exit: Behaviour = (call) => {
  const { scope, name, effect } = call;
  const ends = name === "return" ? scope.returns : scope.exits;
  // Outside a function, `return` is an error and the shell carries on.
  if (!ends) return call.ends(failure(scope.status));
  ends.push(statusOfExit(effect.args[0] ?? "$?", scope.status));
  return call.ends(ENDED);
};

const trap: Behaviour = (call) => {
  const [handler = "", signal] = call.operands;
  if (signal === undefined) return;
  const { scope } = call;
  // A handler that exits sets the shell's status, whatever failed before.
  if (/\bexit\b/.test(handler)) scope.exits.push(knowing(regardless(scope.status)));
  call.shell(handler, { variables: new Map(scope.variables), functions: new Map(scope.functions) });
};

export const builtins: Programs = {
  cd: { options: "", run: (call) => changeDirectory(call, call.operands[0] ?? call.line.facts.home) },
  pushd: {
    options: "",
    run(call) {
      call.scope.pushed = [...call.scope.pushed, call.scope.cwd];
      return changeDirectory(call, call.operands[0] ?? "-");
    },
  },
  popd: {
    run({ scope }) {
      scope.previous = scope.cwd;
      scope.cwd = scope.pushed.at(-1);
      scope.pushed = scope.pushed.slice(0, -1);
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
  read: { options: "-r -a= -d= -n= -N= -p= -t= -u=", run: read },
  "mapfile readarray": { options: "-t -d= -n= -O= -s= -u=", run: mapfile },
  set: { run: set },
  shift: {
    run({ scope, args }) {
      scope.parameters = scope.parameters?.toSpliced(1, Number(args[0] ?? 1));
    },
  },
  "exit return": { run: exit },
  "true :": { run: () => "" },
  false: { run: (call) => call.ends(failure(call.scope.status)) },
  eval: { run: (call) => call.here((scope) => call.line.runner.script(call.line, call.args.join(" "), scope)) },
  trap: { options: "^", run: trap },
  "source .": {
    run(call) {
      const [word = "", ...args] = call.args;
      call.files.read(word);
      const text = scriptText(call, word);
      if (text === undefined) return;
      // A `return` there ends just the file.
      const { returns, status, parameters } = call.scope;
      call.scope.returns = [];
      if (args.length > 0) call.scope.parameters = [parameters?.[0] ?? "bash", ...args];
      call.here((scope) => call.line.runner.script(call.line, text, scope, word));
      Object.assign(call.scope, { returns, status, parameters });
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
