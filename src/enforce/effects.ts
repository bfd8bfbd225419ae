import type { Action, Caller } from "../core/action.ts";
import { type Analysis, type Effect, type FileEffect, isFileEffect } from "../core/effect.ts";
import type { Facts } from "../core/facts.ts";
import { basename, dirname, expandHome, join, resolvePath } from "../core/paths.ts";
import { analyseCommand } from "../shell/analyse.ts";
import { LIMITS } from "../shell/limits.ts";
import { actionsOfCall } from "./tool-effects.ts";

function fileEffect(action: Extract<Action, { path: string }>, cwd: string, facts: Facts): FileEffect {
  const path = resolvePath(cwd, expandHome(action.path, facts.home));
  const kind = facts.kind(path);
  const losses = [{ kind: "path" as const, path, tree: kind === "folder" }];
  switch (action.kind) {
    case "read": {
      const { only, search } = action;
      return { kind: "read", path, tree: kind === "folder" || ((only ?? search) !== undefined && !kind), only, search };
    }
    case "delete":
      return { kind: "delete", path, tree: kind === "folder", losses };
    case "edit": {
      const creates = !kind && action.replacements[0]?.old === "";
      return {
        kind: creates ? "create" : "edit",
        path,
        change: { kind: "replacements", replacements: action.replacements },
      };
    }
    default:
      return { kind: kind ? "edit" : "create", path, change: { kind: "replace", text: action.content }, losses };
  }
}

/** A move takes the file from one path and puts it at another, changed or not. */
function fileEffects(action: Extract<Action, { path: string }>, cwd: string, facts: Facts): FileEffect[] {
  const effect = fileEffect(action, cwd, facts);
  if (action.kind !== "edit" || action.moveTo === undefined) return [effect];
  const target = fileEffect({ kind: "write", path: action.moveTo, content: "" }, cwd, facts);
  if (target.path === effect.path) return [effect];
  const change = action.replacements.length > 0 ? effect.change : undefined;
  return [
    { kind: "delete", path: effect.path, moved: true },
    { ...target, from: effect.path, moved: true, change },
  ];
}

function analyse(action: Action, cwd: string, facts: Facts): Analysis {
  if (action.kind === "shell") return analyseCommand(action.command, cwd, facts, action.powershell);
  if (action.kind === "prompt" || action.kind === "finish" || action.kind === "audit")
    return { effects: [{ ...action, cwd }], unresolved: [] };
  if (action.kind === "call") {
    // These effects are guessed from the tool's input, so a part that can't be resolved is no reason to ask.
    const implied = actionsOfCall(action.tool, action.input).flatMap((each) => analyse(each, cwd, facts).effects);
    return { effects: [{ kind: "call", tool: action.tool, input: action.input, cwd }, ...implied], unresolved: [] };
  }
  const others = (action.kind === "read" && action.also?.map((each) => ({ kind: action.kind, ...each }))) || [];
  const files = action.kind === "patch" ? action.changes : [action, ...others];
  return { effects: files.flatMap((each) => fileEffects(each, cwd, facts)), unresolved: [] };
}

/** A file reached through a symbolic link is touched under both names. Deleting a link leaves its target alone. */
function throughLinks(effect: Effect, facts: Facts): Effect[] {
  if (!isFileEffect(effect)) {
    effect.cwd &&= facts.real(effect.cwd);
    return [effect];
  }
  const real =
    effect.kind === "delete" ? join(facts.real(dirname(effect.path)), basename(effect.path)) : facts.real(effect.path);
  return real === effect.path ? [effect] : [effect, { ...effect, path: real }];
}

/** The files that git takes out of the working tree without naming them, as `git stash -u` and `git clean` do. */
function sweptFiles(effect: Effect, facts: Facts): FileEffect[] {
  if (effect.kind !== "run" || effect.inner.length > 0) return [];
  const swept = [...(effect.losses ?? []), ...(effect.shelves ?? [])].flatMap((loss) =>
    loss.kind === "changes" ? facts.swept(loss) : [],
  );
  return swept.map(({ path, closed }) => ({
    kind: "delete",
    path,
    tree: closed,
    incidental: true,
    via: effect,
    task: effect.task,
  }));
}

function withIndirectEffects(analysis: Analysis, added: Effect[], facts: Facts): Analysis {
  const swept = analysis.effects.flatMap((effect) => sweptFiles(effect, facts));
  return {
    ...analysis,
    effects: [...analysis.effects, ...swept, ...added].flatMap((each) => throughLinks(each, facts)),
  };
}

export function effectsOf(action: Action, { cwd, tool }: Caller, facts: Facts): Analysis {
  const real = facts.real(cwd);
  const analysis = analyse(action, real, facts);
  const effects: Effect[] = [];
  if (action.kind === "shell" && action.command.length <= LIMITS.length)
    effects.push({ kind: "line", text: action.command, cwd: real });
  if (tool && action.kind !== "call") effects.push({ kind: "call", tool: tool.name, input: tool.input, cwd: real });
  const withTasks = analysis.withTasks && withIndirectEffects(analysis.withTasks, [], facts);
  return { ...withIndirectEffects(analysis, effects, facts), withTasks };
}
