import type { Behaviour, Programs } from "../call.ts";
import { isZsh } from "./settings.ts";

/** The options that change what a line does, each with the setting that stands for it. */
const OPTIONS = new Map([
  ...["allexport", "errexit", "extendedglob", "globsubst", "nullglob", "pipefail", "shwordsplit"].map(
    (name) => [name, name] as const,
  ),
  ["globdots", "dotglob"],
  ["dotglob", "dotglob"],
  ["glob", "noglob"],
  ["caseglob", "nocaseglob"],
  ["clobber", "noclobber"],
]);

const setopt: Behaviour = ({ scope, name, operands, line, effect }) => {
  if (!isZsh(scope)) return;
  const settings = new Set(scope.settings);
  for (const operand of operands) {
    const [, no, option = ""] = /^(no)?(.*)/s.exec(operand.toLowerCase().replaceAll("_", "")) ?? [];
    const setting = OPTIONS.get(option);
    const isOn = (name === "setopt") === (no === undefined);
    if (setting) settings[isOn === setting.startsWith("no") ? "delete" : "add"](setting);
    else if (isOn && /^(ksharrays|rcexpandparam|globstarshort)$/.test(option)) line.giveUp("value", effect.source);
  }
  scope.settings = settings;
};

const emulate: Behaviour = (call) => {
  const { scope } = call;
  const [shell] = call.operands;
  const others = [...scope.settings].filter((setting) => setting !== "zsh");
  const settings = shell === undefined || shell === "zsh" ? scope.settings : new Set(others);
  if (call.has("-c")) return call.shell(call.value("-c") ?? "", { settings, variables: new Map(scope.variables) });
  scope.settings = settings;
  return undefined;
};

/** No other shell has programs of these names, so they are followed even where the shell isn't known to be zsh. */
export const zshBuiltins: Programs = {
  "setopt unsetopt": { run: setopt },
  emulate: { options: "-L -R -c=", run: emulate },
  nocorrect: {
    options: "^",
    run: (call) => call.here((scope) => call.line.runner.command(call.line, call.operands, scope, call.effect.source)),
  },
  // The count may be zero, so the status proves nothing.
  repeat: { options: "^", run: (call) => void call.wrap(1) },
  print: {
    options: "^ -l -n -r -f= -u= -v=",
    run(call) {
      const isPlain = call.options.every(({ names }) => /^-[lnr]$/.test(names[0] ?? ""));
      const text = call.operands.join(call.has("-l") ? "\n" : " ");
      for (const name of call.values("-v")) call.scope.assign(name, undefined);
      if (!isPlain || (text.includes("\\") && !call.has("-r"))) return undefined;
      return call.has("-n") ? text : `${text}\n`;
    },
  },
};
