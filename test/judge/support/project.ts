import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { onTestFinished } from "vitest";
import { collect, DIST, scratch } from "../../support/scratch.ts";

const PROGRAMS = ["bash", "sh", "git", "cat", "grep", "sleep", "touch"];
const LOCATIONS = execFileSync("bash", ["-c", `type -P ${PROGRAMS.join(" ")}`], { encoding: "utf8" }).split("\n");

export const CRITERION = "No function does more than one thing.";
export const JUDGED = { when: { write: "src/**" }, require: { judge: CRITERION } };
export const AGREES = '{"reason": "Fine.", "keeps": true}';
export const OBJECTS = '{"reason": "It does two things.", "keeps": false}';

export const write = (content, path = "src/cart.ts") => ({ kind: "write", path, content });

/** A scratch project whose PATH holds a few system programs, and so no agent's client. */
export function secluded(options) {
  const project = scratch(options);
  const bin = `${project.top}/bin`;
  mkdirSync(bin);
  symlinkSync(process.execPath, `${bin}/node`);
  for (const [index, name] of PROGRAMS.entries()) symlinkSync(LOCATIONS[index], `${bin}/${name}`);
  project.env.PATH = bin;
  return Object.assign(project, {
    configure: (model) =>
      project.write({ [`${project.home}/.config/constraint-engine/config.yaml`]: `model: ${JSON.stringify(model)}\n` }),
    install(name, script) {
      project.write({ [`${bin}/${name}`]: script });
      chmodSync(`${bin}/${name}`, 0o755);
    },
  });
}

/** Starts the project's daemon. `hook` takes the usual route; with `daemonOnly`, Node can't start. */
export function withDaemon(project) {
  project.cli(["daemon", "start"]);
  onTestFinished(() => project.cli(["daemon", "stop"]));
  const send = async (tool_name, tool_input, env) => {
    const payload = { hook_event_name: "PreToolUse", cwd: project.root, tool_name, tool_input };
    const { stdout } = await collect([`${DIST}/constraints-hook`, "claude"], {
      cwd: project.root,
      env: { ...project.env, CONSTRAINT_ENGINE_DAEMON: "", ...env },
      input: JSON.stringify(payload),
    });
    return stdout;
  };
  return { hook: send, daemonOnly: (...call) => send(...call, { NODE_OPTIONS: "--no-such-option" }) };
}
