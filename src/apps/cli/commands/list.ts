import type { ConstraintSummary } from "../../../features/lifecycle/rule-details.ts";
import { type Common, count, define, print, type Register, warn } from "../command.ts";
import { verbose } from "../verbose.ts";

const HEADINGS = { project: "This project", personal: "Personal", team: "Your organisation", pack: "Packs" };

export function summaryLine({
  id,
  statement,
  severity,
  status,
  tier,
  enabled,
  origin,
  not_runnable,
  folder,
}: ConstraintSummary): string {
  const notes = [
    folder && `in ${folder}`,
    status !== "active" && status,
    tier === "unverified" && tier,
    not_runnable && "not runnable",
    !enabled && "switched off",
    (origin === "personal" || origin === "team") && origin,
  ].filter(Boolean);
  const oneLine = statement.includes("\n") ? statement.replace(/\s*\n\s*/g, " ") : statement;
  return `- ${id}: ${oneLine} [${severity.toUpperCase()}]${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
}

export const list: Register = (parent, { engine }) => {
  define(parent, "list [words...]", "anyone", "list the rules; with words, those that mention them", [
    "list",
    "list push",
    "list --all",
  ])
    .option("--all", "include retired rules")
    .option("--enabled-only", "leave out drafts, and rules that are switched off")
    .addOption(verbose())
    .action(async (words: string[], options: Common & { all?: boolean; enabledOnly?: boolean }) => {
      const { constraints, problems } = await engine.list();
      const mentions = ({ id, statement }: ConstraintSummary) =>
        words.every((word) => `${id} ${statement}`.toLowerCase().includes(word.toLowerCase()));
      const shown = constraints.filter(
        (each) =>
          mentions(each) &&
          (options.enabledOnly
            ? each.enabled && /active|retiring/.test(each.status)
            : options.all || each.status !== "retired"),
      );
      warn(problems);
      print(options, shown, () => {
        const headingOf = ({ pack, origin, level, group, file }: ConstraintSummary) =>
          level ? [file, group].filter(Boolean).join(": ") : pack ? `Pack ${pack}` : HEADINGS[origin];
        const groups = [...new Set(shown.map(headingOf))].map((heading) => {
          const members = shown.filter((each) => headingOf(each) === heading);
          return [`${heading} (${count(members.length, "rule")}):`, ...members.map(summaryLine)].join("\n");
        });
        return [groups.join("\n\n") || "No rules match."];
      });
    });
};
