import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { quoted } from "../../src/shell/quote.ts";
import { DIST, scratch } from "../support/scratch.ts";

export const PACKAGE = JSON.stringify({
  scripts: { test: "vitest run", lint: "eslint .", check: "npm run lint && npm test" },
});

/** A project with the packs off, so that only drafted rules stop anything. */
export function bare(files = {}) {
  const project = scratch({ files, config: "packs: []\n" });
  return Object.assign(project, {
    drafts: () =>
      project.has("output/constraints/draft") ? readdirSync(project.path("output/constraints/draft")) : [],
    async activateAll() {
      for (const { id, status } of (await project.engine.list()).constraints)
        if (status === "draft") await project.engine.lifecycle(id, "active");
    },
  });
}

/** Writes a Claude Code transcript where that client keeps this project's. A step is a prompt, or [tool, input, ending, output]. */
export function pastSession(project, name, steps, gitBranch = "feature") {
  const lines = steps.flatMap((step, index) => {
    const line = (type, content) => ({
      type,
      uuid: `${name}-${type}-${index}`,
      sessionId: name,
      cwd: project.root,
      gitBranch,
      timestamp: new Date(1.77e12 + index * 1000).toISOString(),
      message: { role: type, content },
    });
    if (typeof step === "string") return line("user", step);
    const [tool, input, ending, output = "done"] = step;
    const id = `${name}-${index}`;
    return [
      line("assistant", [{ type: "tool_use", id, name: tool, input }]),
      line("user", [
        {
          type: "tool_result",
          tool_use_id: id,
          is_error: ending === "failed",
          content: ending === "failed" ? "Exit code 1" : output,
        },
      ]),
    ];
  });
  const file = `${project.home}/.claude/projects/${project.root.replace(/[^a-z\d]/gi, "-")}/${name}.jsonl`;
  project.write({ [file]: `${lines.map((each) => JSON.stringify(each)).join("\n")}\n` });
  return file;
}

export const ran = (command, ending = "ok", output = undefined) => ["Bash", { command }, ending, output];
export const wrote = (project, path, content = "x") => ["Write", { file_path: project.path(path), content }];

/** Runs the command line on a real terminal. Each of `replies` is [text to wait for, keys to type]. */
export async function onTerminal(project, args, replies) {
  const command = `stty cols 200 rows 50; ${[process.execPath, `${DIST}/constraints.cjs`, ...args].map(quoted).join(" ")}`;
  const child = spawn("script", ["-qec", command, "/dev/null"], { cwd: project.root, env: project.env });
  const waiting = [...replies];
  let screen = "";
  child.stdout.on("data", (data) => {
    screen += stripVTControlCharacters(String(data));
    if (waiting[0] && screen.includes(waiting[0][0]))
      setTimeout((keys) => child.stdin.write(keys), 200, waiting.shift()[1]);
  });
  const [status] = await once(child, "close");
  return { status, screen };
}
