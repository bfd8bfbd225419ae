import { afterAll, expect, test } from "vitest";
import { runClaude } from "./support/claude.ts";
import { bash } from "./support/claude-scenarios.ts";
import { requireClient } from "./support/clients.ts";
import { isolated } from "./support/isolation.ts";
import { installPacked } from "./support/npm.ts";
import { createProject } from "./support/project.ts";
import { mustRun } from "./support/run.ts";
import { createWorkspace } from "./support/workspace.ts";

const [WRONG, RIGHT] = ["git show HEAD --no-stat", "git show HEAD --no-patch"];

let workspace;
afterAll(() => workspace?.remove());

test.runIf(requireClient("claude"))(
  "a mistake in three sessions becomes a rule that stops the fourth",
  { timeout: 400_000 },
  async () => {
    workspace = createWorkspace();
    const project = await createProject(workspace, {
      prefix: await installPacked(workspace),
      files: { "a.txt": "1\n" },
    });
    const cli = async (...args) => JSON.parse(await mustRun(isolated(["constraints", ...args, "--json"]), project));
    const session = (...commands) =>
      runClaude({
        project,
        calls: commands.map((command) => bash(command)),
        before: ["constraints", "daemon", "start"],
      });
    await cli("init", "--host", "claude");

    for (const _ of [1, 2, 3]) await session(WRONG, RIGHT);
    const [{ id, ...seen }] = await cli("observations", "list");
    expect(seen).toMatchObject({ r: 3, c: 0, sources: 3, eligible: false });
    expect(await cli("learn")).toMatchObject({ transcripts: 3, skipped: 0, occurrences: 0 });

    await cli("observations", "confirm", id);
    const { draft } = await cli("observations", "confirm", id);
    expect(draft).toMatchObject({ state: "draft", response: "deny", warnings: [] });
    await cli("lifecycle", draft.id, "active");

    const { results, denials } = await session(WRONG, RIGHT);
    expect(denials).toHaveLength(1);
    expect(results).toMatchObject([{ isError: true, text: expect.stringContaining(RIGHT) }, { isError: false }]);
    expect((await cli("status")).learned).toMatchObject([{ before: 3, after: 0, caught: 1 }]);
  },
);
