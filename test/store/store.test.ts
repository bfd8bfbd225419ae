import Database from "libsql";
import { expect, test } from "vitest";
import { MIGRATIONS, migrate } from "../../src/store/migrations/index.ts";
import { Store } from "../../src/store/store.ts";
import { scratch } from "../support/scratch.ts";

const DAY = 86_400_000;
const event = (id, fields = {}) => ({ id, time: 1000, repository: "r", kind: "notice", data: { text: id }, ...fields });
const newFile = () => scratch({ git: false }).path("history.db");

test("events come back whole, newest first, and an id is stored once", async () => {
  const store = await Store.open(newFile());
  const odd = event("a", { session: "s'; --", data: { text: 'nul \0, émoji 🎉, "quotes"' } });

  expect([odd, event("b"), event("c", { repository: "other" }), odd].map((each) => store.append(each))).toEqual([
    true,
    true,
    true,
    false,
  ]);
  expect(store.events({ repository: "r", kind: "notice" })).toMatchObject([event("b"), odd]);
  expect(store.events({ repository: "r", kind: "notice", session: odd.session })).toMatchObject([odd]);
  store.close();
});

test("old events are dropped, but audit entries are kept", async () => {
  const store = await Store.open(newFile());
  const kinds = ["notice", "violation", "override", "overridden", "approval", "change"];
  for (const kind of kinds) store.append(event(kind, { kind }));
  store.prune(1000 * DAY);

  expect(kinds.filter((kind) => store.events({ repository: "r", kind }).length > 0)).toEqual(kinds.slice(2));
  store.close();
});

test("a migration keeps what is stored, or fails as a whole; a newer database is left alone", async () => {
  const file = newFile();
  const store = await Store.open(file);
  store.append(event("kept"));
  store.close();
  const database = new Database(file);
  const addColumn = "ALTER TABLE events ADD COLUMN note TEXT";

  expect(() => migrate(database, [...MIGRATIONS, addColumn, "NOT SQL"])).toThrow();
  migrate(database, [...MIGRATIONS, addColumn]);
  expect(database.prepare("SELECT id, note FROM events").all()).toEqual([{ id: "kept", note: null }]);
  database.close();
  await expect(Store.open(file)).rejects.toThrow("newer version");
});

test("processes that make the store together lose no event", async () => {
  const project = scratch({ rules: { pip: { when: { run: "pip" } } } });
  const results = await Promise.all(Array.from({ length: 8 }, (_, index) => project.spawn(["check", `pip ${index}`])));

  expect(results.map(({ stderr }) => stderr).join("")).toBe("");
  expect(await project.engine.violations()).toHaveLength(8);
  expect(project.read("output/hooks/blocked.log").trim().split("\n")).toHaveLength(8);
});

test("a damaged database is kept aside, the person is told, and recording goes on", async () => {
  const project = scratch({ rules: { pip: { when: { run: "pip" } } } });
  project.write({ "../home/.local/state/constraint-engine/history.db": "not a database ".repeat(500) });
  const { verdict, problems } = await project.check("pip", { record: true });

  expect(verdict).toBe("deny");
  expect(project.read(/moved to (\S+)\. A new one/.exec(problems[0])[1])).toContain("not a database");
  expect(await project.engine.violations()).toHaveLength(1);
});
