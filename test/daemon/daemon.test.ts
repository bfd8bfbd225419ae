import { once } from "node:events";
import { cpSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { collect, DIST, scratch } from "../support/scratch.ts";

const rules = {
  pip: { when: { run: "pip" } },
  log: { severity: "minor", when: { text: "console\\.log" } },
  runaway: { severity: "critical", when: { write: "*.txt", text: "^(a+)+$" } },
  lookahead: { severity: "critical", when: { write: "*.csv", text: "^(?=a)(a+)+$" } },
};
const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
const write = (file_path, content) => ({ tool_name: "Write", tool_input: { file_path, content } });
const verdictOf = ({ stdout }) =>
  stdout === "" ? "pass" : (JSON.parse(stdout).hookSpecificOutput.permissionDecision ?? "warn");
const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 50 });

function hooked(dist = DIST) {
  const project = scratch({ rules });
  const status = () => JSON.parse(project.cli(["daemon", "status", "--json"]).stdout);
  const hook = (call, env = {}) => {
    const input =
      typeof call === "string"
        ? call
        : JSON.stringify({ hook_event_name: "PreToolUse", session_id: "s", cwd: project.root, ...call });
    return collect([`${dist}/constraints-hook`, "claude"], {
      cwd: project.root,
      env: { ...project.env, CONSTRAINT_ENGINE_DAEMON: "", ...env },
      input,
    });
  };
  const start = () => JSON.parse(project.cli(["daemon", "start", "--json"]).stdout);
  // With Node unable to start, an answer can only be the daemon's.
  const daemonOnly = (call, env) => hook(call, { ...env, NODE_OPTIONS: "--no-such-option" });
  onTestFinished(() => project.cli(["daemon", "stop"]));
  return { project, hook, daemonOnly, start, status };
}

test("the daemon and the in-process path give the same replies", async () => {
  const { hook, daemonOnly, start } = hooked();
  start();
  const calls = [
    [bash("ls"), "pass"],
    [bash("pip install 'naïve ☃'"), "deny"],
    [bash("git push --force"), "ask"],
    [write("a.ts", `${"é\n".repeat(100_000)}console.log(1)`), "warn"],
    [`\ufeff${JSON.stringify({ ...bash("pip list"), from_the_future: { x: 1 } }, null, 2)}\r\n`, "deny"],
    ["{ not json", "ask"],
    ["", "ask"],
    [{ tool_name: "Bash", tool_input: { command: 7 } }, "ask"],
    [{ hook_event_name: "SomethingNew" }, "pass"],
  ];
  for (const [call, verdict] of calls) {
    const own = await hook(call, { CONSTRAINT_ENGINE_DAEMON: "off" });
    expect([own.status, own.stderr, verdictOf(own)]).toEqual([0, "", verdict]);
    // On a busy machine the daemon may hand a call back, so it gets more than one try.
    await eventually(async () => expect(await daemonOnly(call)).toEqual(own));
  }
});

test("the daemon guards the settings in each caller's own folder, and only what they say of hooks", async () => {
  const { project, daemonOnly, start } = hooked();
  start();
  const moved = { CLAUDE_CONFIG_DIR: `${project.home}/.claude-work` };
  const verdict = async (text, env) =>
    verdictOf(await daemonOnly(write(`${moved.CLAUDE_CONFIG_DIR}/settings.json`, text), env));
  await eventually(async () => expect(await verdict('{"disableAllHooks": true}', moved)).toBe("ask"));
  await eventually(async () => expect(await verdict('{"model": "opus"}', moved)).toBe("pass"));
  await eventually(async () => expect(await verdict('{"disableAllHooks": true}', {})).toBe("pass"));
});

