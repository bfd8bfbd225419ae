import { isWithin, within } from "../../core/paths.ts";
import type { Call } from "../call.ts";
import { descriptorOf } from "../files.ts";
import { LIMITS, tooLarge } from "../limits.ts";
import { entersTasks, inTask } from "../tasks/enter.ts";

export const INSTALLED =
  /^\/(usr|bin|sbin|opt|etc|nix|snap|Library|System|Applications)\/|\/(node_modules|\.?venv|site-packages)\//;

/** The header of `configure`, `config.status` and `libtool`. They probe the machine, in thousands of steps. */
const BY_AUTOTOOLS = /^# Generated (automatically )?by (GNU Autoconf|Autoconf|configure|config\.status)\b/im;

/** Tools such as nvm, pyenv and Homebrew are installed by cloning them. To a command that runs in one, it is a project. */
function isClonedTool(root: string, { line, scope }: Call): boolean {
  const isInHome = /^\.(config\/|local\/share\/)?[^/]+$/.test(within(line.facts.home, root) ?? "");
  return (isInHome || /\/homebrew$/i.test(root)) && scope.cwd !== undefined && !isWithin(root, scope.cwd);
}

export function originOf(call: Call, path: string | undefined): "installed" | "committed" | "new" {
  const { disk, facts } = call.line;
  if (path === undefined || disk.entry(path)) return "new";
  const root = facts.checkout(path);
  const inCheckout = root && within(root, path);
  if (root === undefined || inCheckout === undefined)
    return INSTALLED.test(path) || within(facts.home, path)?.[0] === "." ? "installed" : "new";
  if (INSTALLED.test(`./${inCheckout}`) || isClonedTool(root, call)) return "installed";
  return facts.committed(path) ? "committed" : "new";
}

/** A program's text. A large one may be compiled or installed, so only its start is read until more is needed. */
interface Script {
  start: string;
  isLarge: boolean;
  /** Undefined past the limit, which makes the command ask. */
  whole(): string | undefined;
}

/** Undefined for a compiled program, and for one that can't be read. */
export function scriptAt(call: Call, word: string): Script | undefined {
  const { line } = call;
  const { disk, facts } = line;
  const path = call.files.path(word);
  const scriptOf = (start: string | undefined, whole?: Script["whole"]) =>
    start === undefined || start.includes("\0")
      ? undefined
      : { start, isLarge: whole !== undefined, whole: whole ?? (() => start) };
  if (path === undefined || descriptorOf(path) !== undefined || word === "-")
    return scriptOf(call.files.reader(word)());
  const entry = disk.entry(disk.behindLinks(path));
  const stored = entry ? entry.from : disk.behindLinks(path);
  const isLarge = stored !== undefined && facts.text(stored, LIMITS.smallScript) === undefined;
  const start = isLarge ? facts.start?.(stored) : undefined;
  const text = start ?? disk.reader(path, LIMITS.smallScript)();
  // The line itself wrote the program, with a content that isn't known, or in a branch.
  if (entry?.unsure || (text === undefined && entry?.kind === "file")) line.giveUp("program", call.effect.source);
  if (start === undefined || stored === undefined) return scriptOf(text);
  return scriptOf(start, () =>
    facts.text(stored, LIMITS.script) === undefined
      ? void line.giveUp("limit", call.effect.source, tooLarge(word))
      : disk.reader(path, LIMITS.script)(),
  );
}

/** A script that starts itself again, as with `exec sudo "$0" "$@"`, is followed only if its arguments are new. */
function inScript<Result>({ line, effect }: Call, path: string | undefined, run: () => Result): Result | undefined {
  const args = JSON.stringify(effect.args);
  const own = path === undefined ? [] : line.scripts.filter((each) => each.path === path);
  if (own.length > LIMITS.recursion || own.some((each) => each.args === args))
    return void line.giveUp("program", effect.source, "the script calls itself");
  line.scripts.push({ path, args });
  const result = run();
  line.scripts.pop();
  return result;
}

/** Hands a shell script's text to `run`. A committed script is a task. One that is installed or generated isn't read. */
export function followScript<Result>(call: Call, word: string, run: (text: string) => Result): Result | undefined {
  const { line } = call;
  const [path, script] = [call.files.path(word), scriptAt(call, word)];
  if (path?.startsWith("/dev/")) call.feed([word]);
  if (!script) return undefined;
  const isWritten = path === undefined || line.disk.entry(path) !== undefined;
  if (!isWritten && BY_AUTOTOOLS.test(script.start.slice(0, 500))) return undefined;
  const follow = () => {
    const text = script.whole();
    return text === undefined ? undefined : inScript(call, path, () => run(text));
  };
  const origin = originOf(call, path);
  if (path === undefined || (origin === "new" && !line.task)) return follow();
  if (origin === "installed" || !entersTasks(call)) return undefined;
  // What a task writes or downloads, and then runs, is part of that task.
  if (line.task && isWritten) return follow();
  return inTask(call, { names: [], file: path, isCommitted: () => origin === "committed" }, follow);
}
