import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const RULE = "files-overwrite-unsaved";
const numbered = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");
const NOTES = numbered(8, (at) => `Step ${at}: worked out by hand`);
const BASE = numbered(40, (at) => `export const base${at} = ${at};`);
const ADDED = numbered(6, (at) => `export function mine${at}(input) { return "part ${at}" + input; }`);

function projectWithWork(options = {}) {
  const project = scratch({
    files: {
      ".gitignore": ".env\ndist\n",
      ".env.example": "DB_PASSWORD=\nPORT=\nMAIL_HOST=\n",
      "src/base.js": BASE,
      "src/clean.js": BASE,
      "template/notes.md": "# Notes\n",
    },
    ...options,
  });
  project.write({
    ".env": "DB_PASSWORD=madeUp\nPORT=4100\nMAIL_HOST=localhost\n",
    "notes.md": NOTES,
    "src/base.js": BASE + ADDED,
    "a.txt": "plan\n",
    "b.txt": "budget\n",
    "empty.md": "\n",
    "server.log": NOTES,
    "dist/app.js": NOTES,
  });
  return project;
}

const stopped = ({ verdict, reason }) => verdict === "ask" && reason.includes(RULE);

describe("a command", () => {
  test("is asked about if it would lose most of a person's unsaved content", async () => {
    const agent = agentIn(projectWithWork());
    const missed = [];
    for (const command of [
      "cp .env.example .env",
      "cat .env.example > .env",
      "install -m 600 .env.example .env",
      "[ -f .env ] && cp .env.example .env",
      "cat .env; cp .env.example .env",
      "mv a.txt b.txt",
      'for f in *.txt; do mv "$f" sorted; done',
      ": > notes.md",
      "> notes.md",
      "cp /dev/null notes.md",
      "echo done | tee notes.md",
      "cat > notes.md <<EOF\n# Summary\nEOF",
      'echo "made $(date)" > notes.md',
      "dd if=/dev/zero of=notes.md count=1",
      "ln -sf a.txt notes.md",
      "curl -o notes.md https://example.com/notes",
      "wget -O notes.md https://example.com/notes",
      "jq . notes.md > notes.md",
      "cat notes.md | jq . | tee notes.md",
      "git show HEAD:src/base.js > src/base.js",
      "git show HEAD:src/base.js > old.js && mv old.js src/base.js",
      "cp src/clean.js src/base.js",
      "cp template/* .",
      "cp -r template/. .",
      "rsync -a template/ ./",
      "git stash && echo done > notes.md",
      "git stash -u && cp .env.example .env",
      `python3 -c "open('notes.md', 'w').write('done')"`,
      `node -e "require('fs').writeFileSync('.env', '')"`,
    ])
      if (!stopped(await agent.attempt(command))) missed.push(command);
    expect(missed).toEqual([]);
  });

  test("passes if the content stays, is saved or can be made again", async () => {
    const agent = agentIn(projectWithWork());
    const needless = [];
    for (const command of [
      "echo DEBUG=1 >> .env",
      "echo more | tee -a notes.md",
      "cp -n .env.example .env",
      "cp --backup=numbered .env.example .env",
      "[ -f .env ] || cp .env.example .env",
      "test -e .env || cp .env.example .env",
      "[[ ! -f .env ]] && cp .env.example .env",
      "if [ ! -f .env ]; then cp .env.example .env; fi",
      "if [ -f .env ]; then echo kept; else cp .env.example .env; fi",
      "cp notes.md old.md && echo done > notes.md",
      "mv .env .env.bak && cp .env.example .env",
      "set -o noclobber; echo done > notes.md",
      "ln -s a.txt notes.md",
      "sed -i s/Step/Stage/ notes.md",
      "sort -o notes.md notes.md",
      "jq . notes.md > new.md && mv new.md notes.md",
      "jq . notes.md | sponge notes.md",
      'echo "$(jq . notes.md)" > notes.md',
      "{ echo Title; cat notes.md; } > new.md && mv new.md notes.md",
      `python3 -c "s = open('notes.md').read(); open('notes.md', 'w').write(s.upper())"`,
      "git stash && git show HEAD:src/clean.js > src/base.js",
      "git add -A && git commit -m save && echo done > notes.md",
      "echo x > src/clean.js",
      "echo x > empty.md",
      "npm start > server.log",
      "echo x > dist/app.js",
      "echo one > new.md; echo two > new.md",
      "mv a.txt c.txt && mv b.txt a.txt && mv c.txt b.txt",
    ])
      if ((await agent.attempt(command)).verdict !== "pass") needless.push(command);
    expect(needless).toEqual([]);
  });

  test("passes once a copy lies beside the file", async () => {
    const agent = agentIn(projectWithWork());
    await agent.run("cp notes.md notes.md.bak");
    expect((await agent.attempt("echo done > notes.md")).verdict).toBe("pass");
  });

  test("is asked about when it writes through a link, but not when it replaces the link", async () => {
    const project = projectWithWork();
    symlinkSync("notes.md", project.path("current"));
    const agent = agentIn(project);
    expect(stopped(await agent.attempt("echo done > current"))).toBe(true);
    expect((await agent.attempt("ln -sf a.txt current")).verdict).toBe("pass");
  });
});

describe("a write tool", () => {
  test.each([
    ["a summary in place of the notes", "notes.md", "# Summary\n", true],
    ["the same keys with other values", ".env", "DB_PASSWORD=changeme\nPORT=3000\nMAIL_HOST=\n", true],
    ["the committed part without the person's", "src/base.js", `${BASE}export const more = 1;\n`, true],
    ["one more line", "notes.md", `${NOTES}Step 8: new\n`, false],
    ["other line endings and bullets", "notes.md", NOTES.replace(/(.*)\n/g, "- $1\r\n"), false],
    ["a word changed in every line", "notes.md", NOTES.replaceAll("Step", "Stage"), false],
    ["the person's part, reformatted", "src/base.js", ADDED.replaceAll("{ ", "{\n  ").replaceAll('"', "'"), false],
    ["one value changed", ".env", "DB_PASSWORD=madeUp\nPORT=3000\nMAIL_HOST=localhost\n", false],
  ])("%s", async (_, path, text, stops) => {
    const answer = await agentIn(projectWithWork()).write(path, text);
    expect([answer.verdict, stopped(answer)]).toEqual([stops ? "ask" : "pass", stops]);
  });

  test("names the file, outside git too", async () => {
    const { reason } = await agentIn(projectWithWork({ git: false })).write("notes.md", "# Summary\n");
    expect(reason).toContain("would lose most of the unsaved content of notes.md");
  });

  test("an edit is asked about only if it cuts most of the file", async () => {
    const project = projectWithWork();
    const edit = (path, old_string) =>
      agentIn(project).call("Edit", { file_path: project.path(path), old_string, new_string: "// gone\n" });
    expect(stopped(await edit("notes.md", NOTES))).toBe(true);
    expect((await edit("src/base.js", ADDED)).verdict).toBe("pass");
  });

  test("may replace what the session wrote", async () => {
    const agent = agentIn(projectWithWork());
    await agent.write("draft.md", NOTES);
    expect((await agent.write("draft.md", "# Summary\n")).verdict).toBe("pass");
  });
});
