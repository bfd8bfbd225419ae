import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { pageOn } from "./browser.ts";
import { crowdedProject } from "./crowded.ts";
import { requireChromium } from "./support.ts";

requireChromium();

const PLACES = [
  "overview",
  "feed",
  "constraints",
  "inbox",
  "playground",
  "playground?tab=rule",
  "settings",
  "changes",
  "inbox?tab=dismissed",
];
const LOOKS = [
  { colorScheme: "light", width: 1280 },
  { colorScheme: "dark", width: 1280 },
  { colorScheme: "light", width: 360 },
];

// Set SCREENSHOTS to a folder to look at each page.
test.each([
  ["empty", () => scratch()],
  ["full", crowdedProject],
])(
  "every page, %s, has no serious accessibility issue and fits its window",
  { timeout: 300_000 },
  async (state, make) => {
    const { page, go, press, sees } = await pageOn(await make());
    const faults = [];
    for (const place of PLACES) {
      await go(place);
      if (place === "playground" && state === "full") await press('bash -c "rm -rf ~"').then(() => sees("checked"));
      if (place === "changes" && state === "full") await press("Show diff").then(() => sees("retries = 3"));
      for (const { colorScheme, width } of LOOKS) {
        const name = `${state}-${place.replace(/\W/g, "-")}-${colorScheme}-${width}`;
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 860 });
        const axe = new AxeBuilder({ page }).setLegacyMode();
        const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
        for (const { id, impact, nodes } of violations)
          if (impact === "serious" || impact === "critical") faults.push(`${name}: ${id} at ${nodes[0].target}`);
        if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
          faults.push(`${name}: too wide`);
        if (process.env.SCREENSHOTS)
          await page.screenshot({
            path: `${process.env.SCREENSHOTS}/${name}.png`,
            fullPage: !/feed|constraints|changes/.test(place),
          });
      }
    }
    expect(faults).toEqual([]);
  },
);
