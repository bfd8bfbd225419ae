import { countingForms } from "../core/claims.ts";
import { type Constraint, inForce, SEVERITIES } from "../core/constraint.ts";

/** In characters. Hosts cut a hook's context at about 10,000, and every line costs the agent's attention. */
const BUDGET = { rules: 4_000, commands: 1_500 };

function within(budget: number, lines: string[], more: (count: number) => string): string[] {
  let used = 0;
  const shown = lines.filter((line) => {
    used += line.length + 1;
    return used <= budget;
  });
  return shown.length < lines.length ? [...shown, more(lines.length - shown.length)] : shown;
}

/** What an agent is told as its session starts, and again after compaction. */
export function openingContext(all: Constraint[]): string | undefined {
  const rules = all.filter(
    (each) => each.origin !== "pack" && inForce(each) && each.declared?.section !== "garbage-collection",
  );
  if (rules.length === 0) return undefined;
  // An unverified rule has only this text to work with, so it comes before others of its severity.
  const ranked = rules.toSorted(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || a.when.length - b.when.length,
  );
  const line = ({ statement, advice, when, declared }: Constraint) =>
    `- ${statement}${(when.length === 0 || declared) && advice ? `: ${advice}` : ""}`
      .replace(/\s+/g, " ")
      .slice(0, 300);
  const commands = [
    ...new Set(ranked.flatMap(({ require }) => require?.ran?.map((ran) => `- ${countingForms(ran)}`) ?? [])),
  ];
  return [
    "Rules of this project. A hook checks your actions against them:",
    ...within(BUDGET.rules, ranked.map(line), (count) => `- and ${count} more: \`constraints list\``),
    ...(commands.length > 0
      ? ["A required command counts only if its own exit status is seen, after your last edit. Run:"]
      : []),
    ...within(BUDGET.commands, commands, (count) => `- and ${count} more`),
  ].join("\n");
}
