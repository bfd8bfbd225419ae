import { certainAmong, type Effect, type FileEffect, type RunEffect, withWrappers } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { matchesRun } from "../match/run-match.ts";
import { isWithin, within } from "../paths.ts";
import { redact } from "../secrets/redact.ts";
import { writesAmong } from "./changes.ts";
import { type Claim, isLogOf } from "./claims.ts";
import { isInert } from "./inert.ts";

/**
 * What the rest of a command line writes around one run. Fingerprints are taken only at the two ends of the line, so
 * they miss a change that is made before the run and undone after it. Paths start at the checkout's root.
 */
export interface LineWrites {
  /** Written before the run and not after it, so the run saw them as the line left them. */
  prepared: string[];
  /** The text that the line gives each prepared file, where that is certain. Only its digest is stored. */
  texts?: () => Record<string, string>;
  digests?: Record<string, string>;
  /** Written on one side of the run, and possibly on the other too. A folder ends with a slash. */
  unseen: string[];
  /** Whether something may write files that can't be named, on each side of the run. */
  unknownBefore: boolean;
  unknownAfter: boolean;
}

interface Side {
  writes: FileEffect[];
  /** Programs that may write files which we can't name. */
  programs: RunEffect[];
  unknown: boolean;
}

const MOST_PATHS = 500;
const MOST_TEXT = 1_000_000;

const commandsOf = (effect: Effect) => withWrappers(effect.kind === "run" ? effect : effect.via);

/** A background job, or another part of the run's pipeline, may act at any time, wherever it is written. */
function isUnordered(effect: Effect, run: RunEffect): boolean {
  const own = withWrappers(run);
  return commandsOf(effect).some(
    (each) =>
      !own.includes(each) &&
      (each.hidden === "background" ||
        (each.pipeline !== undefined && own.some(({ pipeline }) => pipeline === each.pipeline))),
  );
}

function sideOf(side: "before" | "after", run: RunEffect, top: string, context: MatchContext): Side {
  const { effects, unresolved } = context.analysis;
  const at = effects.indexOf(run);
  const isOnSide = (position: number) => (side === "before" ? position <= at : position > at);
  const others = effects.filter(
    (effect, index) => !commandsOf(effect).includes(run) && (isOnSide(index) || isUnordered(effect, run)),
  );
  const writes = writesAmong(others, top).filter((write) => !isLogOf(run, write));
  const programs = others.filter(
    (each): each is RunEffect =>
      each.kind === "run" && !each.elsewhere && !isInert(each) && !withWrappers(run).includes(each),
  );
  const isRequired = (each: RunEffect) => withWrappers(each).some((one) => matchesRun(context.required, one, context));
  const unknown =
    writes.length > MOST_PATHS ||
    !programs.every(isRequired) ||
    unresolved.some(({ kind, position }) => kind !== "value" && (position === undefined || isOnSide(position)));
  return { writes: writes.slice(0, MOST_PATHS), programs, unknown };
}

function mayWrite({ writes, unknown }: Side, { path }: FileEffect): boolean {
  return unknown || writes.some((write) => isWithin(write.path, path) || isWithin(path, write.path));
}

/** A file's text after these writes to it. Undefined unless each certainly happens, and writes just what was typed. */
function textAfter(writes: FileEffect[], run: RunEffect, { facts, analysis }: MatchContext): string | undefined {
  // What a shell makes of variables and backslashes is only estimated.
  if (analysis.effects.some((effect) => effect.kind === "line" && /[$`\\]/.test(effect.text))) return undefined;
  const certain = certainAmong(writes, analysis.effects.indexOf(run), run.after);
  let text: string | undefined;
  for (const [index, write] of writes.entries()) {
    const { change, kind, path, via } = write;
    if (!certain.includes(write) || !/^(echo|printf|cat|tee)$/.test(via?.names[0] ?? "")) return undefined;
    if (index === 0) text = kind === "create" ? "" : facts.text(path, MOST_TEXT);
    if (change?.kind === "replace") text = change.text;
    else if (change?.kind === "append" && text !== undefined && via?.names[0] === "echo") text += change.text;
    else return undefined;
  }
  return text;
}

export function lineWritesAround({ run, root }: Claim, context: MatchContext): LineWrites {
  const top = context.facts.checkout(root) ?? root;
  const [before, after] = [sideOf("before", run, top, context), sideOf("after", run, top, context)];
  const nameOf = (path: string) => redact(within(top, path) || ".");
  const logs = writesAmong(context.analysis.effects, top).filter((write) => isLogOf(run, write));
  const onBothSides = [
    ...before.writes.filter((write) => mayWrite(after, write)),
    ...after.writes.filter((write) => mayWrite(before, write) && !logs.some(({ path }) => path === write.path)),
  ];
  const covered = context.history.fingerprinted(
    onBothSides.map(({ path }) => path),
    root,
  );
  const unseen = onBothSides
    .filter(({ path }) => covered.includes(path))
    .map(({ path, tree }) => nameOf(path) + (tree && context.facts.kind(path) !== "file" ? "/" : ""));
  // Even a required command that follows may rewrite a file, as a formatter does.
  const prepared =
    after.programs.length > 0 ? [] : before.writes.filter((write) => !write.only && !mayWrite(after, write));
  const known = before.unknown || before.programs.length > 0 ? [] : prepared.map(({ path }) => path);
  const texts = context.history.fingerprinted([...new Set(known)], root).flatMap((path) => {
    const writes = before.writes.filter((write) => isWithin(write.path, path));
    const text = textAfter(writes, run, context);
    return text === undefined || nameOf(path) !== within(top, path) ? [] : [[nameOf(path), text]];
  });
  return {
    texts: () => Object.fromEntries(texts),
    prepared: prepared.map(({ path }) => nameOf(path)),
    unseen: [...new Set(unseen)],
    unknownBefore: before.unknown,
    unknownAfter: after.unknown,
  };
}
