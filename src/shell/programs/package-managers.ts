import type { Form } from "../../core/effect.ts";
import { wildcard } from "../../core/match/wildcard.ts";
import { join } from "../../core/paths.ts";
import { isRegenerable } from "../../core/regenerable.ts";
import type { Behaviour, Call, Programs } from "../call.ts";
import { parseArguments } from "../grammar/arguments.ts";
import { grammarOf } from "../grammar/grammar.ts";
import type { Line } from "../line.ts";
import { runLifecycle, runScripts } from "../tasks/package-scripts.ts";
import { runInline } from "./interpreters.ts";
import { runInitializer } from "./scaffolders.ts";
import { addPackageForm } from "./wrappers.ts";

const RUN = ["run", "run-script"];
const SCRIPT_COMMANDS = ["test", "start", "stop", "restart"];

/** Name → folder, for a workspace that git knows nothing of: its packages lie one or two folders down. */
function packagesBelow({ facts }: Line, top: string): Map<string, string> {
  const inside = (folder: string) =>
    facts.names(folder).flatMap((name) => (isRegenerable(name) ? [] : join(folder, name)));
  const folders = inside(top).flatMap((folder) => [folder, ...inside(folder)]);
  return new Map(
    folders.flatMap((folder): [string, string][] => {
      const name = /"name"\s*:\s*"([^"]+)"/.exec(facts.text(`${folder}/package.json`) ?? "")?.[1];
      return name ? [[name, folder]] : [];
    }),
  );
}

/** The folders of the workspace packages that a selector names. One that we can't find is unknown. */
function selected(call: Call, selector: string): (string | undefined)[] {
  const { cwd } = call.scope;
  // `web...`, `...^web` and `{apps/web}` all start from one package.
  const name = selector.replace(/^\.\.\.\^?|\^?\.\.\.$/g, "").replace(/^\{(.*)\}$/, "$1");
  const path = call.files.path(name);
  const isFolder = !name.includes("*") && (name[0] === "." || call.files.kind(`${name}/package.json`) !== undefined);
  if (cwd === undefined || isFolder) return [path];
  const listed = call.line.facts.packages(cwd);
  const [isNamed, isPlaced] = [wildcard(name), wildcard(path ?? "")];
  const folders = [...(listed.size > 0 ? listed : packagesBelow(call.line, cwd))]
    .filter(([each, folder]) => isNamed(each) || isNamed(each.replace(/^@[^/]+\//, "")) || isPlaced(folder))
    .map(([, folder]) => folder);
  if (folders.length > 0) return folders;
  const looksLikePath = name.includes("/") && !/[@*]/.test(name);
  return [looksLikePath ? path : undefined];
}

/** The manager runs a script of this name without `run`. */
function isShorthand(manager: string, command: string): boolean {
  if (SCRIPT_COMMANDS.includes(command) && manager !== "bun") return true;
  return manager !== "npm" && !grammarOf(manager).commands.has(command);
}

/** `npm test` and `npm run test` are one command, and so are `pnpm lint` and `pnpm run lint`. */
function otherSpelling(call: Call): Form["commands"] | undefined {
  const { name, form, operands } = call;
  const [first, script] = call.commands;
  if (first === undefined) return name === "yarn" && !call.has("--version", "-v") ? [["install"]] : undefined;
  if (first === "install" && operands.length > 0 && name !== "npm") return [["add"]];
  if (first !== "run") return isShorthand(name, first) ? [RUN, ...form.commands] : undefined;
  if (script === undefined || !isShorthand(name, script)) return undefined;
  return [grammarOf(name).commands.get(script) ?? [script]];
}

function addScriptForms(call: Call): void {
  const { form, beforeDashes, name } = call;
  const [first = "run"] = call.commands;
  if (beforeDashes !== undefined && (first === "run" || isShorthand(name, first))) {
    // What follows `--` goes to the script, which takes its options there.
    const passed = call.operands.slice(beforeDashes).map((word) => call.line.holes.show(word));
    form.options.push(...parseArguments(grammarOf(""), passed).options);
  }
  const commands = otherSpelling(call);
  if (commands) call.effect.forms.push({ ...form, commands });
}

const runPackage: Behaviour = (call) => {
  addPackageForm(call, "--package");
  const text = call.value("--call") ?? (call.has("--shell-mode") ? call.operands.join(" ") : undefined);
  return text === undefined ? call.wrap() : call.shell(text);
};

/** Follows the package scripts that the command runs. True if it names one that exists. */
function runsScript(call: Call): boolean {
  const { name: manager, commands, args } = call;
  const [command = manager === "yarn" ? "install" : "", script] = commands;
  if (manager === "yarn" && command === "workspaces") {
    const words = [...commands.slice(1), ...call.operands].filter((word) => word !== "foreach" && word !== "run");
    return runScripts(call, { names: words.slice(0, 1), everywhere: true });
  }
  const name = command === "run" ? script : command && isShorthand(manager, command) ? command : undefined;
  if (name === undefined) {
    runLifecycle(call, command);
    return false;
  }
  const typed = args.slice(args.includes(name) ? args.indexOf(name) + 1 : args.length);
  // npm keeps the options before `--` for itself, while the others pass on all that follows the script's name.
  const passed = manager === "npm" ? call.operands : typed.filter((word, index) => index > 0 || word !== "--");
  const isFiltered = call.has("--filter", "--workspace");
  const everywhere =
    !isFiltered &&
    (manager === "npm"
      ? args.some((arg) => /^(--workspaces|--?ws)$/.test(arg))
      : manager === "pnpm" && call.has("--recursive"));
  return runScripts(call, { names: [name], args: passed, everywhere, alone: call.has("--ignore-scripts") });
}

const inPackage: Behaviour = (call) => {
  const [command = "", script] = call.commands;
  if (["exec", "dlx", "x"].includes(command)) return runPackage(call);
  if (command === "create" || (command === "init" && call.name === "npm")) return runInitializer(call);
  if (runsScript(call) || call.name === "npm") return undefined;
  // What isn't one of the manager's own commands is a script, or else a package's program.
  const program = command === "run" ? script : command;
  const isOwn = command !== "run" && grammarOf(call.name).commands.has(command);
  if (!program || isOwn || SCRIPT_COMMANDS.includes(program)) return undefined;
  return call.exec(call.args.slice(call.args.indexOf(program)));
};

const manager: Behaviour = (call) => {
  call.moveTo(call.value("--prefix", "--dir", "--cwd"));
  if (call.name === "bun") for (const code of call.values("--eval")) runInline(call, "node", code);
  addScriptForms(call);
  const workspace = call.name === "yarn" && call.commands[0] === "workspace" ? call.operands.slice(0, 1) : [];
  const selectors = [...workspace, ...call.values("--filter", "--workspace")].filter((selector) => selector[0] !== "!");
  const run = () => (workspace.length > 0 ? call.exec(["yarn", ...call.operands.slice(1)]) : inPackage(call));
  if (selectors.length === 0) return run();
  const { scope } = call;
  for (const [index, folder] of [...new Set(selectors.flatMap((selector) => selected(call, selector)))].entries()) {
    if (index > 0) call.line.add({ ...call.effect });
    call.scope = scope;
    call.moveTo(folder ?? call.line.holes.make(""));
    run();
  }
  return undefined;
};

export const packageManagers: Programs = {
  "npm pnpm yarn bun": { run: manager },
  "npx pnpx bunx": { options: "^ -p,--package= -c,--call= -y,--yes --no -q", run: runPackage },
};
