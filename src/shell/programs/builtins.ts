import type { Behaviour, Call, Programs } from "../call.ts";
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

const set: Behaviour = ({ args, scope }) => {
  const settings = new Set(scope.settings);
  for (const [index, arg] of args.entries()) {
    const change = arg[0] === "-" ? "add" : "delete";
    if (/^[-+]\w*o$/.test(args[index - 1] ?? "")) continue;
    if (arg === "--" || !/^[-+]/.test(arg)) {
      scope.parameters = [scope.parameters?.[0] ?? "bash", ...args.slice(arg === "--" ? index + 1 : index)];
      break;
    }
    if (/^[-+]\w*e/.test(arg)) settings[change]("errexit");
    if (/^[-+]\w*f/.test(arg)) settings[change]("noglob");
    if (/^[-+]\w*o$/.test(arg)) settings[change](args[index + 1] ?? "");
  }
  scope.settings = settings;
  return "";
};

const shopt: Behaviour = (call) => {
  const { scope, operands } = call;
  if (call.has("-s")) scope.settings = new Set([...scope.settings, ...operands]);
  if (call.has("-u")) scope.settings = new Set([...scope.settings].filter((name) => !operands.includes(name)));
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
  const { variables, functions, status } = scope.fork();
  // The handler sees what is set after it, and a function's own variables, which are gone by the end.
  scope.traps.push((last) =>
    call.shell(handler, {
      cwd: last.cwd,
      alternates: last.alternates,
      variables: new Map([...variables, ...last.variables]),
      functions: new Map([...functions, ...last.functions]),
      status: knowing(regardless(status)),
    }),
  );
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
  set: { run: set },
  shopt: { options: "-s -u", run: shopt },
  shift: {
    run({ scope, args }) {
      scope.parameters = scope.parameters?.toSpliced(1, Number(args[0] ?? 1));
    },
  },
  "exit return": { run: exit },
  "true :": { run: () => "" },
  false: { run: (call) => call.ends(failure(call.scope.status)) },
  eval: {
    run: (call) =>
      call.here((scope) => call.line.runner.script(call.line, call.args.join(" ").replace(/^-- /, ""), scope)),
  },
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
      Object.assign(call.scope, { returns, status }, args.length > 0 && { parameters });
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
