import type { Action } from "../core/action.ts";
import { type Decision, stops } from "../core/decide.ts";
import { excerpt } from "../core/redact.ts";
import type { Violation } from "../core/violation.ts";

/** Hosts cut a hook's text at about 10,000 characters. */
const MOST_SHOWN = 5;

/** An action in one redacted line. A prompt's text and a file's content are never kept. */
export function describeAction(action: Action): string {
  if (action.kind === "shell") return excerpt(action.command, 500);
  if (action.kind === "prompt" || action.kind === "finish") return action.kind;
  return excerpt(action.kind === "call" ? `call ${action.tool}` : `${action.kind} ${action.path}`);
}

function explainViolation({ constraint_id, statement, severity, response, message, evidence }: Violation): string {
  const lead = { deny: "Blocked by", ask: "The person must approve this, because of", warn: "Warning from", log: "" }[
    response
  ];
  const advice = message === statement ? [] : [`What to do: ${message.slice(0, 1200)}`];
  return [
    `${lead} constraint ${constraint_id} (${severity}): ${statement}`,
    `Found: ${evidence.observed}`,
    ...advice,
  ].join("\n");
}

/** What the agent is told. */
export function explain({ verdict, violations }: Decision): string | undefined {
  const shown = violations.filter(({ response }) => response !== "log");
  if (shown.length === 0) return undefined;
  const parts = shown.slice(0, MOST_SHOWN).map(explainViolation);
  if (shown.length > MOST_SHOWN) parts.push(`${shown.length - MOST_SHOWN} more constraints are violated too.`);
  if (stops(verdict))
    parts.push(
      `Don't reach the same effect another way. The person can review the rule with: constraints show ${shown[0]?.constraint_id}`,
    );
  return parts.join("\n\n");
}
