import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { onTerminal } from "../drafting/support.ts";
import { scratch } from "../support/scratch.ts";
import { MISUSE, observationsOf, transcript } from "./support.ts";

const YES = [["Were these 3 mistakes?", "j\r"]];

function withSessions() {
  const project = scratch();
  for (const _ of [1, 2, 3]) project.write({ [`../past/${randomUUID()}.jsonl`]: transcript(MISUSE) });
  return project;
}

describe.skipIf(process.platform !== "linux")("the review screen (needs Linux's script command)", () => {
  test("shows the evidence, takes the person's verdict and shows the draft", async () => {
    const project = withSessions();
    const { screen } = await onTerminal(project, ["learn", "../past"], YES);
    expect(screen).toMatch(/unknown flag: --stat.*CONSTRAINT GENERATED/s);
    expect(await observationsOf(project)).toMatchObject([{ c: 3, constraints: [{ state: "draft" }] }]);
  });

  test("isn't offered to an agent that has a terminal", async () => {
    const project = withSessions();
    await onTerminal({ ...project, env: { ...project.env, CODEX_THREAD_ID: "t" } }, ["learn", "../past"], YES);
    expect(await observationsOf(project)).toMatchObject([{ r: 3, c: 0 }]);
  });
});

test("what an agent records comes from its session, not from the person", async () => {
  const project = scratch();
  for (const session of ["one", "two"])
    project.cli(["observations", "record", "Pushed to main"], {
      env: { ...project.env, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session },
    });
  expect(await observationsOf(project)).toMatchObject([
    { occurrences: [{ source: "session one" }, { source: "session two" }] },
  ]);
});
