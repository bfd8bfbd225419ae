import { describe, expect, test } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { STATES } from "../../src/core/rule/constraint.ts";
import { admitAll } from "../../src/features/drafting/admit.ts";
import { ruleText } from "../support/scratch.ts";
import { bare, pastSession, ran, wrote } from "./support.ts";

/** Each commit is [message, files]. */
function withHistory(commits, files = {}) {
  const project = bare(files);
  for (const [message, contents] of commits) {
    project.write(contents);
    project.git("add", "--all");
    project.git("commit", "--allow-empty", "--message", message);
  }
  return project;
}

async function recordOf(project, front) {
  project.write({ "output/constraints/draft/rule.md": ruleText(front) });
  return (await project.engine.drafting.backtest(["rule"]))[0];
}

const COMMITS = [
  ["feat: log (#12)", { "src/a.ts": "console.log(1);\n", "CHANGELOG.md": "a\n" }],
  ["Move a line", { "src/a.ts": "const a = 1;\n  console.log(1);\n", "gen/api.ts": "a\n" }],
  ["fix: quote it", { "src/b c.ts": '// console.log(2)\nconst b = "x";\n', "docs/a.md": "console.log(3)\n" }],
];

describe("merged commits", () => {
  test.each([
    [{ when: { write: "src/", text: "console\\.log" } }, ["fix: quote it", "feat: log"]],
    [{ when: { write: "src/", text: "console\\.log" }, unless: { text: "^//" } }, ["feat: log"]],
    [{ when: { write: "*.ts", code: "console.log($$$)" } }, ["feat: log"]],
    [{ when: { create: "docs/" } }, ["fix: quote it"]],
    [{ when: { run: "git commit -m" }, unless: { text: "^(feat|fix): [a-z ]+$" } }, ["Move a line"]],
    [{ when: { run: "git commit", changed: "gen/" } }, ["Move a line"]],
    [{ when: { finish: true, changed: "src/a.ts" }, require: { changed: "CHANGELOG.md" } }, ["Move a line"]],
    [{ when: { run: "gh pr create" }, require: { changed: "CHANGELOG.md" } }, ["fix: quote it", "Move a line"]],
  ])("%j fires on %j", async (front, subjects) => {
    const { history, objection } = await recordOf(withHistory(COMMITS), front);
    expect(history.hits.map(({ subject }) => subject)).toEqual(subjects);
    expect(objection).toBe(`It fires on accepted work: ${subjects.length} of the last 3 merged commits.`);
  });

  test.each([
    [{ when: { run: "git commit" } }, { commits: 0 }],
    [{ when: { run: "git commit" }, require: { ran: "npm test" } }, { commits: 0 }],
    [{ when: { write: "src/", branch: "main" } }, { commits: 0 }],
    [{ when: { write: "gen/" } }, { fired: 1, conclusive: false }],
    [{ when: { create: "docs/" }, response: "ask" }, { fired: 1 }],
  ])("don't speak against %j", async (front, history) => {
    expect(await recordOf(withHistory(COMMITS), front)).toMatchObject({ history, objection: undefined });
  });

  test("count against a rule's text, even if the rule also bans a path", async () => {
    const when = [{ write: "gen/" }, { write: "docs/", text: "console" }];
    expect(await recordOf(withHistory(COMMITS), { when })).toMatchObject({
      history: { fired: 2, certain: 1, conclusive: false },
      objection: "It fires on accepted work: 1 of the last 3 merged commits.",
    });
  });

  test("show text that .gitattributes hides from diffs, even in a file that is gone", async () => {
    const project = withHistory(
      [
        ["Add", { "src/a.js": "debugger\n" }],
        ["Add an image", { "src/a.dat": "\0debugger\n" }],
        ["Add another", { "src/gone.js": "one\n" }],
        ["Edit", { "src/gone.js": "one\ndebugger\n" }],
      ],
      { ".gitattributes": "*.js -diff\n*.dat binary\n" },
    );
    project.git("rm", "src/gone.js");
    project.commit();
    const { history } = await recordOf(project, { when: { write: "src/", text: "debugger" } });
    expect(history.hits.map(({ subject }) => subject)).toEqual(["Edit", "Add"]);
  });

  test("don't hold a message that git wrote against a rule", async () => {
    const project = withHistory([COMMITS[0], ['Revert "feat: log"', { "src/a.ts": "" }]]);
    const front = { when: { run: "git commit -m" }, unless: { text: "^feat: " } };
    expect((await recordOf(project, front)).history).toMatchObject({ commits: 2, fired: 0 });
  });

  test("are those of the main branch, without the work on another", async () => {
    const project = withHistory(COMMITS);
    project.git("branch", "main", "HEAD~2");
    expect((await recordOf(project, { when: { create: "docs/" } })).history).toMatchObject({ commits: 1, fired: 0 });
  });

  test("an empty or shallow history is said", async () => {
    expect(bare().cli(["add", "Never run `make wipe`"]).stdout).toContain("There is no git history to try it on");
    const { root, top, env, git } = withHistory(COMMITS);
    git("clone", "--depth=1", `file://${root}`, `${top}/clone`);
    const engine = createEngine({ cwd: `${top}/clone`, env });
    const { drafts } = await engine.drafting.add("No `console.log` in `src/`");
    engine.close();
    expect(drafts).toMatchObject([
      { response: "deny", backtest: { history: { fired: 0, caveat: expect.stringContaining("shallow clone") } } },
    ]);
  });

  test("backtest prints their hits", async () => {
    const project = withHistory(COMMITS);
    await recordOf(project, { when: { create: "docs/" } });
    expect(project.cli(["backtest", "rule"]).stdout).toMatch(/fired on 1 of the last 3\n {2}\w{7} .*docs\/a.md/);
  });
});

