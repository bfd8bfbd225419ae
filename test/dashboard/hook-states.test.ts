import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { DAY } from "../../src/core/time.ts";
import { sessionIn } from "../hosts/support/session.ts";
import { machine } from "../install/machine.ts";
import { pageOn } from "./browser.ts";
import { requireChromium } from "./support.ts";

requireChromium();

const SETTINGS = ".claude/settings.json";
const call = (host) => (project) => sessionIn(project, host).start();
const write = (files) => (project) => project.write(files);
const DISABLE = write({ ".claude/settings.local.json": '{"disableAllHooks": true}' });

function addMatcher(project) {
  const settings = JSON.parse(project.read(SETTINGS));
  settings.hooks.PreToolUse[0].matcher = "Write";
  project.write({ [SETTINGS]: JSON.stringify(settings) });
}

function removePackage({ top }) {
  for (const name of ["constraints", "constraints-hook"]) rmSync(`${top}/bin/${name}`);
}

async function after(host, steps) {
  const project = machine();
  await project.engine.init({ hosts: [host] });
  for (const step of steps) {
    // Files' times are compared, and some file systems keep them only to a few milliseconds.
    await new Promise((resolve) => setTimeout(resolve, 20));
    await step(project);
  }
  return project;
}

test.each([
  ["nothing", "claude", [], { claude: "never called" }],
  ["a call", "claude", [call("claude")], { claude: "live" }],
  ["a day without calls", "claude", [call("claude"), ({ wait }) => wait(DAY)], { claude: "quiet" }],
  ["the package is removed", "claude", [call("claude"), removePackage], { claude: "failing" }],
  ["a matcher is added", "claude", [addMatcher, call("claude")], { claude: "failing" }],
  ["hooks are disabled", "claude", [call("claude"), DISABLE], { claude: "off" }],
  ["an uninstall", "claude", [call("claude"), ({ engine }) => engine.uninstall()], { claude: "not installed" }],
  [
    "another agent is used",
    "claude",
    [write({ "GEMINI.md": "" })],
    { claude: "never called", gemini: "not installed" },
  ],
  ["no trust", "gemini", [], { gemini: "off" }],
  ["a call without trust", "gemini", [call("gemini")], { gemini: "partial" }],
  ["a call to another's hook", "claude", [call("copilot")], { claude: "never called", copilot: "live" }],
])("after %s, the overview and doctor give the same state", async (_, host, steps, expected) => {
  const { engine } = await after(host, steps);
  for (const { hosts } of [await engine.insights.overview(), await engine.doctor()])
    expect(Object.fromEntries(hosts.map(({ host, state }) => [host, state]))).toEqual(expected);
});

test("the page and /api/health report a dead hook, and an agent without one", async () => {
  const project = await after("claude", [call("claude"), removePackage, write({ "GEMINI.md": "" })]);
  const { page, server } = await pageOn(project);
  const hooks = page.getByRole("region", { name: "Hooks" });
  await hooks.getByText("didn't stop a forbidden action").waitFor();
  expect(await hooks.locator(".status-dot").allTextContents()).toEqual(["Failing", "Not installed"]);
  expect(await server.call("health")).toMatchObject({ code: 503, status: "off" });
});
