import { expect, test } from "vitest";
import { matchesGlobs } from "../../src/core/match/glob.ts";

const matches = (glob, path, ignoresCase = false) =>
  matchesGlobs([glob], `/p/${path}`, { root: "/p", home: "/h", ignoresCase });

test.each([
  ["[!a]*.ts", "b.ts", "a.ts"],
  ["{1..12}.sql", "7.sql", "13.sql"],
  ["{1..12}.sql", "12.sql", "112.sql"],
  ["db/{0001..0042}_*.sql", "db/0039_users.sql", "db/0043_posts.sql"],
  ["{01..12}.sql", "05.sql", "5.sql"],
  ["{20240101000000..20260101000000}_*", "20251231235959_a.rb", "20260101000001_a.rb"],
  ["{a..c}.ts", "b.ts", "d.ts"],
  ["[ab].ts", "b.ts", "c.ts"],
  ["app/[...slug]/", "app/[...slug]/page.tsx", "app/blog/page.tsx"],
  ["app/[[...slug]]/*.tsx", "app/[[...slug]]/page.tsx", "app/[id]/page.tsx"],
  ["app/(shop)/[user-id]/", "app/(shop)/[user-id]/page.tsx", "app/shop/[user-id]/page.tsx"],
])("%s matches %s, and not %s", (glob, yes, no) => {
  expect([matches(glob, yes), matches(glob, no)]).toEqual([true, false]);
});

test.each(["db/{v1..v9}*", "db/{..}*", "db/{1..z9}*"])("%s, which is no range, doesn't match every file", (glob) => {
  expect(matches(glob, "db/schema.sql")).toBe(false);
});

test("a file system that ignores letter case takes either spelling of an accent", () => {
  expect([true, false].map((ignores) => matches("caf\u00e9/", "cafe\u0301/a", ignores))).toEqual([true, false]);
});

test("two leading slashes make a glob only absolute", () => {
  const bases = { root: "/p", home: "/h" };
  const matched = (glob) => ["/data/a", "/p/data/a"].filter((path) => matchesGlobs([glob], path, bases));
  expect([matched("/data"), matched("//data")]).toEqual([["/data/a", "/p/data/a"], ["/data/a"]]);
});