describe("prescribed commands", () => {
  const FILES = {
    "AGENTS.md": [
      "Start it with `uv run python app.py`.",
      "Never run `make wipe`.",
      "```sh\n$ docker compose up  # the database\n# Wrong:\npip install x\n```",
    ].join("\n\n"),
    "package.json": JSON.stringify({ scripts: { test: "vitest" } }),
    ".github/workflows/ci.yml": "on: pull_request\njobs: {a: {steps: [{run: cargo fmt}, {run: gem install x}]}}",
    ".github/workflows/ship.yml": "on: release\njobs: {a: {steps: [{run: terraform plan}]}}",
  };

  test.each([
    [{ when: { run: "python" } }, ["uv run python app.py"]],
    [{ when: { run: "python" }, unless: { run: "uv run" } }, []],
    [{ when: { run: "docker" }, source: "AGENTS.md:1: A small server (no docker)" }, ["docker compose up"]],
    [{ when: { run: ["npm", "cargo"] } }, ["npm test", "cargo fmt"]],
    [{ when: { run: "npm test" }, source: "AGENTS.md:1: Never run `npm test`" }, []],
    [{ when: { run: ["make wipe", "pip", "gem", "terraform"] } }, []],
  ])("%j stops %j", async (front, commands) => {
    const { prescribed } = await recordOf(bare(FILES), front);
    expect(prescribed.hits.map(({ command }) => command)).toEqual(commands);
  });
});

test("a rule may ask about a step that the instructions describe", async () => {
  const project = bare({ "AGENTS.md": "To ship, run `make release`." });
  const objectionWith = async (response) => (await recordOf(project, { when: { run: "make" }, response })).objection;
  expect([await objectionWith("ask"), await objectionWith("deny")]).toEqual([
    undefined,
    expect.stringContaining("AGENTS.md:1"),
  ]);
});

describe("a draft that fires on accepted work", () => {
  const LINE = "No `console.log` in `src/`";

  test("only warns, and says why", async () => {
    const project = withHistory(COMMITS, { "CLAUDE.md": `- ${LINE}\n- Never run \`make wipe\`\n` });
    expect(project.cli(["import"]).stdout).toMatch(/of the last 3 merged commits. So it only warns./);
    await project.activateAll();
    const write = { kind: "write", path: "src/new.ts", content: "console.log(1)" };
    expect([(await project.check(write)).verdict, (await project.check("make wipe")).verdict]).toEqual([
      "warn",
      "deny",
    ]);
  });

  test("no longer says in its title that it asks", async () => {
    const project = bare({ "package.json": JSON.stringify({ scripts: { test: "vitest" } }) });
    const examples = { stop: [{ run: "npm ci" }], pass: [{ run: "ls" }] };
    const proposal = {
      statement: "Ask before installing",
      advice: "",
      response: "ask",
      when: [{ run: ["npm"] }],
      examples,
    };
    const [{ draft }] = await admitAll(await project.engine.drafting.open(STATES), [{ proposal }]);
    expect(draft).toMatchObject({
      id: "warn-before-installing",
      statement: "Warn before installing",
      response: "warn",
    });
  });

  test("keeps a response that the person chose", async () => {
    const { drafts } = await withHistory(COMMITS).engine.drafting.add(LINE, { response: "deny" });
    expect(drafts).toMatchObject([{ response: "deny", backtest: { objection: expect.any(String) } }]);
  });

  test("goes back to an author with its hits", () => {
    const project = withHistory(COMMITS);
    const examples = { stop: [{ write: "docs/b.md" }], pass: ["ls"] };
    const input = ruleText({ when: { create: "docs/" }, examples });
    const refused = project.cli(["add", "--from", "-"], { input });
    expect([refused.status, project.drafts()]).toEqual([1, []]);
    expect(refused.stdout).toMatch(/commit \w+: .*docs\/a.md/);
    expect(project.cli(["add", "--from", "-", "--despite-hits"], { input }).stdout).toContain("Response: deny");
  });

  test("is one that would have refused most finishes", async () => {
    const project = bare();
    const turns = Array.from({ length: 12 }, (_, at) => [`turn ${at}`, wrote(project, "a.ts"), ran("ls")]);
    pastSession(project, "a", turns.flat());
    expect((await recordOf(project, { when: { finish: true }, require: { ran: "make all" } })).objection).toContain(
      "12 of the 12 actions",
    );
  });
});

describe("overlapping drafts", () => {
  test("become one, in either order, and stay one", async () => {
    const lines = ["- Never run `make wipe all`", "- Never run `make wipe`", "- Never run `make wipe db`"];
    for (const order of [lines, lines.toReversed()]) {
      const project = bare({ "CLAUDE.md": order.join("\n") });
      for (const _ of [1, 2]) await project.engine.drafting.import();
      expect(project.drafts()).toHaveLength(1);
      await project.activateAll();
      expect((await project.check("make wipe")).verdict).toBe("deny");
    }
  });

  test("stay apart if the wider one only asks", async () => {
    const project = bare({ "CLAUDE.md": "- Ask before running `make wipe`\n- Never run `make wipe all`" });
    await project.engine.drafting.import();
    expect(project.drafts()).toHaveLength(2);
  });
});