test("a hook starts the daemon for next time, and killing it changes no verdict", async () => {
  const { hook, status } = hooked();
  let killed;
  for (const _ of [1, 2]) {
    expect(verdictOf(await hook(bash("pip list")))).toBe("deny");
    await eventually(() => expect(status()).toMatchObject({ running: true }));
    expect(status().pid).not.toBe(killed);
    killed = status().pid;
    const during = [hook(bash("pip list")), hook(write("a.ts", "console.log\n".repeat(50_000))), hook(bash("ls"))];
    await new Promise((resolve) => setTimeout(resolve, 10));
    process.kill(killed, "SIGKILL");
    expect((await Promise.all(during)).map(verdictOf)).toEqual(["deny", "warn", "pass"]);
  }
  await hook(bash("ls"));
  await eventually(() => expect(status().running).toBe(true));
});

test("a call that is delivered twice is one event", async () => {
  const { project, hook, start } = hooked();
  start();
  const call = { ...bash("pip list"), tool_use_id: "toolu_1" };
  await Promise.all([hook(call), hook(call, { CONSTRAINT_ENGINE_DAEMON: "off" })]);

  expect(await project.engine.violations()).toHaveLength(1);
  expect(project.read("output/hooks/blocked.log").trim().split("\n")).toHaveLength(1);
});

test.each([
  ["a runaway regex that doesn't match", write("a.txt", `${"a".repeat(50)}!`), "pass", ""],
  ["a runaway regex that matches later", write("a.txt", `${"a".repeat(50)}!\naaa`), "deny", "runaway"],
  ["a runaway regex that needs backtracking", write("a.csv", `${"a".repeat(50)}!`), "ask", "couldn't be checked"],
  ["a 10 MB command", bash(`echo ${"x".repeat(10_000_000)}`), "ask", "longer than 1,000,000 characters"],
  ["10,000 nested substitutions", bash(`${"echo $(".repeat(10_000)}ls${")".repeat(10_000)}`), "ask", "past-limits"],
  ["unclosed substitutions", bash("$(".repeat(100_000)), "ask", "past-limits"],
])("%s gets a clear answer, and the daemon goes on serving", async (_, call, verdict, reason) => {
  const { hook, daemonOnly, start, status } = hooked();
  const { pid } = start();
  const answer = await hook(call);

  expect([verdictOf(answer), answer.stdout]).toEqual([verdict, expect.stringContaining(reason)]);
  await eventually(async () => expect((await daemonOnly(bash("pip list"))).stdout).toContain('"deny"'));
  expect(status().pid).toBe(pid);
});

test("the daemon answers nobody without the token, which only its owner can read", async () => {
  const { port, file } = hooked().start();
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  let received = "";
  socket.on("data", (chunk) => {
    received += chunk;
  });
  socket.write(`${"0".repeat(32)}\0status${"\0".repeat(20)}`);
  await new Promise((resolve) => socket.on("close", resolve));

  expect([received, statSync(file).mode & 0o777]).toEqual(["", 0o600]);
});

test("another program on the daemon's port gets no payload, and its answer is ignored", async () => {
  const { project, hook, start, status } = hooked();
  const { file } = start();
  const [, ...tokens] = readFileSync(file, "utf8").split(" ");
  project.cli(["daemon", "stop"]);
  let received = "";
  const impostor = createServer((socket) =>
    socket
      .on("error", () => {})
      .on("data", (chunk) => {
        received += chunk;
        socket.write("welcome\n0=\n");
      }),
  ).listen(0, "127.0.0.1");
  onTestFinished(() => impostor.close());
  await once(impostor, "listening");
  writeFileSync(file, [impostor.address().port, ...tokens].join(" "));

  expect(verdictOf(await hook(bash("pip list")))).toBe("deny");
  await eventually(() => expect(readFileSync(file, "utf8")).not.toContain(tokens[0]));
  expect(received).not.toContain("pip");
  expect(status().running).toBe(true);
});

test("the daemon exits when its package is replaced", async () => {
  const copy = scratch({ git: false });
  cpSync(DIST, copy.path("dist"), { recursive: true });
  symlinkSync(`${DIST}/../node_modules`, copy.path("node_modules"));
  const { hook, status } = hooked(copy.path("dist"));
  await hook(bash("ls"));
  await eventually(() => expect(status().running).toBe(true));
  rmSync(copy.path("dist"), { recursive: true });

  await eventually(() => expect(status().running).toBe(false));
});

