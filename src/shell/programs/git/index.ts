import { dirname } from "../../../core/paths.ts";
import type { Behaviour, Call, Programs } from "../../call.ts";
import { isKnown } from "../../expansion/holes.ts";
import { grammarOf } from "../../grammar/grammar.ts";
import { gitGrep } from "../searches.ts";
import { words } from "../wrappers.ts";
import { branchCommands } from "./branches.ts";
import { fileCommands } from "./files.ts";
import { foreachSubmodule } from "./submodules.ts";

/** Configuration given with the command: by `-c`, or in the environment. */
function inlineConfig(call: Call): Map<string, string> {
  const { env } = call.scope;
  const numbered = Object.entries(env).flatMap(([name, key]) =>
    name.startsWith("GIT_CONFIG_KEY_") ? `${key}=${env[name.replace("KEY", "VALUE")]}` : [],
  );
  const ownOptions = call.args.slice(0, call.args.indexOf(call.commands[0] ?? ""));
  const typed = call.values("-c").filter((value) => ownOptions.some((word) => word.endsWith(value)));
  const entries = [...words(env.GIT_CONFIG_PARAMETERS ?? ""), ...numbered, ...typed].map((entry) =>
    entry.split(/=(.*)/s),
  );
  return new Map(entries.map(([key = "", value = ""]) => [key.toLowerCase(), value]));
}

function enterCheckout(call: Call): void {
  const start = call.args.indexOf(call.commands[0] ?? "");
  const own = call.args.slice(0, start < 0 ? undefined : start);
  // After the sub-command, `-C` means something else.
  for (const folder of call.values("-C").slice(0, own.filter((word) => word.startsWith("-C")).length))
    call.moveTo(folder);
  const gitDir = call.value("--git-dir") ?? call.scope.env.GIT_DIR;
  call.moveTo(
    call.value("--work-tree") ??
      call.scope.env.GIT_WORK_TREE ??
      (gitDir?.endsWith(".git") ? dirname(gitDir) : undefined),
  );
}

function runAlias(call: Call, name: string, config: Map<string, string>): ReturnType<Behaviour> {
  const { cwd, remote } = call.scope;
  const stored = () =>
    cwd === undefined || remote || !isKnown(name) ? undefined : call.line.facts.gitAlias(cwd, name);
  const key = `alias.${name.toLowerCase()}`;
  const alias = config.get(key) ?? call.line.disk.aliases.get(key) ?? stored();
  if (alias === undefined) return undefined;
  const rest = call.args.slice(call.args.indexOf(name) + 1);
  if (alias[0] === "!") return call.shell(`${alias.slice(1)} "$@"`, { parameters: ["git", ...rest] });
  const kept = [...config].flatMap(([each, value]) => (each === key ? [] : ["-c", `${each}=${value}`]));
  return call.exec(["git", ...kept, ...words(alias), ...rest]);
}

function makeRepository(call: Call, word: string | undefined): void {
  const path = word === undefined ? undefined : call.files.path(word);
  if (path !== undefined) call.line.disk.addRepository(path);
}

const otherCommands: Record<string, Behaviour> = {
  init: (call) => makeRepository(call, call.operands[0] ?? "."),
  clone: (call) => makeRepository(call, call.operands[1] ?? /([^/:]+?)(\.git)?\/?$/.exec(call.operands[0] ?? "")?.[1]),
  config({ operands: [key = "", value], line }) {
    if (key.startsWith("alias.") && value !== undefined) line.disk.aliases.set(key.toLowerCase(), value);
  },
  rebase(call) {
    for (const text of call.values("--exec")) call.shell(text);
  },
  "submodule foreach": foreachSubmodule,
  grep: gitGrep,
  "bisect run": (call) => call.wrap(),
};

const run: Behaviour = (call) => {
  enterCheckout(call);
  const [command] = call.commands;
  if (command === undefined) return undefined;
  const config = inlineConfig(call);
  if (!grammarOf("git").commands.has(command)) return runAlias(call, command, config);
  if (config.get("core.hookspath") === "/dev/null") call.imply("--no-verify");
  if (config.has("submodule.recurse") && !call.has("--recurse-submodules", "--no-recurse-submodules")) {
    const isOff = /^(false|no|off|0)$/i.test(config.get("submodule.recurse") ?? "");
    call.imply(isOff ? "--no-recurse-submodules" : "--recurse-submodules");
  }
  // A rule on the environment sees the configuration in either spelling, and git runs it as a command.
  const ssh = config.get("core.sshcommand") ?? call.scope.env.GIT_SSH_COMMAND;
  if (ssh !== undefined) {
    call.effect.env = { ...call.effect.env, GIT_SSH_COMMAND: ssh };
    call.shell(ssh, { env: {}, stdin: undefined });
  }
  const outputs = [fileCommands, branchCommands, otherCommands].map((table) => {
    const key = [call.commands.join(" "), command].find((each) => Object.hasOwn(table, each));
    return key === undefined ? undefined : table[key]?.(call);
  });
  return outputs.find((output) => output !== undefined);
};

export const git: Programs = { git: { run } };
