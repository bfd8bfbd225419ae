import { wildcard } from "../../core/match/wildcard.ts";
import { memoText } from "../../core/memo.ts";
import { ancestors, dirname, join, within } from "../../core/paths.ts";
import type { Call, Programs } from "../call.ts";
import { runTasks } from "./enter.ts";
import { fieldsOf, stringsOf, type TaskDefinition, type TaskPlan, withArguments, wordsOf } from "./plan.ts";

const MANIFEST = "package.json";

const manifestOf = memoText((text): Record<string, unknown> | undefined => {
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    return undefined;
  }
});

/** The scripts of a package.json. One that isn't valid JSON has none. */
export function packageScripts(text: string): TaskDefinition[] {
  const scripts = Object.entries(fieldsOf(manifestOf(text)?.scripts));
  return scripts.flatMap(([name, line]) => (typeof line === "string" ? { name, needs: [], lines: [line] } : []));
}

function scriptsAt(plan: TaskPlan, file: string): Map<string, string> {
  const text = plan.text(file);
  if (!manifestOf(text)) plan.unresolved.push(`${file} isn't valid JSON`);
  return new Map(packageScripts(text).map(({ name, lines }) => [name, lines.join()]));
}

export interface ScriptRequest {
  names: string[];
  args?: string[];
  /** The names may have wildcards, as in `build:*`. */
  patterns?: boolean;
  /** The scripts called `preNAME` and `postNAME` don't run. */
  alone?: boolean;
  /** It runs in each package of the workspace. */
  everywhere?: boolean;
}

/** In a script's name, `*` stops at a colon and `**` doesn't. */
function matchesScript(pattern: string, name: string): boolean {
  return wildcard(pattern)(name) && (pattern.includes("**") || pattern.split(":").length === name.split(":").length);
}

function planScripts(plan: TaskPlan, file: string, { names, args = [], patterns, alone }: ScriptRequest): void {
  const scripts = scriptsAt(plan, file);
  const matching = (name: string) => [...scripts.keys()].filter((each) => matchesScript(name, each));
  for (const name of (patterns ? names.flatMap(matching) : names).filter((each) => scripts.has(each)))
    for (const each of alone ? [name] : [`pre${name}`, name, `post${name}`]) {
      const script = scripts.get(each);
      if (script === undefined) continue;
      const step = { file, cwd: dirname(file), script: withArguments(script, each === name ? args : []) };
      plan.task(each, `${file} ${each}`, () => plan.add(step));
    }
}

function workspaceGlobs(plan: TaskPlan, folder: string): string[] {
  const pnpm = plan.find(folder, ["pnpm-workspace.yaml"]);
  if (pnpm) return stringsOf(plan.data("yaml", pnpm).packages);
  const workspaces = manifestOf(plan.files.text(join(folder, MANIFEST)) ?? "")?.workspaces;
  return stringsOf(fieldsOf(workspaces).packages ?? workspaces);
}

/** The package.json of each package in the workspace that holds the folder. */
function workspaceManifests(plan: TaskPlan, cwd: string, { line }: Call): string[] {
  const root = [...ancestors(cwd)].find((folder) => workspaceGlobs(plan, folder).length > 0);
  if (root === undefined) return stringsOf(plan.findAbove(cwd, [MANIFEST]));
  const globs = workspaceGlobs(plan, root);
  const isListed = (path: string) => {
    const last = globs.findLast((typed) => {
      const glob = typed.replace(/^!?(\.\/)?|\/$/g, "");
      return wildcard(glob)(path) && (glob.includes("**") || glob.split("/").length === path.split("/").length);
    });
    return last !== undefined && last[0] !== "!";
  };
  const folders = [...line.facts.packages(root).values()].filter((folder) => isListed(within(root, folder) ?? ""));
  return folders.map((folder) => join(folder, MANIFEST));
}

/** Follows package scripts. True if any of them exists. */
export function runScripts(call: Call, request: ScriptRequest): boolean {
  return runTasks(call, (plan, cwd) => {
    const files = request.everywhere ? workspaceManifests(plan, cwd, call) : stringsOf(plan.findAbove(cwd, [MANIFEST]));
    for (const file of files) planScripts(plan, file, request);
  });
}

const INSTALL = "preinstall install postinstall prepare";
/** The scripts that a package manager's own commands run. */
const LIFECYCLE = new Map([
  ["install", INSTALL],
  ["ci", INSTALL],
  ["pack", "prepack prepare postpack"],
  ["publish", "prepublishOnly prepack prepare postpack publish postpublish"],
  ["version", "preversion version postversion"],
]);

/** Follows the scripts that one of the manager's own commands runs, as `npm install` runs `postinstall`. */
export function runLifecycle(call: Call, command: string): void {
  const names = LIFECYCLE.get(command);
  const hasOperands = call.operands.length > 0;
  const runsNone = command === "version" ? !hasOperands : command === "install" && hasOperands;
  if (names && !runsNone && !call.has("--ignore-scripts", "--global"))
    runScripts(call, { names: wordsOf(names), alone: true });
}

function runAll(call: Call): void {
  for (const operand of call.operands.slice(0, call.beforeDashes)) {
    const [name = "", ...args] = wordsOf(operand);
    runScripts(call, { names: [name], args: args.filter((arg) => arg !== "--"), patterns: true });
  }
}

/** Turborepo and Lerna run a script in each package, or in those that a filter names. */
function runInPackages(call: Call): void {
  const [first, ...rest] = call.operands.slice(0, call.beforeDashes);
  if (first === undefined || call.has("--dry", "--dry-run") || (call.name === "lerna" && first !== "run")) return;
  const names = first === "run" ? rest : [first, ...rest];
  const filters = call.values("--filter").map((filter) => `--filter=${filter}`);
  if (filters.length === 0) runScripts(call, { names, everywhere: true });
  else
    runTasks(call, (plan, cwd) => {
      const file = plan.findAbove(cwd, ["turbo.json", "lerna.json", MANIFEST]) ?? cwd;
      for (const name of names)
        plan.task(name, name, () => plan.add({ file, cwd, script: withArguments("pnpm", [...filters, "run", name]) }));
    });
}

export const scriptRunners: Programs = {
  "npm-run-all npm-run-all2 run-s run-p": {
    options: "-s -p -c -l -n -r --serial --sequential --parallel --silent --max-parallel= --npm-path=",
    run: runAll,
  },
  "turbo lerna": { options: "-F,--filter,--scope= --concurrency= --cache-dir=", run: runInPackages },
};
