import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { installed, KILLS, killDaemon } from "./support.ts";

const RULES = { nolog: { when: { write: "src/", text: "console\\.log" } } };
/** The engine can't tell what this writes, and takes whatever changes for the agent's own edit. */
const COMMAND = `node -e "require('fs').writeFileSync(process.argv[1] + Date.now(), '')"`;
const notesOf = (round) => `Call the bank about loan ${round}\nAsk Ida about lease ${round}\n`;

/** A checkout in which each call destroys the person's notes and breaks a rule. */
function checkout(shared) {
  const project = scratch({ files: { "src/a.js": "run();\n" }, rules: RULES });
  const { send, attempt, json } = installed({ ...project, env: shared?.env ?? project.env }, { daemon: !!shared });
  let round = 0;
  /** Returns the call's fields, once it has done its damage. */
  async function begin() {
    project.write({ "notes.md": notesOf(++round) });
    const call = { tool_name: "Bash", tool_input: { command: COMMAND }, tool_use_id: randomUUID() };
    expect(await send("PreToolUse", call)).toEqual({ verdict: "pass" });
    rmSync(project.path("notes.md"));
    project.write({ "src/a.js": `console.log(${round});\n` });
    return { ...call, tool_response: {} };
  }
  async function expectStopAndUndo() {
    expect((await attempt("git commit -am x")).reason).toContain("nolog");
    expect((await json("changes")).filter(({ action }) => !action.startsWith("undo"))).toHaveLength(round);
    expect((await json("undo")).skipped).toEqual([]);
    expect([project.read("notes.md"), project.read("src/a.js")]).toEqual([notesOf(round), "run();\n"]);
  }
  return { project, send, begin, expectStopAndUndo };
}

test("wherever the hook dies after a call, its second run records the call once, reports the loss and keeps the stop", async () => {
  const { project, send, begin, expectStopAndUndo } = checkout();
  const [script, counter] = [`${project.top}/kill.cjs`, `${project.top}/steps`];
  const dying = installed({ ...project, env: { ...project.env, NODE_OPTIONS: `-r ${script}` } }, { daemon: false });
  writeFileSync(
    script,
    `const fs = require("fs");
     let left = Number(fs.readFileSync("${counter}", "utf8"));
     const die = () => (fs.writeFileSync("${counter}", "died"), process.kill(process.pid, "SIGKILL"));
     for (const name of ["appendFileSync", "renameSync", "unlinkSync", "readFileSync"]) {
       const real = fs[name];
       fs[name] = (path, ...rest) => (/\\/undo\\/.*\\/(calls|open|objects)\\//.test(path) && --left === 0 ? die() : real(path, ...rest));
     }`,
  );
  let step = 0;
  for (let died = true; died; ) {
    const call = await begin();
    writeFileSync(counter, String(++step));
    const first = await dying.send("PostToolUse", call);
    died = readFileSync(counter, "utf8") === "died";
    const { notice } = died ? await send("PostToolUse", call) : first;
    expect(notice, `step ${step}`).toContain("destroyed your unsaved work in notes.md");
    await expectStopAndUndo();
  }
  expect(step).toBeGreaterThan(4);
}, 120_000);

test(
  "killing the daemon while it copies and records loses no copy, record or stop",
  async () => {
    const first = scratch();
    const { json } = installed(first);
    let killing = true;
    async function agent() {
      const { send, begin, expectStopAndUndo } = checkout(first);
      while (killing) {
        await send("PostToolUse", await begin());
        await expectStopAndUndo();
      }
    }
    async function killer() {
      for (let killed = 0; killing && killed < KILLS; )
        if (await killDaemon(json, () => setTimeout((killed * 137) % 500))) killed++;
    }
    const ended = await Promise.allSettled(
      [agent, agent, agent, killer].map((work) => work().finally(() => (killing = false))),
    );
    expect(ended.filter(({ status }) => status === "rejected")).toEqual([]);
  },
  60_000 + KILLS * 10_000,
);
