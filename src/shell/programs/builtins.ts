import { parse } from "unbash";
import type { Behaviour, Call, Programs } from "../call.ts";
import { mayHaveLeftAt } from "../merging.ts";
import { ENDED, knowing, regardless, type StatusFacts } from "../success.ts";
import { isZsh, ZSH_SETTINGS } from "../zsh/settings.ts";
import { followScript } from "./scripts.ts";

const set: Behaviour = ({ args, scope, line, effect }) => {
  const settings = new Set(scope.settings);
  for (const [index, arg] of args.entries()) {
    const change = arg[0] === "-" ? "add" : "delete";
    if (/^[-+]\w*o$/.test(args[index - 1] ?? "")) continue;
    if (arg === "--" || !/^[-+]/.test(arg)) {
      scope.parameters = [scope.parameters?.[0] ?? "bash", ...args.slice(arg === "--" ? index + 1 : index)];
      break;
    }
    if (/^[-+]\w*e/.test(arg)) settings[change]("errexit");
    if (/^\+\w*B/.test(arg)) line.giveUp("value", effect.source);
    if (/^[-+]\w*C/.test(arg)) settings[change]("noclobber");
    if (/^[-+]\w*a/.test(arg)) settings[change]("allexport");
    if (/^[-+]\w*f/.test(arg) && !isZsh(scope)) settings[change]("noglob");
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

function statusOfExit(code: string, last: StatusFacts): StatusFacts {
  if (code === "$?") return last;
  return /^[1-9]\d?$/.test(code) ? failure(last) : knowing(regardless(last));
}

function failure(last: StatusFacts): StatusFacts {
  return { ifOk: "never", ifFailed: regardless(last) };
}

const exit: Behaviour = (call) => {
  const { scope, name, effect } = call;
  const ends = name === "return" ? scope.returns : scope.exits;
  // Outside a function, `return` is an error and the shell carries on.
  if (!ends) return call.ends(failure(scope.status));
  if (name === "return") scope.departures?.push(scope.fork());
  else if (scope.traps.length > 0) scope.endings.push(scope.fork());
  // A variable may hold the status of an earlier command, which reads the same once it is expanded.
  const isStale = effect.args[0] === "$?" && !effect.source.includes("$?");
  ends.push(statusOfExit(isStale ? "" : (effect.args[0] ?? "$?"), scope.status));
  return call.ends(ENDED);
};

const leaveLoop: Behaviour = ({ scope, name, args }) => {
  const loop = scope.loops.at(-Math.min(Number(args[0]) || 1, scope.loops.length));
  loop?.[name === "break" ? "break" : "continue"].push(scope.fork());
  return "";
};

/** Whether an alias is expanded depends on the shell and on line breaks, so the name keeps its other meanings too. */
function addAlias({ scope }: Call, name: string, text: string): void {
  for (const source of [`{ ${text} "$@"\n}`, `{ ${text}\n}`]) {
    const { commands, errors } = parse(source);
    const body = commands[0]?.command;
    if (errors?.length || body?.type !== "BraceGroup") continue;
    scope.define(name, [...(scope.functions.get(name) ?? [undefined]), { body, source, isAlias: true }]);
    return;
  }
}

const alias: Behaviour = (call) => {
  for (const operand of call.operands) {
    const [name = "", text] = operand.split(/=(.*)/s);
    if (text !== undefined) addAlias(call, name, text);
  }
};

const trap: Behaviour = (call) => {
  const [handler = "", signal] = call.operands;
  if (signal === undefined) return;
  const { scope } = call;
  // A handler that exits sets the shell's status, whatever failed before.
  if (/\bexit\b/.test(handler)) scope.exits.push(knowing(regardless(scope.status)));
  const then = scope.fork();
  const { variables, functions, status, parameters } = then;
  if (call.operands.some((word) => /^(ERR|RETURN|DEBUG)$/.test(word)))
    scope.traps.push((last) => last.changedSince(then) && call.line.giveUp("value", call.effect.source));
  // The handler sees what is set after it, and a function's own variables, which are gone by the end.
  scope.traps.push((last) =>
    call.shell(handler, {
      cwd: last.cwd,
      settings: new Set(isZsh(last) ? ZSH_SETTINGS : []),
      alternates: last.alternates,
      parameters: last.parameters ?? parameters,
      variables: new Map([...variables, ...last.variables]),
      functions: new Map([...functions, ...last.functions]),
      status: knowing(regardless(status)),
    }),
  );
};

export const builtins: Programs = {
  set: { run: set },
  shopt: { options: "-s -u", run: shopt },
  shift: {
    run({ scope, args }) {
      const count = Number(args[0] ?? 1);
      if (Number.isNaN(count)) scope.doubt("parameters");
      else if (count < (scope.parameters?.length ?? 0)) scope.parameters = scope.parameters?.toSpliced(1, count);
    },
  },
  "exit return": { run: exit },
  "break continue": { run: leaveLoop },
  alias: { options: "-p", run: alias },
  hash: {
    options: "-p=",
    run(call) {
      for (const path of call.values("-p")) addAlias(call, call.operands[0] ?? "", path);
    },
  },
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
      followScript(call, word, (text) => {
        // A `return` there ends just the file.
        const { returns, departures, status, parameters } = call.scope;
        Object.assign(call.scope, { returns: [], departures: [] });
        if (args.length > 0) call.scope.parameters = [parameters?.[0] ?? "bash", ...args];
        const outer = call.scope.saved("BASH_SOURCE");
        call.scope.assign("BASH_SOURCE", [word]);
        call.here((scope) => call.line.runner.script(call.line, text, scope, word));
        call.scope.restore("BASH_SOURCE", outer);
        mayHaveLeftAt(call.scope, call.scope.departures ?? []);
        Object.assign(call.scope, { returns, departures, status }, args.length > 0 && { parameters });
      });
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
