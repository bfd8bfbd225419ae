import fc from "fast-check";
import { expect, test } from "vitest";
import { circuitAt } from "../../src/core/verdict/breaker.ts";
import { COMMIT, tested } from "../evidence/support.ts";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const [MINUTE, DAY] = [60_000, 86_400_000];
const violate = (project, command = "pip install x") => project.check(command, { record: true });
const circuit = async (project) => (await project.engine.status()).circuit;
const count = async (project) => (await circuit(project)).constraints[0]?.count ?? 0;

test.each([
  ["critical", 3],
  ["important", 5],
  ["minor", 10],
])("a %s rule's circuit opens at exactly %i", async (severity, threshold) => {
  const project = scratch({ rules: { pip: { severity, when: { run: "pip" } } } });
  for (let n = 1; n <= threshold; n++) {
    expect((await violate(project)).violations[0].circuit).toEqual({
      state: n < threshold ? "CLOSED" : "OPEN",
      count: n,
      threshold,
    });
  }
  expect((await project.check("pip install x")).verdict).toBe(severity === "minor" ? "ask" : "deny");
});

test("the config sets the threshold and the window", async () => {
  const project = scratch({
    rules: { pip: { when: { run: "pip" } } },
    config: "circuit_breaker: { important_threshold: 2, window_days: 1 }",
  });
  await violate(project);
  project.wait(DAY + MINUTE);
  await violate(project);
  expect((await circuit(project)).state).toBe("CLOSED");
  await violate(project);

  expect((await circuit(project)).state).toBe("OPEN");
});

async function opened() {
  const world = tested();
  for (const _ of [1, 2, 3]) await violate(world.project, COMMIT);
  return world;
}

test("while it is open a compliant action asks, says how to recover, and isn't counted", async () => {
  const { project, agent } = await opened();

  expect(await agent.attempt(`npm test && ${COMMIT}`)).toMatchObject({
    verdict: "ask",
    reason: expect.stringContaining("constraints circuit reset tests"),
  });
  expect((await agent.attempt("git status")).verdict).toBe("pass");
  project.wait(10 * MINUTE);
  await violate(project, `npm test && ${COMMIT}`);
  await agent.stop();
  expect(await count(project)).toBe(3);
  expect(project.cli(["status", "--circuit"]).stdout).toContain("Circuit Breaker: OPEN (tests)");
});

test.each([
  ["a compliant action closes it", ({ agent }) => agent.run(`npm test && ${COMMIT}`), "CLOSED"],
  ["a quiet day closes it", ({ project }) => project.wait(DAY), "CLOSED"],
  ["one violation reopens it", ({ project }) => violate(project, COMMIT), "OPEN"],
])("after 24 hours it is half-open, and %s", async (_, step, state) => {
  const world = await opened();
  world.project.wait(DAY);
  expect((await circuit(world.project)).state).toBe("HALF-OPEN");
  await step(world);

  expect((await circuit(world.project)).state).toBe(state);
  expect(await count(world.project)).toBe(state === "CLOSED" ? 0 : 4);
});

test("an override passes an open circuit without closing it; a reset closes it", async () => {
  const { project } = await opened();
  await project.engine.override("tests", "hotfix", "once");
  expect((await violate(project, COMMIT)).verdict).toBe("pass");
  expect((await circuit(project)).state).toBe("OPEN");

  expect(project.cli(["circuit", "reset", "tests"]).stdout).toBe("[CIRCUIT RESET] tests: OPEN → CLOSED\n");
  expect(await circuit(project)).toEqual({ state: "CLOSED", constraints: [] });
});

test("an agent that is stopped, runs the tests and commits never opens it", async () => {
  const { project, agent } = tested();
  for (let turn = 0; turn < 5; turn++) {
    await agent.prompt("Go on.");
    await agent.write("src/cart.ts", `${turn}`);
    expect((await agent.run(COMMIT)).verdict).toBe("deny");
    await agent.run("npm test");
    expect((await agent.run(COMMIT)).verdict).toBe("pass");
    await agent.stop();
    project.wait(10 * MINUTE);
  }
  expect(await count(project)).toBe(0);
});

