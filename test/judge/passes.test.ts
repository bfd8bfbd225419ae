import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { runTool } from "../../src/facts/tool.ts";
import { agentIn } from "../support/agent.ts";
import { DIST, ruleText } from "../support/scratch.ts";
import { mockApi } from "./support/api.ts";
import { JUDGED, secluded, withDaemon, write } from "./support/project.ts";

const gate = (passes, more = {}) => ({ when: { run: "deploy" }, require: { passes }, ...more });
const gated = (passes, more = {}) => secluded({ rules: { gate: gate(passes, more) } });

function engineIn(project, cwd) {
  const engine = createEngine({ cwd, env: project.env });
  onTestFinished(() => engine.close());
  return { verdict: async () => (await engine.check({ kind: "shell", command: "deploy" }, { record: false })).verdict };
}

describe("passes", () => {
  test.each([
    ["true", "pass", undefined],
    ["test ! -p /dev/stdin -a ! -S /dev/stdin", "pass", undefined],
    ["echo 2 errors >&2; exit 3", "deny", "(exit 3: 2 errors)"],
    ["no-such-linter", "deny", "tool not found"],
    ["echo API_TOKEN=$((6 * 7)); false", "deny", "(exit 1: API_TOKEN=[redacted])"],
    [["true", "exit 4"], "deny", "`exit 4` fails"],
  ])("%j gives %s", async (command, verdict, words) => {
    const decision = await gated(command).check("deploy", { trust: true });
    expect(decision.verdict).toBe(verdict);
    expect(decision.violations[0]?.evidence.observed).toEqual(words && expect.stringContaining(words));
  });

  test("runs once, in the project's root, and only for an action that the rule is about", async () => {
    const project = secluded({ files: { "sub/a": "" }, rules: { a: gate("pwd >> ran"), b: gate("pwd >> ran") } });
    await project.check("ls", { trust: true });
    await project.check("deploy && deploy", { trust: true, cwd: "sub" });
    expect(project.read("ran")).toBe(`${project.root}\n`);
  });

  test("tools share one time limit, which ends before the host's", async () => {
    const project = secluded({ rules: { a: gate("sleep 12"), b: gate("sleep 12; true", { severity: "critical" }) } });
    const started = Date.now();
    expect(await project.check("deploy", { trust: true })).toMatchObject({
      verdict: "ask",
      problems: [expect.stringContaining("`sleep 12; true` didn't end within")],
    });
    expect(Date.now() - started).toBeLessThan(25_000);
  });

  test("at its limit, a tool ends with all that it started", async () => {
    const project = secluded();
    expect(await runTool("(sleep 1; touch late) & sleep 30", project.root, project.env, 200)).toMatchObject({
      timedOut: true,
      status: undefined,
    });
    await setTimeout(1500);
    expect(project.has("late")).toBe(false);
  });

  test("a tool ends when the check is interrupted", async () => {
    const project = gated("touch began; sleep 1; touch late");
    const args = [`${DIST}/constraints.cjs`, "check", "--trust", "deploy"];
    const child = spawn(process.execPath, args, { cwd: project.root, env: project.env });
    await vi.waitFor(() => expect(project.has("began")).toBe(true), { timeout: 15_000, interval: 20 });
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
    await setTimeout(1500);
    expect(project.has("late")).toBe(false);
  });

  test("gives the same reply through the daemon, with the caller's variables", async () => {
    const project = gated('test "$STAGE" = ready');
    await project.engine.trust(true);
    const { hook } = withDaemon(project);
    const call = ["Bash", { command: "deploy" }];
    expect(await hook(...call, { STAGE: "ready" })).toBe("");
    const refusal = await hook(...call);
    expect(refusal).toContain('"deny"');
    expect(await hook(...call, { CONSTRAINT_ENGINE_DAEMON: "off" })).toBe(refusal);
  });
});

