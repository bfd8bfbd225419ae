import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { mockApi } from "../judge/support/api.ts";
import { ruleText } from "../support/scratch.ts";
import { bare, onTerminal } from "./support.ts";

const INSTRUCTIONS = "# Shop\n\n- Never push to main\n- Keep the data, with token=abc123secret\n- Be kind\n";
const GOOD = { when: { run: "make wipe" }, examples: { stop: ["make wipe"], pass: ["make"] } };
const FAILING = { ...GOOD, examples: { stop: ["make clean"], pass: ["make"] } };
const onText = (write) => ({
  when: { write, text: "print" },
  examples: { stop: [{ write: "src/a.py", text: "print" }], pass: ["ls"] },
});
const written = (front, more = {}) => ({ file: "CLAUDE.md", line: 4, rule: ruleText(front, "Keep the data"), ...more });
const drafts = (...rules) => ({ rules });

/** The model gives each reply in turn, and then repeats the last. An undefined one never comes. */
async function withAgent(replies, files = {}) {
  const project = bare({ "CLAUDE.md": INSTRUCTIONS, ...files });
  const api = await mockApi((_, say) => {
    const reply = replies[Math.min(api.requests.length, replies.length) - 1];
    if (reply !== undefined) say(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  const model = { provider: "openai-compatible", name: "mock", base_url: api.url };
  project.write({ [`${project.home}/.config/constraint-engine/config.yaml`]: JSON.stringify({ model }) });
  return {
    project,
    sent: () => api.requests.map(({ body }) => JSON.parse(body.messages.at(-1).content)),
    run: () => project.engine.drafting.import([], { model: true }),
  };
}

describe("the agent as drafter", () => {
  test("gets the whole file without secrets, and its rules replace the built-in proposer's", async () => {
    const left = [{ file: "CLAUDE.md", line: 5, kind: "judge", why: "a matter of tone" }];
    const { project, sent, run } = await withAgent([{ rules: [written({ ...GOOD, status: "active" })], left }]);
    expect((await run()).lines).toMatchObject([
      { line: 3, status: "guidance" },
      { line: 4, status: "drafted", drafts: [{ state: "draft" }] },
      { line: 5, status: "judge", why: "a matter of tone" },
    ]);
    expect(sent()[0].instruction_files[0].lines).toContain(
      "3| - Never push to main\n4| - Keep the data, with token=[redacted]",
    );
    expect((await run()).stale).toEqual([]);
    expect([sent()[1].existing_rules, project.drafts().length]).toEqual([["Keep the data"], 1]);
  });

  test("isn't asked without a terminal, unless --model is given", async () => {
    const { project, sent } = await withAgent([drafts()]);
    await project.spawn(["import"]);
    expect(sent()).toEqual([]);
    await project.spawn(["import", "--model"]);
    expect(sent()).toHaveLength(1);
  });

  test("can read and search tracked files, and nothing else", async () => {
    const read = ["src/a.py", "./src/", ".env", "untracked.txt", "../home/diary", "link", "-h"];
    const { project, sent, run } = await withAgent([{ read, search: ["private|total", "("] }, drafts()], {
      "src/a.py": "total = 1\n",
      ".env": "A=private\n",
    });
    symlinkSync("../home/diary", project.path("link"));
    project.commit();
    project.write({ "untracked.txt": "private", "../home/diary": "private" });
    await run();
    const results = sent()[1].looked_at.map(({ result }) => result);
    expect([results[0], results[1], results[7]]).toEqual(["total = 1\n", "src/a.py", "src/a.py:1: total = 1"]);
    expect(results.join()).not.toContain("private");
  });

  test("gets back only the rules that fail", async () => {
    const other = written({ when: { run: "halt" }, examples: { stop: ["halt"], pass: ["ls"] } }, { line: 3 });
    const { project, sent, run } = await withAgent([drafts(other, written(FAILING)), drafts(written(GOOD))]);
    await run();
    expect(sent()[1].to_mend).toMatchObject([{ line: 4, failures: [expect.stringContaining("make clean")] }]);
    expect(project.drafts()).toHaveLength(2);
  });

  test.each([
    ["narrows it", written(onText("src/")), "deny"],
    ["finds that the hits break the instruction", written(onText("*.py"), { hits_are_breaches: true }), "deny"],
    ["leaves it", written(onText("*.py")), "warn"],
  ])("gets back a rule with hits, and %s", async (_, reply, response) => {
    const first = written(onText("*.py"), { hits_are_breaches: true });
    const { project, sent, run } = await withAgent([drafts(first), drafts(reply)]);
    project.write({ "tools/a.py": "print(1)\n" });
    project.commit();
    expect((await run()).lines[1].drafts).toMatchObject([{ response }]);
    expect(sent()[1].to_mend[0].hits).toEqual([
      expect.stringContaining("1 of the last 1"),
      expect.stringContaining("tools/a.py"),
    ]);
  });

  test("rules that share a forbidden action become one", async () => {
    const rule = (other, line) => written({ when: { run: ["make wipe", other] }, examples: GOOD.examples }, { line });
    const { project, run } = await withAgent([drafts(rule("halt", 3), rule("reboot", 4))]);
    await run();
    await project.activateAll();
    for (const command of ["make wipe", "halt", "reboot"]) expect(await project.violated(command)).toHaveLength(1);
  });

  test("can't have a rule run a command", async () => {
    const { project, run } = await withAgent([drafts(written({ ...GOOD, require: { passes: "touch ran" } }))]);
    expect((await run()).lines[1]).toMatchObject({ drafts: [], why: expect.stringContaining("may require only") });
    expect([project.has("ran"), project.drafts()]).toEqual([false, []]);
  });

  test.each([["Sure!"], [{ rules: [written(GOOD), { line: 3 }] }], [{ rules: "none" }], [{ read: ["CLAUDE.md"] }]])(
    "the answer %j writes nothing, and offers the offline route",
    async (reply) => {
      const { project, run } = await withAgent([reply]);
      await expect(run()).rejects.toThrow(/No rule was drafted: the model.*import --offline/s);
      expect(project.drafts()).toEqual([]);
    },
  );
});

describe.skipIf(process.platform !== "linux")("on a terminal (needs Linux's script command)", () => {
  const PICK = ["Which should be enforced?", " \r"];

  test("init asks once, and then shows what each rule matches, does and would have stopped", async () => {
    const { project } = await withAgent([drafts(written(GOOD))]);
    const { screen } = await onTerminal(project, ["init", "--host", "claude"], [["Let mock draft?", "\r"], PICK]);
    expect(screen).toMatch(/It is sent those instructions.*When +run: make wipe.*stops the agent.*no git history/s);
    expect((await project.check("make wipe")).verdict).toBe("deny");
  });

  test.each([
    [["import"], [["Let mock draft?", "n"], PICK]],
    [["import", "--offline"], []],
  ])("%j drafts offline and sends nothing, given %j", async (args, replies) => {
    const { project, sent } = await withAgent([drafts(written(GOOD))]);
    const { status, screen } = await onTerminal(project, args, replies);
    expect([status, sent(), screen]).toEqual([0, [], expect.stringContaining("New drafts: 1")]);
  });

  test("a bad answer leads to the offline route", async () => {
    const { project } = await withAgent(["Sure!"]);
    await onTerminal(project, ["import"], [["Let mock draft?", "\r"], ["Draft offline instead?", "\r"], PICK]);
    expect((await project.check("git push origin main")).verdict).toBe("deny");
  });

  test("Ctrl-C while the agent works writes nothing", async () => {
    const { project } = await withAgent([undefined]);
    const { status, screen } = await onTerminal(project, ["import", "--model"], [["mock is drafting", "\x03"]]);
    expect([status, project.drafts(), screen]).toEqual([130, [], expect.stringContaining("import --offline")]);
  });
});
