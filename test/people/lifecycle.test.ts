import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scoreOf } from "../../src/features/insights/rule-value.ts";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const DAY = 86_400_000;
const PIP = "pip install x";
const at = (folder) => `output/constraints/${folder}/pip.md`;
const TEXT = `---\n# Asked for by the platform team.\nwhen: { run: 'pip' }   # not uv\n---\n# Use uv\n\nIt is *faster*.\n\n## Notes\n\nMore prose.\n`;
const folders = (project) => ["draft", "active", "retired"].filter((folder) => project.has(at(folder)));

describe("lifecycle", () => {
  test("a draft does nothing, an active rule stops, a retiring one warns, and a retired one does nothing", async () => {
    const project = scratch({ files: { [at("draft")]: TEXT } });
    const seen = [[folders(project), (await project.check(PIP)).verdict]];
    for (const state of ["active", "retiring", "retired", "draft"]) {
      expect(project.cli(["lifecycle", "pip", state]).status).toBe(0);
      seen.push([folders(project), (await project.check(PIP)).verdict]);
    }

    expect(seen).toEqual([
      [["draft"], "pass"],
      [["active"], "deny"],
      [["active"], "warn"],
      [["retired"], "pass"],
      [["draft"], "pass"],
    ]);
  });

  test.each([
    ["as typed", TEXT],
    ["with CRLF and a BOM", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
    ["under a title", `# Use uv\n\n${TEXT.replace("# Use uv\n\n", "")}`],
  ])("only our keys change in a file %s", async (_, text) => {
    const project = scratch({ files: { [at("draft")]: text } });
    await project.engine.lifecycle("pip", "active");
    await project.engine.version("pip");
    await project.engine.lifecycle("pip", "retiring");

    const ours = /^(status: retiring|reviewed: \d{4}-\d\d-\d\d|version: 1\.1\.0)\r?\n/gm;
    expect(project.read(at("active")).match(ours)).toHaveLength(3);
    expect(project.read(at("active")).replace(ours, "")).toBe(text);
  });

  test("a rule with only a heading gains front matter", async () => {
    const project = scratch({ files: { [at("active")]: "# Use uv\n" } });
    await project.engine.lifecycle("pip", "retiring");

    expect(project.read(at("active"))).toBe("---\nstatus: retiring\n---\n# Use uv\n");
  });

  test.each([
    ["draft", "retiring"],
    ["retired", "active"],
  ])("%s can't become %s", (from, to) => {
    const project = scratch({ files: { [at(from)]: TEXT } });

    expect(project.cli(["lifecycle", "pip", to])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`Cannot transition from ${from} to ${to}`),
    });
    expect(project.read(at(from))).toBe(TEXT);
  });

  test("a rule whose examples fail isn't activated", () => {
    const project = scratch({
      files: { [at("draft")]: ruleText({ when: { run: "pip" }, examples: { stop: ["uv add x"] } }) },
    });

    expect(project.cli(["lifecycle", "pip", "active", "--yes"])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("should stop this"),
    });
    expect(folders(project)).toEqual(["draft"]);
  });

  test("a move never overwrites another rule", async () => {
    const project = scratch({ files: { [at("active")]: TEXT, [at("retired")]: "---\nid: old\n---\n# Old\n" } });

    await expect(project.engine.lifecycle("pip", "retired")).rejects.toThrow("already exists");
    expect(folders(project)).toEqual(["active", "retired"]);
  });

  test.each(["renameSync", "writeFileSync"].flatMap((call) => [1, 2].map((nth) => [call, nth])))(
    "a crash at %s number %i leaves the rule whole, in one folder",
    (call, nth) => {
      const project = scratch({ files: { [at("active")]: TEXT } });
      const crash = `const fs = require("fs"), real = fs.${call}; let seen = 0;
      fs.${call} = (...args) => { if (String(args[0]).includes("pip.md") && ++seen === ${nth}) process.kill(process.pid, "SIGKILL"); return real(...args); };`;
      project.write({ "../crash.cjs": crash });
      project.cli(["lifecycle", "pip", "retired"], {
        env: { ...project.env, NODE_OPTIONS: `--require ${project.top}/crash.cjs` },
      });

      expect(folders(project)).toHaveLength(1);
      expect(project.cli(["test"]).status).toBe(0);
      expect(project.cli(["lifecycle", "pip", "retired"]).status).toBe(0);
      expect(project.read(at("retired"))).toContain("More prose.");
    },
  );

  test("processes that change one rule at the same moment lose nothing", async () => {
    const project = scratch({ files: { [at("active")]: TEXT } });
    const commands = [
      ["version", "pip"],
      ["version", "pip"],
      ["lifecycle", "pip", "retiring"],
      ["version", "pip"],
    ];
    const results = await Promise.all(commands.map((args) => project.spawn(args)));

    expect(results.map(({ status, stderr }) => [status, stderr])).toEqual(commands.map(() => [0, ""]));
    expect(await project.engine.show("pip")).toMatchObject({
      status: "retiring",
      version: "1.3.0",
      versions: ["1.0.0", "1.1.0", "1.2.0", "1.3.0"],
    });
  });
});

