import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { dashboardIn } from "../dashboard/support.ts";
import { DIST, scratch } from "../support/scratch.ts";

const CE = `node ${DIST}/constraints.cjs`;
const ERASE = "\r\x1b[K";
const files = {
  "h.json": '[{"time":0,"state":{"a":1}}]',
  "i.js":
    "WorkSpec.constraint('slow', ({ state }) => { for (const end = Date.now() + 1500; Date.now() < end; ) state(); });",
};
const VERIFY = `${CE} verify h.json --constraints i.js --trust`;

function onTerminal(line, { root: cwd, env } = scratch({ files })) {
  return spawnSync("script", ["-qec", line, "/dev/null"], { cwd, env, encoding: "utf8" }).stdout;
}

test("slow work says what it is doing, and its line is gone before the result", () => {
  const shown = onTerminal(VERIFY);
  expect(shown).toContain("[0/1] 1 s: checking slow");
  expect(shown.split(ERASE).at(-1)).toMatch(/^\u2713 slow/);
});

test("nothing of it reaches a file", () => {
  const project = scratch({ files });
  expect(onTerminal(`${VERIFY} 2>errors`, project)).not.toContain(ERASE);
  expect(project.read("errors")).toBe("");
});

test("a command that `run` starts has the terminal to itself", () => {
  expect(onTerminal(`${CE} run -- sh -c 'echo one; sleep 1; echo two'`)).toContain("one\r\ntwo\r\n");
});

test("the dashboard says how much of the history its totals hold", async () => {
  const project = scratch({ rules: { one: { when: { run: "one" } } } });
  await project.check("one", { record: true });
  const { call } = await dashboardIn(project);
  const { events } = (await call("counting")).data;
  expect(events).toBeGreaterThan(0);
  await call("trends");
  expect((await call("counting")).data).toEqual({ counted: events, events });
});
