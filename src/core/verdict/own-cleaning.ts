import { type FileEffect, isFileEffect, type RunEffect, withWrappers } from "../effect.ts";
import { lostWork } from "../filters/predicates.ts";
import type { Match, MatchContext } from "../match/context.ts";
import { resolvePath, within } from "../paths.ts";
import type { Constraint } from "../rule/constraint.ts";

const TEST_NAME = /(?<![a-z])(tests?|e2e)(?![a-z])/i;
/** Names under which people keep what git ignores but no build makes again. */
const DATA_FILE = /(^|\/)\.env(\.[^/]*)?$|\.(db|sqlite3?|dump|tfstate|local(\.\w+)?)$/i;
const DATA_FOLDER =
  /(^|\/)(\.?(\w+[-_]|pg)?data|db|database|uploads|media|storage|backups?|volumes|secrets|notes)(\/|$)/i;
/** These choose their database by `NODE_ENV` or `APP_ENV`. Prisma and most others don't. */
const FOLLOWS_ENVIRONMENT = /^(sequelize|sequelize-cli|knex|console)$/;

/** The command names a test database or a test stack, in its arguments, its environment or its SQL. */
function isAboutTests(run: RunEffect, { facts }: MatchContext): boolean {
  const text = [...run.args, run.input?.() ?? ""].join("\n");
  const dropped = [...text.matchAll(/\bdrop\s+database\s+(?:if\s+exists\s+)?(\S+)/gi)];
  if (dropped.length > 0) return dropped.every(([, name = ""]) => TEST_NAME.test(name));
  const choosesDatabase = (name: string) =>
    /^(COMPOSE_|PGDATABASE|DATABASE_URL|DB_(NAME|DATABASE|URL))/.test(name) ||
    (name.endsWith("_ENV") && run.names.some((each) => FOLLOWS_ENVIRONMENT.test(each)));
  const settings = Object.entries(run.env).flatMap(([name, value]) => (choosesDatabase(name) ? value : []));
  const args = withWrappers(run)
    .filter(({ task }) => task === run.task)
    .flatMap((each) =>
      each.args.filter((_, at) => !/^(-[Uu]|--user(name)?|--password)$/.test(each.args[at - 1] ?? "")),
    );
  return [...args, ...settings].some((word) => {
    // A statement, a script, a user or a password says nothing of which database it is.
    if (/\s|\.(sql|[jt]s)$|^\w+=|^--(user|password)/.test(word) || !TEST_NAME.test(word.replace(/\/\/[^/]*@/, "")))
      return false;
    // Without its file of test settings, a command falls back on the real ones.
    return !/^[^=]*\.env/.test(word) || facts.kind(resolvePath(run.cwd ?? "/", word)) !== undefined;
  });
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

/** Whether a pack's match is only a task cleaning or rewriting its own build, or resetting its own test database. */
export function isOwnCleaning({ id, pack }: Constraint, { effect }: Match, context: MatchContext): boolean {
  if (isFileEffect(effect)) return /^files-(delete-unsaved|overwrite)/.test(id) && losesOnlyOutput(effect, context);
  const isDatabase = pack === "databases" || id === "cloud-container-data";
  return isDatabase && effect.kind === "run" && isAboutTests(effect, context);
}
