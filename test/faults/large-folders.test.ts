import { join } from "node:path";
import { expect, test } from "vitest";
import { listContents } from "../../src/facts/folder-contents.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  ["target", []],
  ["tmp", undefined],
  ["notes", undefined],
])("past the limit of entries, %s is taken to hold %j", async (name, entries) => {
  const { root } = scratch({ files: { [`${name}/a`]: "", [`${name}/b`]: "" } });
  expect(await listContents(join(root, name), undefined, 1)).toEqual(entries);
});
