import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { sessionIn } from "./support/session.ts";

const SHELLS = ["bash", "/bin/zsh -il", "cd web && PS1=x exec bash --noprofile --norc\n", "pwsh -NoLogo"];
const OTHERS = ["bash -lc ls", "bash build.sh", "bash --version", "echo ls | sh", "which bash", "echo 'a; sh'", "psql"];

test("Codex can't open a shell to type into, because no hook would see those commands", async () => {
  const agent = sessionIn(scratch({ config: "" }), "codex");
  const stopped = [];
  for (const command of [...SHELLS, ...OTHERS])
    if ((await agent.attempt(["Bash", { command }])).text?.includes("guard-shell")) stopped.push(command);
  expect(stopped).toEqual(SHELLS);
});

test("an agent that reports what it types can open one", async () => {
  const agent = sessionIn(scratch({ config: "" }), "openclaw");
  expect((await agent.attempt(["exec", { command: "bash" }])).verdict).toBe("pass");
});
