import { splitPattern } from "../match/run-pattern.ts";
import { type Condition, triggerOf } from "../rule/constraint.ts";

/** A command that a `run` pattern accepts: the first of its alternatives, with "…" for a wildcard. */
export function commandInWords(pattern: string): string {
  return splitPattern(pattern)
    .map((word) => (/^["']/.test(word) ? word : (word.split("|")[0] ?? "").replace(/^\*$/, "…")))
    .join(" ");
}

/** What to do to meet a condition, as in "read CONTRIBUTING.md". */
export function actionInWords(condition: Condition): string {
  const trigger = triggerOf(condition);
  const values = trigger && condition[trigger];
  if (!Array.isArray(values) || trigger === "pattern" || trigger === "prompt") return "do what the rule describes";
  const objects = values
    .filter((each) => each[0] !== "!")
    .map((each) => (trigger === "run" ? `\`${commandInWords(each)}\`` : each));
  const place = condition.in ? ` in ${condition.in.filter((each) => each[0] !== "!").join(" or ")}` : "";
  const isNarrower = Object.entries(condition).some(
    ([key, value]) => value !== undefined && key !== trigger && key !== "in",
  );
  return `${trigger} ${objects.join(" or ")}${place}${isNarrower ? " as the rule describes" : ""}`;
}
