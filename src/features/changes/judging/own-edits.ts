import { type Analysis, type FileEffect, hasOption, isFileEffect, type RunEffect } from "../../../core/effect.ts";
import type { EventData } from "../../../core/events/events.ts";
import { isWithin, within } from "../../../core/paths.ts";
import { isRegenerable } from "../../../core/regenerable.ts";
import { redact } from "../../../core/secrets/redact.ts";
import { identityOf } from "../../../enforce/identity.ts";
import type { HookEvent } from "../../../hosts/host.ts";
import type { Project } from "../../../project/project.ts";
import { onlyReads } from "../../../shell/only-reads.ts";

/** Who decides what a command writes: the agent's code, the agent's arguments, nobody, or some other program. */
type Author = "code" | "file tool" | "none" | "other";

const MOST_PATHS = 500;
const MOST_SCRIPT_BYTES = 1_000_000;

const INTERPRETER = /^(python|pypy|py|node|nodejs|tsx|ts-node|bun|deno|ruby|perl|php)$/;
const FILE_TOOL =
  /^(g?sed|[gmn]?awk|sd|yq|ed|ex|patch|apply_?patch|cp|mv|rm|rmdir|unlink|ln|install|rsync|tee|sponge|dd|truncate|touch|mkdir|mktemp|chmod|find|base64|envsubst)$/;
/** These change no working file, though they aren't proven to only read. */
const CHECK =
  /^(git add|(npm|pnpm|yarn|bun)( run)? test|go (test|vet|build)|cargo (test|check|build)|pytest|vitest|jest|mypy|tsc .*--noEmit)( |$)/;
const UPDATES_FILES = /(^| )(-u|--?(snapshot-)?update\S*)( |$)/;
/** Code with none of these words can write only through a module that it loads, such as a generator. */
const WRITES =
  /write|append|unlink|remove|rename|replace|truncate|delete|copy|move|dump|save|touch|inplace|put_contents|to_csv|\b(rm|cp)(Sync|tree|dir|_\w+)?\b|["'][wax][bt+]?["']|["']r\+|["']>/i;

function hasInlineCode(run: RunEffect): boolean {
  if (hasOption(run, "-c", "-e", "-p", "--eval", "-r") && !run.inner.some(({ source }) => source === run.source))
    return true;
  return run.args[0] === "eval" || (run.input !== undefined && (run.forms[0]?.operands[0]?.text ?? "-") === "-");
}

/** The copying of unsaved work has taken the status already, so this starts no git. */
async function isInLastCommit({ world }: Project, root: string, typed: string): Promise<boolean> {
  const path = world.disk.real(typed);
  if (isWithin(`${root}/.git`, path)) return false;
  const { entries } = await world.status(root).catch(() => ({ entries: [] }));
  const entry = entries.find((each) => isWithin(`${root}/${each.path}`, path));
  return entry ? entry.committed !== "" : world.disk.stat(path) !== undefined;
}

/** The text of a script that git doesn't hold and that isn't installed or built; undefined for any other program. */
async function newScript(project: Project, path: string, writes: FileEffect[]): Promise<string | undefined> {
  const { disk, checkouts, temp } = project.world;
  const root = checkouts.of(path)?.root;
  const written = writes.findLast((each) => each.path === path && each.change)?.change;
  if (written && written.kind !== "replacements")
    return root && (await isInLastCommit(project, root, path)) ? undefined : written.text;
  const base = [root, temp, "/tmp"].find((folder) => folder !== undefined && isWithin(folder, path));
  const isBuilt = (name: string) => name === "vendor" || (isRegenerable(name) && !/te?mp$/.test(name));
  if (base === undefined || within(base, path)?.split("/").some(isBuilt) || disk.isCompiled(path)) return undefined;
  // Without git, nothing tells the project's own scripts from the agent's.
  if (root ? await isInLastCommit(project, root, path) : isWithin(project.root, path)) return undefined;
  return disk.text(path, MOST_SCRIPT_BYTES);
}

async function authorOf(project: Project, run: RunEffect, writes: FileEffect[]): Promise<Author> {
  if (run.elsewhere === "machine" || onlyReads(run)) return "none";
  const name = run.names.at(-1) ?? "";
  if (INTERPRETER.test(name) && hasInlineCode(run)) {
    if (/^(perl|ruby)$/.test(name) && hasOption(run, "-i")) return "file tool";
    return WRITES.test([...run.args, run.input?.() ?? ""].join("\n")) ? "code" : "other";
  }
  if (FILE_TOOL.test(name) || (name === "git" && run.forms[0]?.commands[0]?.includes("apply"))) return "file tool";
  const typed = [name, ...run.args].join(" ");
  if (CHECK.test(typed) && !UPDATES_FILES.test(typed)) return "none";
  if (run.path === undefined) return run.inner.length > 0 ? "none" : "other";
  const script = await newScript(project, run.path, writes);
  if (script === undefined) return "other";
  // The commands of a shell script are in the analysis, where each has its own author.
  const isShell = /\.(ba|z)?sh$/.test(run.path) || /^#!.*sh\b/.test(script);
  if (isShell) return run.inner.length > 0 ? "none" : "other";
  return WRITES.test(script) ? "code" : "other";
}

/**
 * Where a command line's changes will be the agent's own edits. Undefined if there will be none that the rules haven't
 * seen. If another program on the line may write too, only the files that the agent's commands name are counted.
 */
async function ownEditsOf(
  project: Project,
  { effects, unresolved }: Analysis,
): Promise<EventData["editing"] | undefined> {
  const writes = effects.filter(isFileEffect).filter(({ kind, incidental }) => kind !== "read" && !incidental);
  const authors = new Map<RunEffect | undefined, Author>();
  for (const run of effects) if (run.kind === "run") authors.set(run, await authorOf(project, run, writes));
  const others = [...authors].flatMap(([run, author]) => (run && author === "other" ? run : []));
  const hasCode = [...authors.values()].includes("code");
  const hasUnknownTarget = unresolved.some(({ kind }) => kind !== "program");
  const isAlone = others.length === 0 && !unresolved.some(({ kind }) => kind === "program");
  if (isAlone && (hasCode || hasUnknownTarget)) return { anywhere: true, paths: [] };

  const isFedByOther = ({ via }: FileEffect) =>
    others.some((run) => run === via || (run.pipeline !== undefined && run.pipeline === via?.pipeline));
  const isPredicted = ({ kind, change, tree, via }: FileEffect) =>
    !tree && authors.get(via) !== "code" && (kind === "delete" || change?.kind === "replace");
  const paths = writes
    .filter((write) => !isPredicted(write) && !isFedByOther(write) && (isAlone || !write.tree))
    .map(({ path }) => redact(project.world.disk.realParent(path)));
  return paths.length > 0 ? { anywhere: false, paths: [...new Set(paths)].slice(0, MOST_PATHS) } : undefined;
}

/** This is worked out before the command runs, as it may delete its script or leave the shell in another folder. */
export async function noteOwnEdits(
  project: Project,
  { action, caller }: Extract<HookEvent, { kind: "before" }>,
  analysis: Analysis,
): Promise<void> {
  const data = await ownEditsOf(project, analysis);
  if (!data) return;
  const { call } = await identityOf(action, caller);
  await project.history.append({ kind: "editing", session: caller.session, call, data });
}
