import type { StartedRun } from "../../core/events/events.ts";
import type { RunRecord } from "../../core/evidence/history.ts";
import type { Outcome } from "../../hosts/host.ts";
import type { Project } from "../../project/project.ts";
import { sessionFacts } from "../../project/session-facts.ts";

interface EndedRun {
  run: StartedRun;
  exit: RunRecord["exit"];
  /** How the whole command line ended. */
  line: Outcome;
  /** The same if the host reports this end twice. */
  key?: string;
}

/** Records a run of the tests for the `failing` and `untested` filters. It is no evidence for any requirement. */
export async function recordTestRun(project: Project, session: string | undefined, { run, exit, line, key }: EndedRun) {
  const { command, root, tests } = run;
  if (!tests) return;
  const { cwd, partial, alongside } = tests;
  // The tests may not have started or ended yet, or something else in the same task may have failed.
  if (exit === undefined ? line === "failed" || line === "background" : exit === "failed" && alongside) return;
  // Outside git, a fingerprint would have to read every file.
  const state = project.world.checkouts.of(root) && sessionFacts(project, session).history.state(root);
  const snapshot = await state?.then(
    (each) => each.snapshot,
    () => undefined,
  );
  const data = { outcome: exit ?? ("unknown" as const), command, root, cwd, partial, snapshot };
  await project.history.append({ kind: "tests", session, key, data });
}
