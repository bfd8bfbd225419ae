import type { JoinPlan, TeamStatus } from "../../../../features/team/index.ts";
import { count } from "../../command.ts";

export const DECISIONS_SENT = [
  "- Violations: the time, the rule's id, statement and severity, the verdict, the agent's name, a digest of the",
  "  session's id, and an outline of the action, such as `git push --force …` or `edit src/app.ts`.",
  "- Overrides: the time, the rule's id, the reason, the duration, any withdrawal, and an outline of what went through.",
];

export const NEVER_SENT =
  "Never sent: prompts, file content, a command's arguments, commands that passed, or anything about your personal rules. Secrets are redacted.";

export function planLines({ url, person, role, repository, machine, examples }: JoinPlan, history = false): string[] {
  return [
    `${repository} will share this with ${url}, as ${person} (${role}), ${history ? "past events included" : "from now on"}:`,
    ...DECISIONS_SENT,
    "- Observations, past ones too: each mistake's kind and time, digests of it and of its source, and your votes.",
    `- This machine's name (${machine}), its version of Constraint Engine, and when a hook was last called here.`,
    NEVER_SENT,
    "The organisation's rules will be enforced here. Those that run code wait for `constraints trust`.",
    ...(examples.length > 0 ? ["", "Your latest events, in the form that is sent:"] : []),
    ...examples.map((each) => JSON.stringify(each)),
  ];
}

function outboxLines(label: string, outbox: TeamStatus["hub"]): string[] {
  if (!outbox) return [];
  const { url, sent, waiting, refused, last_refusal, last_sync, error } = outbox;
  const when = last_sync ? `${last_sync.slice(0, 19).replace("T", " ")} UTC` : "never";
  return [
    `${label}: ${url}`,
    `  ${count(sent, "event")} sent, ${waiting} waiting. Last sync: ${when}.`,
    ...(refused > 0 ? [`  ${count(refused, "event")} refused and set aside. The last: ${last_refusal}`] : []),
    ...(error ? [`  The last attempt failed, and nothing is lost: ${error}`] : []),
  ];
}

export function statusLines(status: TeamStatus): string[] {
  if (!status.repository) return ["This repository shares nothing. To join a hub, run: constraints team join URL"];
  return [
    `Repository: ${status.repository}`,
    ...outboxLines("Hub", status.hub),
    ...(status.joined ? [`  ${count(status.rules.length, "organisation rule")} in force.`] : []),
    ...outboxLines("OpenTelemetry", status.export),
  ];
}