test("when Node can't run, the person is told and nothing is blocked", async () => {
  const { status, stdout } = await hooked().daemonOnly(bash("ls"));

  expect([status, JSON.parse(stdout)]).toEqual([0, { systemMessage: expect.stringContaining("was not checked") }]);
});

test.each([
  ["this machine's sh", []],
  ["bash, as where sh is bash", ["bash", "--posix"]],
])("started by %s, the client asks the daemon, and a rule's tool keeps the caller's locale", async (_, shell) => {
  const { project, start } = hooked();
  const passes = 'test "$(env | grep -E "^(LC_ALL|CONSTRAINT_ENGINE_LOCALE)=")" = "$WANTED"';
  project.rule("locale", { when: { run: "make" }, require: { passes } });
  project.cli(["trust"]);
  start();
  const verdict = async (command, variables) => {
    const input = JSON.stringify({ hook_event_name: "PreToolUse", cwd: project.root, ...bash(command) });
    const env = { ...project.env, CONSTRAINT_ENGINE_DAEMON: "", ...variables };
    return verdictOf(
      await collect([...shell, `${DIST}/constraints-hook`, "claude"], { cwd: project.root, env, input }),
    );
  };

  await eventually(async () => expect(await verdict("pip é", { NODE_OPTIONS: "--no-such-option" })).toBe("deny"));
  expect([
    await verdict("make", { WANTED: "" }),
    await verdict("make", { LC_ALL: "C.UTF-8", WANTED: "LC_ALL=C.UTF-8" }),
    await verdict("make", { WANTED: "LC_ALL=C" }),
  ]).toEqual(["pass", "pass", "deny"]);
});

test("git gets each caller's own settings, with and without the daemon", async () => {
  const { project, hook, daemonOnly, start } = hooked();
  project.write({ "../xdg/git/config": "[alias]\n  ship = push --force\n" });
  start();
  const callers = [
    [{ XDG_CONFIG_HOME: `${project.top}/xdg` }, "ask"],
    [{ GIT_CONFIG_GLOBAL: `${project.top}/xdg/git/config` }, "ask"],
    [{ GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "alias.ship", GIT_CONFIG_VALUE_0: "push --force" }, "ask"],
    [{}, "pass"],
  ];
  for (const [env, verdict] of callers) {
    const own = await hook(bash("git ship"), { ...env, CONSTRAINT_ENGINE_DAEMON: "off" });
    expect(verdictOf(own), JSON.stringify(env)).toBe(verdict);
    await eventually(async () => expect(await daemonOnly(bash("git ship"), env)).toEqual(own));
  }
});

test("an override through the daemon is logged under the caller's name", async () => {
  const { project, daemonOnly, start } = hooked();
  start();
  await daemonOnly({ hook_event_name: "UserPromptSubmit", prompt: "ce override pip it is late" }, { USER: "ada" });
  await eventually(() =>
    expect(JSON.parse(project.read("output/hooks/blocked.log"))).toMatchObject({ event: "override", by: "ada" }),
  );
});

test("without the daemon, a harmless command that only reads loads none of Node's slow modules", async () => {
  const { project, hook } = hooked();
  project.write({
    "../list.cjs": 'process.on("exit", () => require("fs").writeSync(2, `${process.moduleLoadList}`));',
  });
  const env = { CONSTRAINT_ENGINE_DAEMON: "off", NODE_OPTIONS: `--require ${project.top}/list.cjs` };
  await hook(bash("ls"), env);
  const { stderr } = await hook(bash("grep -n total README.md | head"), env);

  expect(stderr).toContain("NativeModule fs");
  expect(stderr.match(/NativeModule (crypto|child_process|stream|net)\b/g)).toBeNull();
});
