import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { rules } from "./support.ts";

const HOUR = 3_600_000;

describe.each([
  ["back an hour", -HOUR],
  ["back a year", -365 * 24 * HOUR],
  ["forward a year", 365 * 24 * HOUR],
])("after the clock jumps %s", (_, jump) => {
  test("trust can be taken back", async () => {
    const project = scratch({ rules: { lint: { when: { run: "make" }, require: { passes: "false" } } } });
    await project.engine.trust(true);
    expect((await project.check("make")).verdict).toBe("deny");
    project.wait(jump);
    await project.engine.trust(false);

    expect((await project.check("make")).violations[0].evidence.observed).toContain("trust");
  });

  test("a failed run voids the one that passed", async () => {
    const project = scratch({ rules: { tested: { when: { run: "git commit" }, require: { ran: "npm test" } } } });
    const agent = agentIn(project);
    await agent.pretend("npm test");
    project.wait(jump);
    await agent.pretend("npm test", { perform: () => false });

    expect((await agent.attempt("git commit -m x")).verdict).toBe("deny");
  });

  test("a finish is refused only twice", async () => {
    const project = scratch({ rules: { done: { when: { finish: true }, require: { ran: "npm test" } } } });
    const agent = agentIn(project);
    await agent.start();
    await agent.stop();
    project.wait(jump);
    await agent.write("a.ts", "x");

    for (const verdict of ["block", "block", "pass"]) expect((await agent.stop()).verdict).toBe(verdict);
  });

  test("an open circuit can be reset", async () => {
    const project = scratch({ rules: { pip: { severity: "critical", when: { run: "pip" } } } });
    for (const n of [1, 2, 3]) await project.check(`pip ${n}`, { record: true });
    expect((await project.engine.status()).circuit.state).toBe("OPEN");
    project.wait(jump);
    await project.engine.resetCircuit("pip");

    expect((await project.engine.status()).circuit.state).toBe("CLOSED");
  });

  test("`ce allow` is for the latest question", async () => {
    const project = scratch({ rules: { pip: { response: "ask", when: { run: "pip" } } } });
    const agent = agentIn(project);
    await agent.attempt("pip old");
    project.wait(jump);
    await agent.attempt("pip new");
    await agent.prompt("ce allow");

    expect([(await agent.attempt("pip old")).verdict, (await agent.attempt("pip new")).verdict]).toEqual([
      "ask",
      "pass",
    ]);
  });

  test("an old override lets nothing through, a new one works, and stops and entries are kept", async () => {
    const project = scratch({ rules });
    const agent = agentIn(project);
    await agent.attempt("pip first");
    await project.engine.override("pip", "old", "30m");
    await project.engine.memory.save("global", "style", "Be long");
    project.wait(jump);
    await project.engine.memory.save("global", "style", "Be brief");

    expect((await agent.start()).context).toContain("Be brief");
    expect((await agent.attempt("pip list")).verdict).toBe("deny");
    await agent.prompt("ce override pip new");
    expect((await agent.attempt("pip list")).verdict).toBe("pass");
    expect(JSON.stringify(await project.engine.violations())).toContain("pip first");
  });
});

test.each([
  ["a stop", (agent) => agent.attempt("pip list")],
  ["a turn's end", (agent) => agent.stop()],
])("an override that had run out by %s stays so when the clock is set back", async (_, happen) => {
  const project = scratch({ rules });
  const agent = agentIn(project);
  await project.engine.override("pip", "why", "30m");
  project.wait(HOUR);
  await happen(agent);
  project.wait(-HOUR);

  expect((await agent.attempt("pip list")).verdict).toBe("deny");
});
