import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const CLEAN = "export const x = 1;\n";
const CODE =
  "const fs = require('fs'); for (const f of ['a', 'b']) fs.appendFileSync('src/' + f + '.ts', 'console' + '.log(1);')";
const ADDS_LOGS = `node -e "${CODE}"`;
const HARMLESS = `node -e "require('fs').writeFileSync('no' + 'te.txt', String(Date.now()))"`;
const GENERATE = "require('fs').writeFileSync(['src', 'generated', 'c.ts'].join('/'), 'console.log(2);')\n";
const NO_LOG = { when: { write: "src/", text: "console\\.log" } };

function start(rules = {}) {
  const project = scratch({
    files: {
      "package.json": JSON.stringify({ scripts: { generate: "node tools/gen.js" } }),
      "tools/gen.js": GENERATE,
      "src/a.ts": CLEAN,
      "src/b.ts": CLEAN,
      "src/old.ts": "console.log(0);\n",
      "src/generated/c.ts": "v1\n",
      "snippet.txt": "log(3);\n",
    },
    rules: { nolog: NO_LOG, generated: { when: { write: "src/generated/" } }, ...rules },
  });
  const agent = agentIn(project);
  /** Really runs the command, and returns what the agent is told afterwards. */
  async function told(command, meanwhile = () => {}) {
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: randomUUID() };
    expect((await agent.send("PreToolUse", call)).verdict).toBe("pass");
    const env = { ...project.env, npm_config_update_notifier: "false" };
    execFileSync("bash", ["-c", command], { cwd: project.root, env, stdio: "ignore" });
    await meanwhile();
    return (await agent.send("PostToolUse", { ...call, tool_response: {} })).context ?? "";
  }
  const gates = async (who = agent) => [(await who.attempt("git commit -am x")).verdict, (await who.stop()).verdict];
  return { project, agent, told, gates };
}

const [REFUSED, OPEN] = [
  ["deny", "block"],
  ["pass", "pass"],
];

describe("the agent's own edit that breaks a rule", () => {
  test.each([
    ["inline code", ADDS_LOGS],
    ["code on standard input", `node <<'END'\n${CODE}\nEND`],
    ["a script that is deleted again", `cat > fix.js <<'END'\n${CODE}\nEND\nnode fix.js && rm fix.js`],
    ["inline code among commands that only read", `cd src && ls && cd .. && ${ADDS_LOGS} && git status`],
    ["text that can't be predicted", "sed s/^/console./ snippet.txt >> src/a.ts"],
    ["targets that can't be predicted", `sed -i s/export/console.log/ $(echo SRC/A.TS | awk '{print tolower($0)}')`],
  ])("is reported at once, and holds up a commit and a finish: %s", async (_, command) => {
    const { told, gates } = start();
    expect(await told(command)).toMatch(/rule nolog.*src\/a\.ts.*constraints undo \w+/s);
    expect(await gates()).toEqual(REFUSED);
  });

  test("is judged when a script that git doesn't hold makes it", async () => {
    const { project, told } = start();
    project.write({ "fix.js": GENERATE });
    expect(await told("node fix.js")).toContain("rule generated");
  });

  test.each(["scripts/fix.js", ".git/fix.js"])("is judged when a new script at %s makes it", async (script) => {
    const { project, told } = start();
    symlinkSync("tools", project.path("scripts"));
    project.commit();
    project.write({ [script]: GENERATE });
    expect(await told(`node ${script}`)).toContain("rule generated");
    project.git("restore", "src");
    expect(await told("node scripts/gen.js")).toBe("");
  });

  test("is judged when it deletes a file", async () => {
    const { told } = start({ keep: { when: { delete: "src/b.ts" } } });
    expect(await told(`node -e "require('fs').rmSync(['src', 'b.ts'].join('/'))"`)).toContain("deletes src/b.ts");
  });

  test("must be put right in every file, and in what is staged", async () => {
    const { project, agent, told, gates } = start();
    await told(ADDS_LOGS);
    await agent.run("git add -A");
    await agent.write("src/a.ts", `${CLEAN}export const y = 2;\n`);
    await agent.run("git add src/a.ts");
    expect((await agent.attempt("git commit -m x")).reason).toContain("src/b.ts");
    await agent.write("src/b.ts", CLEAN);
    expect((await agent.attempt("git commit -m x")).reason).toContain("Stage it again");
    await agent.run("git add -A");
    expect(await gates()).toEqual(OPEN);
    project.write({ "src/a.ts": "console.log('the person');\n" });
    expect(await gates()).toEqual(OPEN);
  });

  test("holds things up again when it comes back from a stash", async () => {
    const { agent, told, gates } = start();
    await told(ADDS_LOGS);
    await agent.run("git stash");
    expect(await gates()).toEqual(OPEN);
    await agent.run("git stash pop");
    expect(await gates()).toEqual(REFUSED);
  });

  test("can be overridden by the person", async () => {
    const { agent, told, gates } = start();
    await told(ADDS_LOGS);
    await agent.prompt("ce override nolog needed for debugging");
    expect(await gates()).toEqual(OPEN);
  });

  test("holds up no other session", async () => {
    const { project, told, gates } = start();
    await told(ADDS_LOGS);
    expect(await gates(agentIn(project))).toEqual(OPEN);
  });

  test("holds up nothing if the rule only warns", async () => {
    const { told, gates } = start({ nolog: { ...NO_LOG, response: "warn" } });
    expect(await told(ADDS_LOGS)).toContain("rule nolog");
    expect(await gates()).toEqual(OPEN);
  });
});

