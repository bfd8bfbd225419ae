import type { Caller } from "../core/action.ts";
import { hasDrive, resolvePath } from "../core/paths.ts";
import type { AgentLocation, HookEvent, Host } from "./host.ts";
import type { Fields } from "./payload.ts";
import { fromWindows } from "./windows-paths.ts";

/** The prefix of a refusal to finish. Some hosts send that text back as the next prompt, and this identifies it. */
export const FEEDBACK = "[Constraint Engine] ";

/** The wrappers in which hosts deliver a background task's result or another hook's feedback as a prompt. */
const NOTIFICATION = /^\s*<((task|system|subagent)[-_](notification|reminder)|hook_prompt|teammate-message)\b/;

function isMachineMade(prompt: string): boolean {
  return prompt.trimStart().startsWith(FEEDBACK) || NOTIFICATION.test(prompt);
}

/** A host's payload in the form that the engine knows. */
export function eventOf(host: Host, payload: Fields, where: AgentLocation): HookEvent {
  const own = host.callerOf(payload);
  const theirs = resolvePath(where.cwd, own.cwd ?? ".");
  const isAcross = hasDrive(theirs) && !hasDrive(where.cwd);
  const caller: Caller = { ...own, host: host.name, cwd: isAcross ? where.cwd : theirs };
  caller.agent ??= where.worker;
  caller.scope = where.scope ?? own.scope;
  const moment = host.momentOf(payload);
  if (moment === undefined) return { kind: "other", caller };
  if (moment === "start" || moment === "task" || moment === "compaction")
    return { kind: "start", caller, occasion: moment, resumed: host.resumes?.(payload) };
  if (moment === "finish")
    return { kind: "before", caller, action: { kind: "finish", message: host.closingMessageOf(payload) } };
  if (moment === "prompt" || moment === "recall") {
    const text = host.promptOf(payload);
    if (text === undefined || isMachineMade(text)) return { kind: "other", caller };
    return moment === "recall"
      ? { kind: "start", caller, occasion: moment, prompt: text }
      : { kind: "before", caller, action: { kind: "prompt", text } };
  }
  const call = host.toolOf(payload, { ...where, cwd: caller.cwd });
  const { name, input, action: given, directory } = isAcross ? fromWindows(call, theirs) : call;
  const isPowerShell = given.kind === "shell" && hasDrive(theirs) && host.usesPowerShell?.(name);
  const action = isPowerShell ? { ...given, powershell: true } : given;
  caller.tool = { name, input };
  if (directory) caller.cwd = resolvePath(caller.cwd, directory);
  return moment === "before"
    ? { kind: "before", caller, action, delegate: host.delegateOf?.(payload) }
    : { kind: "after", caller, action, ...host.endOf(payload, action) };
}
