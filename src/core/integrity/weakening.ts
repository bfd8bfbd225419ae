import { type Effect, type FileEffect, isFileEffect, type RunEffect } from "../effect.ts";
import type { Facts } from "../facts.ts";
import type { MatchContext } from "../match/context.ts";
import { matchingContent } from "../match/file-match.ts";
import { escapeRegex } from "../match/regex.ts";
import { applied, type Versions, versionsIn } from "../match/text-match.ts";
import { memo } from "../memo.ts";
import { basename, join, within } from "../paths.ts";
import { isRegenerable } from "../regenerable.ts";
import { testsMissingFrom, weakeningOfTests } from "./test-edits.ts";
import { isNamedAsTest, isStillFound, isTestSettings, mayHoldTests, testCodeOf } from "./test-files.ts";
import { weakeningOfSettings } from "./test-settings.ts";
import { testsIn } from "./test-source.ts";

/** The names of the tests that an action adds to one file. */
export interface WrittenTests {
  path: string;
  names: string[];
}

/** The file's text before and after the effect. Undefined where the new text can't be worked out. */
function versionsOf({ kind, path, change, from }: FileEffect, facts: Facts): Versions | undefined {
  const before = facts.text(path) ?? "";
  if (kind === "delete") return { before, after: "" };
  if (change?.kind === "replace") return { before, after: change.text };
  if (change?.kind === "append") return { before, after: before + change.text };
  // Where `sed` puts a line that it inserts isn't known, so it is taken to go at the end.
  if (change?.replacements.every(({ old }) => old === ""))
    return { before, after: [before, ...change.replacements.map((each) => each.new)].join("\n") };
  if (change) return applied(facts.text(from ?? path), change.replacements);
  const copied = from === undefined ? undefined : facts.text(from);
  return copied === undefined ? undefined : { before, after: copied };
}

/** The tests that these effects add. Moving a file adds none. */
export function testsWrittenBy(effects: readonly Effect[], facts: Facts, root: string): WrittenTests[] {
  return effects.filter(isFileEffect).flatMap((effect) => {
    const { kind, path, moved, change } = effect;
    if (kind === "read" || !change || moved || !mayHoldTests(within(root, path) ?? path)) return [];
    // This runs for every edit of a test file, so only the replaced text is read, not the whole file.
    const { before, after } =
      change.kind === "replacements" ? applied(undefined, change.replacements) : versionsIn(facts)(effect);
    const names = testsMissingFrom(testsIn(before), testsIn(after)).flatMap(({ name, skips }) => (skips ? [] : name));
    return names.length > 0 ? { path, names } : [];
  });
}

/** The path from the root of its project. Undefined outside a project, and among dependencies or build output. */
function pathInProject(path: string, { area }: MatchContext): string | undefined {
  const root = area.rootOf(path);
  const relative = root === undefined || root === "/" ? undefined : within(root, path);
  return relative === undefined || /(^|\/)(node_modules|\.?venv|\.git|dist)\//.test(relative) ? undefined : relative;
}

/** Tells by the path alone, so that a write to any other file costs nothing more. */
export function mayWeaken(effect: Effect, context: MatchContext): boolean {
  if (effect.kind === "run") return effect.args[0] === "pkg";
  if (!isFileEffect(effect) || effect.kind === "read") return false;
  const path = pathInProject(effect.path, context);
  if (path === undefined) return false;
  if (effect.tree) return effect.kind === "delete" && (!isRegenerable(basename(path)) || mayHoldTests(path));
  return mayHoldTests(path) || isTestSettings(path);
}

/** Where the same action puts a file that it moves. */
function destinationOf({ path }: FileEffect, { analysis }: MatchContext): string | undefined {
  return analysis.effects.filter(isFileEffect).flatMap(({ from, path: to }) => {
    return from !== undefined && within(from, path) !== undefined ? to + path.slice(from.length) : [];
  })[0];
}

