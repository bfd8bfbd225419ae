import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import { count, duration, FEW, growthRow, MANY, type Row } from "../row.ts";
import { FORBIDDEN_COMMAND, projectRules } from "../rules/project.ts";
import { withDaemon } from "../setup/daemon.ts";
import { type Dashboard, withDashboard } from "../setup/dashboard.ts";
import type { Data } from "../setup/data.ts";
import { seedHistory } from "../setup/history.ts";
import { install } from "../setup/install.ts";
import { raceHooks } from "../setup/race.ts";
import { attempt, inSandbox, type Sandbox } from "../setup/sandbox.ts";
import { summarise } from "../setup/timing.ts";
import { prepare } from "./hook.ts";

const RULES = 100;
const RULE = "CON-20260210-007";
const ROUNDS = 14;
const WARM_UP = 3;

/** The requests of each view. */
const VIEWS: Record<string, [path: string, body?: object][]> = {
  overview: [["score"], ["overview"], ["trends?days=30"]],
  "trend of 90 days": [["trends?days=90"]],
  "live feed": [["feed"]],
  "feed of one rule": [[`feed?rule=${RULE}`]],
  constraints: [["rules"], [`constraints/${RULE}`]],
  inbox: [["inbox"]],
  playground: [["playground/action", { type: "action", content: FORBIDDEN_COMMAND }]],
  settings: [["settings"], ["memory"], ["workers"]],
  "`/api/status` and `/api/violations`": [["status"], ["violations"]],
};

const SEARCHES = { "that finds nothing": "absent", "for a rare action": "target-7001 make" };

export async function dashboard(data: Data): Promise<Row[]> {
  const views = await withHistory(FEW, (few) => withHistory(MANY, (many) => timeViews(few, many)));
  return [...views, await inSandbox((sandbox) => hookBesidePage(sandbox, data))];
}

function withHistory<Result>(events: number, work: (dashboard: Dashboard) => Promise<Result>): Promise<Result> {
  return inSandbox(async (sandbox) => {
    install(sandbox, projectRules(RULES));
    await seedHistory(sandbox, events);
    return withDashboard(sandbox, work);
  });
}

async function timeViews(few: Dashboard, many: Dashboard): Promise<Row[]> {
  const rows: Row[] = [
    {
      measure: `Dashboard, first view of ${count(MANY)} events that were never tallied`,
      ours: duration(await many.time("score")),
      note: "In use, a session's start has a long backlog tallied in the background.",
    },
  ];
  const race = async (name: string, view: (dashboard: Dashboard) => Promise<number>) => {
    const times: [number, number][] = [];
    for (let round = 0; round < ROUNDS; round++) times.push([await view(few), await view(many)]);
    const median = (side: 0 | 1) => summarise(times.slice(WARM_UP).map((pair) => pair[side])).median;
    rows.push(growthRow(`Dashboard, ${name}`, median(0), median(1)));
  };
  for (const [name, requests] of Object.entries(VIEWS))
    await race(name, async ({ time }) => {
      let total = 0;
      for (const request of requests) total += await time(...request);
      return total;
    });
  const [first] = await Promise.all([firstSearch(many), firstSearch(few)]);
  rows.push(first);
  for (const [name, words] of Object.entries(SEARCHES))
    await race(`a search of the whole history ${name}`, async ({ search }) => (await search(words)).ms);
  return rows;
}

/** It starts the index, and this waits until that is built. */
async function firstSearch({ search }: Dashboard): Promise<Row> {
  const started = performance.now();
  const { ms } = await search("absent");
  while ((await search("absent")).pages > 1) await setTimeout(3_000);
  return {
    measure: `Dashboard, first search of ${count(MANY)} events`,
    ours: duration(ms),
    note: `The index is built once, in the background, within ${duration(performance.now() - started)}.`,
  };
}

/** Every tenth call is a stop, so the page is drawing all the while. */
async function hookBesidePage(sandbox: Sandbox, data: Data): Promise<Row> {
  const measure = "Whole hook, with the dashboard open in Chromium";
  const executablePath = attempt(sandbox, ["which", "chromium"]).stdout.trim();
  if (!executablePath) return { measure, ours: "not measured", note: "Chromium isn't on the PATH." };
  const prepared = prepare(sandbox, data, RULES, 100);
  const calls = prepared.calls.map((call, nth) => (nth % 10 === 0 ? prepared.forbiddenByProject : call));
  const race = () => raceHooks(sandbox, { ...prepared, calls, measure, warmUp: 20, timesFaster: 10 });
  return withDaemon(sandbox, async () => {
    const closed = race();
    const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
    const open = await withDashboard(sandbox, async ({ url }) => {
      const page = await browser.newPage();
      await page.goto(url);
      await page.locator(".chart svg").first().waitFor();
      return race();
    }).finally(() => browser.close());
    const [without, beside] = [closed, open].map(({ ratio }) => Number.parseFloat(ratio ?? "")) as [number, number];
    return { ...open, target: `within 10% of ${closed.ratio}, without it`, met: beside >= 0.9 * without };
  });
}
