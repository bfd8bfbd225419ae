import { existsSync, readdirSync, readFileSync, readlinkSync, statSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { checkOut, hashedPaths } from "./stored/checkout.mjs";

const FOLDER = new URL("stored/", import.meta.url);
const NAMES = readdirSync(FOLDER).filter((name) => name.startsWith("undo-"));

/** The project and the undo store as that version left them, a moment ago. */
function restored(name) {
  const project = scratch({ git: false });
  const text = hashedPaths(project.root).reduce(
    (json, [placeholder, hash]) => json.replaceAll(placeholder, hash),
    readFileSync(new URL(name, FOLDER), "utf8").replaceAll("@TOP@", project.top),
  );
  const { made, files } = JSON.parse(text);
  checkOut(project.root, project.env);
  project.write(files);
  // A copy expires by its file's time.
  for (const file of Object.keys(files)) utimesSync(`${project.root}/${file}`, made / 1000, made / 1000);
  project.wait(made - Date.now());
  return project;
}

test("0.3.0's undo store has a fixture, made with stored/make.mjs", () => {
  expect(NAMES).toContain("undo-0.3.0.json");
});

describe.each(NAMES)("%s", (name) => {
  test("lists its calls, newest first", async () => {
    const calls = await restored(name).engine.changes.list();
    const summaries = calls.map(({ session, action, files }) => ({
      session,
      action,
      files: Object.fromEntries(files.map(({ path, change }) => [path, change])),
    }));

    expect(summaries).toEqual([
      { session: null, action: `undo ${calls[1].id}`, files: { "draft.md": "deleted" } },
      { session: "stored", action: expect.stringMatching(/^write .*draft\.md$/), files: { "draft.md": "created" } },
      {
        session: "stored",
        action: "cargo xtask tidy",
        files: {
          ".env": "deleted",
          "notes/café.md": "deleted",
          "run.sh": "deleted",
          link: "deleted",
          README: "edited",
          "todo.txt": "edited",
          "report.txt": "created",
        },
      },
    ]);
  });

  test("gives a call's diff, from its copies and from git", async () => {
    const { changes } = restored(name).engine;
    const { files } = await changes.diff((await changes.list())[2].id);
    const diffs = Object.fromEntries(files.map(({ path, diff }) => [path, diff]));

    expect(diffs["todo.txt"]).toContain(" one\n-two\n+three");
    expect(diffs.README).toContain("-A project\n+Tidied");
    expect(diffs[".env"]).toBeUndefined();
  });

  test("undoes a call, also after newer ones were recorded", async () => {
    const project = restored(name);
    const { changes } = project.engine;
    const [undo, , tidy] = await changes.list();
    await agentIn(project).write("later.txt", "Later\n");
    await changes.undo(tidy.id);
    await changes.undo(undo.id);

    const expected = {
      ".env": "PORT=3000\n",
      "notes/café.md": "Ship on Friday.\r\nAsk about VAT.\r\n",
      "run.sh": "echo hello\n",
      README: "A project\n",
      "todo.txt": "one\ntwo\n",
      "draft.md": "A draft\n",
      "later.txt": "Later\n",
    };
    expect(Object.fromEntries(Object.keys(expected).map((file) => [file, project.read(file)]))).toEqual(expected);
    expect(statSync(`${project.root}/run.sh`).mode & 0o777).toBe(0o750);
    expect(readlinkSync(`${project.root}/link`)).toBe("todo.txt");
    expect(existsSync(`${project.root}/report.txt`)).toBe(false);
  });
});
