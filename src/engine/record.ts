import type { Action, Caller } from "../core/action.ts";
import { stops } from "../core/decide.ts";
import { type Effect, isFileEffect } from "../core/effect.ts";
import { messageOf } from "../core/errors.ts";
import { excerpt, redact } from "../core/redact.ts";
import { describeAction } from "./describe.ts";
import type { Evaluation } from "./evaluate.ts";
import type { Entry } from "./journal.ts";
import type { Workspace } from "./workspace.ts";

const MOST_PATHS = 500;

/** What later tells the session's own scratch files from the person's work. A moved file isn't a new one. */
function fileEntry(effects: Effect[], workspace: Workspace): Entry<"files">[] {
  const files = effects.filter(isFileEffect).slice(0, MOST_PATHS);
  const paths = (keep: (effect: (typeof files)[number]) => boolean) =>
    files.filter(keep).map(({ path }) => redact(path));
  const exists = (path: string) => workspace.world.disk.kind(path) !== undefined;
  const created = paths(({ kind, moved, path }) => kind === "create" && !moved && !exists(path));
  const rewritten = paths(({ kind, via, path }) => kind === "edit" && via !== undefined && exists(path));
  return created.length + rewritten.length > 0 ? [{ kind: "files", data: { created, rewritten } }] : [];
}

/** Stores what a decision found. Returns what went wrong, if anything: a failure here never changes a verdict. */
export async function record(
  workspace: Workspace,
  action: Action,
  caller: Caller,
  { decision, analysis }: Evaluation,
): Promise<string[]> {
  const { verdict, violations } = decision;
  const { host, agent, session, callId } = caller;
  const parts = analysis.unresolved.slice(0, 10).map(({ kind, source }) => ({ kind, source: excerpt(source) }));
  const others: Entry[] = [
    ...(parts.length > 0 ? [{ kind: "unresolved" as const, data: { parts } }] : []),
    ...(session && verdict !== "deny" ? fileEntry(analysis.effects, workspace) : []),
  ];
  if (violations.length + others.length === 0) return [];

  const { append, logLine } = await import("./journal.ts");
  const described = describeAction(action);
  const key = callId && `${callId}\n${described}`;
  const failures = new Set<string>();
  const store = (entry: Entry) =>
    append(workspace, caller, { ...entry, key }).catch((error) =>
      failures.add(`Nothing is being recorded: ${messageOf(error)}`),
    );
  for (const entry of others) await store(entry);
  for (const violation of violations) {
    const { constraint_id, statement, severity, response, evidence } = violation;
    const data = { ...violation, action: described, verdict, host, agent };
    if (!(await store({ kind: "violation", rule: constraint_id, data })) || !stops(response)) continue;
    try {
      logLine(workspace, {
        event: "blocked",
        action: described,
        constraint_id,
        reason: statement,
        severity,
        response,
        observed: evidence.observed,
        host,
        session,
      });
    } catch (error) {
      failures.add(`blocked.log can't be written: ${messageOf(error)}`);
    }
  }
  return [...failures];
}
