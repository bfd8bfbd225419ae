import { governsFile, LinePool } from "../../core/exempt/carried-lines.ts";
import { cached } from "../../core/memo.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import type { FileDiff, Hunk } from "../../facts/git/diff-format.ts";
import { shortPath } from "../../project/problems.ts";
import { contentForms } from "./content-rules.ts";
import { joined } from "./lines.ts";
import { withFindings } from "./report.ts";
import type { AuditedRule, RuleRunner } from "./rule-runner.ts";

/** Whether all that an audit finds for the rule is added lines, which a comment can waive and a move can carry. */
export function findsAddedLines(constraint: Constraint): boolean {
  return contentForms(constraint).every(
    ({ when: [condition] }) => condition?.text ?? condition?.code ?? condition?.pattern,
  );
}

function byNumber(hunks: Hunk[]): Map<number, string> {
  return new Map(hunks.flatMap(({ line, text }) => text.split("\n").map((each, at) => [line + at, each] as const)));
}

/** The rule's result, without the lines that the change only moves between files that the rule is about. */
export function withoutMovedLines({ project, change, context }: RuleRunner, audited: AuditedRule): AuditedRule {
  const { rule, result } = audited;
  const { constraint, area } = rule;
  const adds = findsAddedLines(constraint);
  if (result.findings.length === 0 || !(adds || constraint.when.every(({ removes }) => removes))) return audited;
  const [here, elsewhere] = adds ? (["added", "removed"] as const) : (["removed", "added"] as const);
  const pool = new LinePool();
  for (const file of change.files)
    if (file[elsewhere].length > 0 && governsFile(constraint, change.pathOf(file), { area, facts: context.facts }))
      pool.addSurplus(joined(file[elsewhere]), joined(file[here]));
  const files = new Map(change.files.map((file) => [shortPath(project, change.pathOf(file)), file]));
  const lines = new Map<FileDiff, Map<number, string>>();
  const standing = result.findings.filter(({ file: name, line = 0 }) => {
    const file = files.get(name);
    const text = file && cached(lines, file, () => byNumber(file[here])).get(line);
    return !text?.trim() || !pool.take(text);
  });
  return { rule, result: withFindings(result, standing) };
}
