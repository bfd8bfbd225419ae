import { inGroups } from "../../enforce/time-limit.ts";
import type { Project } from "../../project/project.ts";
import { belongsToRules } from "../../rules/load/folder.ts";
import { contentForms, readsContent } from "./content-rules.ts";
import { type AuditedCondition, FileAudit } from "./file-audit.ts";
import { withoutMovedLines } from "./moved-lines.ts";
import { resultOf, type Spot } from "./report.ts";
import type { AuditedRule, RuleRunner, ScopedRule } from "./rule-runner.ts";

function inOrder(spots: Spot[]): Spot[] {
  const distinct = new Map(spots.map((spot) => [`${spot.file}:${spot.line}`, spot]));
  return [...distinct.values()].sort((a, b) =>
    a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1,
  );
}

/** A test for the files that hold rules, which quote what they forbid. */
export function ruleFilesOf({ rules }: Project): (path: string) => boolean {
  const sets = [rules.own, ...rules.folders.loaded.map((folder) => folder.rules)];
  const files = new Set(sets.flatMap(({ constraints }) => constraints.map(({ file }) => file)));
  return (path) => files.has(path) || sets.some(({ directory }) => belongsToRules(directory, path));
}

/** Applies the rules about files to the change, as the hook would have if an agent had written it. */
export async function auditContent(runner: RuleRunner, rules: ScopedRule[]): Promise<AuditedRule[]> {
  const { project, change } = runner;
  if (change.files.length === 0) return [];
  const audited: AuditedRule[] = [];
  const forms = rules.flatMap((rule): AuditedCondition[] => {
    const { constraint, area } = rule;
    const each = contentForms(constraint);
    const result = each.length > 0 && resultOf(project, constraint);
    if (result) audited.push({ rule, result });
    return result ? each.map((form) => ({ constraint: form, condition: form.when[0] ?? {}, area, result })) : [];
  });
  const isRuleFile = ruleFilesOf(project);
  const forRuleFiles = forms.filter(({ constraint, condition }) => constraint.pack || !readsContent(condition));
  const files = change.files.map(
    (file) => new FileAudit(runner, file, isRuleFile(change.pathOf(file)) ? forRuleFiles : forms),
  );
  await inGroups(files, (file) => file.read());
  // All at once, so that the searches share the thread that times them.
  await Promise.all(files.map((file) => file.search()));
  await inGroups(files, (file) => file.confirm());
  return audited.map(({ rule, result }) =>
    withoutMovedLines(runner, { rule, result: { ...result, findings: inOrder(result.findings) } }),
  );
}
