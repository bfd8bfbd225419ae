import type { Level } from "../../core/rule/compliance.ts";
import { LEVEL_SEVERITIES, responseFor } from "../../core/rule/monitor.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { Project } from "../../project/project.ts";

/** A violation in Constraint Monitor's form. */
export interface Reported {
  constraint_id: string;
  message?: string;
  severity: Level;
  /** Takes the place of `severity`. */
  level?: Level;
  pattern?: string;
  matches?: number;
  file_path?: string | null;
  /** Defaults to now, and can't be later. */
  detected_at?: string;
}

export async function report({ history, runtime }: Project, violations: Reported[], tool = "report"): Promise<void> {
  for (const { constraint_id, message = constraint_id, severity, level = severity, ...more } of violations) {
    const { pattern, matches, file_path, detected_at = "" } = more;
    const time = Math.min(Date.parse(detected_at) || Number.POSITIVE_INFINITY, runtime.now());
    const [rule, statement, response] = [excerpt(constraint_id), excerpt(message), responseFor(level, {})];
    const data = {
      constraint_id: rule,
      statement,
      message: statement,
      severity: LEVEL_SEVERITIES[level],
      level,
      response,
      verdict: response,
      pattern: pattern && excerpt(pattern),
      matches,
      file_path: file_path ? excerpt(file_path) : undefined,
      action: excerpt(`${tool} ${file_path ?? ""}`),
      evidence: { observed: "reported through the API", expected: "" },
    };
    await history.append({ kind: "violation", rule, time, data });
  }
}
