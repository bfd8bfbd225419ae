import { memo } from "../../core/memo.ts";
import type { Project } from "../../project/project.ts";
import { outlineOf } from "./outline.ts";
import type { Interpretation } from "./proposal.ts";
import { type ProjectOutline, readInstruction } from "./propose/index.ts";

export type ProposalOptions = Partial<Pick<ProjectOutline, "folder" | "globs" | "leads">> & {
  /** A person's answer to "which command does this job?" */
  commands?: Record<string, string>;
};

const usedIn = memo(async (project: Project) => (await import("./testing/backtest.ts")).usedCommands(project));

/** What the built-in proposer makes of an instruction. Nothing is verified or saved: see `saveDraft`. */
export async function propose(
  project: Project,
  text: string,
  { folder = "", commands, ...setting }: ProposalOptions = {},
): Promise<Interpretation> {
  const read = async (used: string[]) => {
    const here = await outlineOf(project, folder, used);
    const commandsFor: ProjectOutline["commandsFor"] = (role) =>
      commands?.[role] ? [commands[role]] : here.commandsFor(role);
    return readInstruction(text, { ...here, ...setting, commandsFor });
  };
  const first = await read([]);
  // Past sessions are read only for an instruction that requires a command.
  const needsRuns = first.kind === "checkable" ? first.proposals.some(({ require }) => require?.ran) : first.missing;
  const used = needsRuns ? await usedIn(project) : [];
  return used.length > 0 ? read(used) : first;
}
