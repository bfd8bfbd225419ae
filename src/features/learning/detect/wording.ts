import { checksNamed } from "./checks.ts";

const PAST: Record<string, string> = {
  ran: "run",
  wrote: "write",
  made: "make",
  left: "leave",
  committed: "commit",
  skipped: "skip",
  dropped: "drop",
};
const SILENT_E = /^(us|delet|remov|merg|rebas|chang|releas|creat|updat|ignor|disabl|hard-?cod|expos)$/;
const ALREADY_A_RULE = /\b(always|never(?! ran)|don['\u2019]?t|do not|must|should)\b/i;

function presentOf(verb: string): string | undefined {
  const stem = /^(.{2,})ed$/.exec(verb)?.[1]?.replace(/i$/, "y");
  return Object.hasOwn(PAST, verb) ? PAST[verb] : stem && (SILENT_E.test(stem) ? `${stem}e` : stem);
}

/** A description of a mistake as the instruction that would prevent it: "Pushed to main" becomes "Never push to main". */
export function instructionFor(note: string): string {
  if (ALREADY_A_RULE.test(note)) return note.replace(/^./, (first) => first.toUpperCase());
  const text = (/^\w+(-\w+)+$/.test(note) ? note.replaceAll("-", " ") : note).replace(
    /^(the )?(agent|claude|it|i|we) /i,
    "",
  );
  const [check] = checksNamed(text);
  const ship = /\b(commit|push|deploy|merg|releas)/i.exec(text)?.[1]?.toLowerCase();
  if (check && ship && /\b(before|without|forgot|skip|never ran)/i.test(text))
    return `Always run ${check} before ${presentOf(`${ship}ed`)}`;
  const [, forgotten] = /^(?:forgot to|didn['\u2019]?t|did not) (.+)/i.exec(text) ?? [];
  if (forgotten) return `Always ${forgotten}`;
  const [, wrong, right] = /^(?:used|ran) (.+) (?:instead of|rather than) (.+)/i.exec(text) ?? [];
  if (right) return `Use ${right} instead of ${wrong}`;
  const [, verb = "", rest] = /^(\S+) (.+)/.exec(text) ?? [];
  const present = presentOf(verb.toLowerCase());
  return present ? `Never ${present} ${rest}` : note;
}

/** An instruction that no check was found for, as what to do: "Don't skip lint" becomes "Always run lint". */
export function asPositive(instruction: string): string {
  const [, forbidden = ""] = /^(?:never|don['\u2019]?t|do not) (.+?)\.?$/i.exec(instruction) ?? [];
  if (/^skip (the )?(database |db )?migrations$/i.test(forbidden))
    return "Always run database migrations before release";
  const [, act, omitted] = /^(commit|push|deploy|merge|release) without (?:running )?(.+)/i.exec(forbidden) ?? [];
  if (omitted && checksNamed(omitted).length > 0) return `Always run ${omitted} before ${act}`;
  const [, skipped = ""] = /^skip (.+)/i.exec(forbidden) ?? [];
  return checksNamed(skipped).length > 0 ? `Always run ${skipped}` : instruction;
}
