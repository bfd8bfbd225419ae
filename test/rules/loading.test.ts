import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { jsonSchemas } from "../../scripts/schemas.ts";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const forbid = (run) => ({ when: { run } });

test("a rule edit is in force on the very next call", async () => {
  const project = scratch({ git: false });
  for (let round = 10; round < 60; round++) {
    project.rule("r", forbid(`tool${round}`));
    expect(await project.violated(`tool${round}`)).toEqual(["r"]);
    if (round % 10 === 0) rmSync(project.path("output"), { recursive: true });
    expect(await project.violated(`tool${round % 10 === 0 ? round : round - 1}`)).toEqual([]);
  }
});

test("a broken rule is reported once a session, and the others and its last good version stay in force", async () => {
  const project = scratch({ rules: { pip: forbid("pip"), yarn: forbid("yarn") } });
  await project.check("ls");
  project.rule("pip", "wehn: { run: pip }");
  project.rule("new", "when: [");
  const agent = agentIn(project);

  const { notice } = await agent.attempt("ls");
  expect(notice).toContain(
    'output/constraints/active/pip.md:2: unknown key "wehn". Did you mean "when"? Its last good version stays in force.',
  );
  expect(notice).toMatch(/new\.md:2: invalid YAML.*The rule isn't enforced/);
  expect((await agent.attempt("ls")).notice).toBeUndefined();
  expect(JSON.parse(project.cli(["check", "--json", "pip; yarn"]).stdout).violations).toHaveLength(2);
  expect(project.cli(["test"])).toMatchObject({ status: 1, stdout: expect.stringContaining("pip.md:2") });
  expect(project.cli(["status"]).stdout).toContain("Problems (2)");
});

test.each([
  ["active/pip.md.txt", "doesn't end in .md"],
  ["active/pip.yaml", "doesn't end in .md"],
  ["pip.md", "Move it into active/"],
  ["actve/pip.md", "Move it into active/"],
])("a rule at %s doesn't sit dead unnoticed", async (name, message) => {
  const project = scratch({ git: false, files: { [`output/constraints/${name}`]: ruleText(forbid("pip")) } });

  expect((await project.check("pip")).problems).toEqual([expect.stringContaining(message)]);
});

test.each(["active/Any name.MD", "active/python/pip.md", "Active/pip.md", "active/readme-first.md"])(
  "a rule at %s loads",
  async (name) => {
    const files = {
      [`output/constraints/${name}`]: ruleText(forbid("pip")),
      "output/constraints/README.md": "Notes",
      "output/constraints/active/.gitkeep": "",
    };
    const { verdict, problems } = await scratch({ git: false, files }).check("pip");

    expect({ verdict, problems }).toEqual({ verdict: "deny" });
  },
);

test("a file that isn't UTF-8, and a repeated id, are named", async () => {
  const project = scratch({
    git: false,
    rules: { a: { id: "same", ...forbid("pip") }, b: { id: "same", ...forbid("yarn") } },
  });
  project.write({ "output/constraints/active/c.md": Buffer.from("\ufeff# Wide", "utf16le") });

  expect((await project.check("yarn")).problems).toEqual([
    expect.stringContaining("c.md:1: the file isn't UTF-8"),
    expect.stringContaining("the id same is also used"),
  ]);
  expect(await project.violated("pip")).toEqual(["same"]);
});

test("the config picks packs, disables rules and moves the folder", async () => {
  const config = "\ufeffDirectory: policy\r\npacks: [Git]\r\ndisable: [git-drop-stash, yarn]\r\n";
  const project = scratch({
    config,
    files: { "policy/active/pip.md": ruleText(forbid("pip")), "policy/active/yarn.md": ruleText(forbid("yarn")) },
  });

  expect(await project.violated("pip; yarn; git push -f; git stash drop; terraform destroy")).toEqual([
    "pip",
    "git-force-push",
  ]);
});

test("a mistake in the config is named, and doesn't hide the project's rules", async () => {
  const project = scratch({
    config: "directory: policy\npacks: [gti]",
    files: { "policy/active/pip.md": ruleText(forbid("pip")) },
  });

  expect(await project.check("pip")).toMatchObject({
    verdict: "deny",
    problems: [expect.stringContaining('yaml:2: packs: "gti" isn\'t known. Did you mean "git"?')],
  });
});

test("an id under `disable` that names nothing is pointed out", async () => {
  expect((await scratch({ config: "disable: git-force-psuh" }).engine.status()).problems[0].message).toContain(
    'Did you mean "git-force-push"?',
  );
});

test("personal rules hold in every project, which can't switch them off", async () => {
  const project = scratch({ config: "disable: [debugger]" });
  project.write({ "../home/.config/constraint-engine/debugger.md": ruleText({ when: { text: "debugger" } }) });

  expect(await project.violated({ kind: "write", path: "src/page.ts", content: "debugger;\n" })).toEqual(["debugger"]);
});

test("rules are found from a sub-folder, from a new worktree, and from a session outside the project", async () => {
  const project = scratch({ files: { "apps/api/a.ts": "" } });
  project.rule("npm", forbid("npm install"));
  project.git("worktree", "add", "../fresh");
  const verdictIn = (cwd, command = "npm install") =>
    project.cli(["check", "--dry-run", command], { cwd: project.path(cwd) }).status;

  expect([
    verdictIn("apps/api"),
    verdictIn("../fresh"),
    verdictIn("..", "cd project && npm i"),
    verdictIn(".."),
  ]).toEqual([1, 1, 1, 0]);
});

test("examples go through the real matching, in the world that `given` describes", () => {
  const project = scratch({
    git: false,
    rules: {
      main: {
        when: { run: "git push", branch: "main" },
        examples: {
          stop: ["git push origin main", { run: "git push", given: { branch: "main" } }],
          pass: ["git push"],
        },
      },
      text: {
        response: "log",
        when: { edit: "src/", removes: "it\\(" },
        examples: { stop: [{ edit: "src/a.ts", removes: "it(1)" }], pass: [{ create: "src/a.ts", text: "it(" }] },
      },
      tests: {
        when: { finish: true, changed: "src/" },
        require: { ran: "npm test" },
        examples: {
          stop: [{ finish: true, given: { changed: "src/a.ts" } }],
          pass: [{ finish: true }, { finish: true, given: { changed: "src/a.ts", ran: "npm test" } }],
        },
      },
      wrong: "when: { run: pip }\nexamples:\n  pass:\n    - uv add x\n    - pip list",
    },
  });

  expect(project.cli(["test"])).toMatchObject({
    status: 1,
    stdout:
      "✗ output/constraints/active/wrong.md:6: wrong should pass this, but stops it (runs `pip list`):\n    pip list\nExamples: 9 passed, 1 failed\n",
  });
  expect(project.cli(["test", "main", "tests"]).status).toBe(0);
});

test.each(jsonSchemas())("schema/%s is current, and refuses unknown keys", (name, text) => {
  expect(readFileSync(new URL(`../../schema/${name}`, import.meta.url), "utf8")).toBe(text);
  expect(JSON.parse(text)).toMatchObject({ type: "object", additionalProperties: false });
});
