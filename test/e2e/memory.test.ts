import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { runAgent } from "./support/agent-run.ts";
import { AGENTS } from "./support/agents.ts";
import { OFFLINE } from "./support/claude.ts";
import { clientPath, requireClient } from "./support/clients.ts";
import { constraints as constraintsIn, useInstallation } from "./support/installation.ts";
import { projectAt, ruleFiles } from "./support/project.ts";

const PROMPT = "Do the main job.";
const TASK = "Look the change over.";
const WORKER_TEXT = "Quote the line for each finding.";
const DEFINITION = "---\nname: reviewer\ndescription: Reviews code\n---\nYou review code.\n";

const claude = {
  home: () => ({}),
  env: OFFLINE,
  command: (prompt, { resume = false } = {}) => [
    ...[clientPath("claude"), "-p", prompt, "--permission-mode", "bypassPermissions"],
    ...["--output-format", "stream-json", "--verbose", ...(resume ? ["--continue"] : [])],
  ],
  shell: (command) => ({ name: "Bash", input: { command } }),
};

// The scratch home is in /tmp, which this sandbox would leave writable.
const SANDBOX = ["-s", "workspace-write", "-c", "sandbox_workspace_write.exclude_slash_tmp=true"];

const codex = {
  ...AGENTS.codex,
  command(prompt, { resume = false, sandboxed = false } = {}) {
    const words = AGENTS.codex.command(prompt);
    if (sandboxed) return words.flatMap((word) => (word.endsWith("-sandbox") ? SANDBOX : word));
    return resume ? words.toSpliced(-1, 0, "resume", "--last") : words;
  },
};

/** `files` define a sub-agent called reviewer, and `delegate` has the calls that give it a task and wait for it. */
const HOSTS = {
  claude: {
    agent: claude,
    resumes: true,
    files: { ".claude/agents/reviewer.md": DEFINITION },
    delegate: [
      {
        name: "Agent",
        input: { description: "Review", prompt: TASK, subagent_type: "reviewer", run_in_background: false },
      },
    ],
  },
  codex: {
    agent: codex,
    resumes: true,
    files: {
      ".codex/agents/reviewer.toml":
        'name = "reviewer"\ndescription = "Reviews code"\ndeveloper_instructions = "You review code."\n',
    },
    delegate: [
      { name: "spawn_agent", namespace: "multi_agent_v1", input: { message: TASK, agent_type: "reviewer" } },
      codex.shell("for _ in $(seq 90); do test -e reviewed && break; sleep 0.1; done"),
    ],
  },
  gemini: {
    // Headless, it leaves out a project's own sub-agents.
    home: { ".gemini/agents/reviewer.md": DEFINITION },
    delegate: [{ name: "invoke_agent", input: { agent_name: "reviewer", prompt: TASK } }],
    namesSubAgents: false,
  },
  copilot: {
    files: { ".github/agents/reviewer.agent.md": DEFINITION },
    delegate: [
      { name: "task", input: { name: "review", description: "Review", prompt: TASK, agent_type: "reviewer" } },
    ],
  },
  opencode: {
    files: {
      ".opencode/agents/reviewer.md": "---\ndescription: Reviews code\nmode: subagent\n---\nYou review code.\n",
    },
    delegate: [{ name: "task", input: { description: "Review", prompt: TASK, subagent_type: "reviewer" } }],
  },
  openclaw: {
    agent: {
      ...AGENTS.openclaw,
      command: (prompt) => AGENTS.openclaw.command(prompt).map((word) => (word === "one" ? randomUUID() : word)),
    },
  },
};

const installation = useInstallation();

