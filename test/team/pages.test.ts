import { AxeBuilder } from "@axe-core/playwright";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { CHROMIUM, requireChromium } from "../dashboard/support.ts";
import { agentIn } from "../support/agent.ts";
import { DIST } from "../support/scratch.ts";
import { hubOn, usePostgres } from "./support.ts";

const postgres = usePostgres();
requireChromium();

test("a viewer sees an override made through another hub without a reload, and filters by person", async () => {
  const hub = await hubOn(postgres.cluster);
  const other = await hubOn(postgres.cluster, { database: hub.database, app: `${DIST}/app` });
  const ada = await hub.member("ada", { rules: { deploys: { when: { run: "deploy" } } } });
  await hub.member("bob");
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });
  onTestFinished(() => browser.close());
  const page = await (await browser.newContext()).newPage();
  await page.goto(other.url);
  await page.locator("input").fill(await hub.token("vera", "viewer"));
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Team" }).click();
  await page.getByText("Nobody has overridden a rule").waitFor();

  await agentIn(ada).prompt("ce override deploys <img src=x> hotfix");
  await ada.engine.team.sync();
  await page.getByText("<img src=x> hotfix").waitFor();
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);

  await page.getByRole("combobox", { name: "Person" }).selectOption("bob");
  await page.getByText("Nobody has overridden a rule").waitFor();
  await expect.poll(() => page.getByText(/^(ada|bob) on /).allTextContents()).toEqual([expect.stringMatching(/^bob/)]);
});
