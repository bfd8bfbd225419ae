import { countingForms } from "../../core/evidence/claims.ts";
import { memo } from "../../core/memo.ts";
import { type Constraint, inForce, SEVERITIES } from "../../core/rule/constraint.ts";
import { withoutTags } from "./framing.ts";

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

function isTold(rule: Constraint): boolean {
  return rule.origin !== "pack" && inForce(rule) && rule.declared?.section !== "garbage-collection";
}

const lineOf = memo(({ statement, advice, when, declared, folder }: Constraint) =>
  withoutTags(
    `- ${folder ? `In ${folder}: ` : ""}${statement}${(when.length === 0 || declared) && advice ? `: ${advice}` : ""}`,
  )
    .replace(/\s+/g, " ")
    .slice(0, 300)
    .toWellFormed(),
);

/** A line for each rule that nothing checks. */
export function unverifiedLines(all: Constraint[]): string[] {
  return all.filter((each) => each.when.length === 0 && isTold(each)).map(lineOf);
}

/** The rules that an agent is told as its session starts, and again after compaction, in a `share` of their budget. */
export function openingLines(all: Constraint[], share = 1): string[] {
  // Nothing but this text enforces an unverified rule, so it comes before others of its severity.
  const ranked = all
    .filter(isTold)
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || a.when.length - b.when.length);
  if (ranked.length === 0) return [];
  const commands = [
    ...new Set(ranked.flatMap(({ require }) => require?.ran?.map((ran) => `- ${countingForms(ran)}`) ?? [])),
  ];
  return [
    "Rules of this project. A hook checks your actions against them:",
    ...within(
      BUDGET.rules * share,
      [...new Set(ranked.map(lineOf))],
      (count) => `- and ${count} more: \`constraints list\``,
    ),
    ...(commands.length > 0
      ? ["A required command counts only if its own exit status is seen, after your last edit. Run:"]
      : []),
    ...within(BUDGET.commands * share, commands, (count) => `- and ${count} more`),
  ];
}