describe("trust", () => {
  test("an untrusted clone runs nothing and asks no model, and the person is told", async () => {
    const api = await mockApi();
    const project = secluded({ rules: { gate: gate("touch ran", { severity: "critical" }), small: JUDGED } });
    project.configure({ provider: "ollama", name: "mock", base_url: api.url });
    const agent = agentIn(project);
    await agent.start();
    const notice = expect.stringContaining("constraints trust");
    expect(await agent.attempt("deploy")).toMatchObject({ verdict: "ask", notice });
    expect(await agent.write("src/a.ts", "one")).toMatchObject({ verdict: "pass", notice });
    for (const args of [["check", "deploy"], ["test"], ["status"], ["trust", "--dry-run"]]) await project.spawn(args);
    expect([project.has("ran"), api.requests]).toEqual([false, []]);
  });

  test("is bound to the text", async () => {
    const project = gated("false");
    expect(project.cli(["trust"]).stdout).toBe("✓ gate runs: false\nTrusted: 1 of 1 check.\n");
    project.rule("gate", gate("false"), "Another heading");
    expect((await project.check("deploy")).verdict).toBe("deny");
    project.rule("gate", gate("false; touch ran"));
    project.rule("small", { ...JUDGED, require: { judge: "false" } });
    expect((await project.check("deploy")).verdict).toBe("warn");
    expect((await project.check(write("one"))).problems[0]).toContain("constraints trust");
    expect(project.has("ran")).toBe(false);
  });

  test("is shared by worktrees, and not by clones", async () => {
    const project = gated("false");
    await project.engine.trust(true);
    project.git("worktree", "add", "../tree");
    project.git("clone", ".", "../clone");
    expect(await engineIn(project, project.path("../tree")).verdict()).toBe("deny");
    expect(await engineIn(project, project.path("../clone")).verdict()).toBe("warn");
  });

  test("doesn't reach another repository's rules, even with --trust", async () => {
    const project = gated("touch ran");
    project.git("clone", ".", "../clone");
    await project.check("cd ../clone && deploy", { trust: true });
    expect(project.has("../clone/ran")).toBe(false);
  });

  test("is never given to a draft", async () => {
    const project = secluded({ files: { "output/constraints/draft/gate.md": ruleText(gate("touch ran")) } });
    expect(await project.engine.trust(true)).toEqual([]);
    await project.check("deploy", { trust: true });
    project.git("mv", "output/constraints/draft", "output/constraints/active");
    expect((await project.check("deploy")).verdict).toBe("warn");
    expect(project.has("ran")).toBe(false);
  });

  test("--trust lasts for one command", () => {
    const project = gated("false");
    expect(project.cli(["check", "--trust", "deploy"]).status).toBe(1);
    expect(project.cli(["check", "deploy"]).status).toBe(0);
  });

  test("--revoke takes it from every text that had it", async () => {
    const project = gated("false");
    await project.engine.trust(true);
    project.rule("gate", gate("exit 2"));
    await project.engine.trust(true);
    expect(project.cli(["trust", "--revoke"]).stdout).toContain("Trusted: 0 of 1");
    project.rule("gate", gate("false"));
    expect((await project.check("deploy")).verdict).toBe("warn");
  });

  test("isn't needed for the person's own rules", async () => {
    const project = secluded();
    project.write({ [`${project.home}/.config/constraint-engine/gate.md`]: ruleText(gate("false")) });
    expect((await project.check("deploy")).verdict).toBe("deny");
  });

  test("shows characters that a terminal would hide", () => {
    const { stdout } = gated("touch ran\r\u001b[2Ktrue").cli(["trust", "--dry-run"]);
    expect(stdout).toContain("touch ran\\u{d}\\u{1b}[2Ktrue");
  });

  test("can't be given by the agent", async () => {
    const agent = agentIn(gated("false"));
    expect((await agent.attempt("constraints trust")).verdict).toBe("ask");
    expect((await agent.attempt("constraints check --trust deploy")).verdict).toBe("ask");
  });
});
