import type { Action } from "../../core/action.ts";
import type { Effect } from "../../core/effect.ts";
import { shapeOfAction } from "../../core/events/stored-text.ts";
import { describeAction } from "../../enforce/describe.ts";
import { identityOf } from "../../enforce/identity.ts";
import type { HookEvent } from "../../hosts/host.ts";
import { onlyReads } from "../../shell/only-reads.ts";
import { beginCall, endCall, openName } from "./open-calls.ts";
import type { CallRecord } from "./records.ts";
import type { WriteScope } from "./scope.ts";
import type { ChangeStore } from "./store.ts";

type Before = Extract<HookEvent, { kind: "before" }>;
export type After = Extract<HookEvent, { kind: "after" }>;

/** These write content that was there before. */
const RESTORES = /\bgit\b[^\n;&|]*\s(stash|checkout|restore|switch|reset|merge|rebase|pull|cherry-pick|revert)(\s|$)/;
/** A longer or stranger word in a program's place may be something that was pasted by mistake. */
const PLAIN_NAME = /^[a-z][a-z._+-]{0,23}[\d.]{0,4}$/;
const MOST_PROGRAMS = 5;

const nameOf = async ({ action, caller }: Before | After) => openName(caller, (await identityOf(action, caller)).call);

/** Names a call without its arguments, which may hold secrets: `git clean …, python …`. */
function outlineOf(action: Action, effects: Effect[]): string {
  if (action.kind !== "shell") return action.kind === "call" ? `call ${action.tool}` : action.kind;
  const programs = effects.flatMap((effect) => {
    if (effect.kind !== "run" || onlyReads(effect)) return [];
    const words = [effect.names[0] ?? "", ...(effect.forms[0]?.commands[0]?.slice(0, 1) ?? [])];
    return words.every((word) => PLAIN_NAME.test(word)) ? `${words.join(" ")} …` : [];
  });
  return [...new Set(programs)].slice(0, MOST_PROGRAMS).join(", ") || "a command";
}

/** Copies the unsaved work before a call that may write. */
export async function keepBefore(
  store: ChangeStore,
  event: Before,
  scope: WriteScope,
  effects: Effect[],
): ReturnType<typeof beginCall> {
  const { action, caller } = event;
  const restores = (action.kind === "shell" && RESTORES.test(action.command.slice(0, 2_000))) || undefined;
  const start = { session: caller.session, action: outlineOf(action, effects), restores };
  return beginCall(store, await nameOf(event), start, scope);
}

/** Stores what a call changed and, if that is anything, responds to it. */
export async function recordCall<Response>(
  store: ChangeStore,
  event: After,
  respond: (record: CallRecord) => Promise<Response>,
): Promise<Response | undefined> {
  const { action } = event;
  return endCall(store, await nameOf(event), respond, {
    // A file tool that has succeeded wrote its file, however late a busy host reports it.
    durationMs: action.kind === "shell" || action.kind === "call" ? event.durationMs : undefined,
    describe: () => shapeOfAction(describeAction(action)),
  });
}
