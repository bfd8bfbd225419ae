import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { outlineOf } from "../../src/features/team/outline.ts";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";
import { clone, joinedToMock, mockHub, mockServer } from "./support.ts";

const RULES = {
  push: { when: { run: "git push" } },
  logs: { when: { write: "src/**", text: "console\\.log" } },
  licence: { when: { write: "src/**", removes: "Copyright" } },
  words: { when: { prompt: "launch" }, response: "warn" },
  raw: { when: { pattern: "forbidden" } },
  tool: { when: { call: "mcp__db__*", text: "DROP" } },
  wip: { when: { run: "git commit", text: "WIP" } },
  lint: { when: { run: "git tag" }, require: { passes: "cat src/a.ts; false" } },
};

test("prompts, file content, arguments, passing commands and secrets reach neither a hub nor a collector", async () => {
  const { hub, project } = await joinedToMock({ rules: RULES, files: { "src/a.ts": "// Copyright hush\n" } });
  const collector = await mockServer(() => [200]);
  await project.engine.team.export(collector.url);
  await project.engine.trust(true);
  project.write({ "../home/.config/constraint-engine/hush-rule.md": ruleText({ when: { run: "make" } }, "Hush") });
  const agent = agentIn(project, { session: "hush-session" });
  await agent.start();
  await agent.prompt("launch the hush plan");
  await agent.write("src/b.ts", "console.log('hush')");
  await agent.write("src/a.ts", "");
  await agent.write("../home/.config/constraint-engine/hush.txt", "hush");
  await agent.call("mcp__db__query", { sql: "DROP hush" });
  for (const command of [
    "hush-build && git push --force origin hush",
    "hush-passing --all",
    "echo 'console.log(hush)' > src/c.ts",
    "cat > src/d.ts <<EOF\nconsole.log(`hush`)\nEOF",
    "hush-build; echo forbidden",
    "hush-build\necho forbidden",
    "sh -c 'hush-build; echo forbidden'",
    "HUSH=hush git commit -m 'WIP hush' --hush",
    "git tag hush",
    "make hush",
  ])
    await agent.pretend(command);
  await agent.prompt("ce override push hotfix with ghp_abcdefghijklmnopqrstuvwxyz0123456789\nthe rest is hush");
  await agent.pretend("hush-build && git push");
  await agent.stop();
  const { id } = await project.engine.learning.record("Ran the hush migration twice", "hush.log");
  await project.engine.learning.confirm(id, { by: "hush" });
  await project.engine.team.sync();

  expect(hub.events.map(({ kind, rule, data }) => `${kind} ${rule}: ${data.action ?? data.reason}`)).toEqual([
    "violation words: prompt",
    "violation logs: create src/b.ts",
    "violation licence: edit src/a.ts",
    "violation guard-config: create a file outside the repository",
    "violation tool: call mcp__db__query",
    "violation push: git push --force …",
    "violation git-force-push: git push --force …",
    "violation logs: create src/c.ts",
    "violation logs: create src/d.ts",
    "violation raw: a shell command",
    "violation raw: a shell command",
    "violation raw: sh …",
    "violation wip: git commit --message …",
    "violation lint: git tag …",
    "override push: hotfix with [redacted]",
    "overridden push: a shell command",
  ]);
  expect(hub.requests.flatMap(({ body }) => body.observations ?? [])).toHaveLength(2);
  expect(collector.requests).toHaveLength(1);
  const sent = [...hub.requests, ...collector.requests].map(({ text }) => text).join("\n");
  expect(sent).not.toMatch(/hush|console\.log|Copyright|ghp_/i);
  expect(sent).not.toContain(project.top);
  expect(hub.events[0]).toEqual({
    id: expect.any(String),
    time: expect.any(Number),
    kind: "violation",
    session: expect.stringMatching(/^[0-9a-f]{32}$/),
    rule: "words",
    data: {
      statement: "Keep the rule",
      severity: "important",
      response: "warn",
      verdict: "warn",
      host: "claude",
      action: "prompt",
    },
  });
});

test("an outline holds no argument, wherever and however it is given", () => {
  const programs = fc.constantFrom("git", "git push", "npm", "docker run", "rm -rf", "sudo", "python -c", "./run.sh");
  const forms = ["%", "'% x'", '"%"', "--%", "--m=%", "-m %", "> %", "<<< %", "$(echo %)", "; %", "| %", "`%`", "'%"];
  const argument = fc.constantFrom(...forms).map((form) => form.replace("%", "hush"));
  fc.assert(
    fc.property(programs, fc.array(argument, { maxLength: 4 }), (program, words) => {
      expect(outlineOf([program, ...words].join(" "))).not.toContain("hush");
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("only the joined repository's events are sent, and only those since joining", async () => {
  const [hub, project] = [await mockHub(), clone()];
  const other = clone();
  await project.check("git push --force", { record: true });
  project.wait(1000);
  const plan = await project.engine.team.plan(hub.url, { token: "ceh_test" });
  expect(plan.examples).toMatchObject([{ data: { action: "git push --force" } }]);
  expect(hub.requests.map(({ path, text }) => path + text)).toEqual(["/api/session"]);

  await project.engine.team.join(hub.url, { token: "ceh_test" });
  expect((await other.cli(["check", "git push --force"], { env: project.env })).status).toBe(1);
  await project.engine.team.sync();
  expect(hub.events).toEqual([]);

  await project.engine.team.join(hub.url, { token: "ceh_test", history: true });
  expect(hub.events).toEqual(plan.examples);
});

test("nothing is sent about a personal rule that is gone or shares an id, or about another repository's rule", async () => {
  const { hub, project } = await joinedToMock({ rules: { push: RULES.push } });
  const other = scratch({ rules: { hush: { when: { write: "**" } } } });
  const personal = (id) => `../home/.config/constraint-engine/${id}.md`;
  project.write({
    [personal("hush")]: ruleText({ when: { run: "make" } }, "Hush"),
    [personal("push")]: ruleText({ when: { run: "rake" } }, "Hush"),
  });
  const agent = agentIn(project);
  for (const command of ["make", "rake", `touch ${other.path("a")}`, "git push"])
    expect((await agent.attempt(command)).verdict).toBe("deny");
  await agent.prompt("ce override hush needed");
  expect((await agent.attempt("make")).verdict).toBe("pass");
  rmSync(project.path(personal("hush")));
  await project.engine.team.sync();
  expect(hub.events).toMatchObject([{ rule: "push", data: { action: "git push" } }]);
});

test("a reason names no home folder", async () => {
  const { hub, project } = await joinedToMock({ rules: RULES });
  await agentIn(project).prompt(`ce override push see ${project.home}/notes, ${project.root}/a and /Users/ada/b`);
  await project.engine.team.sync();
  expect(hub.events).toMatchObject([{ data: { reason: "see ~/notes, ./a and ~/b" } }]);
});
