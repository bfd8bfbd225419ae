import type { Action } from "../core/action.ts";
import { excerpt } from "../core/secrets/redact.ts";
import type { Decision } from "../core/verdict/decide.ts";
import { DOUBT_IDS } from "../core/verdict/doubts.ts";
import type { Violation } from "../core/verdict/violation.ts";
import type { ExampleResult } from "./examples.ts";
import type { Override } from "./overrides/overrides.ts";

/** Agents cut a hook's text at about 10,000 characters. */
const MOST_SHOWN = 5;

/** An action in one redacted line. A prompt's text and a file's content are never kept. */
export function describeAction(action: Action): string {
  if (action.kind === "shell") return excerpt(action.command, 500);
  if (action.kind === "audit") return `${action.scope} audit`;
  if (action.kind === "prompt" || action.kind === "finish") return action.kind;
  if (action.kind === "patch") return excerpt(action.changes.map(describeAction).join(", "), 500);
  return excerpt(action.kind === "call" ? `call ${action.tool}` : `${action.kind} ${action.path}`);
}

export function describeOverride({ constraint_id, duration, session, expires, reason, waiver }: Override): string {
  const spans = {
    once: "for one action",
    turn: "for this turn",
    session: session ? `for the agent session ${session}` : "for the next agent session that needs it",
  };
  const offer = waiver
    ? `\nThe git hook and CI don't see overrides. To pass them, add this as a commit trailer or, for a rule about text, in a comment on the line or above it:\n  ${waiver}`
    : "";
  return `${constraint_id} is overridden ${typeof duration === "number" ? `until ${expires.slice(0, 16).replace("T", " ")} UTC` : spans[duration]}. Reason: ${reason}${offer}`;
}

export function describeCircuit({ constraint_id, circuit }: Violation): string | undefined {
  if (circuit?.state === "OPEN")
    return `OPEN after ${circuit.threshold} violations. It half-opens after 24 hours; a person can close it now with: constraints circuit reset ${constraint_id}`;
  return circuit && `${circuit.state}, ${circuit.count} of ${circuit.threshold} violations`;
}

function explainViolation(violation: Violation): string {
  const { constraint_id, statement, severity, response, message, evidence, unmet, circuit } = violation;
  const lead = { deny: "Blocked by", ask: "The person must approve this, because of", warn: "Warning from", log: "" }[
    response
  ];
  const lines = {
    Found: evidence.observed,
    "What counts": unmet && evidence.expected,
    "What to do": (violation.suggestion ?? (message === statement ? "" : message)).slice(0, 1200),
    Circuit: circuit?.state === "OPEN" && describeCircuit(violation),
  };
  const details = Object.entries(lines).flatMap(([label, text]) => (text ? `${label}: ${text}` : []));
  return [`${lead} rule ${constraint_id} (${severity}): ${statement}`, ...details].join("\n");
}

/** Tells the person what to type to let a refused action through. */
function wayOut({ verdict, violations: [first] }: Decision): string[] {
  const override =
    first && !DOUBT_IDS.includes(first.constraint_id) ? [`ce override ${first.constraint_id} REASON`] : [];
  const words = verdict === "ask" ? ["ce allow", ...override] : verdict === "deny" ? override : [];
  return words.length > 0
    ? [`Don't work around this. To let it through, the person can type: ${words.join(", or ")}`]
    : [];
}

/** What the agent is told. */
export function explain(decision: Decision): string | undefined {
  const shown = decision.violations.filter(({ response }) => response !== "log");
  const more = shown.length > MOST_SHOWN ? [`${shown.length - MOST_SHOWN} more rules are violated too.`] : [];
  return (
    [...shown.slice(0, MOST_SHOWN).map(explainViolation), ...more, ...wayOut(decision), ...(decision.notes ?? [])].join(
      "\n\n",
    ) || undefined
  );
}

export function describeFailure({ expected, observed, hint }: ExampleResult): string {
  const outcome =
    expected === "stop" ? "should stop this, but passes it" : `should pass this, but stops it (${observed})`;
  return hint ? `${outcome} (${hint})` : outcome;
}
