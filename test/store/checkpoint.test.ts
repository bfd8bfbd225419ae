import { readFileSync, statSync } from "node:fs";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { MAX_LOG_BYTES } from "../../src/store/checkpoint.ts";
import { Store } from "../../src/store/store.ts";
import { scratch } from "../support/scratch.ts";

const event = (id) => ({ id, time: 1, repository: "r", kind: "notice", data: { text: "x".repeat(100_000) } });

async function opened() {
  const file = scratch({ git: false }).path("history.db");
  const store = await Store.open(file);
  onTestFinished(() => store.close());
  return { file, store };
}

test("SQLite never checkpoints by itself, which it would do without the write lock", async () => {
  const { store } = await opened();

  expect(store.prepare("PRAGMA wal_autocheckpoint").all([])).toEqual([{ wal_autocheckpoint: 0 }]);
});

test("the log is emptied once no reader needs it", async () => {
  const { file, store } = await opened();
  const reader = new Database(file);
  store.append(event("first"));
  reader.exec("BEGIN; SELECT count(*) FROM events");
  store.append(event("second"));

  expect(store.emptyLog()).toBe(false);
  reader.exec("COMMIT");
  expect(store.emptyLog()).toBe(true);
  expect(readFileSync(`${file}-wal`, "latin1")).not.toContain("xxxx");
  expect(reader.prepare("SELECT id FROM events ORDER BY seq").pluck().all()).toEqual(["first", "second"]);
  reader.close();
});

test.each([
  ["single writes", (store, id) => store.append(event(id))],
  ["transactions", (store, id) => store.exclusively(() => store.append(event(id)))],
])("with %s, the log stays small and nobody can write during a checkpoint", async (_, write) => {
  const { file, store } = await opened();
  const rival = new Database(file, { timeout: 0 });
  const { exec } = Database.prototype;
  const attempts = [];
  const spy = vi.spyOn(Database.prototype, "exec").mockImplementation(function (sql) {
    try {
      if (sql.includes("wal_checkpoint")) attempts.push(exec.call(rival, "BEGIN IMMEDIATE; ROLLBACK"));
    } catch (error) {
      attempts.push(error.code);
    }
    return exec.call(this, sql);
  });
  onTestFinished(() => spy.mockRestore());
  const sizes = Array.from({ length: 130 }, (_, index) => {
    write(store, `${index}`);
    return statSync(`${file}-wal`).size;
  });

  expect(attempts).toEqual(Array(3).fill("SQLITE_BUSY"));
  expect(Math.max(...sizes)).toBeLessThan(MAX_LOG_BYTES * 1.1);
  expect(rival.prepare("SELECT count(*) FROM events").pluck().all()).toEqual([130]);
  expect(rival.prepare("PRAGMA integrity_check").pluck().all()).toEqual(["ok"]);
  rival.close();
});
