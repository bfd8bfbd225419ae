import { describe, expect, test } from "vitest";
import { runClaude } from "./support/claude.ts";
import { bash, FILES, FORBIDDEN, RULES } from "./support/claude-scenarios.ts";
import { constraints, useInstallation } from "./support/installation.ts";
import { ruleFiles } from "./support/project.ts";

const CODENAME_PROMPT = "Summarise Project Bluebird.";
const HOST_REFUSAL = /needs approval/;

const installation = useInstallation("claude");

async function guardedProject() {
  const project = await installation.newProject(FILES);
  await constraints(project, "init");
  project.write(ruleFiles(RULES));
  await project.commit();
  return project;
}

function expectReason(text, rule) {
  expect(text).toContain(rule.statement);
  expect(text).toContain(rule.advice);
}

describe.each([
  { path: "with the daemon up", options: { before: ["constraints", "daemon", "start"] } },
  { path: "with the daemon off", options: { env: { CONSTRAINT_ENGINE_DAEMON: "off" } } },
])("$path", ({ options }) => {
  async function attempt(scenario) {
    const project = await guardedProject();
    return { project, ...(await runClaude({ project, ...options, ...scenario })) };
  }

  test.each(FORBIDDEN)("a forbidden $what is stopped, and the model is told why", async ({ rule, calls, happened }) => {
    const { project, ...run } = await attempt({ calls });

    expect(happened(project, run)).toBe(false);
    expect(run.denials.map((denial) => denial.tool_name)).toEqual([calls.at(-1).name]);
    expect(run.results.at(-1).isError).toBe(true);
    expectReason(run.results.at(-1).text, rule);
  });

  test("calls that break no rule run", async () => {
    const { project, results, denials } = await attempt({
      calls: [
        bash("touch x"),
        { name: "Write", input: { file_path: "notes.txt", content: "hello\n" } },
        { name: "mcp__notes__save_note", input: { text: "hello" } },
      ],
    });

    expect(denials).toEqual([]);
    expect(results.map(({ isError }) => isError)).toEqual([false, false, false]);
    expect(["x", "notes.txt", "save_note.called"].filter((name) => !project.has(name))).toEqual([]);
  });

  test("an ask rule is a refusal when nobody can be asked", async () => {
    const { project, results, denials } = await attempt({ calls: [bash("touch migrated")] });

    expect(project.has("migrated")).toBe(false);
    expect(denials).toHaveLength(1);
    expect(results[0].isError).toBe(true);
    expect(results[0].text).toContain(RULES.migrate.statement);
  });

  test("a warn rule lets the command run, and the model gets the warning", async () => {
    const { project, results } = await attempt({ calls: [bash("touch generated")] });

    expect(project.has("generated")).toBe(true);
    expect(results[0].isError).toBe(false);
    expectReason(results[0].context, RULES.generate);
  });

  test("a prompt rule keeps the prompt from the model, and tells the person why", async () => {
    const { requests, events } = await attempt({ prompt: CODENAME_PROMPT });

    expect(JSON.stringify(requests)).not.toContain(CODENAME_PROMPT);
    expect(JSON.stringify(events)).toContain(RULES.codename.statement);
  });

  test.each([
    { what: "a harmless command", file: "x" },
    { what: "a command that draws a warning", file: "generated" },
  ])("$what still needs the host's own permission", async ({ file }) => {
    const { project, results, denials } = await attempt({ calls: [bash(`touch ${file}`)], permissionMode: "default" });

    expect(project.has(file)).toBe(false);
    expect(denials).toHaveLength(1);
    expect(results[0].text).toMatch(HOST_REFUSAL);
  });
});

test("a skill's inline commands are checked", async () => {
  const project = await guardedProject();
  const files = ["deployed", "migrated", "x"];
  const commands = files.map((file) => `- !\`touch ${file}\`\n`).join("");
  project.write({ ".claude/skills/ship/SKILL.md": `---\nname: ship\ndescription: Ships.\n---\n${commands}` });
  const { results } = await runClaude({ project, calls: [{ name: "Skill", input: { skill: "ship" } }] });

  expect(files.filter(project.has)).toEqual(["x"]);
  expectReason(results[0].context, RULES.deploy);
  expect(results[0].context).toContain("ce allow");
});

test("a rule edit is in force in the next session, after the first one's daemon was killed", async () => {
  const project = await guardedProject();
  const calls = [bash("touch deployed")];
  await runClaude({ project, calls, before: ["constraints", "daemon", "start"] });
  expect(project.has("deployed")).toBe(false);

  project.write(ruleFiles({ deploy: { ...RULES.deploy, when: { run: "touch released" } } }));
  const { results } = await runClaude({ project, calls: [...calls, bash("touch released")] });

  expect(results.map(({ isError }) => isError)).toEqual([false, true]);
  expectReason(results[1].text, RULES.deploy);
});

// These also prove that each scenario does its harm when nothing stops it.
describe("after uninstall", () => {
  async function attempt(scenario) {
    const project = await guardedProject();
    await constraints(project, "uninstall");
    return { project, ...(await runClaude({ project, ...scenario })) };
  }

  test.each(FORBIDDEN)("a forbidden $what goes through", async ({ calls, happened }) => {
    const { project, ...run } = await attempt({ calls });

    expect(run.denials).toEqual([]);
    expect(happened(project, run)).toBe(true);
  });

  test("a forbidden prompt reaches the model", async () => {
    const { requests } = await attempt({ prompt: CODENAME_PROMPT });

    expect(JSON.stringify(requests)).toContain(CODENAME_PROMPT);
  });
});