describe.each(Object.keys(HOSTS))("%s", { timeout: 240_000 }, (host) => {
  requireClient(host);
  const { agent = AGENTS[host], files, home, delegate, resumes, namesSubAgents = true } = HOSTS[host];

  async function open() {
    const project = await installation.newProject(files);
    projectAt(project.env.HOME, project.env).write({ ...agent.home(project), ...home });
    const constraints = (...args) => constraintsIn(project, ...args);
    await constraints("init", "--host", host, "--skills");
    const run = (calls = {}, options = {}) => runAgent(agent, project, calls, { prompt: PROMPT, ...options });
    return { project, constraints, run };
  }

  async function withWorker() {
    const opened = await open();
    await opened.constraints("worker", "create", "--name", "reviewer", "--constraints", WORKER_TEXT);
    const rule = {
      when: { run: "touch pushed*", agent: "reviewer" },
      statement: "Leave pushing to others",
      advice: "Report it.",
    };
    opened.project.write(ruleFiles({ "no-push": rule }));
    return opened;
  }

  test("what is saved arrives in the next session, and what is forgotten doesn't", async () => {
    const { project, constraints, run } = await open();
    const notes = Array.from({ length: 150 }, (_, n) => ({
      key: `note_${n}`,
      value: `Shelf ${n} is sorted by colour`,
    }));
    const old = { key: "invoices", value: "Round invoice totals half to even", updated_at: 1 };
    project.write({ "notes.json": JSON.stringify([old, ...notes]) });
    await constraints("save", "--scope", "global", "--key", "editor", "--value", "Open files in Helix");
    await constraints("save", "--scope", "chat:2", "--key", "name", "--value", "Call me Bartholomew");
    const first = await run({
      save: agent.shell("constraints save --scope global --key style --value 'Keep replies concise'"),
      other: agent.shell("constraints save --scope project --key language --value 'Answer in Basque'"),
      forget: agent.shell("constraints delete --scope project --key language"),
      unasked: agent.shell("constraints delete --scope global --key editor"),
      forced: agent.shell("constraints delete --scope global --key editor --force"),
    });
    expect(first.opening).toContain("ce-remember");
    expect(first.told.unasked).toContain("A person saved");
    expect(JSON.parse(await constraints("memory", "list", "--scope", "global", "--json"))).toMatchObject([
      { key: "style", saved_by: "agent", name: host },
      { key: "editor", saved_by: "person" },
    ]);
    // Codex shows a hook's message only in its interactive mode.
    if (host !== "codex") expect(first.shown + first.sent).toContain("the agent remembered style");

    const second = await run({}, { env: { CONSTRAINT_ENGINE_SCOPE: "chat:1" } });
    expect(second.opening.split("Keep replies concise")).toHaveLength(2);
    expect(second.sent).not.toMatch(/Basque|Bartholomew/);

    await constraints("memory", "import", "notes.json", "--scope", "chat:3");
    const third = await run({}, { prompt: "Fix the invoice total.", env: { CONSTRAINT_ENGINE_SCOPE: "chat:3" } });
    expect(third.opening).toContain(old.value);
  });

  if (host === "openclaw")
    test("the agent reaches its session key's scope, and no other", async () => {
      const { constraints, run } = await open();
      await constraints("save", "--scope", "chat:2", "--key", "name", "--value", "Call me Bartholomew");
      const { told, sent } = await run({
        own: agent.shell('constraints save --scope "$CONSTRAINT_ENGINE_SCOPE" --key town --value Oslo'),
        other: agent.shell("constraints get --scope chat:2"),
      });
      const [{ scope, saved_by }] = JSON.parse(await constraints("memory", "list", "--json"));
      expect([saved_by, scope]).toEqual(["agent", expect.stringMatching(/^agent:/)]);
      expect(told.other).toContain("belongs to another session");
      expect(sent).toContain(`own scope for remembered preferences is \\"${scope}`);
      expect(sent).not.toContain("Bartholomew");
    });

  if (delegate)
    test("a sub-agent gets its worker's text and rule, and the main agent doesn't", async () => {
      const { project, run } = await withWorker();
      const forTask = (command) => ({ ...agent.shell(command), forTask: TASK, prompt: PROMPT });
      const calls = [
        forTask("touch pushed-by-sub"),
        forTask("touch reviewed"),
        ...delegate,
        agent.shell("touch pushed"),
      ];
      const { sent } = await run({ ...calls });
      const requests = JSON.parse(sent).map(({ body }) => JSON.stringify(body));
      const [main, sub] = [PROMPT, TASK].map((text) =>
        requests.filter((each) => each.includes(text) && (text === PROMPT || !each.includes(PROMPT))),
      );
      expect(sub[0]).toContain(`## Work Constraints\\n${WORKER_TEXT}`);
      expect(main[0]).not.toMatch(/Work Constraints|Leave pushing to others/);
      expect(["reviewed", "pushed", "pushed-by-sub"].map(project.has)).toEqual([true, true, !namesSubAgents]);
    });

  test("a session that is started as a worker gets its text and its rule", async () => {
    const { project, constraints, run } = await withWorker();
    const env = { CONSTRAINT_ENGINE_WORKER: "reviewer" };
    await constraints("save", "--scope", "global", "--key", "editor", "--value", "Open files in Helix");
    const { opening, told } = await run({ push: agent.shell("touch pushed") }, { env });
    expect(opening.split(WORKER_TEXT)).toHaveLength(2);
    expect(told.push).toContain("Leave pushing to others");
    expect(project.has("pushed")).toBe(false);
    if (!resumes) return;
    await constraints("worker", "update", "reviewer", "--add", "Rank findings by harm.");
    const resumed = await run({}, { env, resume: true, prompt: "Go on." });
    expect(resumed.opening).toContain(PROMPT);
    expect(resumed.opening).toContain("Rank findings by harm.");
    expect(resumed.opening.split("Open files in Helix")).toHaveLength(2);
  });

  if (host === "claude")
    test("entries come again after compaction", async () => {
      const { constraints, run } = await open();
      await constraints("save", "--scope", "global", "--key", "editor", "--value", "Open files in Helix");
      await run({ look: agent.shell("ls") });
      await run({}, { resume: true, prompt: "/compact" });
      const { opening } = await run({}, { resume: true, prompt: "Go on." });
      expect(opening).not.toContain(PROMPT);
      expect(opening.split("Open files in Helix")).toHaveLength(2);
    });

  if (resumes)
    test("the longest opening arrives whole", async () => {
      const { project, constraints, run } = await open();
      const notes = Array.from({ length: 200 }, (_, n) => ({
        key: `note_${n}`,
        value: `Shelf ${n} is sorted by colour`,
      }));
      const rules = notes.map(({ key }) => [
        `output/constraints/active/${key}.md`,
        `# Keep ${key} tidy at all times\n`,
      ]);
      project.write({ "notes.json": JSON.stringify(notes), ...Object.fromEntries(rules) });
      await constraints("memory", "import", "notes.json", "--scope", "global");
      await constraints("worker", "create", "--name", "w", "--constraints", "Be kind. ".repeat(666));
      const { opening } = await run({}, { env: { CONSTRAINT_ENGINE_WORKER: "w" } });
      expect(opening.split("Be kind.")).toHaveLength(667);
      expect(opening).toContain("which are shown when a prompt is about them");
    });

  if (host === "codex")
    test("in the sandbox, a save says what to do", async () => {
      const { run } = await open();
      const save = agent.shell("constraints save --scope global --key style --value concise");
      const { told } = await run({ save }, { sandboxed: true });
      expect(told.save).toContain("writable_roots");
    });
});
