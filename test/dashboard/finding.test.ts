import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";
import { pageOn } from "./browser.ts";
import { requireChromium } from "./support.ts";

requireChromium();

test("the feed's rule outlives a change of project, search results show states, and a draft shows its history", async () => {
  const rules = { "no-deploy": { when: { run: "make deploy" } }, "no-clean": { when: { run: "make clean" } } };
  const project = scratch({ rules });
  project.commit();
  project.write({ "src/a.ts": "console.log(1)\n" });
  project.commit();
  const draft = ruleText({ when: { write: "src/**", text: "console\\.log" } }, "Keep the rule on logging");
  project.write({ "output/constraints/draft/no-log.md": draft });
  for (const command of ["make deploy", "make clean"]) await agentIn(project).attempt(command);
  await project.engine.lifecycle("no-clean", "retired");
  const { page, go, sees } = await pageOn(project);

  await go("feed");
  const picker = page.getByRole("combobox", { name: "Rule" });
  const actions = () => page.locator("article pre").allTextContents();
  await picker.selectOption("no-deploy");
  await expect.poll(actions, { timeout: 10_000 }).toEqual(["make deploy"]);
  await page.getByLabel("Project").selectOption("*");
  await page.locator("article").getByText("project", { exact: true }).waitFor();
  expect([await picker.inputValue(), await actions()]).toEqual(["no-deploy", ["make deploy"]]);
  await page.getByLabel("Project").selectOption(project.root);

  await go("constraints?search=Keep+the+rule+no-");
  const states = await page.locator(".rules a:has-text('Keep the rule') .badge").allTextContents();
  expect(states.sort()).toEqual(["active", "draft", "retired"]);

  await go("inbox");
  await sees(/It would have stopped 1 of the last \d merged commits/);
  await sees("It fires on accepted work");
  await sees("which proves little");
});
