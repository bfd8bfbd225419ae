import { shapeOfAction } from "../../core/events/stored-text.ts";
import { describeAction } from "../../enforce/describe.ts";
import { identityOf } from "../../enforce/identity.ts";
import type { HookEvent } from "../../hosts/host.ts";
import { beginCall, endCall, openName } from "./open-calls.ts";
import type { CallRecord } from "./records.ts";
import type { WriteScope } from "./scope.ts";
import type { ChangeStore } from "./store.ts";

type Before = Extract<HookEvent, { kind: "before" }>;
export type After = Extract<HookEvent, { kind: "after" }>;

/** These write content that was there before. */
const RESTORES = /\bgit\b[^\n;&|]*\s(stash|checkout|restore|switch|reset|merge|rebase|pull|cherry-pick|revert)(\s|$)/;

const nameOf = async ({ action, caller }: Before | After) => openName(caller, (await identityOf(action, caller)).call);

/** Copies the unsaved work before a call that may write. */
export async function keepBefore(store: ChangeStore, event: Before, scope: WriteScope): ReturnType<typeof beginCall> {
  const { action, caller } = event;
  const restores = (action.kind === "shell" && RESTORES.test(action.command.slice(0, 2_000))) || undefined;
  return beginCall(
    store,
    await nameOf(event),
    () => ({ session: caller.session, action: shapeOfAction(describeAction(action)), restores }),
    scope,
  );
}

/** Stores what a call changed and, if that is anything, responds to it. */
export async function recordCall<Response>(
  store: ChangeStore,
  event: After,
  respond: (record: CallRecord) => Promise<Response>,
): Promise<Response | undefined> {
  // A file tool that has succeeded wrote its file, however late a busy host reports it.
  const durationMs = event.action.kind === "shell" || event.action.kind === "call" ? event.durationMs : undefined;
  return endCall(store, await nameOf(event), respond, durationMs);
}
