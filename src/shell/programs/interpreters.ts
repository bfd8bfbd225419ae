import { hasOption, UNREAD } from "../../core/effect.ts";
import { basename } from "../../core/paths.ts";
import type { Behaviour, Call, Programs } from "../call.ts";
import { applyCode, stepsOf } from "../code/code.ts";
import type { Language } from "../code/languages.ts";
import { isKnown } from "../expansion/holes.ts";
import type { Output } from "../scope.ts";
import { runScripts } from "../tasks/package-scripts.ts";
import { namesZsh, ZSH_SETTINGS } from "../zsh/settings.ts";
import { followScript, INSTALLED, originOf, scriptAt } from "./scripts.ts";
import { editInPlace } from "./text/editors.ts";
import { runWindowsScript } from "./windows.ts";

export function runInline(call: Call, language: Language, code: string): void {
  applyCode(call, stepsOf(code, language, call.line.facts.home));
}

/** A large file that git ignores is a build's output, such as a bundle. */
function isBuilt({ line: { disk, facts } }: Call, path: string): boolean {
  const root = disk.entry(path) || facts.madeInSession?.(path) ? undefined : facts.checkout(path);
  return root !== undefined && facts.repository?.ignored(root, [path]).has(path) === true;
}

function runCodeFile(call: Call, language: Language, word: string): void {
  const [path, script] = [call.files.path(word), scriptAt(call, word)];
  if (script?.isLarge && path !== undefined && (originOf(call, path) !== "new" || isBuilt(call, path))) return;
  const steps = stepsOf(script?.whole() ?? "", language, call.line.facts.home);
  if (steps.length > 0 && originOf(call, path) === "new") applyCode(call, steps);
}

/** In most shells but bash, `echo` reads escapes without being asked to. */
function settingsOf(shell: string, noglob: boolean): Set<string> {
  // zsh's `-f` only skips its startup files.
  if (namesZsh(shell)) return new Set(ZSH_SETTINGS);
  return new Set([...(shell.includes("bash") ? [] : ["xpg_echo"]), ...(noglob ? ["noglob"] : [])]);
}

/** Looks inside a program that is run by its path. */
export function runScriptFile(call: Call, path: string, args: string[]): Output | undefined {
  if (INSTALLED.test(path) && call.line.facts.checkout(path) === undefined) return undefined;
  if (/\.(ps1|bat|cmd)$/i.test(path))
    return followScript(call, path, (text) => runWindowsScript(call, text, path, args));
  const { via, source } = call.effect;
  // In `sh a.sh` the script is an operand, while in `sh -c ./a.sh` it is a command of its own.
  const interpreter = (via?.source === source && via.names.at(-1)) || "";
  const shebang = /^#!.*/.exec(scriptAt(call, path)?.start ?? "")?.[0];
  const named = /\b(python|node|ruby|perl|php)/.exec(shebang ?? "")?.[1] as Language | undefined;
  const language = LANGUAGE_OF.get(interpreter) ?? named;
  if (language) return void runCodeFile(call, language, path);
  if (shebang !== undefined && !/sh\b/.test(shebang) && !SHELLS.includes(interpreter)) return undefined;
  const isNamed = via !== undefined && SHELLS.includes(interpreter);
  const settings = settingsOf(
    isNamed ? interpreter : (shebang ?? "bash"),
    isNamed ? hasOption(via, "-f") : / -\w*f/.test(shebang ?? ""),
  );
  return followScript(call, path, (text) =>
    call.shell(text, { settings, parameters: [path, ...args] }, basename(path)),
  );
}

/** The script that a name leads to, in the folders that the line has put on the `PATH`. */
export function scriptOnPath({ scope, line }: Call, name: string): string | undefined {
  const folders = scope.remote ? undefined : scope.variable("PATH")?.values?.[0]?.split(":");
  return folders
    ?.map((folder) => line.path(`${folder || "."}/${name}`, scope.cwd))
    .find((path) => path && line.disk.kind(path) === "file");
}

