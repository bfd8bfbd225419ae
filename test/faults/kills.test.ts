import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { Store } from "../../src/store/store.ts";
import { scratch } from "../support/scratch.ts";
import { installed, KILLS, killDaemon, rules, stateOf } from "./support.ts";

test(
  "killing the daemon under load changes no verdict, and loses nothing that was acknowledged",
  async () => {
    const project = scratch({ rules: { ...rules, curl: { when: { run: "curl" } } } });
    const { attempt, send, json } = installed(project);
    await json("override", "curl", "the mirror is down", "--duration", "1h");
    const acknowledged = { blocked: [], overridden: [], override: ["the mirror is down"] };
    const wrong = [];
    let [calls, killing] = [0, true];

    const expecting = async (verdict, command) => {
      const answer = await attempt(command);
      if (answer.verdict !== verdict || answer.notice) wrong.push({ command, ...answer });
      return command;
    };
    async function agent() {
      while (killing) {
        const n = ++calls;
        if (n % 4 < 2) acknowledged.blocked.push(await expecting("deny", `pip install p${n}`));
        else if (n % 4 === 2) acknowledged.overridden.push(await expecting("pass", `curl c${n}`));
        else if (n % 40 > 3) await expecting("pass", `ls ${n}`);
        else {
          const { notice } = await send("UserPromptSubmit", { prompt: `ce override env reason ${n}` });
          if (notice?.includes("env")) acknowledged.override.push(`reason ${n}`);
          else wrong.push({ n, notice });
        }
      }
    }
    const agents = [agent(), agent(), agent(), agent()];
    for (let killed = 0; killed < KILLS; ) if (await killDaemon(json, () => setTimeout((killed * 37) % 100))) killed++;
    killing = false;
    await Promise.all(agents);
    await json("daemon", "start");

    const store = await Store.open(`${stateOf(project)}/history.db`);
    const stored = (kind, field) =>
      store.events({ repository: project.path(".git"), kind }).map(({ data }) => data[field]);
    const log = project.read("output/hooks/blocked.log").trim().split("\n").map(JSON.parse);
    const logged = (event, field) => new Set(log.filter((line) => line.event === event).map((line) => line[field]));
    if (process.env.KILLS)
      console.log({ calls, lines: log.length, acknowledged: Object.values(acknowledged).flat().length });
    expect(wrong).toEqual([]);
    expect(stored("violation", "action").sort()).toEqual(acknowledged.blocked.sort());
    expect(stored("overridden", "action").sort()).toEqual(acknowledged.overridden.sort());
    expect(new Set(stored("override", "reason"))).toEqual(new Set(acknowledged.override));
    expect(logged("blocked", "action")).toEqual(new Set(acknowledged.blocked));
    expect(logged("overridden", "action")).toEqual(new Set(acknowledged.overridden));
    expect(logged("override", "reason")).toEqual(new Set(acknowledged.override));
    expect(store.value("SELECT integrity_check AS value FROM pragma_integrity_check", [])).toBe("ok");
    store.close();
  },
  60_000 + KILLS * 10_000,
);
