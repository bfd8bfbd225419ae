import { expect, test } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { scratch } from "../support/scratch.ts";
import { DIALECTS } from "./support/dialects.ts";
import { sessionIn } from "./support/session.ts";

/** The first deletes the draft only in zsh, and the second only in bash. */
const LINES = ["rm -f **/draft.md", 'files="a.md notes/old/draft.md"; rm -f $files'];

test.each([
  ["claude", { SHELL: "/bin/zsh" }, ["ask", "pass"]],
  ["claude", { SHELL: "/bin/bash" }, ["pass", "ask"]],
  ["claude", { SHELL: "/bin/zsh", CLAUDE_CODE_SHELL: "/bin/bash" }, ["pass", "ask"]],
  ["codex", { SHELL: "/opt/homebrew/bin/zsh" }, ["deny", "pass"]],
  ["gemini", { SHELL: "/bin/zsh" }, ["pass", "deny"]],
  ["copilot", { SHELL: "/bin/zsh" }, ["pass", "ask"]],
])("%s with %j: a command is read as the shell that runs it", async (host, variables, verdicts) => {
  const project = scratch({ files: { "notes/old/README.md": "" } });
  project.write({ "notes/old/draft.md": "An hour of work\n" });
  const engine = createEngine({ cwd: project.root, env: { ...project.env, ...variables } });
  const agent = sessionIn({ ...project, engine }, host);
  const answers = [];
  for (const line of LINES) answers.push(await agent.attempt(DIALECTS[host].shell(line)));
  engine.close();
  expect(answers.map(({ verdict }) => verdict)).toEqual(verdicts);
});
