import { excerpt } from "../../core/secrets/redact.ts";
import type { Project } from "../../project/project.ts";
import { admitAll, type Candidate } from "../drafting/admit.ts";
import type { Draft } from "../drafting/drafts.ts";
import { parseInstructions } from "../drafting/import/instructions.ts";
import type { Proposal } from "../drafting/proposal.ts";
import { propose } from "../drafting/propose.ts";

export interface Enforcing {
  /** Where the text is from, for each draft's `source`. */
  source: string;
  /** The one worker that the drafts hold for. */
  worker?: string;
  /** Only say what would be drafted. */
  preview?: boolean;
}

/** The same rule for one agent alone. Its examples show that another may still act. */
function limitedTo(agent: string, proposal: Proposal): Proposal {
  const { stop, pass } = proposal.examples;
  const byIt = (examples: typeof stop) => examples.map((each) => ({ ...each, given: { ...each.given, agent } }));
  return {
    ...proposal,
    statement: `${proposal.statement} (for ${agent})`,
    when: proposal.when.map((condition) => ({ ...condition, agent: [agent] })),
    examples: { stop: byIt(stop), pass: [...byIt(pass), ...stop.slice(0, 1)] },
  };
}

/** The verified drafts for the checkable sentences of a text. The project has its rules in all states. */
export async function draftsFor(
  project: Project,
  text: string,
  { source, worker, preview }: Enforcing,
): Promise<Draft[]> {
  const candidates: Candidate[] = [];
  for (const passage of parseInstructions(text).passages.filter(({ block }) => !block)) {
    const reading = await propose(project, passage.text, { leads: passage.leads });
    for (const each of reading.kind === "checkable" ? reading.proposals : []) {
      const proposal = { ...(worker === undefined ? each : limitedTo(worker, each)), source: excerpt(source) };
      // What others did says nothing of what one worker may do.
      candidates.push({ proposal, keepsResponse: worker !== undefined });
    }
  }
  const drafts = (await admitAll(project, candidates, { dryRun: preview })).flatMap(({ draft }) => draft ?? []);
  return [...new Map(drafts.map((draft) => [draft.id || draft.statement, draft])).values()];
}
