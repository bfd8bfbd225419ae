import { expect, test } from "vitest";
import { shortAction } from "../../src/core/short-action.ts";

test.each([
  ["write /shop/src/a.ts", ["src/a.ts"], "write src/a.ts"],
  ["edit C:/my shop/a.ts", ["a.ts"], "edit a.ts"],
  ["edit /shop/lib/a.ts, delete /shop/a.ts, write /etc/a", ["a.ts"], "edit lib/a.ts, delete a.ts, write /etc/a"],
  ["write /home/ida/a.ts", ["~/a.ts"], "write /home/ida/a.ts"],
  ["write /shop/a.ts", [undefined], "write /shop/a.ts"],
  ["rm /shop/a.ts", ["a.ts"], "rm /shop/a.ts"],
  ["echo a, write /shop/a.ts", ["a.ts"], "echo a, write /shop/a.ts"],
])("%s, with the files %j, is shown as %s", (action, paths, shown) => {
  expect(
    shortAction(
      action,
      paths.map((path) => ({ path })),
    ),
  ).toBe(shown);
});
