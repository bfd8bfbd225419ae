import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { collect, DIST, ruleText, scratch } from "../support/scratch.ts";
import { pageOn } from "./browser.ts";
import { busyProject } from "./busy.ts";
import { requireChromium } from "./support.ts";

requireChromium();

const NO_DEPLOY = { "no-deploy": { when: { run: "make deploy" } } };

/** The built hook, as a process of its own. */
async function hook({ root, env }, command) {
  const call = {
    session_id: "s1",
    cwd: root,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
  };
  const input = JSON.stringify({ ...call, tool_use_id: crypto.randomUUID() });
  const { stdout } = await collect([`${DIST}/constraints-hook`, "claude"], { cwd: root, env, input });
  return JSON.parse(stdout || "{}").hookSpecificOutput?.permissionDecision ?? "pass";
}

test("a stop through the real hook appears without a reload, and overriding it changes the next verdict", async () => {
  const project = scratch({ rules: NO_DEPLOY });
  const { page, go, press, sees } = await pageOn(project);
  await go("feed");
  await sees("No stops yet");
  await page.evaluate(() => (window.sameDocument = true));
  expect(await hook(project, "make build && make deploy")).toBe("deny");
  expect(await page.locator("article mark").textContent({ timeout: 10_000 })).toBe("make deploy");
  expect(await page.evaluate(() => window.sameDocument)).toBe(true);

  await press("Override");
  await page.getByLabel("Reason").fill("Release day");
  await page.keyboard.press("Enter");
  await sees("no-deploy is overridden.");
  expect(await hook(project, "make build && make deploy")).toBe("pass");
  await sees("A person overrode the rule");
  expect(await hook(project, "make deploy")).toBe("deny");
});

test("confirming an observation and approving its draft change the next verdict", async () => {
  const project = scratch();
  for (const source of ["a", "b", "c"]) await project.engine.learning.record("Never run `make release`", source);
  const { go, press, sees } = await pageOn(project);
  await go("inbox");
  await press("Confirm");
  await sees("C 1");
  await press("Confirm all");
  await sees("waits for your approval");
  expect(await hook(project, "make release")).toBe("pass");
  await press("Approve");
  await sees("Nothing to review");
  expect(await hook(project, "make release")).toBe("deny");
});

test("a draft that changed after it was shown isn't approved", async () => {
  const draft = (run) => ({ "output/constraints/draft/one.md": ruleText({ when: { run } }) });
  const project = scratch({ files: draft("make one") });
  const { go, press, sees } = await pageOn(project);
  await go("inbox");
  await sees("make one");
  project.write(draft("make two"));
  await press("Approve");
  await sees("changed since you saw it");
  await sees("make two");
  expect(await project.violated("make two")).toEqual([]);
});

test("the playground judges as one types, records nothing, and saves a rule only as a draft", async () => {
  const project = scratch({ rules: NO_DEPLOY });
  const { page, go, press, sees } = await pageOn(project);
  await go("playground");
  await page.getByLabel("Shell command").pressSequentially("make deploy > out.log");
  await page.getByRole("status").getByText("Blocked").waitFor();
  await page.getByRole("region", { name: "Effects" }).getByText("out.log", { exact: true }).waitFor();
  await press("A rule");
  for (const starter of ["A pattern", "A requirement"]) await press(starter).then(() => sees("Ready to save"));
  await page
    .getByLabel("Rule file")
    .fill(ruleText({ when: { run: "make a" }, examples: { stop: ["make b"], pass: ["ls"] } }));
  await sees("should stop");
  expect(await page.getByRole("button", { name: "Save as a draft" }).isDisabled()).toBe(true);
  await press("A pattern");
  await sees("src/a.ts");
  await press("Save as a draft");
  await sees("Saved as the draft");
  expect((await project.engine.status()).drafts.map(({ statement }) => statement)).toEqual(["No console.log in src"]);
  expect(await project.engine.violations()).toEqual([]);
});

