import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { CHROMIUM, dashboardIn } from "./support.ts";

let launching;
afterAll(async () => (await launching)?.close());

/** A blank page in the file's one browser. The test fails if it throws, or breaks its content security policy. */
export async function newPage(options = {}) {
  launching ??= chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  const context = await (await launching).newContext({ viewport: { width: 1280, height: 860 }, ...options });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && errors.push(line.text()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  const go = async (place) => {
    await page.evaluate((hash) => (location.hash = hash), `#/${place}`);
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn, 50))));
    await page.waitForFunction(() => !document.querySelector(".loading, .chart:empty"));
  };
  const press = (name, within = page) => within.getByRole("button", { name, exact: true }).first().click();
  const sees = (text) => page.getByText(text).filter({ visible: true }).first().waitFor();
  return { page, go, press, sees };
}

/** Starts a project's dashboard, and opens the link that it prints. */
export async function pageOn(project, options = {}) {
  const [server, opened] = await Promise.all([dashboardIn(project), newPage(options)]);
  await opened.page.goto(server.url);
  await opened.page.getByRole("complementary").getByText("Live", { exact: true }).waitFor();
  return { ...opened, server };
}
