import type { Project } from "../../project/project.ts";
import { scrubbed } from "./detect/privacy.ts";
import { keep } from "./findings.ts";
import { digest } from "./observation-log.ts";

/** A person undid an agent's call. The mistake is the edit of a file or, if there were several, the command. */
export async function noteUndone(
  project: Project,
  call: { id: string; session?: string; action: string },
  paths: string[],
): Promise<void> {
  const clean = (text = "") => scrubbed(text, { cwd: project.root, home: project.environment.home });
  const { action } = call;
  const occurrence = {
    id: digest(`undo ${call.id}`),
    signal: paths.length === 1 ? ("reverted" as const) : ("note" as const),
    subject: clean(paths.length === 1 ? paths[0] : `The person undid \`${action}\``),
    action: clean(action),
    time: project.runtime.now(),
    source: `session ${clean(call.session)}`,
  };
  // The observation's file is left to `learn`, since an undo must add nothing to the checkout.
  await keep(project, occurrence);
}
