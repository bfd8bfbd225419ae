import { isFileEffect, type RunEffect } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { isAbsolute, isWithin, resolvePath } from "../paths.ts";

const INHERITED = /^\$(PATH|\{PATH\})$/;

/** Whether the folder holds installed tools, rather than stand-ins that the agent could have put there. */
function holdsTools(folder: string, run: RunEffect, { facts, history, analysis }: MatchContext): boolean {
  const writes = analysis.effects.filter(isFileEffect).filter(({ kind }) => kind !== "read");
  if (writes.some(({ path }) => isWithin(folder, facts.real(path)) || isWithin(path, folder))) return false;
  if (facts.kind(resolvePath(folder, "../pyvenv.cfg")) === "file") return true;
  const anyIsNew = (names: string[]) => names.some((name) => facts.madeInSession?.(`${folder}/${name}`));
  // Package managers put this folder first themselves, so it can add only a stand-in for what starts the script.
  if (folder.endsWith("/node_modules/.bin")) return !anyIsNew([...run.names, "node", "sh"]);
  if (isWithin(history.root, folder)) return false;
  const isTemporary = [facts.temp, "/tmp", "/var/tmp"].some((temp) => isWithin(facts.real(temp), folder));
  return (!isTemporary || isWithin(facts.home, folder)) && !anyIsNew(facts.names(folder));
}

/** Whether the PATH that a line sets still leads to the real programs. What follows the inherited PATH hides none. */
export function keepsRealPrograms(run: RunEffect, context: MatchContext): boolean {
  const entries = (run.env.PATH ?? "").split(":");
  const inherited = entries.findIndex((entry) => INHERITED.test(entry));
  return entries.slice(0, inherited < 0 ? undefined : inherited).every((entry) => {
    if (/[$`]/.test(entry) || (run.cwd === undefined && !isAbsolute(entry))) return false;
    return holdsTools(context.facts.real(resolvePath(run.cwd ?? "/", entry)), run, context);
  });
}
