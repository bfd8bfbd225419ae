import { posix } from "node:path";
import type { AuditReport, AuditResult } from "../../../features/audit/report.ts";
import { commitOf, describeWaiver } from "./text.ts";

/** A message at a place in a file. SARIF results and GitHub's annotations are both made from these. */
export interface Remark {
  rule: string;
  level: "error" | "warning" | "note";
  /** From the top of the checkout. */
  file?: string;
  line?: number;
  message: string;
}

export const PROBLEM_RULE = "rule-file-problem";
export const WAIVER_RULE = "waiver";

function remarksOn(result: AuditResult): Remark[] {
  const { constraint_id: rule, statement, advice, status, blocking, tier, reason, output, findings, source } = result;
  if (status === "pass") return [];
  const level = blocking ? "error" : tier === "unverified" ? "note" : "warning";
  const say = (...parts: (string | undefined)[]) => parts.filter(Boolean).join("\n");
  if (findings.length > 0)
    return findings.map(({ text, ...place }) => ({
      rule,
      level,
      ...place,
      message: say(`${statement}: ${text}`, advice),
    }));
  const lead = status === "unchecked" ? `${statement} wasn't checked` : statement;
  return [{ rule, level, ...source, message: say(`${lead}: ${reason}`, output) }];
}

export function remarksOf({ results, problems, waivers, folder }: AuditReport): Remark[] {
  const faults = problems.map(
    ({ harmless, ...problem }): Remark => ({ rule: PROBLEM_RULE, level: harmless ? "warning" : "error", ...problem }),
  );
  const waived = waivers.map((waiver): Remark => {
    const { file, line, problem } = waiver;
    const message = `${file ? "" : `In ${commitOf(waiver)}: `}${describeWaiver(waiver)}`;
    return { rule: WAIVER_RULE, level: problem ? "warning" : "note", file, line, message };
  });
  return [...results.flatMap(remarksOn), ...waived, ...faults].map(({ file, ...remark }) =>
    file && !/^(\/|~\/)/.test(file) ? { ...remark, file: posix.join(folder, file) } : remark,
  );
}
