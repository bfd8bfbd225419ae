import { BUILD } from "../../core/build.ts";
import type { AuditReport } from "../../engine/audit/report.ts";
import { PROBLEM_RULE, type Remark, remarksOf } from "./remarks.ts";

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

export function sarifOf(report: AuditReport): object {
  const rules = new Map(
    report.results.map(({ constraint_id, statement, advice }) => [constraint_id, [statement, advice]]),
  );
  if (report.problems.length > 0) rules.set(PROBLEM_RULE, ["Rule files must be readable"]);
  const driver = {
    name: "Constraint Engine",
    version: BUILD.version,
    rules: [...rules].map(([id, [statement = id, advice]]) => ({
      id,
      shortDescription: plain(statement),
      help: plain(advice || statement),
    })),
  };
  const results = remarksOf(report).map((remark) => ({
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
