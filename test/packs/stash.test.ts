import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

test("dropping a stash passes only while its content is in the working tree", async () => {
  const project = scratch({ files: { "a.txt": "one\n" } });
  project.write({ "a.txt": "older\n" });
  project.git("stash");
  project.write({ "a.txt": "two\n", "new.txt": "new\n" });
  project.git("stash", "--include-untracked");
  expect(await project.violated("git stash drop")).toEqual(["git-drop-stash"]);

  project.git("stash", "apply");
  expect(await project.violated("git stash drop")).toEqual([]);
  expect(await project.violated("git stash drop -q 'stash@{0}'")).toEqual([]);
  for (const command of [
    "git stash drop 1",
    "git stash drop && git stash drop",
    "git stash clear",
    "git stash drop $N",
  ])
    expect(await project.violated(command), command).toEqual(["git-drop-stash"]);

  project.write({ "new.txt": "other\n" });
  expect(await project.violated("git stash drop")).toEqual(["git-drop-stash"]);
});
