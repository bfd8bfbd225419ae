import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { JUDGED, OBJECTS, secluded, write } from "./support/project.ts";

const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const BROKE = "Credit balance is too low";

/** What each real client prints for an answer and for a failure. */
const CLIENTS = {
  claude: {
    answer: { stdout: lines({ type: "system" }, { type: "result", is_error: false, result: OBJECTS }) },
    failure: { stdout: lines({ type: "result", is_error: true, result: BROKE }), status: 1 },
    flags: ["-p", "--tools  --strict-mcp-config", '"disableAllHooks":true', "--no-session-persistence"],
  },
  codex: {
    answer: { stdout: lines({ type: "item.completed", item: { type: "agent_message", text: OBJECTS } }) },
    failure: {
      stdout: lines({ type: "turn.failed", error: { message: JSON.stringify({ error: { message: BROKE } }) } }),
      status: 1,
    },
    flags: ["exec", "--sandbox read-only", "features.hooks=false", "shell_tool=false", "notes.enabled=false"],
  },
  gemini: {
    answer: { stdout: JSON.stringify({ response: OBJECTS }, null, 2) },
    failure: { stderr: `Error\n    at run\n${JSON.stringify({ error: { message: BROKE } }, null, 2)}\n`, status: 144 },
    flags: ["-p", "--extensions none", "--allowed-mcp-server-names none", "--policy"],
  },
};

/** Installs a stand-in, and returns a function that gives its last call. As Codex, it lacks some newer settings. */
function standIn(project, name, { stdout = "", stderr = "", status = 0, hangs = false } = CLIENTS[name].answer) {
  const log = `${project.top}/${name}.json`;
  project.install(
    name,
    `#!/usr/bin/env node
    const fs = require("node:fs");
    const args = process.argv.slice(2);
    if (args[0] === "features") return console.log("hooks stable true\\nshell_tool stable true");
    if (args.includes("agents.enabled=false") || args.includes("features.goals=false")) process.exit(1);
    if (args[0] === "mcp") return console.log('[{"name": "notes"}]');
    const call = { args, cwd: process.cwd(), env: process.env, pid: process.pid, input: fs.readFileSync(0, "utf8") };
    fs.writeFileSync(${JSON.stringify(log)}, JSON.stringify(call));
    if (${hangs}) return setTimeout(() => {}, 60000);
    process.stdout.write(${JSON.stringify(stdout)});
    process.stderr.write(${JSON.stringify(stderr)});
    process.exitCode = ${status};`,
  );
  return () => (project.has(log) ? JSON.parse(project.read(log)) : undefined);
}

async function trusted() {
  const project = secluded({ rules: { small: JUDGED } });
  await project.engine.trust(true);
  return project;
}

describe.each(Object.entries(CLIENTS))("%s", (name, { failure, flags }) => {
  test("judges outside the project, with its tools and hooks off", async () => {
    const project = await trusted();
    const called = standIn(project, name);
    expect((await project.check(write("see @notes.txt"))).violations[0].evidence.observed).toContain("two things");
    const { args, cwd, env, input } = called();
    for (const flag of flags) expect(args.join(" ")).toContain(flag);
    expect(cwd).toBe(`${project.home}/.local/state/constraint-engine/model/${name}`);
    expect(env).toMatchObject({ CONSTRAINT_ENGINE_JUDGING: "1", CONSTRAINT_ENGINE_DAEMON: "off" });
    expect(JSON.parse(input).action.diff).toBe("+see @notes.txt");
    expect(input).not.toContain("@");
    expect(args.join(" ")).not.toContain("notes.txt");
  });

  test.each([
    ["its own error", failure, `is out of credit (${BROKE})`],
    ["plain text", { stdout: BROKE, status: 1 }, `is out of credit (${BROKE})`],
    ["a crash", { stderr: "error: unknown option\n", status: 2 }, "failed (error: unknown option)"],
    ["no answer", { stdout: "Hello" }, "replied, but not with an answer in the form asked for"],
  ])("fails in plain words with %s", async (_, behaviour, words) => {
    const project = await trusted();
    standIn(project, name, behaviour);
    expect(await project.check(write("one"))).toMatchObject({
      verdict: "warn",
      problems: [`small couldn't be fully checked: the model, \`${name}\`, ${words}`],
    });
  });
});

test.each([
  ["the calling host's", { host: "gemini" }, {}, undefined, "gemini"],
  ["the one whose command this is", {}, { CODEX_THREAD_ID: "1" }, undefined, "codex"],
  ["the first, for a host that has none", { host: "cursor" }, {}, undefined, "claude"],
  ["the one that the person chose", { host: "claude" }, {}, { provider: "gemini-cli" }, "gemini"],
  ["none, when models are off", {}, {}, { provider: "none" }, undefined],
])("of several clients, it asks %s", async (_, caller, env, model, expected) => {
  const project = await trusted();
  Object.assign(project.env, env);
  if (model) project.configure(model);
  const calls = Object.keys(CLIENTS).map((name) => [name, standIn(project, name)]);
  await project.check(write("one"), caller);
  expect(calls.filter(([, called]) => called()).map(([name]) => name)).toEqual(expected ? [expected] : []);
});

test("with no client, the person is told, and one that is installed later is used at once", async () => {
  const project = await trusted();
  for (const text of "abcd")
    expect((await project.check(write(text))).problems).toEqual([
      "small couldn't be fully checked: there is no model to ask: no `claude` or `codex` or `gemini` is on the PATH",
    ]);
  standIn(project, "codex");
  expect((await project.check(write("a"), { host: "claude" })).verdict).toBe("deny");
});

test("a client that hangs is ended", async () => {
  const project = await trusted();
  project.configure({ timeout_seconds: 3 });
  const called = standIn(project, "claude", { hangs: true });
  expect((await project.check(write("one"))).problems[0]).toContain("didn't answer in time");
  expect(() => process.kill(called().pid, 0)).toThrow("ESRCH");
});

test("inside a judge, the hook says nothing, and no tool or model is reached", async () => {
  const project = secluded({ rules: { small: JUDGED, tool: { ...JUDGED, require: { passes: "touch ran" } } } });
  const called = standIn(project, "claude");
  project.env.CONSTRAINT_ENGINE_JUDGING = "1";
  expect(await agentIn(project).start()).toEqual({ verdict: "pass" });
  expect((await project.check(write("one"), { trust: true })).verdict).toBe("warn");
  expect([called(), project.has("ran")]).toEqual([undefined, false]);
});