/** `bash deploy.sh` also counts as running `deploy.sh`. */
function runOperand(call: Call): Output | undefined {
  const [script = "", ...args] = call.operands;
  if (/^\/dev\/fd\//.test(script)) call.feed([script]);
  return call.exec([script.includes("/") || !isKnown(script) ? script : `./${script}`, ...args]);
}

const shell: Behaviour = (call) => {
  const [first, ...rest] = call.operands;
  if (first && /^\+[a-z]+$/.test(first)) {
    // Options that are turned off come before the ones that matter. Dropping `-e` with them only proves less.
    return call.exec([call.name, ...(call.has("-c") ? ["-c"] : []), ...rest.slice(first.endsWith("o") ? 1 : 0)]);
  }
  const settings = new Set([
    ...settingsOf(call.name, call.has("-f")),
    ...call.values("-o", "-O"),
    ...(call.has("-e") ? ["errexit"] : []),
  ]);
  if (call.scope.env.BASH_ENV) call.line.giveUp("program", call.effect.source);
  if (call.has("-n")) return undefined;
  if (call.has("-c")) return call.shell(first ?? "", { settings, parameters: rest.length > 0 ? rest : [call.name] });
  if (first !== undefined && !call.has("-s") && first !== "-" && first !== "/dev/stdin") return runOperand(call);
  if (!call.scope.stdin) return undefined;
  const text = call.stdin();
  if (call.line.holes.sources(text).includes(UNREAD))
    call.line.giveUp("limit", call.effect.source, "the shell's input is too large. Run the script by its path");
  return call.shell(text, { settings, stdin: undefined, parameters: [call.name, ...call.operands] });
};

const interpreter =
  (language: Language, ...inline: string[]): Behaviour =>
  (call) => {
    const code = call.values(...inline);
    if (call.has("--check")) return undefined;
    if (language === "node" && call.has("--run"))
      return void runScripts(call, { names: call.values("--run"), args: call.operands, alone: true });
    if (language === "python" && call.has("-m")) return call.exec([...call.values("-m"), ...call.operands]);
    if (code.length > 0 && /^(perl|ruby)$/.test(language)) {
      if (call.has("-i")) editInPlace(call, call.operands, code.join("\n"));
      else if (call.has("-n", "-p")) for (const word of call.operands) call.files.read(word);
    }
    if (code.length > 0) runInline(call, language, code.join("\n"));
    else if (call.operands.length > 0 && call.operands[0] !== "-") return runOperand(call);
    else if (call.scope.stdin) runCodeFile(call, language, "-");
    return undefined;
  };

const AWK_REDIRECT = /\bprintf?\b(?:"[^"]*"|[^;}\n">(]){0,400}(>>?)\s*"([^"]+)"\s*(?:[;}\n]|$)/g;

const AWK_PIPE = /[\w")] ?\| *"([^"]+)" *(?:[;}\n]|$)|[{;(\n] {0,40}"([^"]+)" *\| *getline/g;

const awk: Behaviour = (call) => {
  const words = call
    .paths()
    .slice(call.has("-f") ? 0 : 1)
    .filter((word) => !/^\w+=/.test(word));
  for (const word of words) {
    if (call.value("-i") === "inplace") call.files.write(word, { inPlace: true });
    else call.files.read(word);
  }
  if (call.has("-f")) return;
  const [program = ""] = call.operands;
  runInline(call, "awk", program);
  for (const [, to, from] of program.matchAll(AWK_PIPE)) call.shell(to ?? from ?? "", { stdin: undefined });
  for (const [, operator, file = ""] of program.matchAll(AWK_REDIRECT))
    call.files.write(file, { append: operator === ">>" });
};

const deno: Behaviour = (call) => {
  if (call.commands[0] === "eval") runInline(call, "node", call.operands[0] ?? "");
};

const SHELLS = ["sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish"];
const LANGUAGE_OF = new Map(
  Object.entries<Language>({
    python: "python",
    pypy: "python",
    node: "node",
    tsx: "node",
    "ts-node": "node",
    bun: "node",
    ruby: "ruby",
    perl: "perl",
    php: "php",
  }),
);

export const interpreters: Programs = {
  [SHELLS.join(" ")]: { options: "^ -c -e -l -n -s -x -u -i -o= -O= --rcfile= --init-file=", run: shell },
  "python pypy py": { options: "^ -c= -m? -W= -X= -u -B -v", run: interpreter("python", "-c") },
  "node nodejs tsx ts-node": {
    options:
      "^ -e,--eval,-pe= -p,--print= -r,--require= --import= --loader= --env-file= --input-type= --run= -c,--check",
    run: interpreter("node", "-e", "-p"),
  },
  deno: { run: deno },
  ruby: { options: "^ -e= -i? -r= -I= -n -p -w -c,--check", run: interpreter("ruby", "-e") },
  perl: { options: "^ -e,-E= -i? -M? -I? -F? -n -p -w -l -c,--check", run: interpreter("perl", "-e") },
  php: { options: "^ -r= -d= -l,--check", run: interpreter("php", "-r") },
  "awk gawk mawk nawk": { options: "^ -F= -v= -f= -i=", run: awk },
};