const writtenInAction = memo(({ analysis, facts, history }: MatchContext) =>
  testsWrittenBy(analysis.effects, facts, history.root),
);

function weakeningOfFile(effect: FileEffect, context: MatchContext): string | undefined {
  const { facts, history } = context;
  const path = pathInProject(effect.path, context);
  if (path === undefined || effect.tree || !(mayHoldTests(path) || isTestSettings(path))) return undefined;
  const destination = effect.kind === "delete" ? destinationOf(effect, context) : undefined;
  const movedTo = destination && pathInProject(destination, context);
  if (effect.kind === "delete" && effect.moved && destination === undefined) return undefined;
  if (movedTo && (isStillFound(path, movedTo) || isTestSettings(movedTo))) return undefined;
  const versions = versionsOf(effect, facts);
  if (!versions) return undefined;
  const root = facts.checkout(effect.path);
  const committed = () => (root && facts.repository?.text(root, effect.path, "commit")) || undefined;
  const before = testsIn(testCodeOf(path, versions.before));
  // A file may be named as tests and use a framework that we don't know.
  const isUnread = effect.kind === "delete" && isNamedAsTest(path) && before.every(({ isGroup }) => isGroup);
  const found =
    (isTestSettings(path) ? weakeningOfSettings(path, versions) : undefined) ??
    (isUnread && versions.before.trim() !== "" ? "deletes its tests" : undefined) ??
    weakeningOfTests({
      before,
      after: testsIn(testCodeOf(path, versions.after)),
      committed: () => testsIn(committed() ?? ""),
      wrote(name) {
        const others = writtenInAction(context).filter((each) => each.path !== effect.path);
        if (others.some(({ names }) => names.includes(name))) return "elsewhere";
        const files = history.filesGivenTest(name);
        if (files.some((file) => file !== effect.path && facts.text(file)?.includes(name))) return "elsewhere";
        return files.includes(effect.path) ? "here" : undefined;
      },
    });
  // Git doesn't hold the file and losing it loses no work, so the session made it.
  const isScratchFile = () =>
    facts.repository !== undefined &&
    committed() === undefined &&
    facts.unsaved({ kind: "path", path: effect.path })?.length === 0;
  return found && !isScratchFile() ? found : undefined;
}

/** `npm pkg set` and `npm pkg delete` edit package.json. */
function weakeningOfScripts({ args: [, verb, ...keys], cwd }: RunEffect, { facts }: MatchContext): string | undefined {
  const before = cwd === undefined ? undefined : facts.text(join(cwd, "package.json"));
  if (before === undefined || (verb !== "set" && verb !== "delete")) return undefined;
  const after = keys.reduce((text, key) => {
    const [, name, value = ""] = /^scripts\.([^=]+)(?:=(.*))?$/s.exec(key) ?? [];
    if (name === undefined) return text;
    const entry = new RegExp(String.raw`"${escapeRegex(name)}"\s*:\s*"(?:[^"\\]|\\.)*"`);
    return text.replace(entry, () => (verb === "set" ? `"${name}": ${JSON.stringify(value)}` : ""));
  }, before);
  return weakeningOfSettings("package.json", { before, after });
}

const ANY_PATH = ["**"];

const weakenings = memo((context: MatchContext) =>
  memo((effect: FileEffect): { how?: string } => {
    for (const file of matchingContent(ANY_PATH, effect, context)) {
      const how = weakeningOfFile(file, context);
      if (how) return { how };
    }
    return {};
  }),
);

/** How the effect weakens the project's tests, as the end of "which …". Undefined if it doesn't. */
export function weakeningOf(effect: Effect, context: MatchContext): string | undefined {
  if (!mayWeaken(effect, context)) return undefined;
  if (effect.kind === "run") return weakeningOfScripts(effect, context);
  return isFileEffect(effect) ? weakenings(context)(effect).how : undefined;
}
