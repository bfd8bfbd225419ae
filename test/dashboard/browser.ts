import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { CHROMIUM, dashboardIn } from "./support.ts";

let launching;
afterAll(async () => (await launching)?.close());

/** Opens the printed link. The test fails if the page throws, or breaks its content security policy. */
export async function pageOn(project, options = {}) {
  launching ??= chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  const server = await dashboardIn(project);
  const context = await (await launching).newContext({ viewport: { width: 1280, height: 860 }, ...options });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && errors.push(line.text()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await page.goto(server.url);
  await page.getByRole("complementary").getByText("Live", { exact: true }).waitFor();
  const go = async (place) => {
    await page.evaluate((hash) => (location.hash = hash), `#/${place}`);
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn, 50))));
    await page.waitForFunction(() => !document.querySelector(".loading, .chart:empty"));
  };
  const press = (name, within = page) => within.getByRole("button", { name, exact: true }).first().click();
  const sees = (text) => page.getByText(text).first().waitFor();
  return { page, server, go, press, sees };
}
