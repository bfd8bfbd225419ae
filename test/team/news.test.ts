import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { DAY } from "../../src/core/time.ts";
import { agentIn } from "../support/agent.ts";
import { hubOn, joinedToMock, usePostgres } from "./support.ts";

const opening = async (project) => (await agentIn(project).start()).notice;

describe("a sync that fails", () => {
  test("for a revoked token is told once in each session, and by doctor, until it works", async () => {
    const { hub, project } = await joinedToMock();
    const agent = agentIn(project);
    await agent.start();
    hub.answer = () => [401];
    await project.engine.team.sync();
    expect((await agent.attempt("ls")).notice).toBeUndefined();
    expect((await agent.prompt("go on")).notice).toMatch(/sync has failed.*revoked.*constraints team sync/);
    expect((await agent.stop()).notice).toBeUndefined();
    expect(await opening(project)).toContain("revoked");
    expect((await project.spawn(["doctor"])).stdout).toContain("Sharing has stopped");
    expect((await project.spawn(["status"])).stdout).toMatch(/Problems \(1\):\n.*sync has failed.*revoked/);
    hub.answer = () => undefined;
    await project.engine.team.join(hub.url, { token: "ceh_new" });
    expect(await opening(project)).toBeUndefined();
  });

  test("is told only once attempts have failed for hours, and no longer after leaving", async () => {
    const { hub, project } = await joinedToMock();
    hub.answer = () => [503, { message: "No database." }];
    await project.engine.team.sync();
    project.wait(3 * DAY);
    expect(await opening(project)).toBeUndefined();
    await project.engine.team.sync();
    expect(await opening(project)).toContain("answered 503. No database.");
    await project.engine.team.leave();
    expect(await opening(project)).toBeUndefined();
  });
});

describe("a mistake that five people each meet once", () => {
  const postgres = usePostgres();

  async function stumble(project) {
    const agent = agentIn(project);
    const call = (command) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: randomUUID() });
    await agent.send("PostToolUseFailure", {
      ...call("gh pr diff 7 --stat"),
      error: "Exit code 1\nunknown flag: --stat",
    });
    await agent.send("PostToolUse", { ...call("gh pr diff 7 --name-only"), tool_response: { stdout: "" } });
    await agent.stop();
  }

  test("is told to each of them once, and is drafted when two confirm it", async () => {
    const hub = await hubOn(postgres.cluster);
    const team = [];
    for (const name of ["ada", "bob", "cy", "dee", "eve"]) team.push(await hub.member(name));
    const syncAll = async () => {
      for (const { engine } of [...team, ...team]) await engine.team.sync();
    };
    for (const each of team) await stumble(each);
    await syncAll();
    for (const each of team) expect(await opening(each)).toMatch(/teammates have met.*--stat.*5 times in all/);
    const [ada, bob, cy] = team;
    await bob.engine.learning.confirm("stat");
    await syncAll();
    expect(await opening(ada)).toBeUndefined();
    await cy.engine.learning.confirm("stat");
    await syncAll();
    expect((await agentIn(ada).prompt("go on")).notice).toMatch(/CON-\S+ was drafted.*isn't in force/);
    expect(await opening(ada)).toBeUndefined();
    expect((await ada.engine.learning.list()).observations).toMatchObject([{ r: 5, c: 2, eligible: true }]);
  });
});
