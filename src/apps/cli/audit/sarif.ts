import { BUILD } from "../../../core/build.ts";
import type { AuditReport } from "../../../features/audit/report.ts";
import { PROBLEM_RULE, type Remark, remarksOf, WAIVER_RULE } from "./remarks.ts";

/** In a SARIF message, brackets can make a link, and a number in braces is a placeholder. */
function plain(text: string): { text: string } {
  const unlinked = text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text;
  return { text: unlinked.replace(/\{\d+\}/g, "{$&}") };
}

/** GitHub refuses a whole file in which one result has no place, so what lies outside the checkout is put at its top. */
function locationsOf({ file, line = 1 }: Remark): object[] {
  const isInside = file && !/^(\/|~\/|\.\.\/)/.test(file);
  const uri = isInside ? file.split("/").map(encodeURIComponent).join("/") : ".";
  const region = { startLine: isInside ? Math.max(line, 1) : 1 };
  return [{ physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } }];
}

/** GitHub refuses a whole file that has more results than this. */
const MOST_RESULTS = 25_000;
const LEVELS: Remark["level"][] = ["error", "warning", "note"];

/** Keeps each rule's first remark, and then the most severe. The first one says how many were left out. */
function withinLimit(remarks: Remark[]): Remark[] {
  if (remarks.length <= MOST_RESULTS) return remarks;
  const bySeverity = remarks.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  const firstOfEachRule = new Map(bySeverity.toReversed().map((remark) => [remark.rule, remark]));
  const ordered = [...new Set([...firstOfEachRule.values(), ...bySeverity])];
  const leftOut = new Map<string, number>();
  for (const { rule } of ordered.slice(MOST_RESULTS)) leftOut.set(rule, (leftOut.get(rule) ?? 0) + 1);
  return ordered.slice(0, MOST_RESULTS).map((remark) => {
    const count = firstOfEachRule.get(remark.rule) === remark && leftOut.get(remark.rule);
    const note = `Results of this rule that are left out to fit GitHub's limit: ${count}. Use --format json for all.`;
    return count ? { ...remark, message: `${remark.message}\n${note}` } : remark;
  });
}

export function sarifOf(report: AuditReport): object {
  const rules = new Map(
    report.results.map(({ constraint_id, statement, advice }) => [constraint_id, [statement, advice]]),
  );
  if (report.problems.length > 0) rules.set(PROBLEM_RULE, ["Rule files must be readable"]);
  if (report.waivers.length > 0) rules.set(WAIVER_RULE, ["A waiver lets a line or a commit past a rule"]);
  const driver = {
    name: "Constraint Engine",
    version: BUILD.version,
    rules: [...rules].map(([id, [statement = id, advice]]) => ({
      id,
      shortDescription: plain(statement),
      help: plain(advice || statement),
    })),
  };
  const results = withinLimit(remarksOf(report)).map((remark) => ({
    ruleId: remark.rule,
    level: remark.level,
    message: plain(remark.message),
    locations: locationsOf(remark),
  }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, results }],
  };
}
