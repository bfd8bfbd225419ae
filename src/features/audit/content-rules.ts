import { filtersOf, lineFiltersOf } from "../../core/filters/table.ts";
import { memo } from "../../core/memo.ts";
import { requirementsOf } from "../../core/requirements/table.ts";
import { type Condition, type Constraint, triggerOf } from "../../core/rule/constraint.ts";

export const readsContent = memo(
  (condition: Condition): boolean => condition.pattern !== undefined || lineFiltersOf(condition).length > 0,
);

export function isJustCode(condition: Condition): boolean {
  return Object.keys(condition).join() === "code";
}

/** An audit applies a rule about a commit's files to the files in the audited change. */
function asWrite(condition: Condition, { unless }: Constraint): Condition {
  const { run, changed, code, contains, ...others } = condition;
  const hasOtherKeys = Object.keys(others).length > 0 || !unless.every(isJustCode);
  if (!run?.includes("git commit") || hasOtherKeys || !(changed ?? code ?? contains)) return condition;
  return { write: changed ?? ["**"], ...(code && { code }), ...(contains && { text: contains }) };
}

/**
 * The forms of a rule that a diff can break, each with one condition. A diff doesn't say how a file was written, and
 * "don't edit the lockfile" doesn't bind the package manager, so a bare ban on writing a path only warns.
 */
export function contentForms(constraint: Constraint): Constraint[] {
  const { when, require, pack, response } = constraint;
  if (pack === "guard" || requirementsOf(require).some(({ needsSession }) => needsSession)) return [];
  return when.flatMap((written): Constraint[] => {
    const condition = asWrite(written, constraint);
    const trigger = triggerOf(condition) ?? "";
    if (!["write", "create", "edit", "delete", "pattern"].includes(trigger)) return [];
    // A filter that is set to false, such as `unsaved: false`, can hold without a session.
    const needsSession = filtersOf(condition).some((filter) => filter.needsSession && condition[filter.key]);
    if (needsSession || condition.limits?.on === "prompt") return [];
    if (pack && !readsContent(condition)) return [];
    const mayBeGenerated = (written.write ?? written.edit) && !readsContent(condition) && !require;
    return [{ ...constraint, when: [condition], response: mayBeGenerated && response !== "log" ? "warn" : response }];
  });
}
