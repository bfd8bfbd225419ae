import { inGroups } from "../../enforce/time-limit.ts";
import { belongsToRules } from "../../rules/load/folder.ts";
import { contentForms, readsContent } from "./content-rules.ts";
import { type AuditedCondition, FileAudit } from "./file-audit.ts";
import { type AuditResult, resultOf, type Spot } from "./report.ts";
import type { RuleRunner, ScopedRule } from "./rule-runner.ts";

function inOrder(spots: Spot[]): Spot[] {
  const distinct = new Map(spots.map((spot) => [`${spot.file}:${spot.line}`, spot]));
  return [...distinct.values()].sort((a, b) =>
    a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1,
  );
}

/** Applies the rules about files to the change, as the hook would have if an agent had written it. */
export async function auditContent(runner: RuleRunner, rules: ScopedRule[]): Promise<AuditResult[]> {
  const { project, change } = runner;
  if (change.files.length === 0) return [];
  const forms = rules.flatMap(({ constraint, area }): AuditedCondition[] => {
    const each = contentForms(constraint);
    const result = each.length > 0 && resultOf(project, constraint);
    return result ? each.map((form) => ({ constraint: form, condition: form.when[0] ?? {}, area, result })) : [];
  });
  // A rule's own file quotes what the rule forbids.
  const ruleFiles = new Set(project.rules.own.constraints.map(({ file }) => file));
  const isRuleFile = (path: string) => ruleFiles.has(path) || belongsToRules(project.rules.own.directory, path);
  const forRuleFiles = forms.filter(({ constraint, condition }) => constraint.pack || !readsContent(condition));
  const files = change.files.map(
    (file) => new FileAudit(runner, file, isRuleFile(change.pathOf(file)) ? forRuleFiles : forms),
  );
  await inGroups(files, (file) => file.read());
  // All at once, so that the searches share the thread that times them.
  await Promise.all(files.map((file) => file.search()));
  await inGroups(files, (file) => file.confirm());
  return [...new Set(forms.map(({ result }) => result))].map((result) => ({
    ...result,
    findings: inOrder(result.findings),
  }));
}
