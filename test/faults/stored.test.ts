import { mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import Database from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { MIGRATIONS } from "../../src/store/migrations/index.ts";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { checkOut } from "./stored/checkout.mjs";
import { stateOf } from "./support.ts";

const FOLDER = new URL("stored/", import.meta.url);
const NAMES = readdirSync(FOLDER).flatMap((name) => /^(schema-.+)\.sql$/.exec(name)?.[1] ?? []);

/** The project and the home as that version left them, a moment ago. */
function restored(name) {
  const project = scratch({ git: false });
  const read = (ending) => readFileSync(new URL(name + ending, FOLDER), "utf8").replaceAll("@TOP@", project.top);
  const { made, files } = JSON.parse(read(".json"));
  checkOut(project.root, project.env);
  project.write(files);
  project.wait(made - Date.now());
  mkdirSync(stateOf(project), { recursive: true });
  const database = new Database(`${stateOf(project)}/history.db`);
  database.exec(`PRAGMA journal_mode = WAL; BEGIN; ${read(".sql")} COMMIT`);
  return { project, database };
}

test("today's schema has a fixture, made with stored/make.mjs", () => {
  expect(NAMES).toContain(`schema-${MIGRATIONS.length}`);
});

describe.each(NAMES)("what %s stored", (name) => {
  test("opens with every event, rule, circuit and override", async () => {
    const { project, database } = restored(name);
    const events = () => database.prepare("SELECT id, time, kind, session, rule, data FROM events ORDER BY seq").all();
    const before = events();
    const status = await project.engine.status();

    expect(events()).toEqual(before);
    expect(status).toMatchObject({
      problems: [],
      violations_30d: 4,
      circuit: { constraints: [{ constraint_id: "pip", state: "OPEN", count: 3 }] },
      overrides: [
        { constraint_id: "wget", reason: "for this session", session: "stored" },
        { constraint_id: "curl", reason: "the mirror's down", duration: 7_200_000 },
      ],
    });
    expect(
      status.active
        .map(({ id }) => id)
        .sort()
        .join(),
    ).toBe("curl,guide,lint,mine,pip,tested,wget");
    expect(status.drafts.map(({ id }) => id)).toContain("idea");
    expect(await project.engine.show("old")).toMatchObject({ status: "retired" });
    expect(await project.engine.show("wget", "1.0.0")).toMatchObject({ statement: "Keep wget" });
    expect(await project.engine.thresholds()).toMatchObject({ R: 4 });
    expect(JSON.stringify(await project.engine.violations())).toMatch(/wget x.*café3.*café2.*café1/);
  });

  test("follows a project that is renamed before it is next opened", async () => {
    const { project } = restored(name);
    const engineAt = (cwd) => {
      const engine = createEngine({ cwd, env: project.env, now: project.now });
      onTestFinished(() => engine.close());
      return engine;
    };
    await engineAt(project.home).status();
    renameSync(project.root, `${project.root}-renamed`);
    mkdirSync(project.root);
    project.git("init");
    const renamed = engineAt(`${project.root}-renamed`);

    expect(await project.engine.status()).toMatchObject({ violations_30d: 0, overrides: [] });
    expect(await renamed.status()).toMatchObject({ violations_30d: 4, overrides: [{}, {}] });
    expect(await renamed.trust()).toMatchObject([{ constraint_id: "lint", trusted: true }]);
  });

  test("still decides: overrides, trust, a run, an approval and what the session did", async () => {
    const { project } = restored(name);
    const verdicts = async (agent) => {
      const found = [];
      for (const line of ["curl x", "wget x", "git commit -m x", "gh pr create", "make", "telnet", "svn"])
        found.push((await agent.attempt(line)).verdict);
      return found.join(" ");
    };

    expect(await verdicts(agentIn(project, { session: "stored" }))).toBe("pass pass pass pass deny deny pass");
    project.write({ README: "Changed" });
    expect(await verdicts(agentIn(project))).toBe("pass deny deny deny deny deny pass");
  });
});

test.each(NAMES.filter((name) => name !== "schema-1"))(
  "%s keeps its entries, workers and observations",
  async (name) => {
    const { project, database } = restored(name);
    const { memory, workers, learning } = project.engine;

    expect(await memory.list("global")).toMatchObject([
      { key: "style", value: "Réponds brièvement", saved_by: "person" },
    ]);
    expect(await memory.list("project")).toMatchObject([{ key: "releases" }]);
    expect(JSON.stringify(await memory.history("global", "style"))).toContain("Be long");
    await memory.restore("global", "gone");
    expect(await memory.get("global", "gone")).toMatchObject({ value: "Use tabs" });
    expect(database.prepare("SELECT rowid FROM memory_words('tuesday')").all()).toHaveLength(1);
    expect(await workers.get("reviewer")).toMatchObject({ description: "Reviews", constraints: "Never run git push." });
    expect(await learning.list()).toMatchObject({
      problems: [],
      observations: [{ pattern: "Pushed without lint", r: 2, c: 1, sources: 2 }],
    });
  },
);
