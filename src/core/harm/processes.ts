import { type Analysis, hasOption, isNamed, operandsOf, type RunEffect, withWrappers } from "../effect.ts";
import { laterReaders } from "../output.ts";

/** Names that many unrelated processes share: runtimes, shells, browsers, editors, terminals and agents. */
const SHARED_NAME = new RegExp(
  `^(${[
    "node|nodejs|npm|npx|pnpm|yarn|bun|deno|tsx|python[\\d.]*w?|py|java|javaw|ruby|php|perl|dotnet|go|cargo|electron",
    "sh|bash|zsh|fish|pwsh|powershell|cmd|conhost|tmux|screen|ssh|sshd|git|docker|dockerd|systemd|explorer",
    "(google )?chrome|chromium|firefox|safari|msedge|brave|code|cursor|terminal|iterm2?|windowsterminal",
    "claude|codex|gemini|copilot|opencode|server|dev|test|app|run|main|start|worker|agent|mcp",
  ].join("|")})$`,
  "i",
);

/** A pattern is broad if one of its alternatives is a shared name, or matches anything. */
function isBroad(pattern: string): boolean {
  return pattern.split(/\\?\||,/).some((alternative) => {
    const name = alternative
      .replace(/\.exe\b|\.[*+]|[\^$*()[\]]|\\b/gi, "")
      .replace(/^\/.*bin\//, "")
      .trim();
    return name.length < 2 || SHARED_NAME.test(name);
  });
}

/** The patterns by which a command picks processes, all of which must match. Undefined if it picks them otherwise. */
function patternsOf(run: RunEffect): string[] | undefined {
  const operands = operandsOf(run);
  if (isNamed(run, /^(pkill|pgrep)$/)) {
    const isNarrow = hasOption(run, "-P", "-g", "-s", "-t", "-F", "-n", "-o");
    if (isNarrow || run.args.length === 0) return undefined;
    return hasOption(run, "--inverse") ? [] : operands.slice(-1);
  }
  if (isNamed(run, /^(killall|pidof)$/))
    return operands.length > 0 || hasOption(run, "-u") ? [operands.join("|")] : undefined;
  if (isNamed(run, /^taskkill$/)) {
    const after = (flag: RegExp) => run.args.filter((_, index) => flag.test(run.args[index - 1] ?? ""));
    const filters = after(/^[/-]+fi$/i).map((filter) => filter.replace(/^imagename eq /i, ""));
    const images = after(/^[/-]+im$/i);
    return images.length + filters.length > 0 ? [images.join("|"), ...filters] : undefined;
  }
  if (isNamed(run, /^(stop-process|get-process|spps|gps)$/)) {
    if (run.args.some((arg) => /^-(id|whatif)$|^\d+$/i.test(arg))) return undefined;
    const names = run.args.filter(
      (arg, index) => arg[0] !== "-" && !/^-(erroraction|ea)$/i.test(run.args[index - 1] ?? ""),
    );
    return names.length > 0 ? [names.join("|")] : isNamed(run, /^g/) ? [] : undefined;
  }
  return isNamed(run, /^ps$/) && !run.args.some((arg) => /^(-\w*p|--p?pid.*)$/.test(arg)) ? [] : undefined;
}

/** What a later command in a pipe narrows a list of processes by. */
function narrowedBy(run: RunEffect): string[] {
  if (isNamed(run, /^(e?grep|rg|findstr)$/))
    return hasOption(run, "-v") ? [] : [operandsOf(run)[0] ?? run.args.join(" ")];
  const condition = isNamed(run, /^awk$/) ? operandsOf(run)[0]?.split("{")[0]?.trim() : undefined;
  return condition && !condition.startsWith("NR") ? [condition.replace(/^\/(.*)\/$/, "$1")] : [];
}

/** Whether the command ends every process, or all that share a name with unrelated ones. */
export function killsBroadly(run: RunEffect, analysis: Analysis): boolean {
  if (run.args.some((arg) => /^(-0|-l|--list)$/.test(arg))) return false;
  if (isNamed(run, /^kill$/) && run.args.slice(1).includes("-1")) return true;
  const own = patternsOf(run);
  if (own) return own.every(isBroad);
  const killers = withWrappers(run);
  return analysis.effects.some((lister) => {
    const patterns = lister.kind === "run" && !isNamed(lister, /kill|stop/) ? patternsOf(lister) : undefined;
    if (lister.kind !== "run" || !patterns) return false;
    const readers = laterReaders(lister, analysis);
    return (
      readers.some((reader) => killers.includes(reader)) && [...patterns, ...readers.flatMap(narrowedBy)].every(isBroad)
    );
  });
}
