import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";
import { pageOn } from "./browser.ts";
import { requireChromium } from "./support.ts";

requireChromium();

const BROKEN = "---\nwhen: { run: [\n---\n# Broken\n";

test("confirming a mistake that a rule covers names that rule, and the card leaves", async () => {
  const project = scratch();
  const { learning, drafting } = project.engine;
  const [{ id }] = (await drafting.add("Never run `make release`", { response: "warn" })).drafts;
  await project.engine.lifecycle(id, "active");
  for (const source of ["a", "b", "c"]) await learning.record("Never run `make release`", source);
  const { go, press, sees } = await pageOn(project);
  await go("inbox");
  await press("Confirm all");
  await sees(`${id} covers it already. Nothing new was drafted.`);
  await sees("Nothing to review");
});

test("a mistake leaves the inbox when a rule that covers it is written", async () => {
  const project = scratch();
  for (const source of ["a", "b"]) await project.engine.learning.record("Never run `make release`", source);
  const waiting = async () => (await project.engine.insights.inbox()).waiting;
  expect(await waiting()).toBe(1);
  project.rule("release", { when: { run: "make release" } });
  expect(await waiting()).toBe(0);
});

test("broken files show on every page, and a broken rule can be restored", async () => {
  const project = scratch({ rules: { loaded: { when: { run: "make a" } }, unloaded: { when: { run: "make b" } } } });
  project.write({ "output/constraints/active/unloaded.md": BROKEN });
  expect(await project.violated("make a")).toEqual(["loaded"]);
  project.write({ "output/constraints/active/loaded.md": BROKEN, ".claude/constraint-engine.yaml": "packs: [gti]\n" });
  const { page, go, press, sees } = await pageOn(project);
  for (const place of ["feed", "inbox", "playground", "settings", "constraints"]) {
    await go(place);
    const notice = await page.getByRole("region", { name: "Broken files" }).textContent();
    for (const file of ["constraint-engine.yaml", "/loaded.md", "unloaded.md"]) expect(notice).toContain(file);
  }
  expect(await page.getByText("broken file", { exact: true }).count()).toBe(2);

  for (const [id, effect] of [
    ["loaded", "its last good text is enforced"],
    ["unloaded", "it enforces nothing"],
  ]) {
    await go(`constraints?id=${id}`);
    await sees(effect);
    await press("Restore 1.0.0");
    await page.getByText(effect).waitFor({ state: "detached" });
    expect(project.read(`output/constraints/versions/${id}/1.1.0.md`)).toBe(BROKEN);
  }
  expect((await project.violated("make a; make b")).sort()).toEqual(["loaded", "unloaded"]);
});

test("the playground's verdict, a backtest, a time and a mark follow what is so", async () => {
  const project = scratch({ rules: { deploy: { when: { run: "make deploy" } } } });
  const { page, go, press, sees } = await pageOn(project);
  await page.clock.install();
  await page.reload();

  await page.getByRole("link", { name: "try a command in the playground" }).click();
  await page.getByLabel("Shell command").fill("git push --force");
  await page.getByRole("status").getByText("checked").waitFor();
  expect((await project.engine.insights.score()).risk_level).toBe("low");

  await go("playground?tab=rule");
  await page.getByLabel("Rule file").fill(ruleText({ examples: { stop: ["make"], pass: ["ls"] } }));
  await sees('"when"');
  expect(await page.getByText("Ready to save").count()).toBe(0);

  await go("constraints?id=deploy");
  const backtest = page.getByRole("region", { name: "Backtest" });
  await press("Run a backtest");
  await backtest.getByText("no past sessions").waitFor();
  project.rule("deploy", { when: { run: ["make deploy", "make ship"] } });
  await agentIn(project).attempt("make deploy && echo make deploy");
  await sees("make ship");
  expect(await backtest.getByText("no past sessions").count()).toBe(0);

  await agentIn(project).attempt(`echo ${"word ".repeat(120)} && make ship`);
  await go("feed");
  await page.locator("article").nth(1).waitFor();
  expect(await page.locator("article mark").allTextContents()).toEqual(["make ship", "make deploy"]);
  expect(await page.locator("article pre").last().innerHTML()).toMatch(/^<mark>/);
  await sees("just now");
  await page.clock.fastForward("05:00");
  await sees("5 minutes ago");
});

test("a deleted worker's rule is announced, and can be retired", async () => {
  const project = scratch();
  const [{ id }] = (await project.engine.workers.create({ name: "reviewer", constraints: "Never run git push." }))
    .drafts;
  await project.engine.lifecycle(id, "active");
  const { page, go, press, sees } = await pageOn(project);
  await go("settings");
  await press("Delete");
  await press("Delete", page.getByRole("dialog"));
  await sees(`These rules stay until you retire them: ${id}.`);
  await press("Retire");
  await sees("is now retired.");
  expect((await project.engine.show(id)).status).toBe("retired");
});
