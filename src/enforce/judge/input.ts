import { diffOf } from "../../core/diff.ts";
import { type Effect, type FileEffect, isFileEffect, withWrappers } from "../../core/effect.ts";
import { changedFiles } from "../../core/evidence/changed-files.ts";
import { commitsIndex, isGit } from "../../core/evidence/changes.ts";
import { rootFor } from "../../core/evidence/claims.ts";
import { Unreadable } from "../../core/evidence/history.ts";
import type { Match, MatchContext } from "../../core/match/context.ts";
import { versionsIn } from "../../core/match/text-match.ts";
import { showPath } from "../../core/verdict/violation.ts";
import { outgoingDiff, stagedDiff, workingDiff } from "../../facts/git/diffs.ts";
import type { Project } from "../../project/project.ts";

/** The part of an action that a rule is about, as named texts. They aren't yet redacted or cut. */
export type JudgeInput = Record<string, string | undefined>;

/** One value a line, unescaped, so that the patterns for secrets see each value as it was written. */
function flattened(value: unknown, path: string): string[] {
  if (typeof value !== "object" || value === null) return [`${path}: ${value}`];
  return Object.entries(value).flatMap(([key, each]) => flattened(each, path ? `${path}.${key}` : key));
}

function fileInput(effect: FileEffect, { condition, line }: Match, context: MatchContext): JudgeInput {
  const { kind, path, from, moved, via } = effect;
  const input = {
    does: moved && kind === "delete" ? "move a file away" : `${kind} a file`,
    file: showPath(path, context),
    from: from && showPath(from, context),
    command: withWrappers(via).at(-1)?.source,
    matched: line,
  };
  if (kind === "read") return input;
  const { before, after } = versionsIn(context.facts)(effect);
  // A pattern is tried on all that is written, even where it was there before.
  const isWhole = condition.pattern && effect.change?.kind === "replace";
  return { ...input, diff: diffOf(isWhole ? "" : before, after) || undefined };
}

/** The change that a commit, a push, a finish or an audit is about. */
function changeOf(effect: Effect, context: MatchContext, project: Project, session: string | undefined): string {
  const { world, history } = project;
  const root = rootFor(effect, context);
  const read = (key: unknown, fetch: () => Promise<string>) => {
    const diff = world.fetched.get(JSON.stringify(["diff", root, key]), fetch);
    if (diff === undefined) throw new Unreadable("git can't show the change for a model to read");
    return diff;
  };
  const sources = isGit(effect, "push") ? effect.push?.sources : undefined;
  if (sources) return read({ sources }, () => outgoingDiff(world, root, sources));
  if (commitsIndex(effect, context)) return read("staged", () => stagedDiff(world, root));
  const paths = changedFiles(effect, context);
  if (!paths) throw new Unreadable("git can't say which files changed");
  return read([effect.kind, paths], async () => {
    // What a session has committed is part of its change too.
    const start = effect.kind === "finish" && session ? await history.last({ kind: "baseline", session }) : undefined;
    return workingDiff(world, root, paths, start?.data.head);
  });
}

export function judgeInputOf(match: Match, context: MatchContext, project: Project, session?: string): JudgeInput {
  const { effect, line } = match;
  const change = () => changeOf(effect, context, project, session);
  if (isFileEffect(effect)) return fileInput(effect, match, context);
  switch (effect.kind) {
    case "run": {
      const whole = context.analysis.effects.find((each) => each.kind === "line")?.text;
      return {
        does: "run a command",
        command: effect.source,
        whole_line: whole === effect.source ? undefined : whole,
        // Expansion may put in text, such as a commit's message, that the command as typed doesn't show.
        arguments: /[$`]/.test(effect.source) ? effect.args.join("\n") : undefined,
        input: effect.input?.(),
        directory: effect.cwd && showPath(effect.cwd, context),
        diff: isGit(effect, "commit") || isGit(effect, "push") ? change() : undefined,
      };
    }
    case "line":
      return { does: "run a command", matched: line, command: effect.text };
    case "call":
      return { does: "call a tool", tool: effect.tool, matched: line, input: flattened(effect.input, "").join("\n") };
    case "prompt":
      return { does: "submit a prompt", prompt: effect.text };
    case "finish":
      return { does: "end the turn, leaving this change", diff: change() };
    case "audit": {
      const diff = effect.diff ?? change();
      if (effect.diff === undefined && diff === "") throw new Unreadable("there is no change for a model to review");
      return { does: "submit this change for review", diff };
    }
  }
}
