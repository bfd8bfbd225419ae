import { ASSIGNMENT, splitPattern } from "../../core/match/run-pattern.ts";
import type { Behaviour, Call, Program, Programs } from "../call.ts";
import type { Output } from "../scope.ts";
import { runScripts } from "../tasks/package-scripts.ts";

/** Splits text that a program splits itself, such as a git alias. */
export function words(text: string): string[] {
  return splitPattern(text).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** Runs its operands as a command, after `own` operands of its own. */
export const wrapper = (options = "", own = 0): Program => ({ options: `^ ${options}`, run: (call) => call.wrap(own) });

/** Leading `NAME=value` operands go into the command's environment. */
const withEnvironment = (call: Call): Output | undefined => {
  call.moveTo(call.value("--chdir"));
  call.operands.unshift(...call.values("--split-string").flatMap(words));
  const count = call.operands.findIndex((word) => word !== "-" && !/^[^=]+=/.test(word));
  if (count < 0) return undefined;
  const unset = call.values("--unset");
  const kept = Object.entries(call.scope.env).filter(
    ([name]) => !call.has("--ignore-environment") && !unset.includes(name),
  );
  const added = call.operands
    .slice(0, count)
    .filter((word) => ASSIGNMENT.test(word))
    .map((word) => word.split(/=(.*)/s));
  return call.wrap(count, { env: Object.fromEntries([...kept, ...added]) });
};

/** Runs the operands after `--`. */
export const afterDashes: Program = {
  run: (call) => (call.beforeDashes === undefined ? undefined : call.wrap(call.beforeDashes)),
};

export const subCommand = (command: string, own = 0, options = ""): Program => ({
  options: `${command} ${options}`,
  run: (call) => (call.commands[0] === command ? call.exec(wordsAfter(call, own)) : undefined),
});

/** The words from an operand on, options included, for a grammar that doesn't stop at its first operand. */
function wordsAfter(call: Call, own: number): string[] {
  const first = call.operands[own];
  call.form.operands = call.form.operands.slice(0, own);
  return first === undefined
    ? []
    : call.args.slice(call.args.indexOf(first, call.args.indexOf(call.commands[0] ?? "") + own + 1));
}

/** A package that a runner's option names also counts as its operand, so `npx *@latest` matches `npx -p a@latest b`. */
export function addPackageForm(call: Call, option: string): void {
  const packages = call.values(option).map((each) => call.line.holes.show(each));
  const operands = [...new Set(packages.flatMap((each) => [each, each.replace("==", "@")]))].map((text) => ({ text }));
  if (operands.length > 0) call.effect.forms.push({ ...call.form, operands });
}

const commandOption: Behaviour = (call) => {
  const text = call.value("--command");
  if (text !== undefined) call.shell(text);
};

const tmux: Behaviour = (call) => {
  const [command = ""] = call.commands;
  const typed = call.operands.filter((word) => !/^(Enter|C-.)$/.test(word));
  if (/^(new|split|send)/.test(command) && typed.length > 0) call.shell(typed.join(" "));
};

const sudo: Behaviour = (call) => {
  if (call.has("--list")) return undefined;
  if (call.has("--edit")) return call.exec(["vi", ...call.operands]);
  const output = withEnvironment(call);
  // In the background, the command's status is lost.
  return call.has("--background") ? undefined : output;
};

export const wrappers: Programs = {
  "sudo doas": {
    options: "^ -u,--user= -g,--group= -C= -D,--chdir= -h= -p= -r= -t= -T= -U= -l,--list -e,--edit -b,--background",
    run: sudo,
  },
  "env cross-env": {
    options: "^ -i,--ignore-environment -u,--unset= -C,--chdir= -S,--split-string= -P=",
    run: withEnvironment,
  },
  "timeout gtimeout": wrapper("-s,--signal= -k,--kill-after=", 1),
  setsid: { options: "^", run: (call) => void call.wrap() },
  "nohup busybox toybox unbuffer chronic noglob corepack winpty": wrapper(),
  "nice ionice": wrapper("-n,--adjustment= -c="),
  exec: {
    options: "^ -a=",
    run(call) {
      const output = call.wrap();
      const status = call.statuses.get(output);
      if (status) call.scope.exits.push(status);
      return output;
    },
  },
  time: wrapper("-f,--format= -o,--output="),
  stdbuf: wrapper("-i= -o= -e="),
  caffeinate: wrapper("-t= -w="),
  "strace ltrace": wrapper("-o= -e= -p= -s="),
  "xvfb-run": wrapper("-s= -n= -e="),
  sshpass: wrapper("-p= -f= -P="),
  wsl: wrapper("-d,--distribution= -u,--user= --cd= --shell-type="),
  "taskset chrt chroot": wrapper("", 1),
  flock: {
    options: "^ -w,--timeout= -E=",
    run(call) {
      const [lock = "", next, text = ""] = call.operands;
      if (next !== undefined) call.files.make(lock, "file");
      return next === "-c" ? call.shell(text) : call.wrap(1);
    },
  },
  watch: {
    options: "^ -n,--interval= -d,--differences?",
    // It joins its words for a shell or, with -x, runs them as they are. Both readings are checked.
    run(call) {
      call.shell(call.operands.join(" "));
      if (call.operands.slice(1).some((word) => word.includes(" "))) call.wrap();
    },
  },
  "su runuser script": { options: "-c,--command=", run: commandOption },
  "dotenv dotenvx op doppler infisical aws-vault": afterDashes,
  "pipenv pdm hatch rye pixi": subCommand("run", 0, "* --spec="),
  pipx: {
    options: "run * --spec= --python=",
    run(call) {
      if (call.commands[0] !== "run") return undefined;
      addPackageForm(call, "--spec");
      return call.exec(wordsAfter(call, 0));
    },
  },
  go: {
    run(call) {
      // A module's program is named by the last part of its path, other than a major version.
      const [module = ""] = call.commands[0] === "run" ? call.operands : [];
      const [, name, version] = /([^/@]+?)(?:\/v\d+)?(@[^/]+)$/.exec(module) ?? [];
      return name ? call.exec([name + version, ...call.args.slice(call.args.indexOf(module) + 1)]) : undefined;
    },
  },
  "conda mamba micromamba": subCommand("run", 0, "* -n,--name= -p,--prefix="),
  "asdf rbenv pyenv": subCommand("exec", 0, "*"),
  direnv: subCommand("exec", 1, "*"),
  "poetry constraints ce": { run: (call) => (call.commands[0] === "run" ? call.wrap() : undefined) },
  bundle: { run: (call) => (call.commands[0] === "exec" ? call.wrap() : undefined) },
  uvx: {
    options: "^ --from= -w,--with= -p,--python=",
    run(call) {
      addPackageForm(call, "--from");
      return call.wrap();
    },
  },
  uv: {
    run(call) {
      call.moveTo(call.value("--directory"));
      if (call.commands.at(-1) !== "run") return undefined;
      addPackageForm(call, "--from");
      if (call.has("--module")) return call.exec(["python", "-m", ...call.operands]);
      const isScript = /^-$|\.py$/.test(call.operands[0] ?? "");
      return isScript ? call.exec(["python", ...call.operands]) : call.wrap();
    },
  },
  "xcrun arch pkexec proxychains proxychains4 torsocks": wrapper("--sdk= --user= -f="),
  "gosu su-exec": wrapper("", 1),
  volta: subCommand("run", 0, "* --node= --npm= --yarn="),
  fnm: subCommand("exec", 0, "* --using="),
  rustup: subCommand("run", 1, "*"),
  coverage: subCommand("run", 0, "* --source= --rcfile= --omit= --include="),
  "nix-shell": { options: "--run,--command=", run: commandOption },
  nix: {
    run(call) {
      const start = call.args.findIndex((word) => word === "-c" || word === "--command");
      return start < 0 ? undefined : call.exec(call.args.slice(start + 1));
    },
  },
  "concurrently hyperfine": {
    options: "-n,--names= -c,--prefix-colors= -w,--warmup= -r,--runs= -p=",
    run(call) {
      for (const text of call.operands) {
        const [, manager, name] = /^(npm|pnpm|yarn|bun):(\S+)/.exec(text) ?? [];
        if (name?.includes("*")) runScripts(call, { names: [name.replace("*", "**")], patterns: true });
        else call.shell(manager ? text.replace(":", " run ") : text);
      }
    },
  },
  tmux: { options: "* -s= -t= -n= -c= -L= -S= -x= -y=", run: tmux },
  screen: { options: "^ -S= -c= -t=", run: (call) => void (call.has("-m") && call.wrap()) },
  "terraform tofu": { run: (call) => call.moveTo(call.value("-chdir")) },
};