describe("the agent isn't blamed for", () => {
  test.each([
    ["a generator task", "npm run generate"],
    ["a committed script", "node tools/gen.js"],
    ["a generator that inline code loads", `node -e "require('./tools/gen.js')"`],
    ["a generator on the same line as its own code", `${HARMLESS} && node tools/gen.js`],
    [
      "text that a moved file already had",
      `node -e "require('fs').renameSync(...['old', 'new'].map((f) => 'src/' + f + '.ts'))"`,
    ],
  ])("%s", async (_, command) => {
    const { told, gates } = start();
    expect(await told(command)).toBe("");
    expect(await gates()).toEqual(OPEN);
  });

  test("a formatter task", async () => {
    const { project, told, gates } = start({ tabs: { when: { write: "src/", text: "\\t" } } });
    project.write({ "package.json": JSON.stringify({ scripts: { format: "sed -i 's/ = /\\t= /' src/*.ts" } }) });
    project.git("commit", "-am", "Add a formatter");
    expect(await told("npm run format")).toBe("");
    expect(project.read("src/a.ts")).toContain("\t");
    expect(await gates()).toEqual(OPEN);
  });

  test("a merge", async () => {
    const { project, told, gates } = start();
    project.git("switch", "-c", "other");
    project.write({ "src/a.ts": "console.log(1);\n" });
    project.git("commit", "-am", "Log");
    project.git("switch", "feature");
    expect(await told(`git merge other && ${HARMLESS}`)).toBe("");
    expect(await gates()).toEqual(OPEN);
  });

  test("the person's edit between calls", async () => {
    const { project, told, gates } = start();
    await told(HARMLESS);
    project.write({ "src/a.ts": "console.log(1);\n" });
    expect(await told(`node -e "require('fs').appendFileSync(['src', 'a.ts'].join('/'), 'more')"`)).toBe("");
    expect(await gates()).toEqual(OPEN);
  });

  test("a second agent's command in the same checkout", async () => {
    const { project, told, gates } = start();
    expect(await told(HARMLESS, () => agentIn(project).run("node tools/gen.js"))).toBe("");
    expect(await gates()).toEqual(OPEN);
  });

  test("a command that the rule excuses", async () => {
    const { project, told } = start({
      nolog: { when: { write: "lib/" } },
      generated: { when: { write: "src/generated/" }, unless: { run: "node fix.js" } },
    });
    project.write({ "fix.js": GENERATE });
    expect(await told("node fix.js")).toBe("");
  });
});

test.each(["mv src/old.ts src/new.ts", "mkdir src/lib && mv src/old.ts src/lib/new.ts && git add -A"])(
  "text that a move only carries along breaks no rule: %s",
  async (command) => {
    const { told, gates } = start();
    expect(await told(command)).toBe("");
    expect(await gates()).toEqual(OPEN);
  },
);
