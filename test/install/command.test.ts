import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DIST } from "../support/scratch.ts";
import { machine } from "./machine.ts";

const RULES = { deploy: { when: { run: "make deploy" } }, migrate: { when: { run: "make migrate" }, response: "ask" } };

test("the client uses nothing that bash 3.2 lacks, apart from a `read -N` that it checks", () => {
  const code = readFileSync(`${DIST}/constraints-hook`, "utf8").replace(/^\s*#.*/gm, "");
  expect(code).not.toMatch(/declare -A|mapfile|readarray|coproc|&>>|\|&|;;?&|\$\{\w+(,,|\^\^|@)|\{\w+\}[<>]|-t \d*\./);
});

async function loadPlugin(host, options) {
  const project = machine({ rules: RULES, ...options });
  const { hosts } = await project.engine.init({ hosts: [host] });
  for (const [name, value] of Object.entries({ ...project.env, XDG_STATE_HOME: "", XDG_CONFIG_HOME: "" }))
    vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  project.write({ "plugin.mjs": project.read(hosts[0].file) });
  return { project, plugin: await import(pathToFileURL(project.path("plugin.mjs")).href) };
}

test("OpenCode's plugin sends the agent back to work, unless the person stopped it", async () => {
  const rules = { changelog: { when: { finish: true }, require: { changed: "CHANGELOG.md" } } };
  const { project, plugin } = await loadPlugin("opencode", { rules });
  const promptAsync = vi.fn(async () => {});
  const hooks = await plugin.ConstraintEngine({ directory: project.root, client: { session: { promptAsync } } });
  const emit = (type, more) => hooks.event({ event: { type, properties: { sessionID: "s", ...more } } });
  await hooks["chat.message"]({ sessionID: "s" }, { parts: [{ type: "text", text: "Fix it" }] });
  project.write({ "app.js": "new\n" });

  await emit("session.error", { error: { name: "MessageAbortedError" } });
  await emit("session.idle");
  expect(promptAsync).not.toHaveBeenCalled();

  await emit("session.idle");
  expect(promptAsync.mock.calls).toMatchObject([
    [{ body: { parts: [{ text: expect.stringContaining("changelog") }] } }],
  ]);
});

describe("OpenClaw's plugin", () => {
  async function gateway(options) {
    const { project, plugin } = await loadPlugin("openclaw", options);
    const handlers = {};
    const warn = vi.fn();
    plugin.default.register({ on: (name, handler) => Object.assign(handlers, { [name]: handler }), logger: { warn } });
    const context = { sessionKey: project.root, workspaceDir: project.root };
    const emit = (name, event = {}, more = {}) => handlers[name](event, { ...context, ...more });
    return {
      project,
      emit,
      warn,
      run: (command) => emit("before_tool_call", { toolName: "exec", params: { command } }),
    };
  }

  test("asks for approval, and takes no answer for a no", async () => {
    const { requireApproval } = await (await gateway()).run("make migrate");
    expect(requireApproval).toMatchObject({ description: expect.stringContaining("migrate"), timeoutBehavior: "deny" });
  });

  test("stops the run of a forbidden prompt, and not the next", async () => {
    const { emit } = await gateway({ rules: { codename: { when: { prompt: "Bluebird" } } } });
    for (const [prompt, outcome] of Object.entries({ "Summarise Bluebird": "block", Hello: "pass" })) {
      await emit("before_prompt_build", { prompt });
      expect(await emit("before_agent_run")).toMatchObject({ outcome });
    }
  });

  describe.each([
    ["the owner", { senderId: "1", senderIsOwner: true }, true],
    ["a run with no sender", {}, true],
    ["a guest", { senderId: "2", senderIsOwner: false }, false],
    ["a sender who isn't known to be the owner", { senderId: "2" }, false],
  ])("an override from %s", (_, sender, obeyed) => {
    test.each(["ce override migrate it is late", "Ship it.\nOVERRIDE_CONSTRAINT: migrate", "ce allow"])(
      "%j",
      async (prompt) => {
        const { emit, run } = await gateway();
        await run("make migrate");
        await emit("before_prompt_build", { prompt: `[Mon 2027-01-04 10:00 UTC] ${prompt}` });
        await emit("before_agent_run", sender);
        expect(Object.keys((await run("make migrate")) ?? {})).toEqual(obeyed ? [] : ["requireApproval"]);
      },
    );
  });

  describe.each([
    ["the owner", { senderId: "1", senderIsOwner: true }, true],
    ["a run with no sender", {}, true],
    ["a guest", { senderId: "2", senderIsOwner: false }, false],
  ])("a prompt from %s", (_, sender, counts) => {
    async function say(emit, prompt) {
      await emit("before_prompt_build", { prompt });
      await emit("before_agent_run", sender);
    }

    test(`meets \`did\`: ${counts}, and its warning is recorded once`, async () => {
      const { project, emit, run } = await gateway({
        rules: {
          asked: { when: { run: "make ship" }, require: { did: { prompt: "ship it" } } },
          hasty: { response: "warn", when: { prompt: "now" } },
        },
      });
      await say(emit, "Please ship it now");
      expect((await run("make ship"))?.block).toBe(counts ? undefined : true);
      const { stdout } = project.cli(["violations", "--json"]);
      expect(stdout.match(/"constraint_id": "hasty"/g)).toHaveLength(1);
    });

    test(`can undo a call: ${counts}`, async () => {
      const { project, emit } = await gateway({ files: { "notes.txt": "old\n" } });
      const call = { toolName: "exec", params: { command: "echo new > notes.txt" }, toolCallId: "1" };
      await emit("before_tool_call", call);
      project.write({ "notes.txt": "new\n" });
      await emit("after_tool_call", { ...call, result: { details: { exitCode: 0 } } });
      await say(emit, "ce undo");
      expect(project.read("notes.txt")).toBe(counts ? "old\n" : "new\n");
    });
  });

  test.each([true, false])("without before_agent_run, a call's requester decides: owner %s", async (senderIsOwner) => {
    const { emit } = await gateway();
    await emit("before_prompt_build", { prompt: "ce override deploy it is late" });
    const call = { toolName: "exec", params: { command: "make deploy" } };
    const answer = await emit("before_tool_call", call, { requester: { senderIsOwner } });
    expect(answer?.block).toBe(senderIsOwner ? undefined : true);
  });

  test("without the package, blocks nothing and says so", async () => {
    const { run, warn } = await gateway({ without: ["constraints", "constraints-hook"] });
    expect(await run("make deploy")).toBeUndefined();
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("not installed"));
  });
});

const MISTAKE = { command: "gh pr diff --stat", output: "unknown flag: --stat" };
const sendMistake = {
  async opencode({ project, plugin }) {
    const hooks = await plugin.ConstraintEngine({ directory: project.root, client: {} });
    const call = { sessionID: "s", callID: "1", tool: "bash", args: { command: MISTAKE.command } };
    await hooks["tool.execute.after"](call, { output: MISTAKE.output, metadata: { exit: 1 } });
    await hooks.event({ event: { type: "session.idle", properties: { sessionID: "s" } } });
  },
  async openclaw({ project, plugin }) {
    const handlers = {};
    plugin.default.register({ on: (name, handler) => Object.assign(handlers, { [name]: handler }) });
    const context = { sessionKey: "s", workspaceDir: project.root };
    const result = { details: { exitCode: 1, aggregated: MISTAKE.output } };
    await handlers.after_tool_call({ toolName: "exec", params: { command: MISTAKE.command }, result }, context);
    await handlers.before_agent_finalize({}, context);
  },
};

test.each(["opencode", "openclaw"])("%s's plugin sends a command's error, so its mistake is learned", async (host) => {
  const loaded = await loadPlugin(host);
  await sendMistake[host](loaded);
  expect(loaded.project.cli(["observations", "list", "--json"]).stdout).toContain("has no option");
});
