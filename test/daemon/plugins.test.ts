import { chmodSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { callHook } from "../../src/hosts/plugin-client.ts";
import { DIST, scratch } from "../support/scratch.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 50 });

/** The plugin finds the package through a wrapper that counts its runs. */
function plugin(variables = {}) {
  const project = scratch({ rules: { pip: { when: { run: "pip" } } } });
  project.write({
    "../wrapper/constraints-hook": `#!/bin/sh\necho >>"${project.top}/runs"\nexec "${DIST}/constraints-hook" "$@"\n`,
  });
  chmodSync(`${project.top}/wrapper/constraints-hook`, 0o755);
  const PATH = `${project.top}/wrapper:${project.env.PATH}`;
  for (const [name, value] of Object.entries({ ...project.env, PATH, CONSTRAINT_ENGINE_DAEMON: "", ...variables }))
    vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    // A call that was handed back starts a daemon, which must not be starting while its folder is removed.
    project.cli(["daemon", "start"]);
    project.cli(["daemon", "stop"]);
  });
  const call = async (command) => {
    const payload = { hook_event_name: "tool.execute.before", input: { tool: "bash" }, output: { args: { command } } };
    return (await callHook("opencode:project", { ...payload, cwd: project.root })).decision ?? "pass";
  };
  const runs = () => readFileSync(`${project.top}/runs`, "utf8").length;
  const withoutProcess = (command) =>
    eventually(async () => {
      const before = runs();
      const verdict = await call(command);
      expect(runs()).toBe(before);
      return verdict;
    });
  return { project, call, runs, withoutProcess };
}

test("after its first call, a plugin asks the daemon without starting a process", async () => {
  const { project, call, withoutProcess } = plugin();
  expect(await call("pip list")).toBe("deny");

  expect([await withoutProcess("pip install 'naïve ☃'"), await withoutProcess("ls")]).toEqual(["deny", "pass"]);
  expect(await Promise.all(["pip list", "ls", "pip -V", "pwd"].map(call))).toEqual(["deny", "pass", "deny", "pass"]);
  project.rule("ls", { when: { run: "ls" } });
  expect(await call("ls")).toBe("deny");
});

test("a plugin's verdicts hold when the daemon dies, and it finds the next daemon", async () => {
  const { project, call, withoutProcess } = plugin();
  await call("ls");
  await withoutProcess("ls");
  process.kill(JSON.parse(project.cli(["daemon", "status", "--json"]).stdout).pid, "SIGKILL");

  expect(await call("pip list")).toBe("deny");
  expect(await withoutProcess("pip list")).toBe("deny");
});

test("a call that the daemon hands back is answered by the hook's command", async () => {
  const { call, runs, withoutProcess } = plugin();
  await call("ls");
  await withoutProcess("ls");
  const before = runs();

  expect([await call(`pip ${"x".repeat(5_000_000)}`), runs() - before]).toEqual(["deny", 1]);
});

test("git gets the agent's own settings through a plugin", async () => {
  const alias = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "alias.ship", GIT_CONFIG_VALUE_0: "push --force" };
  const { call, withoutProcess } = plugin(alias);
  await call("ls");

  expect(await withoutProcess("git ship")).toBe("deny");
});

test("with the daemon switched off, a plugin leaves a running one alone", async () => {
  const { project, call, runs } = plugin({ CONSTRAINT_ENGINE_DAEMON: "off" });
  project.cli(["daemon", "start"]);

  expect([await call("pip list"), await call("ls"), runs()]).toEqual(["deny", "pass", 2]);
});

test("a call that isn't answered in time is refused", async () => {
  const { project, call } = plugin();
  project.write({ "../wrapper/constraints-hook": "#!/bin/sh\nexec sleep 5\n" });
  const now = vi.spyOn(Date, "now").mockReturnValueOnce(Date.now() - 13_900);
  onTestFinished(() => now.mockRestore());

  expect(await call("ls")).toBe("deny");
});
