import { memo } from "../../core/memo.ts";
import type { Workspace } from "../../project/project.ts";
import type { Reading } from "./proposal.ts";
import { readInstruction, type Surroundings } from "./propose/index.ts";
import { surroundingsOf } from "./surroundings.ts";

export type Setting = Partial<Pick<Surroundings, "folder" | "globs" | "leads">> & {
  /** A person's answer to "which command does this job?" */
  commands?: Record<string, string>;
};

const usedIn = memo(async (workspace: Workspace) => (await import("./testing/backtest.ts")).usedCommands(workspace));

/** What the built-in proposer makes of an instruction. Nothing is verified or saved: see `saveDraft`. */
export async function propose(
  workspace: Workspace,
  text: string,
  { folder = "", commands, ...setting }: Setting = {},
): Promise<Reading> {
  const read = async (used: string[]) => {
    const here = await surroundingsOf(workspace, folder, used);
    const commandsFor: Surroundings["commandsFor"] = (role) =>
      commands?.[role] ? [commands[role]] : here.commandsFor(role);
    return readInstruction(text, { ...here, ...setting, commandsFor });
  };
  const first = await read([]);
  // Past sessions are read only for an instruction that requires a command.
  const needsRuns = first.kind === "checkable" ? first.proposals.some(({ require }) => require?.ran) : first.missing;
  const used = needsRuns ? await usedIn(workspace) : [];
  return used.length > 0 ? read(used) : first;
}
