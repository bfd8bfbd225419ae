import { closeSync, openSync, readdirSync, renameSync, rmSync, writeSync } from "node:fs";
import Database from "libsql";
import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { installed, rules, stateOf } from "./support.ts";

/** Overwrites the first page of a table or an index. */
function damage(file, name) {
  const database = new Database(file);
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  const { rootpage } = database.prepare("SELECT rootpage FROM sqlite_master WHERE name = ?").get(name);
  const descriptor = openSync(file, "r+");
  writeSync(descriptor, Buffer.alloc(4096, "junk"), 0, 4096, (rootpage - 1) * 4096);
  closeSync(descriptor);
  database.close();
}

test.each([
  ["events_by_rule", "audit entries and remembered entries"],
  ["events_by_age", "audit entries and remembered entries"],
  ["events", "remembered entries"],
  ["memories", "audit entries"],
])("damage in %s: the file is kept, and the new one has its %s", async (name, kept) => {
  const project = scratch({ rules });
  const { cli, json } = installed(project, { daemon: false });
  await cli("save", "--scope", "global", "--key", "style", "--value", "Keep replies brief");
  await cli("override", "env", "moving the keys", "--duration", "1h");
  damage(`${stateOf(project)}/history.db`, name);
  const agent = agentIn(project);
  const answers = [await agent.attempt("pip list"), await agent.start()];

  expect(answers[0].verdict).toBe("deny");
  expect(answers.map(({ notice }) => notice).join()).toMatch(
    new RegExp(`damaged-\\d+\\. A new one has its ${kept}\\b`),
  );
  expect(readdirSync(stateOf(project)).filter((file) => /damaged-\d+$|tmp/.test(file))).toHaveLength(1);
  expect((await json("status")).overrides).toHaveLength(kept.includes("audit") ? 1 : 0);
  expect(((await agentIn(project).start()).context ?? "").includes("replies brief")).toBe(kept.includes("remembered"));
  await project.engine.memory.save("global", "language", "Answer in French");
  await agent.prompt("ce override pip needed");
  expect(await agent.attempt("pip list")).toMatchObject({ verdict: "pass", notice: undefined });
});

test.each([
  ["deleted", (file) => rmSync(file)],
  ["moved away", (file) => ["", "-wal", "-shm"].map((end) => renameSync(file + end, `${file}.old${end}`))],
])("when the database is %s under the daemon, it and the command line still share one", async (_, change) => {
  const project = scratch({ rules });
  const { attempt, cli, json } = installed(project);
  await cli("daemon", "start");
  await attempt("pip before");
  change(`${stateOf(project)}/history.db`);

  expect(await attempt("pip after")).toMatchObject({ verdict: "deny", notice: undefined });
  expect(JSON.stringify(await json("violations"))).toContain("pip after");
  await cli("override", "pip", "needed");
  expect((await attempt("pip list")).verdict).toBe("pass");
});
