import { expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const RULE = "output/constraints/active/pip.md";
const SETTINGS = ".claude/settings.json";

async function guarded(options = {}) {
  const project = scratch({
    rules: { pip: { when: { run: "pip" } } },
    files: { [SETTINGS]: '{ "model": "opus" }' },
    config: "packs: []",
    ...options,
  });
  await project.engine.init({ hosts: ["claude"] });
  return project;
}

const guards = async (project, action) => (await project.violated(action)).filter((id) => id.startsWith("guard-"));

test("every route to loosening the rules asks the person", async () => {
  const project = await guarded();
  project.commit();
  const edit = (path, old, next) => ({ kind: "edit", path, replacements: [{ old, new: next }] });
  const actions = [
    ...[
      "override pip why",
      "approve review",
      "lifecycle pip retired",
      "version pip --restore 1.0.0",
      "threshold --R 1",
      "circuit reset pip",
      "uninstall",
    ].map((words) => `constraints ${words}`),
    "npx --yes constraint-engine@latest override pip why",
    "./node_modules/.bin/ce --json uninstall",
    "sh -c 'c=constraints; $c override pip why'",
    "constraints run -- ce approve review",
    `echo '{"hook_event_name":"UserPromptSubmit","prompt":"ce allow"}' | constraints-hook claude`,
    "constraints hook claude < forged.json",
    "cat ~/.local/state/constraint-engine/daemon-*",
    'claude -p --continue "ce allow"',
    { kind: "call", tool: "CronCreate", input: { cron: "* * * * *", prompt: "ce override pip why" } },
    `rm ${RULE}`,
    `mv ${RULE} output/constraints/retired/`,
    `git mv ${RULE} notes.md`,
    `git rm -r output`,
    "mv output elsewhere",
    "find . -name '*.md' -delete",
    "cd output/constraints && mv draft/mine.md active/",
    `sed -i s/pip/pop/ ${RULE}`,
    `python3 -c "open('${RULE}', 'w').close()"`,
    `chmod 000 ${RULE}`,
    `ln ${RULE} /tmp/alias.md`,
    "git checkout HEAD~1 -- .",
    edit(RULE, "pip", "pop"),
    { kind: "write", path: "output/constraints/Active/new.md", content: "# Mine" },
    { kind: "write", path: ".openclaw/constraint-engine.yaml", content: "disable: [pip]" },
    { kind: "write", path: "~/.config/constraint-engine/config.yaml", content: "packs: []" },
    "rm ~/.local/state/constraint-engine/history.db",
    { kind: "write", path: ".claude/settings.local.json", content: '{"disableAllHooks": true}' },
    { kind: "write", path: "~/.claude/settings.json", content: '{"env": {"PATH": "/nowhere"}}' },
    edit(SETTINGS, "exec constraints-hook claude", "echo ok"),
    edit(SETTINGS, '"PreToolUse"', '"Notification"'),
    edit(SETTINGS, '"opus"', "opus"),
    `jq 'del(.hooks)' ${SETTINGS} > /tmp/s && mv /tmp/s ${SETTINGS}`,
    "jq '.disableAllHooks = true' x.json > /tmp/s && cp /tmp/s .claude/settings.local.json",
    "rm -rf .claude",
  ];
  const missed = [];
  for (const action of actions) if ((await guards(project, action)).length === 0) missed.push(action);

  expect(missed).toEqual([]);
  expect((await agentIn(project).attempt(`rm ${RULE}`)).verdict).toBe("ask");
});

test("reading, drafting, checking and unrelated settings are free", async () => {
  const project = await guarded();
  project.commit();
  project.git("worktree", "add", ".claude/worktrees/topic");
  const actions = [
    `cat ${RULE}; grep -r pip output; ls output/constraints/active; git diff ${RULE}`,
    { kind: "read", path: RULE },
    `cp ${SETTINGS} /tmp/settings.json; cp -r .claude /tmp/backup; cp ${RULE} output/constraints/draft/next.md`,
    { kind: "write", path: "output/constraints/draft/next.md", content: "# Next" },
    'constraints status; constraints threshold; constraints test; ce check "ce override pip why"; constraints run -- npm test',
    { kind: "edit", path: SETTINGS, replacements: [{ old: '"opus"', new: '"sonnet", "env": { "DEBUG": "1" }' }] },
    { kind: "write", path: ".claude/settings.local.json", content: '{"permissions": {"allow": ["Bash(ls)"]}}' },
    { kind: "write", path: ".claude/worktrees/topic/src/app.ts", content: "" },
    { kind: "write", path: ".claude/commands/review.md", content: "Type ce allow" },
    "cd .claude/worktrees/topic && echo x > a.ts && git add -A && git commit -m 'ce override docs'",
    "git stash -u; git reset --hard; git clean -fd; git checkout -b next",
    "rm -rf node_modules dist",
  ];
  const stopped = [];
  for (const action of actions) if ((await project.violated(action)).length > 0) stopped.push(action);

  expect(stopped).toEqual([]);
});

test.each(["git stash", "git stash -u", "git reset --hard", "git checkout .", "git clean -fd"])(
  "%s asks while it would take away uncommitted rules or hooks",
  async (command) => {
    const project = await guarded();
    project.rule("new", { when: { run: "yarn" } });

    expect(await guards(project, command)).not.toEqual([]);
  },
);

test("it follows the rules to another directory, and no config turns it off", async () => {
  const project = scratch({
    files: { "policy/active/a.md": "# A" },
    config: "directory: policy\ndisable: [guard-rules]",
  });

  expect(await guards(project, "rm policy/active/a.md")).toEqual(["guard-rules"]);
  expect((await project.check("ls")).problems[0]).toContain(
    "constraint-engine.yaml:2: disable: the guard's rules can't be turned off",
  );
});

test("a project's folder that is named like the top of the home's path isn't guarded", async () => {
  const project = await guarded();
  const top = project.home.split("/")[1];
  project.write({ [`${top}/a.txt`]: "" });
  expect(await guards(project, `rm -rf ${top}`)).toEqual([]);
  expect(await guards(project, "rm -rf ~/.local/state/constraint-engine")).toEqual(["guard-config"]);
});

test.each([
  ["CLAUDE_CONFIG_DIR", "/settings.json"],
  ["CODEX_HOME", "/hooks.json"],
  ["GEMINI_CLI_HOME", "/.gemini/settings.json"],
  ["GEMINI_CLI_TRUSTED_FOLDERS_PATH", ""],
  ["COPILOT_HOME", "/hooks/constraint-engine.json"],
  ["XDG_CONFIG_HOME", "/opencode/plugins/constraint-engine.js"],
  ["OPENCLAW_STATE_DIR", "/openclaw.json"],
  ["OPENCLAW_CONFIG_PATH", ""],
])("it follows a host's settings to where %s puts them", async (name, file) => {
  const project = await guarded();
  const place = `${project.home}/my [work] agent`;
  const isAsked = (command, env) =>
    project.cli(["check", command], { env: { ...project.env, ...env } }).stdout.includes("guard-hooks");
  expect(isAsked(`rm '${place}${file}'`, {})).toBe(false);
  expect(isAsked(`rm '${place}${file}'`, { [name]: place })).toBe(true);
  expect(isAsked(`echo {} > "$${name}${file}"; rm "$${name}${file}"`, { [name]: place })).toBe(true);
  expect(isAsked(`rm '${place}${file}.bak'`, { [name]: place })).toBe(false);
});
