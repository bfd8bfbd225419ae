import type { Caller } from "../../../core/action.ts";
import { InputError } from "../../../core/errors.ts";
import { isRepeat } from "../../../enforce/identity.ts";
import type { Addition } from "../../../project/listener.ts";
import { noticeOf } from "../../../project/notices.ts";
import type { Project } from "../../../project/project.ts";
import type { UndoRequest } from "./arguments.ts";
import { undoLines } from "./text.ts";
import { undoCall } from "./undo.ts";

const MOST_LINES = 10;

async function outcomeOf(project: Project, request: UndoRequest | "unclear", { cwd, guest }: Caller): Promise<string> {
  if (guest) return "nothing was undone. Only the agent's owner can undo a call.";
  if (request === "unclear")
    return "nothing was undone. To undo a call, type only: ce undo [ID] [--file PATH] [--dry-run] [--force]";
  try {
    return undoLines(await undoCall(project, request.id, request, { cwd }), MOST_LINES).join("\n");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `nothing was undone. ${error.message}`;
  }
}

/** Carries out a person's `ce undo`, once however many hooks deliver it, and tells the agent too. */
export async function undoAtPrompt(
  project: Project,
  request: UndoRequest | "unclear",
  caller: Caller,
): Promise<Addition | undefined> {
  if (await isRepeat(project, { kind: "call", tool: "undo", input: request }, caller)) return undefined;
  const outcome = await outcomeOf(project, request, caller);
  return {
    notices: [outcome],
    reason: `${noticeOf([outcome])}\nThe person's \`ce undo\` has been dealt with, so don't run it yourself.`,
  };
}
