import { type Effect, isFileEffect } from "../effect.ts";
import { changedFiles } from "../evidence/changed-files.ts";
import { isGit } from "../evidence/changes.ts";
import { Unreadable } from "../evidence/history.ts";
import { addedCodeIn } from "../match/code-match.ts";
import { basesOf, type MatchContext } from "../match/context.ts";
import { matchesGlobs } from "../match/glob.ts";
import { lineRegexes } from "../match/regex.ts";
import type { LineScope } from "../match/text-match.ts";
import { displayPath } from "../paths.ts";
import type { Condition } from "../rule/constraint.ts";
import { type StagedFile, stagedBy } from "../staging.ts";
import { extensionOf } from "../syntax/languages.ts";

const stages = (effect: Effect) => isGit(effect, "commit") || isGit(effect, "add");

/** The files that an action other than a write is about, as git will hold them. `changed` narrows them. */
function filesOf(effect: Effect, { changed }: Condition, context: MatchContext): StagedFile[] | undefined {
  const { facts } = context;
  const onDisk = () =>
    changedFiles(effect, context)?.map((path) => ({ path, isNew: false, text: () => facts.text(path) }));
  // In an example there is no index, so the files that are given as changed count as staged.
  const files = stages(effect) ? stagedBy(effect, context)?.concat((!facts.repository && onDisk()) || []) : onDisk();
  return changed ? files?.filter(({ path }) => matchesGlobs(changed, path, basesOf(path, context))) : files;
}

function hasMatch(sources: string[], text: string | undefined, { search }: MatchContext): boolean {
  if (text === undefined) return false;
  const content = text.replace(/^\ufeff/, "");
  for (const regex of lineRegexes(sources)) for (const _ of search(regex, content)) return true;
  return false;
}

/** The files whose content has a match. Undefined if git can't say which files the action is about. */
export function filesContaining(
  sources: string[],
  effect: Effect,
  condition: Condition,
  context: MatchContext,
): string[] | undefined {
  const files = isFileEffect(effect)
    ? [{ path: effect.path, text: () => (effect.kind === "create" ? undefined : context.facts.text(effect.path)) }]
    : filesOf(effect, condition, context);
  return files?.filter(({ text }) => hasMatch(sources, text(), context)).map(({ path }) => path);
}

/** A line that matches `code` and that a commit, or a `git add`, adds to the last commit, with its file's name. */
export function committedCode(effect: Effect, scope: LineScope, context: MatchContext): string | undefined {
  const { facts, area } = context;
  const files = stages(effect) ? filesOf(effect, scope.when, context) : [];
  if (!files) throw new Unreadable("git can't say what the commit will hold");
  const addedSince = ({ path, text }: StagedFile, earlier: string | undefined) => {
    const versions = {
      after: text() ?? "",
      // Git is asked only about a file that has a match.
      get before() {
        const root = facts.checkout(path);
        return (root && earlier && facts.repository?.text(root, earlier, "commit")) || "";
      },
    };
    return addedCodeIn(scope.when.code ?? [], path, versions, scope, context);
  };
  // A new file may be one that the commit deletes, under another name.
  const isRenamed = (file: StagedFile) =>
    changedFiles(effect, context)
      ?.filter((path) => extensionOf(path) === extensionOf(file.path) && path !== file.path && !facts.kind(path))
      .some((path) => addedSince(file, path) === undefined);
  for (const file of files) {
    const line = addedSince(file, file.isNew ? undefined : file.path);
    if (line !== undefined && !(file.isNew && isRenamed(file)))
      return `${displayPath(file.path, area.rootOf(file.path), facts.home)}: ${line.trim()}`;
  }
  return undefined;
}
