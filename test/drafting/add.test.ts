import { describe, expect, test } from "vitest";
import { mockApi } from "../judge/support/api.ts";
import { ruleText } from "../support/scratch.ts";
import { bare, onTerminal, PACKAGE, pastSession, ran } from "./support.ts";

const GOOD = { when: { run: "make wipe" }, examples: { stop: ["make wipe"], pass: ["make"] } };
const FAILING = { ...GOOD, examples: { stop: ["make clean"], pass: ["make"] } };
const BROAD = { when: { run: "*" }, examples: { stop: ["make wipe"], pass: [{ read: "a" }] } };

describe("add", () => {
  test("writes one tested draft, however often it is asked", () => {
    const project = bare();
    const { status, stdout } = project.cli(["add", "Never push to main", "--severity", "critical"]);
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(
        /ID: create-pr-main-changes\nText: "Always create PR for main changes"\nSeverity: CRITICAL/,
      ),
    ]);
    expect(project.cli(["add", "Don't", "push", "to", "main"]).stdout).toContain("[RULE EXISTS]");
    expect(project.drafts()).toHaveLength(1);
    expect(project.cli(["test"])).toMatchObject({ status: 0, stdout: "Examples: 2 passed, 0 failed\n" });
  });

  test("drafts nothing when it is unsure, unless it is told to keep the words", async () => {
    const project = bare();
    expect(project.cli(["add", "Keep functions small"])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("[NOT DRAFTED]"),
    });
    expect(project.cli(["add"]).status).toBe(2);
    expect(project.drafts()).toEqual([]);
    for (const tier of ["judge", "guidance"]) project.cli(["add", "Keep functions small", "--as", tier]);
    const { constraints } = await project.engine.list();
    expect(
      constraints
        .filter(({ status }) => status === "draft")
        .map(({ tier }) => tier)
        .sort(),
    ).toEqual(["agent", "unverified"]);
  });

  test("takes someone else's rule as it was written", () => {
    const project = bare();
    const text = ruleText({ ...GOOD, status: "active" }).replace("---\n", "---\n# why\n");
    expect(project.cli(["add", "--from", "-"], { input: text }).status).toBe(0);
    expect(project.drafts().map((name) => project.read(`output/constraints/draft/${name}`))).toEqual([text]);
    expect(project.cli(["check", "make wipe"]).status).toBe(0);
  });

  test.each([
    [FAILING, /rule.md:3: It should stop this, but passes it: make clean/],
    [BROAD, /too broad/],
    [{ ...GOOD, unless: { run: "make" } }, /passes it \(unless {run: make} excuses it\)/],
    [{ when: { run: "make", did: { read: "a" } } }, /"did" belongs under "require"/],
    [{ when: GOOD.when }, /needs at least one action under "examples: stop:"/],
    [{ wehn: GOOD.when }, /rule.md:2: .*"when"/],
    [{ ...GOOD, id: "guard-rules" }, /the id guard-rules is taken/],
  ])("refuses %j", (front, message) => {
    const project = bare({ "rule.md": ruleText(front) });
    const { status, stdout, stderr } = project.cli(["add", "--from", "rule.md"]);
    expect(stdout + stderr).toMatch(message);
    expect([status > 0, project.drafts()]).toEqual([true, []]);
  });
});

describe("the model as proposer", () => {
  async function withModel(...replies) {
    const project = bare({
      "CLAUDE.md": "- Never push to main\n- Never wipe the data, with token=abc123secret\n- This is a shop.\n",
    });
    const api = await mockApi((_, say) => say(replies[Math.min(api.requests.length, replies.length) - 1]));
    const model = { provider: "openai-compatible", name: "mock", base_url: api.url };
    project.write({ [`${project.home}/.config/constraint-engine/config.yaml`]: JSON.stringify({ model }) });
    return { project, sent: () => api.requests.map(({ body }) => JSON.parse(body.messages.at(-1).content)) };
  }
  const rule = (front) => JSON.stringify({ rule: ruleText(front, "Always keep the data") });

  test("gets its failures back, and its mended rule is drafted", async () => {
    const { project, sent } = await withModel(rule(FAILING), rule(GOOD));
    expect(await project.engine.drafting.add("Never wipe", { model: true })).toMatchObject({
      drafts: [{ statement: "Always keep the data" }],
    });
    expect(sent().map(({ failures }) => failures)).toEqual([
      undefined,
      [expect.stringContaining("should stop this, but passes it: make clean")],
    ]);
  });

  test.each([
    ["over-broad", rule(BROAD), /too broad/],
    ["invalid", rule({ when: { rnu: "x" } }), /"run"/],
    ["running code", rule({ ...GOOD, require: { passes: "sh evil.sh" } }), /may require only/],
  ])("an answer that stays %s becomes a message after two more tries", async (_, reply, why) => {
    const { project, sent } = await withModel(reply);
    expect(await project.engine.drafting.add("Never wipe", { model: true })).toMatchObject({
      drafts: [],
      why: expect.stringMatching(why),
    });
    expect([sent().length, project.drafts()]).toEqual([3, []]);
  });

  test("an answer in no known form is an error", async () => {
    const { project } = await withModel("Sure!");
    await expect(project.engine.drafting.add("Never wipe", { model: true })).rejects.toThrow(
      /No rule was proposed: the model/,
    );
  });
});

describe.skipIf(process.platform !== "linux")("on a terminal (needs Linux's script command)", () => {
  test("add asks for the command that the project doesn't define", async () => {
    const project = bare();
    const { status } = await onTerminal(
      project,
      ["add", "Don't commit without tests"],
      [["Which command", "./run-tests.sh\r"]],
    );
    expect(status).toBe(0);
    expect(project.read(`output/constraints/draft/${project.drafts()[0]}`)).toContain("./run-tests.sh");
  });

  test("init shows what each instruction would have stopped, and activates only what is picked", async () => {
    const project = bare({
      "CLAUDE.md": "- Never run `make wipe`\n- Run the tests before committing\n",
      "package.json": PACKAGE,
    });
    pastSession(project, "a", [ran("make wipe ALL=1")]);
    project.write({ [`${project.home}/.config/constraint-engine/config.yaml`]: "model: { provider: none }" });
    const { screen } = await onTerminal(project, ["init", "--host", "claude"], [["Which should be enforced?", " \r"]]);
    expect(screen).toContain("Drafting offline, which finds fewer rules: models are turned off");
    expect(screen).toMatch(/would have fired on 1 action, in 1 past session\s+\S\s+make wipe ALL=1/);
    expect([(await project.check("make wipe")).verdict, (await project.check("git commit")).verdict]).toEqual([
      "deny",
      "pass",
    ]);
  });

  test("init --yes drafts and activates nothing", async () => {
    const project = bare({ "CLAUDE.md": "Never run `make wipe`" });
    expect((await onTerminal(project, ["init", "--host", "claude", "--yes"], [])).status).toBe(0);
    expect(project.drafts()).toEqual([]);
  });
});