describe("versions", () => {
  test.each([
    [undefined, "2.4.0"],
    ["major", "3.0.0"],
    ["patch", "2.3.1"],
  ])("a %s bump of 2.3 gives %s", async (bump, to) => {
    const project = scratch({ rules: { pip: "version: 2.3" } });

    expect(await project.engine.version("pip", { bump })).toMatchObject({ from: "2.3.0", to });
  });

  test("an earlier one can be read and restored, and the text that it replaces is kept", async () => {
    const project = scratch({ files: { [at("active")]: TEXT } });
    const edit = (from, to) => project.write({ [at("active")]: project.read(at("active")).replace(from, to) });
    edit("Use uv", "Use poetry");
    await project.engine.version("pip");
    edit("Use poetry", "Use pdm");
    expect(project.cli(["show", "pip", "--version", "1.0.0"]).stdout).toMatch(/^pip: Use uv\n/);
    expect(project.cli(["version", "pip", "--restore", "1.0.0"]).stdout).toContain("1.1.0 → 1.3.0");

    const statements = await Promise.all(
      ["1.0.0", "1.1.0", "1.2.0", "1.3.0", undefined].map(
        async (version) => (await project.engine.show("pip", version)).statement,
      ),
    );
    expect(statements).toEqual(["Use uv", "Use poetry", "Use pdm", "Use uv", "Use uv"]);
    expect(project.cli(["show", "pip", "--version", "9"]).stderr).toContain(
      "Its versions are: 1.0.0, 1.1.0, 1.2.0, 1.3.0",
    );
    expect((await project.engine.status()).problems).toEqual([]);
  });
});

describe("threshold", () => {
  test.each([
    [undefined, "thresholds:\n  R: 5\n"],
    ["# Ours\npacks: [git] # few", "# Ours\npacks: [git] # few\nthresholds:\n  R: 5\n"],
    ["thresholds:\r\n    C: 2 # two\r\npacks: []\r\n", "thresholds:\r\n    C: 2 # two\r\n    R: 5\r\npacks: []\r\n"],
    ["thresholds: { r: 3 }\n", "thresholds: { r: 5 }\n"],
    ["thresholds: { C: 2 }\n", "thresholds: { R: 5, C: 2 }\n"],
    ["thresholds:\n  # R: 3\npacks: []\n", "thresholds:\n  R: 5\n  # R: 3\npacks: []\n"],
  ])("is written into the config %j", (config, expected) => {
    const project = scratch({ config });

    expect(JSON.parse(project.cli(["threshold", "--R", "5", "--json"]).stdout)).toEqual({
      R: 5,
      C: 2,
      false_positive_max: 0.2,
    });
    expect(project.read(".claude/constraint-engine.yaml").trimEnd()).toBe(expected.trimEnd());
    expect(project.cli(["threshold"]).stdout).toContain("R (recurrences): 5");
    expect(project.cli(["threshold", "--reset"]).stdout).toContain("R (recurrences): 3");
  });

  test("comes from .openclaw before .claude", async () => {
    const project = scratch({
      config: "thresholds: { R: 7, C: 7 }",
      files: { ".openclaw/constraint-engine.yaml": "thresholds: { R: 4 }" },
    });

    expect(await project.engine.thresholds()).toMatchObject({ R: 4, C: 2 });
    expect(project.cli(["threshold", "--C", "0"]).status).toBe(2);
  });
});

describe("upkeep", () => {
  test("a review reminder reaches the person at 80 days, and the rule never expires", async () => {
    const project = scratch({ files: { [at("draft")]: TEXT } });
    await project.engine.lifecycle("pip", "active");
    project.wait(79 * DAY);
    expect((await agentIn(project).start()).notice).toBeUndefined();
    project.wait(DAY);
    expect((await agentIn(project).start()).notice).toContain("pip is due for review in 10 days");
    project.wait(100 * DAY);
    expect(await project.engine.status()).toMatchObject({
      reviews: [{ due_in_days: -90 }],
      suggestions: [{ recommendation: "consider retiring: idle for 180 days" }],
    });
    expect(await project.violated(PIP)).toEqual(["pip"]);
    await project.engine.lifecycle("pip", "active", { reviewed: true });

    expect((await project.engine.status()).reviews).toEqual([]);
  });

  test("a session hears of three reviews at most, and of how many more there are", async () => {
    const project = scratch({
      rules: Object.fromEntries([1, 2, 3, 4, 5].map((day) => [`r${day}`, { reviewed: `2020-01-0${day}` }])),
    });
    expect((await agentIn(project).start()).notice.match(/\br\d is due|\d more to review/g)).toEqual([
      "r1 is due",
      "r2 is due",
      "r3 is due",
      "2 more to review",
    ]);
  });

  test("value scores go in a git-ignored metadata.json, and a mostly overridden rule is pointed out", async () => {
    const project = scratch({ files: { [at("active")]: TEXT } });
    project.write({ "output/constraints/metadata.json": '{"calibrated": true}' });
    await project.check(PIP, { record: true });
    await project.engine.override("pip", "why", "1h");
    for (const _ of [1, 2, 3]) await project.check(PIP, { record: true });

    expect(project.cli(["status"]).stdout).toContain("pip: consider retiring: mostly overridden (3 of 3 times)");
    expect(JSON.parse(project.read("output/constraints/metadata.json"))).toMatchObject({
      calibrated: true,
      constraints: { pip: { quality: "low", components: { prevention_rate: 0, false_positive_rate: 1 } } },
    });
    expect(project.git("check-ignore", "output/constraints/metadata.json")).not.toBe("");
    expect(readdirSync(project.path("output/constraints/active"))).toEqual(["pip.md"]);
  });

  test("the score follows the skill's formula", () => {
    expect(scoreOf({ prevention_rate: 0.94, false_positive_rate: 0.04, usage: 0.82, severity: 0.7 })).toMatchObject({
      value_score: 0.898,
      quality: "high",
    });
  });
});
