import type { AuditReport, AuditResult, AuditWaiver, Spot } from "../../../features/audit/report.ts";
import { count } from "../command.ts";

function placeOf({ file, line }: Pick<Spot, "file" | "line">): string {
  return line ? `${file}:${line}` : file;
}

export function indented(text = ""): string[] {
  return text ? text.split("\n").map((line) => `  | ${line}`) : [];
}

function resultLines(result: AuditResult): string[] {
  const { constraint_id, statement, status, tier, tools, reason, drift, findings, output, advice } = result;
  const isBroken = status === "fail" || status === "warn";
  return [
    `### ${statement} — ${status.toUpperCase()}`,
    `Enforcement: ${tier} (${constraint_id})`,
    ...tools.map((tool) => `Tool: ${tool.replaceAll("\n", " ⏎ ")}`),
    ...(reason ? [`Reason: ${reason}`] : []),
    ...(drift && drift !== reason ? [`Drift: ${drift}`] : []),
    ...(findings.length > 0 ? ["Findings:"] : []),
    ...findings.map((spot) => `- ${placeOf(spot)} — ${spot.text}`),
    ...indented(output),
    ...(isBroken && advice ? [`Rule: ${advice}`] : []),
    "",
  ];
}

export function describeWaiver({ constraint_id, reason, problem }: AuditWaiver): string {
  return problem
    ? `The waiver of "${constraint_id}" waives nothing: ${problem}`
    : `${constraint_id} is waived: ${reason}`;
}

export function commitOf({ commit }: AuditWaiver): string {
  return commit ? `commit ${commit}` : "this commit";
}

function waiverLines({ waivers }: AuditReport): string[] {
  const lines = waivers.map((waiver) => {
    const { file, line } = waiver;
    return `- ${file ? placeOf({ file, line }) : commitOf(waiver)} — ${describeWaiver(waiver)}`;
  });
  return lines.length > 0 ? ["### Waivers", ...lines, ""] : [];
}

export function summaryLines({ summary, results, problems, status_written }: AuditReport): string[] {
  const { passed, failed, warned, unchecked } = summary;
  const unproven = results.filter(({ status, blocking }) => blocking && status !== "fail").length;
  const broken = problems.filter(({ harmless }) => !harmless).length;
  return [
    `Summary: ${passed} passed, ${failed} failed, ${unchecked} unchecked${warned > 0 ? `, ${warned} warned` : ""}`,
    ...(unproven > 0 ? [`The audit fails, because ${count(unproven, "rule")} couldn't be checked.`] : []),
    ...(broken > 0 ? [`The audit fails, because of ${count(broken, "problem")} in the rule files.`] : []),
    ...(status_written ? [`The Status block of ${status_written} is refreshed.`] : []),
  ];
}

/** `quiet` leaves out the rules that passed, and those that an audit can't check. */
export function textLines(report: AuditReport, quiet = false): string[] {
  const needsAttention = ({ status, blocking, tools }: AuditResult) =>
    blocking || status === "warn" || (status === "unchecked" && tools.length > 0);
  const shown = quiet ? report.results.filter(needsAttention) : report.results;
  if (quiet && shown.length + report.waivers.length === 0 && report.passed) return [];
  return [
    "## Constraint Results",
    `Scope: ${report.scopes.join(", ")}; ${count(report.changed_files, "changed file")}`,
    "",
    ...(shown.length > 0 || quiet ? shown.flatMap(resultLines) : ["No rule applies.", ""]),
    ...waiverLines(report),
    "---",
    ...summaryLines(report),
  ];
}
