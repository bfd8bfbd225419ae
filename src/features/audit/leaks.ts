import type { Facts } from "../../core/facts.ts";
import { describeLeak, leaksAmong } from "../../core/secrets/leaks.ts";
import type { StagedFile } from "../../core/staging.ts";
import { stops } from "../../core/verdict/verdict.ts";
import { violationOf } from "../../core/verdict/violation.ts";
import { runStep } from "../../enforce/time-limit.ts";
import { shortPath } from "../../project/problems.ts";
import { joined } from "./lines.ts";
import { resultOf, type Spot } from "./report.ts";
import { type AuditedRule, overlay, type RuleRunner, type ScopedRule } from "./rule-runner.ts";

const SEARCH_MS = 60_000;

/** A value that the audited commits added is in HEAD by now, so only what their base held is no secret. */
function factsAtBase({ context: { facts } }: RuleRunner, base: string | undefined): Facts {
  if (base === undefined) return facts;
  const hasCommitted = (root: string, text: string) => facts.repository.hasCommitted(root, text, base);
  return overlay<Facts>(facts, { repository: overlay(facts.repository, { hasCommitted }) });
}

/** Applies the rules that have `leaks`, as the hook would to a commit of the whole change. `base` is where it branched off. */
export async function auditLeaks(runner: RuleRunner, rules: ScopedRule[], base?: string): Promise<AuditedRule[]> {
  const { project, change } = runner;
  const files = change.files.flatMap((file): StagedFile[] => {
    const isNew = file.kind === "create" || file.from !== undefined;
    return file.kind === "delete" ? [] : [{ path: change.pathOf(file), isNew, text: () => joined(file.added) }];
  });
  const audited: AuditedRule[] = [];
  for (const rule of files.length > 0 ? rules : []) {
    const { constraint, area } = rule;
    const globs = constraint.when.find(({ leaks }) => leaks)?.leaks;
    if (!globs || constraint.require) continue;
    const context = { area, facts: factsAtBase(runner, base) };
    const own = files.filter(({ path }) => area.rootOf(path) !== undefined);
    const { leaks, unread } = await runStep(() => {
      let unread: string | undefined;
      const all = function* () {
        unread = yield* leaksAmong(globs, own, project.root, context);
      };
      return { leaks: [...all()], unread };
    }, SEARCH_MS);
    const anyWrite = { area, constraint: { ...constraint, when: [{ write: ["**"] }] } };
    const findings: Spot[] = [];
    for (const leak of leaks) {
      const isExcused = constraint.unless.length > 0 && !(await runner.judgeWrite(anyWrite, leak.path, undefined, ""));
      const text = describeLeak(leak, ([path = ""]) => shortPath(project, path))?.replace(/^which/, "this") ?? "";
      if (!isExcused) findings.push({ file: shortPath(project, leak.path), text });
    }
    const blocking = findings.length > 0 && stops(violationOf(constraint, { observed: "", expected: "" }).response);
    const status = blocking ? "fail" : findings.length > 0 ? "warn" : unread ? "unchecked" : "pass";
    audited.push({
      rule,
      result: { ...resultOf(project, constraint), status, blocking, findings, ...(unread && { reason: unread }) },
    });
  }
  return audited;
}
