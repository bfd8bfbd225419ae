import type { Form } from "../../core/effect.ts";
import { wildcard } from "../../core/wildcard.ts";
import type { Behaviour, Call, Programs } from "../call.ts";
import { parseArguments } from "../grammar/arguments.ts";
import { grammarOf } from "../grammar/grammar.ts";

const RUN = ["run", "run-script"];
const SCRIPT_COMMANDS = ["test", "start", "stop", "restart"];

/** The folders of the workspace packages that a selector names. One that we can't find is unknown. */
function selected(call: Call, selector: string): (string | undefined)[] {
  const { cwd } = call.scope;
  const name = selector.replace(/^\.\.\.\^?|\^?\.\.\.$/g, "").replace(/^\{(.*)\}$/, "$1");
  const path = call.files.path(name);
  if (cwd === undefined || (!name.includes("*") && (name[0] === "." || call.files.kind(`${name}/package.json`))))
    return [path];
  const [isNamed, isPlaced] = [wildcard(name), wildcard(path ?? "")];
  const folders = [...call.line.facts.packages(cwd)]
    .filter(([each, folder]) => isNamed(each) || isNamed(each.replace(/^@[^/]+\//, "")) || isPlaced(folder))
    .map(([, folder]) => folder);
  return folders.length > 0 ? folders : [name.includes("/") && !/[@*]/.test(name) ? path : undefined];
}

/** `npm test` and `npm run test` are one command, and so are `pnpm lint` and `pnpm run lint`. */
function addScriptForms(call: Call): void {
  const { form, commands, name } = call;
  const own = grammarOf(name).commands;
  const isScript = (command: string) =>
    (name !== "bun" && SCRIPT_COMMANDS.includes(command)) || (name !== "npm" && !own.has(command));
  const [first, script] = commands;
  if (first === undefined) {
    if (name === "yarn" && !call.has("--version", "-v")) call.effect.forms.push({ ...form, commands: [["install"]] });
    return;
  }
  if (first !== "run" && !isScript(first)) return;
  // What follows `--` goes to the script, which takes its options there.
  const passed = call.beforeDashes === undefined ? [] : call.operands.slice(call.beforeDashes);
  form.options.push(
    ...parseArguments(
      grammarOf(""),
      passed.map((word) => call.line.holes.show(word)),
    ).options,
  );
  const other: Form["commands"] | undefined =
    first !== "run"
      ? [RUN, ...form.commands]
      : script !== undefined && isScript(script)
        ? [own.get(script) ?? [script]]
        : undefined;
  if (other) call.effect.forms.push({ ...form, commands: other });
}

const runPackage: Behaviour = (call) => {
  const text = call.value("--call") ?? (call.has("--shell-mode") ? call.operands.join(" ") : undefined);
  return text === undefined ? call.wrap() : call.shell(text);
};

const inPackage: Behaviour = (call) => {
  const [command = "", script] = call.commands;
  if (["exec", "dlx", "x"].includes(command)) return runPackage(call);
  if (call.name === "npm") return undefined;
  // What isn't one of the manager's own commands is a script, or else a package's program.
  const program = command === "run" ? script : command;
  if (
    !program ||
    (command !== "run" && grammarOf(call.name).commands.has(command)) ||
    SCRIPT_COMMANDS.includes(program)
  )
    return undefined;
  return call.exec(call.args.slice(call.args.indexOf(program)));
};

const manager: Behaviour = (call) => {
  call.moveTo(call.value("--prefix", "--dir", "--cwd"));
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