test("circuits, states, versions and settings are changed from their pages", async () => {
  const project = await busyProject();
  const { page, go, press, sees } = await pageOn(project);
  await press("Reset circuit");
  await sees("is closed.");
  expect((await project.engine.status()).circuit.state).toBe("CLOSED");

  await go("constraints?id=use-pnpm");
  expect(await page.locator("ins").last().textContent()).toContain("legacy");
  await press("Run a backtest");
  await sees("It would have fired on");
  await press("Retire");
  await sees("is now retired.");
  expect(await project.violated("npm install")).toEqual([]);

  await go("settings");
  await page.getByRole("switch", { name: "The pack git" }).click();
  await sees("The pack git is off.");
  expect(await project.violated("git push --force")).toEqual([]);
  await press("Block", page.getByRole("group", { name: "Rules of the level warning" }));
  await sees("The level warning is changed.");
  expect((await project.check({ kind: "write", path: "a.js", content: "var a" })).verdict).toBe("deny");
  await page.getByLabel("Times a mistake is seen before a draft").fill("5");
  await press("Save thresholds");
  await sees("The thresholds are saved.");
  expect((await project.engine.thresholds()).R).toBe(5);
  await press("Forget");
  await press("Forget", page.getByRole("dialog"));
  await sees("It is forgotten.");
  expect(await project.engine.memory.list()).toEqual([]);
  await press("Edit");
  await page.getByRole("dialog").getByLabel("Instructions").fill("Only read.");
  await press("Save");
  await sees("The worker is saved.");
  expect((await project.engine.workers.get("reviewer")).constraints).toContain("Only read.");
});

test("the feed is searched, paged and exported from the keyboard", async () => {
  const project = await busyProject();
  const { page, press } = await pageOn(project);
  const shown = () => page.locator("article").count();
  await page.keyboard.press("2");
  await expect.poll(shown, { timeout: 10_000 }).toBe(30);
  await page.keyboard.press("j");
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe("ARTICLE");
  await press("Show older stops");
  await expect.poll(shown, { timeout: 10_000 }).toBe(60);
  await page.keyboard.press("/");
  await page.keyboard.type("DATE-FNS web");
  await expect.poll(shown, { timeout: 10_000 }).toBe(1);
  const [download] = await Promise.all([page.waitForEvent("download"), press("Export CSV")]);
  const [, ...rows] = readFileSync(await download.path(), "utf8")
    .trim()
    .split("\r\n");
  expect(rows).toEqual([expect.stringContaining('"cd web && pnpm add date-fns && npm run build"')]);
});

test("an agent's question isn't shown as a block, and following a link keeps the keyboard in the page", async () => {
  const project = scratch({ rules: { make: { when: { run: "make" } } } });
  await project.engine.check({ kind: "shell", command: "make" }, { advisory: true });
  const { page, go, sees } = await pageOn(project);
  await go("feed");
  await sees("Would block");
  await page.locator("article h2 a").press("Enter");
  await sees("Definition");
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe("MAIN");
});

test("markup in commands, rules and notes stays text", async () => {
  const markup = "<img src=x onerror=alert(1)><b id=injected>";
  const project = scratch();
  project.rule("marked", { when: { run: "make" } }, `Rule ${markup}`, `Advice ${markup}`);
  await agentIn(project).attempt(`make '${markup}'`);
  for (const source of ["a", "b"]) await project.engine.learning.record(`Note ${markup}`, source);
  const { page, go, sees } = await pageOn(project);
  for (const place of ["overview", "feed", "constraints", "inbox"]) {
    await go(place);
    await sees("onerror=alert(1)");
    expect(await page.locator("main img, #injected").count()).toBe(0);
  }
});

test("the token leaves the address, and a page without it shows nothing of the project", async () => {
  const { page, server, sees } = await pageOn(scratch());
  expect(page.url()).not.toContain(server.token);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await page.getByLabel("Link or token").fill(server.url);
  expect(await page.getByRole("navigation").count()).toBe(0);
  await page.keyboard.press("Enter");
  await sees("Compliance");
});
