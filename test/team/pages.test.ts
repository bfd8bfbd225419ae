import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "vitest";
import { newPage } from "../dashboard/browser.ts";
import { requireChromium } from "../dashboard/support.ts";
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
  const { page } = await newPage();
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

test("the audit names rules, durations and withdrawals, and a filter starts it from the newest", async () => {
  const hub = await hubOn(postgres.cluster, { app: `${DIST}/app` });
  const ada = await hub.member("ada.lovelace@example.com");
  ada.rule("deploys", { when: { run: "deploy" } }, "Leave deploys to CI");
  for (const session of ["one", "two"]) await agentIn(ada, { session }).attempt("deploy");
  await ada.engine.override("deploys", "Release day", "4h");
  await ada.engine.revokeOverrides("deploys", "It is out");
  await ada.engine.override("deploys", "One more", "once");
  await ada.engine.team.sync();
  const old = (nth) => ({
    id: `o${nth}`,
    time: 1e12 + nth,
    kind: "override",
    rule: "old",
    data: { reason: "Old", duration: "once" },
  });
  await hub.send(
    await hub.token("bob"),
    Array.from({ length: 101 }, (_, nth) => old(nth)),
  );
  const { page, go, press, sees } = await newPage({ viewport: { width: 340, height: 700 }, colorScheme: "dark" });
  await page.goto(
    `${hub.url}/#token=${await hub.token("vera.with.a.very.long.name@subsidiary.example.com", "viewer")}`,
  );
  await page.locator(".ranking").getByText("Leave deploys to CI").waitFor();
  const [brand, foot] = await Promise.all(
    [".brand", ".foot"].map((part) =>
      page.locator(part).evaluate((each) => each.offsetLeft + (each.matches(".brand") ? each.scrollWidth : 0)),
    ),
  );
  expect(brand).toBeLessThanOrEqual(foot);
  expect(await page.getByRole("link", { name: "Changes" }).count()).toBe(0);

  await go("feed");
  expect(new Set(await page.getByTitle("Show only this session").allTextContents()).size).toBe(2);

  await go("team");
  await press("Older");
  await page.getByText("Release day").waitFor({ state: "detached" });
  await page.getByLabel("Person").selectOption("ada.lovelace@example.com");
  const entries = () => page.getByRole("region", { name: "Override audit" }).getByRole("listitem").allTextContents();
  await expect
    .poll(entries, { timeout: 10_000 })
    .toEqual([
      expect.stringMatching(/^granted Leave deploys to CI“One more”, for one action(?!.*Withdrawn)/),
      expect.stringMatching(/^granted Leave deploys to CI“Release day”, for 4 hours.*Withdrawn .*“It is out”/),
    ]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/hub-team.png`, fullPage: true });

  await press("Sign out");
  await sees("Open the dashboard");
  expect(await page.evaluate(() => localStorage.getItem("token"))).toBeNull();
});
