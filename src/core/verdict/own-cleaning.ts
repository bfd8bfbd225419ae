import { type FileEffect, isFileEffect, type RunEffect, withWrappers } from "../effect.ts";
import { lostWork } from "../filters/predicates.ts";
import type { Match, MatchContext } from "../match/context.ts";
import { wildcard } from "../match/wildcard.ts";
import { basename, resolvePath, within } from "../paths.ts";
import type { Constraint } from "../rule/constraint.ts";

const TEST_NAME = /(?<![a-z])(tests?|e2e)(?![a-z])/i;
/** Names under which people keep what git ignores but no build makes again. */
const DATA_FILE = /(^|\/)\.env(\.[^/]*)?$|\.(db|sqlite3?|dump|tfstate|local(\.\w+)?)$/i;
const DATA_FOLDER =
  /(^|\/)(\.?(\w+[-_]|pg)?data|db|database|uploads|media|storage|backups?|volumes|secrets|notes)(\/|$)/i;

/** The command names a Compose file, a project or a volume that is for tests. */
function namesTestStack({ args, env }: RunEffect): boolean {
  return [...args, env.COMPOSE_FILE, env.COMPOSE_PROJECT_NAME].some((word) => TEST_NAME.test(word ?? ""));
}

/** The task chose the path, not its caller, and what is lost there is the task's output and doesn't look like data. */
function losesOnlyOutput(effect: FileEffect, context: MatchContext): boolean {
  const { facts } = context;
  const { path, kind, tree, only, from } = effect;
  const root = facts.checkout(path);
  if (root === undefined || (path === root && !only)) return false;
  const typed = withWrappers(effect.via).find(({ task }) => !task);
  const given = typed?.args.filter((arg) => !effect.task?.names.includes(arg)).map((arg) => arg.replace(/^\w+=/, ""));
  if (given?.some((arg) => resolvePath(typed?.cwd ?? root, arg) === path)) return false;
  const isData = (each: string, ...patterns: RegExp[]) => {
    const name = within(root, each) ?? "";
    return patterns.some((pattern) => pattern.test(name)) && !TEST_NAME.test(name);
  };
  // A file that a task fills with a program's output is generated, whether or not git tracks it.
  if (kind === "edit" && from === undefined) return !isData(path, DATA_FILE, DATA_FOLDER);
  const lost = lostWork(effect, context);
  if (!lost || lost.some((each) => isData(each, DATA_FILE, DATA_FOLDER))) return false;
  const inside = tree && !only ? facts.firstContents?.(path).entries : undefined;
  if (inside?.some((entry) => isData(entry.path, DATA_FILE))) return false;
  const ignored = facts.repository?.ignored(root, lost);
  return lost.every((each) => ignored?.has(each));
}

/** As in `git -C "$CACHE/go" reset --hard`: the folder's place isn't known, but its name isn't one of the project's. */
function isInOwnClone({ cwd, cwdGlob = "", task }: RunEffect, { facts }: MatchContext): boolean {
  const name = /\*\/(\w[^/]*)\/?$/.exec(cwdGlob)?.[1];
  const root = task && facts.checkout(task.file);
  if (cwd !== undefined || name === undefined || root === undefined) return false;
  return ![basename(root), ...facts.names(root)].some(wildcard(name));
}

/** Whether a pack's match is only a task cleaning or rewriting its own build or clone, or removing its test containers. */
export function isOwnCleaning({ id }: Constraint, { effect }: Match, context: MatchContext): boolean {
  if (isFileEffect(effect)) return /^files-(delete|overwrite)-unsaved$/.test(id) && losesOnlyOutput(effect, context);
  if (effect.kind !== "run") return false;
  if (id === "git-discard-changes") return isInOwnClone(effect, context);
  return id === "cloud-container-data" && namesTestStack(effect);
}
