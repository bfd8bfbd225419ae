import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";
import { pageOn } from "./browser.ts";
import { requireChromium } from "./support.ts";

requireChromium();

const checking = (run, more = {}) => ({ when: { run }, examples: { stop: [run], pass: ["ls"] }, ...more });
const draft = (id, front) => ({ [`output/constraints/draft/${id}.md`]: ruleText(front, `Keep ${id}`) });

test("an override from a stop's card is for that session, and for one action only that action", async () => {
  const project = scratch({ rules: { deploy: { when: { run: "make deploy" } } } });
  const [a, b] = ["a", "b"].map((session) => agentIn(project, { session }));
  const verdicts = async (...attempts) => {
    const found = [];
    for (const [agent, command] of attempts) found.push((await agent.attempt(command)).verdict);
    return found;
  };
  await verdicts([a, "make deploy one"], [b, "make deploy two"]);
  const { page, go, press } = await pageOn(project);
  await go("feed");
  const override = async (duration) => {
    await press("Override", page.locator("article").last());
    await page.getByLabel("Reason").fill("Release day");
    await page.getByRole("dialog").getByRole("combobox").selectOption(duration);
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
  };

  await override("once");
  expect(
    await verdicts([b, "make deploy one"], [a, "make deploy two"], [a, "make deploy one"], [a, "make deploy one"]),
  ).toEqual(["deny", "deny", "pass", "deny"]);
  for (const duration of ["session", "30m"]) {
    await override(duration);
    expect(await verdicts([b, "make deploy two"], [a, "make deploy two"])).toEqual(["deny", "pass"]);
    await project.engine.revokeOverrides("deploy");
  }

  await a.prompt("ce override deploy a hotfix --duration once");
  expect(await verdicts([b, "make deploy"], [a, "make deploy"])).toEqual(["deny", "pass"]);
});

test("a double click decides one draft, and a draft that is edited in the playground is changed", async () => {
  const files = Object.assign({}, ...["a", "b", "c"].map((id) => draft(id, checking(`make ${id}`))));
  const project = scratch({ files, rules: { active: checking("make active") } });
  const { page, go, press, sees } = await pageOn(project);
  const drafts = async () => (await project.engine.insights.inbox()).drafts.map(({ id }) => id);
  await go("inbox");
  for (const [id, name, left] of [
    ["a", "Approve", ["b", "c"]],
    ["b", "Reject", ["c"]],
  ]) {
    const card = page.getByRole("article", { name: `Keep ${id}` });
    await press(name, card);
    await card.waitFor({ state: "detached" });
    // The second click lands on the button that has moved under the pointer.
    await page.getByRole("button", { name, exact: true }).first().dispatchEvent("click", { detail: 2 });
    await go("inbox");
    expect(await drafts()).toEqual(left);
  }

  await go("playground?tab=rule&from=c");
  await page.getByLabel("Rule file").fill(ruleText(checking("make c", { response: "warn" }), "Reworded"));
  await press("Save changes to c");
  await sees("Saved as the draft c.");
  expect((await project.engine.insights.inbox()).drafts).toMatchObject([
    { id: "c", statement: "Reworded", response: "warn" },
  ]);

  await go("playground?tab=rule&from=active");
  await sees("(active) checks the same already");
  expect(await page.getByText("Ready to save").count()).toBe(0);
  expect(await page.getByRole("button", { name: "Save as a draft" }).isDisabled()).toBe(true);
});

test("a preference or a worker that the person hasn't seen isn't replaced", async () => {
  const project = scratch();
  const { memory, workers } = project.engine;
  await memory.save("project", "style", "Be brief");
  await workers.create({ name: "reviewer", constraints: "Be kind." });
  const { page, go, press, sees } = await pageOn(project);
  const dialog = page.getByRole("dialog");
  await go("settings");
  await press("New entry");
  await dialog.getByLabel("Name").fill("style");
  await dialog.getByLabel("What the agent is told").fill("Use tabs");
  await press("Save", dialog);
  await sees("is in use already, for: Be brief");
  expect((await memory.get("project", "style")).value).toBe("Be brief");
  await page.keyboard.press("Escape");

  await press("Edit", page.getByRole("region", { name: "Workers" }));
  await dialog.getByLabel("Instructions").fill("Be quick.");
  await workers.update("reviewer", { constraints: "Be thorough." });
  await press("Save", dialog);
  await sees("has changed since you saw it");
  expect((await workers.get("reviewer")).constraints).toContain("Be thorough.");
  await press("Let mine replace it");
  await press("Save", dialog);
  await sees("The worker is saved.");
  expect((await workers.get("reviewer")).constraints).toContain("Be quick.");
});

test("the text at activation can be restored, though it was never committed", async () => {
  const project = scratch();
  project.write(draft("one", checking("make original")));
  await project.engine.lifecycle("one", "active");
  project.rule("one", checking("make edited"));
  const { go, press, sees } = await pageOn(project);
  await go("constraints?id=one");
  await press("Save a new version");
  await sees("A new version is saved.");
  await press("Restore 1.0.0");
  await sees("is back");
  expect([await project.violated("make original"), await project.violated("make edited")]).toEqual([["one"], []]);
});

test("switching a pack off and on changes nothing for teammates", async () => {
  const project = scratch({ config: "# Ours\n" });
  const { page, go, sees } = await pageOn(project);
  await go("settings");
  const offAndOn = async () => {
    for (const [state, violated] of [
      ["off", []],
      ["on", ["git-force-push"]],
    ]) {
      await page.getByRole("switch", { name: "The pack git" }).click();
      await sees(`The pack git is ${state}.`);
      await page.getByRole("switch", { name: "The pack git", checked: state === "on" }).waitFor();
      expect(await project.violated("git push --force")).toEqual(violated);
    }
    expect(project.git("diff")).toBe("");
  };
  await offAndOn();
  project.write({ "../home/.config/constraint-engine/config.yaml": "packs: [git, secrets]\n" });
  await page.reload();
  await sees("not to your teammates");
  await offAndOn();
});
