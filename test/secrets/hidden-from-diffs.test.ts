import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const VALUE = "made-up-4Q8zT7mK2xW9";

test.each([
  ["is in no commit", "", true],
  ["is in a committed file that .gitattributes hides from diffs", VALUE, false],
])("a commit with a value of .env that %s", async (_, committed, isStopped) => {
  const project = scratch({ files: { ".gitattributes": "*.js -diff\n", ".gitignore": ".env\n", "old.js": committed } });
  project.write({ ".env": `API_KEY=${VALUE}\n`, "new.js": `send("${VALUE}");\n` });
  project.git("add", "--all");

  expect((await project.violated("git commit -m x")).length > 0).toBe(isStopped);
});