test("an agent's violation counts when its turn ends, once per 300 seconds", async () => {
  const { project, agent } = tested();
  const counts = [];
  for (const minutes of [0, 2, 4]) {
    project.wait(minutes * MINUTE);
    await agent.attempt(COMMIT);
    counts.push(await count(project));
    await (minutes === 4 ? agent.prompt("Interrupted.") : agent.stop());
    counts.push(await count(project));
  }
  expect(counts).toEqual([0, 1, 1, 1, 1, 2]);
});

test.each([
  [
    "the person approved",
    { response: "ask", when: { run: "pip" } },
    (agent) => agent.pretend("pip list", { approve: true }),
    0,
  ],
  ["the person declined", { response: "ask", when: { run: "pip" } }, (agent) => agent.pretend("pip list"), 1],
  [
    "the person overrode",
    { when: { run: "pip" } },
    (agent) => agent.attempt("pip list").then(() => agent.prompt("ce override rule fine")),
    0,
  ],
  ["only logs", { response: "log", when: { run: "pip" } }, (agent) => agent.pretend("pip list"), 0],
  [
    "was put right",
    { when: { text: "debugger" } },
    (agent) => agent.write("a.ts", "debugger").then(() => agent.write("a.ts", "")),
    0,
  ],
  [
    "was left for another file",
    { when: { text: "debugger" } },
    (agent) => agent.write("a.ts", "debugger").then(() => agent.write("b.ts", "")),
    1,
  ],
])("a violation that %s counts %#", async (_, rule, act, expected) => {
  const project = scratch({ rules: { rule } });
  const agent = agentIn(project);
  await act(agent);
  await agent.stop();

  expect(await count(project)).toBe(expected);
});

/** A breaker that keeps state and is ticked minute by minute, to compare with the one that replays events. */
class Model {
  state = "CLOSED";
  ages = [];
  timer = 0;
  tick() {
    this.ages = this.ages.map((age) => age + 1).filter((age) => age < 3 * 1440);
    if (this.state === "CLOSED" || --this.timer > 0) return;
    if (this.state === "OPEN") Object.assign(this, { state: "HALF-OPEN", timer: 1440 });
    else this.reset();
  }
  reset() {
    Object.assign(this, { state: "CLOSED", ages: [] });
  }
  compliant() {
    if (this.state === "HALF-OPEN") this.reset();
  }
  agent(threshold) {
    if (!(this.ages.at(-1) < 5)) this.check(threshold);
  }
  check(threshold) {
    this.ages.push(0);
    if (this.state === "HALF-OPEN" || (this.state === "CLOSED" && this.ages.length === threshold))
      Object.assign(this, { state: "OPEN", timer: 1440 });
  }
}

test("the breaker agrees with a model after every step", () => {
  const move = fc.tuple(
    fc.constantFrom(0, 1, 4, 5, 600, 1439, 1440, 2880),
    fc.constantFrom("agent", "agent", "check", "check", "compliant", "reset"),
  );
  const agrees = (threshold, moves) => {
    const [model, steps] = [new Model(), []];
    let time = 0;
    for (const [minutes, step] of moves) {
      for (let minute = 0; minute < minutes; minute++) model.tick();
      time += minutes * MINUTE;
      expect(circuitAt(steps, { threshold, windowDays: 3 }, time).state).toBe(model.state);
      model[step](threshold);
      steps.push({ time, step });
      expect(circuitAt(steps, { threshold, windowDays: 3 }, time)).toEqual({
        state: model.state,
        count: model.ages.length,
        threshold,
      });
    }
  };
  fc.assert(fc.property(fc.constantFrom(1, 3, 5), fc.array(move, { maxLength: 30, size: "max" }), agrees), {
    seed: 3,
    numRuns: 100,
  });
});
