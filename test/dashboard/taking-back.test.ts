import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";
import { pageOn } from "./browser.ts";
import { requireChromium } from "./support.ts";

requireChromium();

const rules = { "no-deploy": { when: { run: "make deploy" } } };

test("an override is withdrawn, a preference restored, and a rejected draft brought back", async () => {
  const draft = ruleText({ when: { run: "make clean" } }, "Never clean");
  const project = scratch({ rules, files: { "output/constraints/draft/no-clean.md": draft } });
  const { engine } = project;
  await engine.override("no-deploy", "Release day", "4h");
  await engine.memory.save("global", "style", "Be brief");
  await engine.memory.save("global", "purged", "A secret");
  await engine.memory.delete("global", "purged", { purge: true });
  const { page, server, go, press, sees } = await pageOn(project);

  await press("Withdraw override");
  await sees("no-deploy is enforced again.");
  expect((await agentIn(project).attempt("make deploy")).verdict).toBe("deny");

  await go("settings");
  await press("Forget");
  await press("Forget", page.getByRole("dialog"));
  await page.getByText("Forgotten (1)").click();
  await press("Restore");
  await sees("It is remembered again.");
  expect(await engine.memory.list("global")).toMatchObject([{ key: "style", value: "Be brief" }]);
  await engine.memory.save("global", "style", "Be thorough");
  expect((await server.call("memory/restore", { scope: "global", key: "style" })).code).toBe(409);

  await go("inbox");
  await press("Reject");
  await sees("Nothing to review");
  await press("Dismissed");
  await press("Back to draft");
  await sees("Nothing was dismissed");
  expect((await engine.insights.inbox()).drafts).toMatchObject([{ id: "no-clean" }]);
});

test("a muted mistake stays away however often it recurs, and muting and dismissing can be reversed", async () => {
  const project = scratch();
  const { learning, insights } = project.engine;
  const recur = (source) => learning.record("Never run `make release`", source);
  await recur("a");
  const { id } = await recur("b");
  const { go, press, sees } = await pageOn(project);
  await go("inbox");
  await press("Never ask again");
  await sees("Nothing to review");
  expect(await recur("c")).toMatchObject({ r: 3, muted: true });
  expect((await insights.inbox()).waiting).toBe(0);
  expect(project.cli(["observations", "list"]).stdout).toMatch(/\(muted\).*Pending review: 0/s);

  await press("Dismissed");
  await press("Ask again");
  await sees("Nothing was dismissed");
  await press("Waiting");
  await press("Dismiss all");
  await sees("Nothing to review");
  await press("Dismissed");
  await press("Confirm");
  await sees("D 2");
  expect((await learning.list(id)).observations).toMatchObject([{ c: 1, d: 2, muted: undefined }]);
});

test("a muted mistake isn't drafted until it is unmuted", async () => {
  const project = scratch();
  const { learning } = project.engine;
  for (const source of ["a", "b", "c"]) await learning.record("Never run `make release`", source);
  expect(project.cli(["observations", "mute", "release"]).stdout).toContain("[MUTED]");
  expect(await learning.confirm("release", { all: true })).toMatchObject({ eligible: true, draft: undefined });
  expect((await learning.mute("release", false)).draft).toMatchObject({ state: "draft" });
});

test("typed text outlives a reload, a template button and a busy feed", async () => {
  const project = scratch({ rules });
  const agent = agentIn(project);
  await agent.attempt("make deploy FIRST=1");
  const { page, server, go, press, sees } = await pageOn(project);

  await go("playground?tab=rule");
  const editor = page.getByLabel("Rule file");
  await editor.fill("# My own rule");
  await page.reload();
  expect(await editor.inputValue()).toBe("# My own rule");
  await press("A pattern");
  await press("A requirement");
  await press("Bring back my text");
  expect(await editor.inputValue()).toBe("# My own rule");

  await go("feed");
  await press("Override");
  const reason = page.getByLabel("Reason");
  await reason.fill("Half a thought");
  await page.reload();
  await press("Override");
  expect(await reason.inputValue()).toBe("Half a thought");

  const violations = Array.from({ length: 70 }, (_, nth) => ({ constraint_id: "other", message: `Stop ${nth}` }));
  const refetched = page.waitForResponse(async (reply) => (await reply.text()).includes("Stop 69"));
  await server.call("violations", { violations });
  await refetched;
  await page.getByRole("option", { name: "other" }).waitFor({ state: "attached" });
  expect(await reason.inputValue()).toBe("Half a thought");
  await page.keyboard.press("Escape");
  await sees("Stop 69");
  await expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("Half a thought");
});

test("the Changes page shows a call's diff but no secret, and undoes it, asking before it replaces later work", async () => {
  const project = scratch({ files: { "notes.md": "mine\n", "todo.md": "one\n", ".env": "KEY=old\n" } });
  const [first, second] = [agentIn(project), agentIn(project)];
  await first.run("echo '<b>theirs' > notes.md; echo two > todo.md; echo KEY=new >> .env", { approve: true });
  project.write({ "todo.md": "later\n" });
  const { page, go, press, sees } = await pageOn(project);
  await go("changes");
  await second.write("other.md", "other\n");
  await page.getByText("other.md").first().waitFor({ timeout: 15_000 });
  expect(await page.locator("main section").count()).toBe(2);
  await page.getByRole("link", { name: first.session.slice(0, 8) }).click();
  await page.getByText("other.md").first().waitFor({ state: "detached" });

  await press("Show diff");
  await sees("Not shown, because of the rule");
  expect(await page.locator(".diff del").allTextContents()).toEqual(["-mine", "-one"]);
  expect(await page.locator(".diff ins").allTextContents()).toEqual(["+<b>theirs", "+two"]);

  const dialog = page.getByRole("dialog");
  await press("Undo");
  await sees("left todo.md alone: it has changed since");
  await press("Undo", dialog);
  await sees("Undid part of");
  expect(["notes.md", "todo.md", ".env"].map(project.read)).toEqual(["mine\n", "later\n", "KEY=old\n"]);

  await dialog.waitFor({ state: "detached" });
  await press("Undo");
  await page.getByLabel("Replace those files anyway").check();
  await sees("would restore todo.md");
  await press("Undo", dialog);
  await sees("restored todo.md");
  expect(project.read("todo.md")).toBe("one\n");
});
