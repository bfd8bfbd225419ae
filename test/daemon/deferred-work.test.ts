import { expect, test } from "vitest";
import { DeferredWork } from "../../src/core/deferred-work.ts";

test("a failure after a reply holds up no other work, and the next call hears of it once", async () => {
  const deferred = new DeferredWork(true);
  const done = [];
  await deferred.add(() => Promise.reject(new Error("database is locked")));
  await deferred.add(async () => done.push(1));
  expect(done).toEqual([]);
  await deferred.finish();

  await expect(deferred.add(async () => done.push(2))).rejects.toThrow("database is locked");
  await deferred.add(async () => done.push(3));
  expect(done).toEqual([1, 2, 3]);
});
